import type { Budget } from "../budget.js";
import { bitLength, multiplicationWork } from "./arithmetic.js";

/** Coefficients, the constant one first. */
export type Polynomial = readonly bigint[];

/** One multiplication of numbers this long takes some tens of milliseconds, and cannot be interrupted. */
const MAX_PACKED_BITS = 2 ** 22;

/** The bits in the largest coefficient. */
export function coefficientBits(polynomial: Polynomial): number {
  let largest = 0n;
  for (const value of polynomial) if (value > largest || -value > largest) largest = value < 0n ? -value : value;
  return bitLength(largest);
}

/**
 * For two polynomials of one length. Each is packed into one long number (Kronecker's substitution),
 * so that BigInt's fast multiplication does all the work. Very long ones are first halved by
 * Karatsuba's method. `bits` is at least the size of any coefficient.
 */
export function multiply(first: Polynomial, second: Polynomial, bits: number, budget: Budget): bigint[] {
  const { length } = first;
  const slot = 2 * bits + Math.ceil(Math.log2(length)) + 1;
  if (length > 1 && slot * length > MAX_PACKED_BITS) return multiplyByHalves(first, second, bits, budget);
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
