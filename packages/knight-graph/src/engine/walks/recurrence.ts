import type { Budget } from "../budget.js";
import { bitLength, inverse, multiplicationWork, reduce } from "./arithmetic.js";

/** Coefficients c such that each term is the sum of c[i] times the term i + 1 places before it. */
export type Recurrence = bigint[];

/**
 * The shortest recurrence modulo a number (Berlekamp and Massey). It holds for ever if some recurrence
 * half as long as `terms` does. Absent if it needs a division that the modulus does not allow.
 */
export function recurrenceModulo(terms: readonly bigint[], modulus: bigint, budget: Budget): Recurrence | undefined {
  const productWork = multiplicationWork(bitLength(modulus));
  let current = [1n];
  let previous = [1n];
  let previousInverse = 1n;
  let shift = 1;
  for (let index = 0; index < terms.length; index++, shift++) {
    const order = current.length - 1;
    budget.spend(2 * (order + 1) * productWork);
    let error = 0n;
    for (let lag = 0; lag <= order; lag++) error += current[lag] * terms[index - lag];
    error %= modulus;
    if (error === 0n) continue;
    const factor = (error * previousInverse) % modulus;
    const grows = 2 * order <= index;
    const corrected = current.slice();
    while (grows && corrected.length <= index + 1 - order) corrected.push(0n);
    for (let lag = 0; lag < previous.length; lag++) {
      corrected[lag + shift] = (corrected[lag + shift] - factor * previous[lag]) % modulus;
    }
    if (grows) {
      const errorInverse = inverse(error, modulus);
      if (errorInverse === undefined) return undefined;
      [previous, previousInverse, shift] = [current, errorInverse, 0];
    }
    current = corrected;
  }
  return current.slice(1).map((coefficient) => reduce(-coefficient, modulus));
}

/**
 * The shortest recurrence in whole numbers, pieced together from its remainders until it fits every
 * term exactly. That proves it for ever, provided that a recurrence half as long as `terms` exists.
 */
export function exactRecurrence(terms: readonly bigint[], budget: Budget): Recurrence {
  let coefficients: bigint[] = [];
  let product = 1n;
  for (let prime = primeBelow(2n ** 191n); ; prime = primeBelow(prime)) {
    const remainders = recurrenceModulo(
      terms.map((term) => term % prime),
      prime,
      budget,
    );
    // A prime that happens to divide something gives a shorter recurrence, and is of no use.
    if (!remainders || remainders.length < coefficients.length) continue;
    if (remainders.length > coefficients.length) [coefficients, product] = [remainders.map(() => 0n), 1n];
    const productInverse = inverse(product, prime);
    if (productInverse === undefined) continue;
    coefficients = coefficients.map((known, index) => {
      const digit = reduce((remainders[index] - known) * productInverse, prime);
      return known + product * (2n * digit > prime ? digit - prime : digit);
    });
    product *= prime;
    if (fits(coefficients, terms, budget)) return coefficients;
  }
}

function fits(recurrence: Recurrence, terms: readonly bigint[], budget: Budget): boolean {
  for (let index = recurrence.length; index < terms.length; index++) {
    budget.spend(recurrence.length * multiplicationWork(bitLength(terms[index]) / 4));
    let sum = 0n;
    for (let lag = 0; lag < recurrence.length; lag++) sum += recurrence[lag] * terms[index - 1 - lag];
    if (sum !== terms[index]) return false;
  }
  return true;
}

/** By Fermat's test. A rare composite would do no harm, since the result is checked. */
function primeBelow(bound: bigint): bigint {
  const SMALL_PRIMES = [3n, 5n, 7n, 11n, 13n, 17n, 19n, 23n];
  for (let candidate = (bound - 2n) | 1n; ; candidate -= 2n) {
    if (SMALL_PRIMES.some((prime) => candidate % prime === 0n)) continue;
    let power = 1n;
    for (const bit of (candidate - 1n).toString(2)) power = (power * power * (bit === "1" ? 2n : 1n)) % candidate;
    if (power === 1n) return candidate;
  }
}
