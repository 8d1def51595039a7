import { FALSE, type Literal, not } from "../kernel/literal.js";
import type { Term } from "../kernel/term.js";
import { type Encoder, SMALL_SPAN } from "./encoder.js";

/** The literal that a term lies in one of the ascending inclusive ranges `ranges[2i]..ranges[2i + 1]`. */
export function within(encoder: Encoder, term: Term, ranges: Int32Array): Literal {
  if (ranges.length === 2 && ranges[0] === ranges[1]) return encoder.equals(term, ranges[0]);
  const oneSided = ranges.length === 2 && (ranges[0] <= term.min || ranges[1] >= term.max);
  if (oneSided || term.span > SMALL_SPAN || !encoder.encodeValues(term, SMALL_SPAN)) {
    const parts: Literal[] = [];
    for (let i = 0; i < ranges.length; i += 2)
      parts.push(encoder.and([term.atLeast(ranges[i]), term.atMost(ranges[i + 1])]));
    return encoder.or(parts);
  }
  const inside: Literal[] = [];
  const outside: Literal[] = [];
  for (let value = term.min, i = 0; value <= term.max; value++) {
    while (i < ranges.length && ranges[i + 1] < value) i += 2;
    (i < ranges.length && ranges[i] <= value ? inside : outside).push(encoder.equals(term, value));
  }
  const literal = encoder.or(inside);
  encoder.clause([literal, ...outside]);
  for (const valueLiteral of outside) encoder.clause([not(valueLiteral), not(literal)]);
  return literal;
}

/** Posts what `within` states. */
export function postWithin(encoder: Encoder, term: Term, ranges: Int32Array): void {
  if (ranges.length === 0) encoder.require(FALSE);
  else encoder.restrict(term, ranges[0], ranges[ranges.length - 1]);
  for (let i = 2; i < ranges.length; i += 2) encoder.exclude(term, ranges[i - 1] + 1, ranges[i] - 1);
}
