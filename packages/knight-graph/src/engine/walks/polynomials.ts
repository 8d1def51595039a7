import type { Budget } from "../budget.js";
import { additionWork, bitLength, multiplicationWork } from "./arithmetic.js";

/** Coefficients, the constant one first. */
export type Polynomial = readonly bigint[];

/** One multiplication of numbers this long takes some tens of milliseconds, and cannot be interrupted. */
const MAX_PACKED_BITS = 2 ** 22;
/** Interpolation takes the square of this many passes over a coefficient. */
const MAX_INTERPOLATED_LENGTH = 32;

/** The bits in the largest coefficient. */
export function coefficientBits(polynomial: Polynomial): number {
  let largest = 0n;
  for (const value of polynomial) if (value > largest || -value > largest) largest = value < 0n ? -value : value;
  return bitLength(largest);
}

/**
 * For two polynomials of one length. Each is packed into one long number (Kronecker's substitution),
 * so that BigInt's fast multiplication does all the work. Very long ones are first split by
 * Toom's method or Karatsuba's. `bits` is at least the size of any coefficient.
 */
export function multiply(first: Polynomial, second: Polynomial, bits: number, budget: Budget): bigint[] {
  const { length } = first;
  const slot = 2 * bits + Math.ceil(Math.log2(length)) + 1;
  if (length > 1 && slot * length > MAX_PACKED_BITS) {
    const split = length <= MAX_INTERPOLATED_LENGTH ? multiplyByValues : multiplyByHalves;
    return split(first, second, bits, budget);
  }
  budget.spend(multiplicationWork(length === 1 ? bits : slot * length) + 200 * length);
  const packed = pack(first, 0, length, slot);
  const product: bigint[] = [];
  // The same operand twice lets BigInt square, which is faster.
  unpack(packed * (first === second ? packed : pack(second, 0, length, slot)), 2 * length - 1, slot, product);
  return product;
}

function pack(polynomial: Polynomial, start: number, end: number, slot: number): bigint {
  if (end - start === 1) return polynomial[start];
  const middle = (start + end) >> 1;
  return (
    pack(polynomial, start, middle, slot) + (pack(polynomial, middle, end, slot) << BigInt((middle - start) * slot))
  );
}

function unpack(packed: bigint, count: number, slot: number, into: bigint[]): void {
  if (count === 1) {
    into.push(packed);
    return;
  }
  const lowCount = count >> 1;
  const low = BigInt.asIntN(lowCount * slot, packed);
  const high = packed >> BigInt(lowCount * slot);
  unpack(low, lowCount, slot, into);
  // A negative low half borrowed one from the high half.
  unpack(low < 0n ? high + 1n : high, count - lowCount, slot, into);
}

function multiplyByHalves(first: Polynomial, second: Polynomial, bits: number, budget: Budget): bigint[] {
  const half = (first.length + 1) >> 1;
  const split = (whole: Polynomial): Polynomial[] => {
    const low = whole.slice(0, half);
    const high = whole.slice(half);
    return [low, high, low.map((value, index) => value + (high[index] ?? 0n))];
  };
  const firstParts = split(first);
  const secondParts = first === second ? firstParts : split(second);
  const [low, high, both] = firstParts.map((part, index) => multiply(part, secondParts[index], bits + 1, budget));
  const product = [...low, 0n, ...high];
  for (const [index, value] of both.entries()) product[half + index] += value - low[index] - (high[index] ?? 0n);
  return product;
}

/** Multiplies the values at 0, 1, -1, 2, -2, ... and interpolates by Newton's divided differences. */
function multiplyByValues(first: Polynomial, second: Polynomial, bits: number, budget: Budget): bigint[] {
  const count = 2 * first.length - 1;
  const points = Array.from({ length: count }, (_, index) => BigInt(index % 2 === 0 ? -index / 2 : (index + 1) / 2));
  const valueAt = (polynomial: Polynomial, point: bigint): bigint =>
    polynomial.reduceRight((value, coefficient) => value * point + coefficient);
  const values = points.map((point) => {
    budget.spend(multiplicationWork(bits));
    const value = valueAt(first, point);
    return value * (first === second ? value : valueAt(second, point));
  });
  for (let gap = 1; gap < count; gap++) {
    budget.spend(count * additionWork(4 * bits));
    for (let index = count - 1; index >= gap; index--) {
      values[index] = (values[index] - values[index - 1]) / (points[index] - points[index - gap]);
    }
  }
  for (let start = count - 2; start > 0; start--) {
    budget.spend(count * additionWork(2 * bits));
    for (let index = start; index < count - 1; index++) values[index] -= points[start] * values[index + 1];
  }
  return values;
}
