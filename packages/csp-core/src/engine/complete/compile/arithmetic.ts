import { power } from "../../model/evaluate.js";
import { not, TRUE } from "../kernel/literal.js";
import type { Term } from "../kernel/term.js";
import { ForwardChecking } from "../propagators/forward-checking.js";
import { Maximum } from "../propagators/maximum.js";
import { Product, productRange, quotientRange, type Range, UNBOUNDED } from "../propagators/product.js";
import { combine, difference, sumOf, termOf } from "./combine.js";
import { type Encoder, SMALL_SPAN } from "./encoder.js";
import { postAtMostZero, postZero } from "./linear.js";
import { exactRange, type Sum } from "./sum.js";

export const SAFE: Range = { min: -Number.MAX_SAFE_INTEGER, max: Number.MAX_SAFE_INTEGER };
/** Beyond this exponent, the only bases with a safe power are -1, 0 and 1. */
const MAX_CHAINED_EXPONENT = 53;

export function maximum(encoder: Encoder, operands: readonly Term[]): Term {
  const min = operands.reduce((most, operand) => Math.max(most, operand.min), SAFE.min);
  const max = operands.reduce((most, operand) => Math.max(most, operand.max), SAFE.min);
  const contenders = operands.filter((operand) => operand.max >= min);
  if (contenders.length === 1) return contenders[0];
  const result = encoder.newTerm(min, max);
  for (const operand of contenders) postAtMostZero(encoder, difference(encoder, sumOf(operand), sumOf(result)), TRUE);
  encoder.add(new Maximum(encoder.store, result, contenders));
  return result;
}

export function minimum(encoder: Encoder, operands: readonly Term[]): Term {
  return maximum(
    encoder,
    operands.map((operand) => operand.negated()),
  ).negated();
}

export function absolute(encoder: Encoder, operand: Term): Term {
  if (operand.min >= 0) return operand;
  if (operand.max <= 0) return operand.negated();
  const result = maximum(encoder, [operand, operand.negated()]);
  encoder.require(result.atLeast(0));
  return result;
}

/** `left × right`, clamped to `clamp`. Where the model rules out results that are not `within` a range, that may be assumed. */
export function multiply(encoder: Encoder, left: Term, right: Term, within: Range, clamp: Range = UNBOUNDED): Term {
  if (left.max <= 0 && left.min < 0)
    return multiply(encoder, left.negated(), right, flip(within), flip(clamp)).negated();
  if (right.max <= 0 && right.min < 0) return multiply(encoder, right, left, within, clamp);
  if ([left, right].every((factor) => factor.min === 0 && factor.max === 1) && clamp === UNBOUNDED) {
    return encoder.indicator(encoder.and([left.atLeast(1), right.atLeast(1)]));
  }
  const square = left.view === right.view && left.offset === right.offset ? absolute(encoder, left) : undefined;
  const { min, max } = productRange(square ?? left, square ?? right);
  const result = encoder.newTerm(Math.max(clampTo(clamp, min), within.min), Math.min(clampTo(clamp, max), within.max));
  encoder.add(new Product(encoder.store, square ?? left, square ?? right, result, clamp));
  return result;
}

/** Division rounded toward zero, by a divisor that is never 0. */
export function divideWithRemainder(
  encoder: Encoder,
  dividend: Term,
  divisor: Term,
): { quotient: Term; remainder: Term } {
  const range = quotientRange(dividend, divisor);
  if (range.min > range.max) return { quotient: dividend, remainder: dividend };
  const quotient = encoder.newTerm(Math.trunc(range.min) + 0, Math.trunc(range.max) + 0);
  const size = absolute(encoder, divisor);
  const towardZero = { min: Math.min(dividend.min, 0), max: Math.max(dividend.max, 0) };
  const remainder = encoder.newTerm(Math.max(towardZero.min, 1 - size.max), Math.min(towardZero.max, size.max - 1));
  const multiple = divisor.fixed
    ? combine(encoder, [sumOf(quotient)], [divisor.min], 0)
    : sumOf(multiply(encoder, divisor, quotient, towardZero));
  postZero(encoder, combine(encoder, [multiple, sumOf(remainder), sumOf(dividend)], [1, 1, -1], 0), TRUE);
  for (const signed of [remainder, remainder.negated()]) {
    postAtMostZero(encoder, difference(encoder, sumOf(signed), sumOf(size), 1), TRUE);
  }
  encoder.clause([not(dividend.atLeast(0)), remainder.atLeast(0)]);
  encoder.clause([not(dividend.atMost(0)), remainder.atMost(0)]);
  return { quotient, remainder };
}

/** `sum mod 2` as a chain of exclusive ors, if the sum counts two-valued variables and is never negative. */
export function parityOf(encoder: Encoder, sum: Sum): Term | undefined {
  const terms = sum.views.map((view) => encoder.engine.term(view, 0));
  if (terms.some((term, i) => term.span !== 2 || sum.coefficients[i] !== 1)) return undefined;
  const { min } = exactRange(encoder.store, sum);
  if (min < 0 || terms.length === 0) return undefined;
  const odd = terms.map((term) => term.atLeast(term.max)).reduce((left, right) => encoder.xor(left, right));
  return encoder.indicator(min % 2 === 0 ? odd : not(odd));
}

/** `base` to the power `exponent`, clamped to a finite range. Where that is undefined, it is 0 clamped likewise. */
export function raise(encoder: Encoder, base: Term, exponent: Term, clamp: Range): Term {
  if (exponent.fixed && exponent.min >= 2 && exponent.min <= MAX_CHAINED_EXPONENT) {
    const limit = Math.max(Math.abs(clamp.min), Math.abs(clamp.max));
    const factor = exponent.min % 2 === 0 ? absolute(encoder, base) : base;
    let partial = factor;
    for (let i = 2; i < exponent.min; i++)
      partial = multiply(encoder, partial, factor, UNBOUNDED, { min: -limit, max: limit });
    return multiply(encoder, partial, factor, UNBOUNDED, clamp);
  }
  const size = power(Math.max(1, -base.min, base.max), Math.max(0, exponent.max));
  const result = encoder.newTerm(clampTo(clamp, base.min < 0 ? -size : 0), clampTo(clamp, size));
  for (const term of [base, exponent]) encoder.encodeValues(term, SMALL_SPAN);
  encoder.add(
    new ForwardChecking(encoder.store, [base, exponent], result, (values) =>
      clampTo(clamp, power(values[0], values[1]) || 0),
    ),
  );
  return result;
}

/** As `multiply`, but a sum if either factor is constant. */
export function productOf(encoder: Encoder, left: Sum, right: Sum, within: Range): Sum {
  if (left.views.length === 0) return combine(encoder, [right], [left.constant], 0);
  if (right.views.length === 0) return combine(encoder, [left], [right.constant], 0);
  const leftTerm = termOf(encoder, left);
  return sumOf(multiply(encoder, leftTerm, left === right ? leftTerm : termOf(encoder, right), within));
}

function clampTo(range: Range, value: number): number {
  return Math.min(Math.max(value, range.min), range.max);
}

function flip(range: Range): Range {
  return { min: 0 - range.max, max: 0 - range.min };
}
