import { type Literal, not } from "../kernel/literal.js";
import type { Term } from "../kernel/term.js";
import { Element } from "../propagators/element.js";
import { GridLookup } from "../propagators/grid-lookup.js";
import { LookupLowerBound } from "../propagators/lookup-lower-bound.js";
import { PicksValue } from "../propagators/picks-value.js";
import type { Range } from "../propagators/product.js";
import { type Encoder, SMALL_SPAN } from "./encoder.js";
import { Equations } from "./equations.js";

/** A result this narrow is direct-encoded even if no other rule asks for it. */
const TINY_SPAN = 32;
/** Once a model's elements can pick from more positions than this in all, one whose result is known gets no clause for each. */
const MAX_LINKED_POSITIONS = 1 << 18;

/**
 * Posts the rules that pick from a list, always by an index that lies within it. Their best form depends on which variables
 * the other rules direct-encode, so each gives its result at once and is posted by `finish`.
 */
export class Selections {
  private readonly pending: ((equations: Equations) => void)[] = [];
  /** The indices, by their even view, whose values have been tied to those of their coordinates. */
  private readonly linked = new Set<number>();
  private positionCount = 0;

  constructor(private readonly encoder: Encoder) {}

  /** `values[index]`. */
  lookup(index: Term, values: ArrayLike<number>): Term {
    const result = this.covering(this.encoder.valuesOf(index).map((at) => ({ min: values[at], max: values[at] })));
    this.postLookup(index, (position) => values[position], result);
    return result;
  }

  /** Posts `result = entryAt(index)`. */
  postLookup(index: Term, entryAt: (position: number) => number, result: Term): void {
    const encoder = this.encoder;
    this.pending.push((equations) => {
      const grid = index.directEncoded || result.directEncoded ? undefined : equations.gridOf(index);
      if (grid && grid.coordinates.length > 1) {
        const points = Array.from(grid.points, ([position, values]) => ({ values, entry: entryAt(position) }));
        encoder.add(new GridLookup(encoder.store, grid.coordinates, points, result));
        return;
      }
      this.encodeIndex(index, equations);
      if (result.span <= 2 || encoder.encodeValues(result, TINY_SPAN)) {
        const positions = encoder.valuesOf(index);
        this.linkColumn(
          positions.map((position) => encoder.equals(index, position)),
          positions.map(entryAt),
          result,
        );
        return;
      }
      encoder.spend(60 * index.span);
      encoder.add(new LookupLowerBound(encoder.store, index, entryAt, result));
      encoder.add(new LookupLowerBound(encoder.store, index, (position) => 0 - entryAt(position), result.negated()));
    });
  }

  /** `operands[index]`. */
  element(index: Term, operands: readonly Term[]): Term {
    const encoder = this.encoder;
    if (index.fixed) return operands[index.min];
    encoder.spend(8 * index.span);
    const reachable = index.span === operands.length ? operands : operands.slice(index.min, index.max + 1);
    if (reachable.every((operand) => operand.fixed))
      return this.lookup(
        index,
        operands.map((operand) => operand.min),
      );
    const result = this.covering(reachable);
    this.positionCount += reachable.length;
    this.pending.push((equations) => {
      if (result.fixed && this.positionCount > MAX_LINKED_POSITIONS) {
        encoder.add(new PicksValue(encoder.store, index, operands, result.min));
        return;
      }
      this.encodeIndex(index, equations);
      if (result.fixed) {
        this.linkToValue(index, operands, result.min);
        return;
      }
      const holesMatter =
        result.directEncoded ||
        result.span <= TINY_SPAN ||
        reachable.some((operand) => operand.directEncoded && !operand.fixed);
      if (holesMatter && result.span > 2) encoder.encodeAllValues([result, ...reachable], SMALL_SPAN);
      encoder.spend(40 * operands.length);
      encoder.add(new Element(encoder.store, index, operands, result));
    });
    return result;
  }

  /** Call when every other rule is posted. Pauses between selections. */
  *finish(): Generator<void> {
    const equations = new Equations(this.encoder);
    yield equations.linkPairs();
    // Last first, since a rule that wants holes in a result was posted after the rule that gives that result.
    for (const post of this.pending.reverse()) yield post(equations);
    yield equations.linkPairs();
  }

  private covering(ranges: readonly Range[]): Term {
    const min = ranges.reduce((least, range) => Math.min(least, range.min), ranges[0]?.min ?? 1);
    return this.encoder.newTerm(
      min,
      ranges.reduce((most, range) => Math.max(most, range.max), ranges[0]?.max ?? 0),
    );
  }

  private encodeIndex(index: Term, equations: Equations): void {
    const encoder = this.encoder;
    encoder.encodeValues(index, Number.POSITIVE_INFINITY);
    const grid = this.linked.has(index.view & ~1) ? undefined : equations.gridOf(index);
    this.linked.add(index.view & ~1);
    if (grid === undefined) return;
    encoder.restrictTo(index, Float64Array.from(grid.points.keys()).sort());
    const selectors = Array.from(grid.points.keys(), (position) => encoder.equals(index, position));
    grid.coordinates.forEach((coordinate, axis) => {
      this.linkColumn(
        selectors,
        Array.from(grid.points.values(), (values) => values[axis]),
        coordinate,
      );
    });
  }

  /** `operands[index] = value`, as a clause for each position. They prune as much as `Element` does, and never scan the list. */
  private linkToValue(index: Term, operands: readonly Term[], value: number): void {
    const encoder = this.encoder;
    for (const position of encoder.valuesOf(index))
      encoder.clause([not(encoder.equals(index, position)), encoder.equals(operands[position], value)]);
  }

  /** Given that exactly one of the selectors holds, makes a narrow or direct-encoded term equal to the entry beside that one. */
  private linkColumn(selectors: readonly Literal[], entries: readonly number[], term: Term): void {
    const encoder = this.encoder;
    const supports = new Map<number, Literal[]>();
    selectors.forEach((selector, i) => {
      encoder.clause([not(selector), encoder.equals(term, entries[i])]);
      const list = supports.get(entries[i]);
      if (list) list.push(selector);
      else supports.set(entries[i], [selector]);
    });
    for (const value of encoder.valuesOf(term))
      encoder.clause([not(encoder.equals(term, value)), ...(supports.get(value) ?? [])]);
  }
}
