import { type Literal, not } from "../kernel/literal.js";
import type { Term } from "../kernel/term.js";
import type { Range } from "../propagators/product.js";
import { difference, sumOf } from "./combine.js";
import type { Encoder } from "./encoder.js";
import { postZero } from "./linear.js";

/** An operand that is always legal for its operation: the true one where `defined` holds, and otherwise a stand-in. */
export interface Guarded {
  readonly term: Term;
  readonly defined: Literal;
}

export function guardIndex(encoder: Encoder, index: Term, range: Range): Guarded {
  const defined = encoder.and([index.atLeast(range.min), index.atMost(range.max)]);
  return { term: substitute(encoder, index, defined, range.min, range), defined };
}

export function guardDivisor(encoder: Encoder, divisor: Term, required: boolean): Guarded {
  const defined = not(encoder.equals(divisor, 0));
  if (required) encoder.require(defined);
  const term = substitute(encoder, divisor, defined, divisor.max || divisor.min || 1, divisor);
  encoder.exclude(term, 0, 0);
  return { term, defined };
}

/** A term within `range` that equals `term` when `legal` holds, and otherwise `standIn`. */
function substitute(encoder: Encoder, term: Term, legal: Literal, standIn: number, range: Range): Term {
  if (encoder.store.isTrue(legal)) return term;
  if (encoder.store.isFalse(legal)) return encoder.constant(standIn);
  const result = encoder.newTerm(range.min, range.max);
  postZero(encoder, difference(encoder, sumOf(result), sumOf(term)), legal);
  encoder.clause([legal, result.atLeast(standIn)]);
  encoder.clause([legal, result.atMost(standIn)]);
  return result;
}
