// A term far along a linear recurrence, in a number of polynomial products that grows as the logarithm of its index.
import type { Budget } from "../budget.js";
import { additionWork, bitLength, DIGITS_PER_BIT, multiplicationWork, reduce } from "./arithmetic.js";
import { coefficientBits, multiply } from "./polynomials.js";
import type { Recurrence } from "./recurrence.js";

export const MODULUS_ADVICE = " (a modulus would make it short)";

/** Past this size, and this many times the recurrence's own, coefficients double with each squaring. */
const STEADY_BITS = 8192;

/** The steps of work in `exactTerm`, for an answer of `bits`. */
export function exactTermWork(order: number, recurrenceBits: number, bits: number): number {
  const squarings = 2 * order ** 1.3 * multiplicationWork(bits / 2);
  const reductions = order ** 2 * additionWork(bits) * (2 + recurrenceBits / 32);
  return squarings + reductions + order * multiplicationWork(bits / 2);
}

/**
 * Fiduccia's method: with r = x^h modulo the characteristic polynomial, term 2h + e is the sum of
 * r[i] r[j] terms[i + j + e]. Ending that way saves the last and dearest squaring. `terms` must be
 * twice as many as the coefficients.
 */
export function exactTerm(recurrence: Recurrence, terms: readonly bigint[], index: bigint, budget: Budget): bigint {
  const order = recurrence.length;
  if (order === 0) return 0n;
  const recurrenceBits = coefficientBits(recurrence);
  const binary = (index >> 1n).toString(2);
  let power = recurrence.map((_, degree): bigint => (degree === 0 ? 1n : 0n));
  let isChecked = false;
  for (let place = 0; place < binary.length; place++) {
    const bits = coefficientBits(power);
    if (!isChecked && bits > STEADY_BITS + 8 * recurrenceBits) {
      const finalBits = (bits * Number(index)) / Number(BigInt(`0b${binary.slice(0, place)}`));
      budget.expectDigits(finalBits * DIGITS_PER_BIT, MODULUS_ADVICE);
      budget.expect(exactTermWork(order, recurrenceBits, finalBits), "counting these walks");
      budget.reserve((order * finalBits) / 2);
      isChecked = true;
    }
    const square = multiply(power, power, bits, budget);
    if (binary[place] === "1") square.unshift(0n);
    for (let degree = square.length - 1; degree >= order; degree--) {
      budget.spend(order * additionWork(2 * bits) * (1 + recurrenceBits / 64));
      const top = square[degree];
      for (let lag = 0; lag < order && top !== 0n; lag++) square[degree - 1 - lag] += recurrence[lag] * top;
    }
    power = square.slice(0, order);
  }
  const bits = coefficientBits(power);
  const odd = Number(index & 1n);
  let term = 0n;
  for (let row = 0; row < order; row++) {
    budget.spend(multiplicationWork(bits) + order * additionWork(bits));
    let sum = 0n;
    for (let column = 0; column < order; column++) sum += power[column] * terms[row + column + odd];
    term += power[row] * sum;
  }
  return term;
}

/** The steps of work in `termModulo`. */
export function termModuloWork(order: number, index: bigint, modulus: bigint): number {
  return bitLength(index) * 2 * (multiplicationWork(2 * order * bitLength(modulus)) + 500 * order);
}

/**
 * Bostan and Mori's method (2021): the terms are the series of P(x)/Q(x). Multiplying both by Q(−x)
 * leaves Q even, so half of P can be dropped and the index halved.
 */
export function termModulo(
  recurrence: Recurrence,
  terms: readonly bigint[],
  index: bigint,
  modulus: bigint,
  budget: Budget,
): bigint {
  const order = recurrence.length;
  const bits = bitLength(modulus);
  const everySecond = (product: bigint[], start: number): bigint[] =>
    Array.from({ length: order + 1 }, (_, place) => (product[start + 2 * place] ?? 0n) % modulus);
  let denominator = [1n, ...recurrence.map((coefficient) => -coefficient % modulus)];
  const head = [...terms.slice(0, order).map((term) => term % modulus), 0n];
  let numerator = multiply(head, denominator, bits, budget)
    .slice(0, order + 1)
    .map((value, degree) => (degree < order ? value % modulus : 0n));
  for (let rest = index; rest > 0n; rest >>= 1n) {
    const mirrored = denominator.map((value, degree) => (degree % 2 === 0 ? value : -value));
    numerator = everySecond(multiply(numerator, mirrored, bits, budget), Number(rest & 1n));
    denominator = everySecond(multiply(denominator, mirrored, bits, budget), 0);
  }
  return reduce(numerator[0], modulus);
}
