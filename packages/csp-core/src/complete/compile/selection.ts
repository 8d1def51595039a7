import { type Literal, not } from "../kernel/literal.js";
import type { Term } from "../kernel/term.js";
import { Element } from "../propagators/element.js";
import { LookupFloor } from "../propagators/lookup-floor.js";
import { type Encoder, SMALL_SPAN } from "./encoder.js";

/** A result this narrow is spelled out even if no other rule asks for it. */
const TINY_SPAN = 32;

/** `values[index]`, for an index within the list. */
export function lookup(encoder: Encoder, index: Term, values: ArrayLike<number>): Term {
  const reachable = positionsOf(encoder, index).map((position) => values[position]);
  const result = encoder.newTerm(
    reachable.reduce((a, b) => Math.min(a, b), values[index.min]),
    reachable.reduce((a, b) => Math.max(a, b), values[index.min]),
  );
  postLookup(encoder, index, (position) => values[position], result);
  return result;
}

/** Posts `result = entryAt(index)`. */
export function postLookup(encoder: Encoder, index: Term, entryAt: (position: number) => number, result: Term): void {
  spellIndex(encoder, index);
  encoder.deferred.push(() => {
    if (result.span <= 2 || encoder.spell(result, TINY_SPAN)) {
      const positions = positionsOf(encoder, index);
      linkColumn(
        encoder,
        positions.map((position) => encoder.equals(index, position)),
        positions.map(entryAt),
        result,
      );
      return;
    }
    encoder.spend(60 * index.span);
    encoder.add(new LookupFloor(encoder.store, index, entryAt, result));
    encoder.add(new LookupFloor(encoder.store, index, (position) => 0 - entryAt(position), result.negated()));
  });
}

/** `operands[index]`, for an index within the list. */
export function element(encoder: Encoder, index: Term, operands: readonly Term[]): Term {
  if (index.fixed) return operands[index.min];
  const reachable = operands.slice(index.min, index.max + 1);
  if (reachable.every((operand) => operand.fixed))
    return lookup(
      encoder,
      index,
      operands.map((operand) => operand.min),
    );
  const result = encoder.newTerm(
    reachable.reduce((min, operand) => Math.min(min, operand.min), reachable[0].min),
    reachable.reduce((max, operand) => Math.max(max, operand.max), reachable[0].max),
  );
  spellIndex(encoder, index);
  encoder.deferred.push(() => {
    const holesMatter =
      result.spelled || result.span <= TINY_SPAN || reachable.some((operand) => operand.spelled && !operand.fixed);
    if (holesMatter && result.span > 2) encoder.spellAll([result, ...reachable], SMALL_SPAN);
    encoder.spend(40 * operands.length);
    encoder.add(new Element(encoder.store, index, operands, result));
  });
  return result;
}

/** Given that exactly one of the selectors holds, makes a narrow or spelled term equal to the entry beside that one. */
export function linkColumn(
  encoder: Encoder,
  selectors: readonly Literal[],
  entries: readonly number[],
  term: Term,
): void {
  const supports = new Map<number, Literal[]>();
  selectors.forEach((selector, i) => {
    encoder.clause([not(selector), encoder.equals(term, entries[i])]);
    const list = supports.get(entries[i]);
    if (list) list.push(selector);
    else supports.set(entries[i], [selector]);
  });
  for (let value = term.min; value <= term.max; value++) {
    encoder.clause([not(encoder.equals(term, value)), ...(supports.get(value) ?? [])]);
  }
}

/** The values of a term that is narrow enough to list. */
export function positionsOf(encoder: Encoder, term: Term): number[] {
  const values: number[] = [];
  for (let value = term.min; value <= term.max; value++) if (term.has(value)) values.push(value);
  encoder.spend(4 * term.span);
  return values;
}

function spellIndex(encoder: Encoder, index: Term): void {
  encoder.spell(index, Number.POSITIVE_INFINITY);
  encoder.indices.add(index.view & ~1);
}
