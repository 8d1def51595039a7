// The knight's walks on the infinite board, in a number of operations proportional to their length.
//
// Let T(k, m) be the ways to sign k ones and m twos so that they add up to X: the coefficient of z^X in
// (z + 1/z)^k (z² + 1/z²)^m. The walks number the sum over k + m = n of C(n, k) T_x(k, m) T_y(m, k).
// Two identities give each T on that line from the last. Squaring z + 1/z gives the first, and applying
// (z d/dz)² gives the second:
//
//   T(k + 2, m) = T(k, m + 1) + 2 T(k, m)
//   ((k + 2m)² − X²) T(k, m) = 4k(k − 1) T(k − 2, m) + 8km T(k, m − 1) + 16m(m − 1) T(k, m − 2)
import type { Budget } from "../budget.js";
import { additionWork, bitLength, multiplicationWork } from "./arithmetic.js";

/** The arithmetic to count in: exact, or modulo a number. */
interface Numbers {
  /** The steps of work in one round of the identities. */
  roundWork: number;
  reduce(value: bigint): bigint;
  /** By a product of two small positive numbers, which is known to divide it. */
  divide(value: bigint, first: number, second: number): bigint;
}

/** The number of knight's walks of `length` moves from 0,0 to x,y, for x, y ≥ 0 with x + y + length even. */
export function knightWalks(x: number, y: number, length: number, budget: Budget): bigint {
  budget.reserve(length ** 2 / 16);
  return sumOverSplits(x, y, length, budget, {
    roundWork: multiplicationWork(length) / 2 + 5 * additionWork(length),
    reduce: (value) => value,
    divide: (value, first, second) => value / (BigInt(first) * BigInt(second)),
  });
}

/** As `knightWalks`, modulo a number. Absent when the modulus has a factor small enough to spoil a division. */
export function knightWalksModulo(
  x: number,
  y: number,
  length: number,
  modulus: bigint,
  budget: Budget,
): bigint | undefined {
  const greatestDivisor = 2 * length + Math.max(x, y) + 2;
  if (modulus <= greatestDivisor) return undefined;
  const bits = bitLength(modulus);
  const roundWork = 20 * multiplicationWork(bits);
  budget.expect(3 * length * roundWork, "counting these walks with no edges to hold them in");
  budget.reserve((greatestDivisor + length) * (32 + bits / 8));
  const inverses = [0n, 1n];
  for (let divisor = 2; divisor <= greatestDivisor; divisor++) {
    budget.spend(roundWork / 8);
    const remainder = Number(modulus % BigInt(divisor));
    if (remainder === 0) return undefined;
    inverses.push(((modulus - modulus / BigInt(divisor)) * inverses[remainder]) % modulus);
  }
  const count = sumOverSplits(x, y, length, budget, {
    roundWork,
    reduce: (value) => value % modulus,
    divide: (value, first, second) => ((((value % modulus) * inverses[first]) % modulus) * inverses[second]) % modulus,
  });
  return (count + modulus) % modulus;
}

function sumOverSplits(x: number, y: number, length: number, budget: Budget, numbers: Numbers): bigint {
  const alongY = [...signings(y, length, budget, numbers)];
  let flat = (length + x) % 2;
  let orders = flat === 0 ? 1n : BigInt(length);
  let count = 0n;
  for (const alongX of signings(x, length, budget, numbers)) {
    count = numbers.reduce(count + orders * alongX * (alongY.pop() ?? 0n));
    orders = numbers.divide(orders * (BigInt(length - flat) * BigInt(length - flat - 1)), flat + 1, flat + 2);
    flat += 2;
  }
  return count;
}

/** T(k, length − k) for each k of the offset's parity, from the greatest down. */
function* signings(offset: number, length: number, budget: Budget, numbers: Numbers): Generator<bigint> {
  const { divide, reduce } = numbers;
  const times = (factor: number, first: number, second: number): bigint => BigInt(factor * first) * BigInt(second);
  let m = (length + offset) % 2;
  let k = length - m;
  // T(k, m), T(k, m − 1) and T(k, m − 2).
  let here = signingsOfOnes(k, offset, budget, numbers);
  let [below, twoBelow] = [0n, 0n];
  if (m === 1) [here, below] = [signingsOfOnes(k + 2, offset, budget, numbers) - 2n * here, here];
  for (; ; k -= 2, m += 2) {
    yield here;
    if (k < 2) return;
    budget.spend(numbers.roundWork);
    const reach = k + 2 * m;
    const rest = times(8, k, m) * below + times(16, m, m - 1) * twoBelow;
    const left = divide(times(1, reach - offset, reach + offset) * here - rest, 2 * k, 2 * k - 2);
    const leftAbove = here - 2n * left;
    let above = reach + 2 === offset ? 1n : 0n;
    if (reach + 2 > offset) {
      const sum = times(4, k, k - 1) * leftAbove + times(8, k, m + 1) * here + times(16, m + 1, m) * below;
      above = divide(sum, reach + 2 - offset, reach + 2 + offset);
    }
    [here, below, twoBelow] = [reduce(above - 2n * leftAbove), leftAbove, left];
  }
}

/** T(k, 0), a binomial coefficient. */
function signingsOfOnes(k: number, offset: number, budget: Budget, { divide, roundWork }: Numbers): bigint {
  if (offset > k) return 0n;
  let ways = 1n;
  for (let minuses = 1; minuses <= (k - offset) / 2; minuses++) {
    budget.spend(roundWork / 8);
    ways = divide(ways * BigInt(k - minuses + 1), minuses, 1);
  }
  return ways;
}
