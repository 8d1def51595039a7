import { FALSE, type Literal, not, TRUE } from "../kernel/literal.js";
import type { Term } from "../kernel/term.js";
import { ExactLinear } from "../propagators/exact-linear.js";
import { LinearNotEqual } from "../propagators/linear-not-equal.js";
import { SameValues } from "../propagators/same-values.js";
import { type Encoder, SMALL_SPAN } from "./encoder.js";
import { MAX_MAGNITUDE, magnitudeOf, negate, rangeOf, type Sum, shift } from "./sum.js";

/** Two terms that share at most this many values are compared by a clause for each. */
const MAX_CLAUSAL_OVERLAP = 16;
/** A longer sum is so seldom down to one open term that its terms are not direct-encoded for `≠`. */
const MAX_ENCODED_TERMS = 4;

/** Posts `condition → sum ≤ 0` in the cheapest form that fits it. */
export function postAtMostZero(encoder: Encoder, sum: Sum, condition: Literal): void {
  const { store, engine } = encoder;
  if (store.isFalse(condition)) return;
  const guard = store.isTrue(condition) ? TRUE : condition;
  const known = asLiteral(encoder, sum);
  if (known) {
    encoder.clause([not(guard), known]);
    return;
  }
  if (isHuge(encoder, sum)) {
    encoder.add(
      new ExactLinear(store, termsOf(encoder, sum), sum.coefficients.map(BigInt), BigInt(-sum.constant), guard),
    );
    return;
  }
  const { views, coefficients, constant } = reduce(sum);
  const { max } = rangeOf(store, { views, coefficients, constant });
  encoder.spend(60 + 20 * views.length);
  if (coefficients.every((coefficient) => coefficient >= max)) {
    // Any one term below its maximum is enough.
    encoder.clause([not(guard), ...views.map((view) => ({ view: view ^ 1, value: store.lower[view ^ 1] + 1 }))]);
  } else if (isUnitPair(coefficients) && constant === (constant | 0)) {
    engine.differences.add(views[0], views[1] ^ 1, constant, guard);
  } else engine.linears.add(views, coefficients, 0 - constant, guard);
}

/** The literal `sum ≤ 0`. */
export function atMostZero(encoder: Encoder, sum: Sum): Literal {
  const known = asLiteral(encoder, sum);
  if (known) return known;
  const literal = encoder.newLiteral();
  postAtMostZero(encoder, sum, literal);
  postAtMostZero(encoder, shift(negate(sum), 1), not(literal));
  return literal;
}

/** Posts `condition → sum = 0`, on bounds. */
export function postZero(encoder: Encoder, sum: Sum, condition: Literal): void {
  // Bounds fix a lone variable at once, for later rules to see. A value literal would do so only when the engine runs.
  const known = condition === TRUE && sum.views.length === 1 ? undefined : asEquality(encoder, sum);
  if (known) encoder.clause([not(condition), known]);
  else {
    postAtMostZero(encoder, sum, condition);
    postAtMostZero(encoder, negate(sum), condition);
    if (condition === TRUE && sum.views.length > 1 && sum.views.length <= MAX_ENCODED_TERMS && !isHuge(encoder, sum))
      encoder.equations.push(sum);
  }
}

/** Posts `condition → sum ≠ 0`. */
export function postNonZero(encoder: Encoder, sum: Sum, condition: Literal): void {
  const known = asEquality(encoder, sum);
  if (known) encoder.clause([not(condition), not(known)]);
  else if (isHuge(encoder, sum)) {
    encoder.clause([not(condition), not(atMostZero(encoder, sum)), not(atMostZero(encoder, negate(sum)))]);
  } else {
    const terms = termsOf(encoder, sum);
    if (terms.length <= MAX_ENCODED_TERMS)
      for (const term of terms) if (term.span > 2) encoder.encodeValues(term, SMALL_SPAN);
    encoder.add(new LinearNotEqual(encoder.store, terms, sum.coefficients, 0 - sum.constant, condition));
  }
}

/** The literal `sum = 0`. */
export function isZero(encoder: Encoder, sum: Sum): Literal {
  const known = asEquality(encoder, sum);
  if (known) return known;
  const literal = encoder.newLiteral();
  const pair = asPair(encoder, sum);
  if (
    pair &&
    encoder.encodeAllValues(
      pair.filter((term) => term.span > 2),
      SMALL_SPAN,
    )
  ) {
    const [left, right] = pair;
    const min = Math.max(left.min, right.min);
    const max = Math.min(left.max, right.max);
    if (max - min < MAX_CLAUSAL_OVERLAP) {
      compareByClauses(encoder, left, right, literal, { min, max });
      return literal;
    }
    encoder.add(new SameValues(encoder.store, left, right, literal));
  }
  postZero(encoder, sum, literal);
  postNonZero(encoder, sum, not(literal));
  return literal;
}

/** Two terms that are equal exactly when the sum is 0, if it has that form. */
export function asPair(encoder: Encoder, sum: Sum): [Term, Term] | undefined {
  if (!isUnitPair(sum.coefficients) || isHuge(encoder, sum)) return undefined;
  return [encoder.engine.term(sum.views[0], sum.constant), encoder.engine.term(sum.views[1] ^ 1, 0)];
}

function compareByClauses(
  encoder: Encoder,
  left: Term,
  right: Term,
  equal: Literal,
  overlap: { min: number; max: number },
): void {
  for (const term of [left, right]) {
    encoder.clause([not(equal), term.atLeast(overlap.min)]);
    encoder.clause([not(equal), term.atMost(overlap.max)]);
  }
  for (let value = overlap.min; value <= overlap.max; value++) {
    const inLeft = encoder.equals(left, value);
    const inRight = encoder.equals(right, value);
    encoder.clause([not(equal), not(inLeft), inRight]);
    encoder.clause([not(equal), inLeft, not(inRight)]);
    encoder.clause([equal, not(inLeft), not(inRight)]);
  }
}

/** `sum ≤ 0` as a literal that needs no new rule, if there is one. */
function asLiteral(encoder: Encoder, sum: Sum): Literal | undefined {
  if (sum.views.length === 0) return sum.constant <= 0 ? TRUE : FALSE;
  if (isHuge(encoder, sum)) return undefined;
  const { min, max } = rangeOf(encoder.store, sum);
  if (max <= 0) return TRUE;
  if (min > 0) return FALSE;
  return sum.views.length === 1 ? { view: sum.views[0] ^ 1, value: reduce(sum).constant } : undefined;
}

/** `sum = 0` as a literal that needs no linear rule, if there is one. */
function asEquality(encoder: Encoder, sum: Sum): Literal | undefined {
  if (sum.views.length === 0) return sum.constant === 0 ? TRUE : FALSE;
  if (isHuge(encoder, sum)) return undefined;
  const { min, max } = rangeOf(encoder.store, sum);
  if (min > 0 || max < 0 || sum.constant % sum.coefficients.reduce(gcd) !== 0) return FALSE;
  if (sum.views.length > 1) return undefined;
  return encoder.equals(encoder.engine.term(sum.views[0], 0), 0 - sum.constant / sum.coefficients[0]);
}

/** Divides `sum ≤ 0` through by the coefficients' common factor. */
function reduce(sum: Sum): Sum {
  const factor = sum.coefficients.reduce(gcd);
  if (factor === 1) return sum;
  const coefficients = sum.coefficients.map((coefficient) => coefficient / factor);
  return { views: sum.views, coefficients, constant: Math.ceil(sum.constant / factor) + 0 };
}

function isHuge(encoder: Encoder, sum: Sum): boolean {
  return magnitudeOf(encoder.store, sum) > MAX_MAGNITUDE;
}

function isUnitPair(coefficients: readonly number[]): boolean {
  return coefficients.length === 2 && coefficients[0] === 1 && coefficients[1] === 1;
}

function termsOf(encoder: Encoder, sum: Sum): Term[] {
  return sum.views.map((view) => encoder.engine.term(view, 0));
}

function gcd(a: number, b: number): number {
  return b === 0 ? a : gcd(b, a % b);
}
