// Whole-number helpers that BigInt lacks.

export const DIGITS_PER_BIT = Math.log10(2);

/** At most three more than the bits in the magnitude. */
export function bitLength(value: bigint): number {
  return 4 * (value < 0n ? -value : value).toString(16).length;
}

/** The remainder from 0 up to the modulus, or the value itself when there is no modulus. */
export function reduce(value: bigint, modulus: bigint | undefined): bigint {
  if (modulus === undefined) return value;
  const remainder = value % modulus;
  return remainder < 0n ? remainder + modulus : remainder;
}

/** The modular inverse, by the extended Euclidean algorithm. Absent when the value and the modulus share a factor. */
export function inverse(value: bigint, modulus: bigint): bigint | undefined {
  let [divisor, remainder] = [modulus, reduce(value, modulus)];
  let [coefficient, next] = [0n, 1n];
  while (remainder !== 0n) {
    const quotient = divisor / remainder;
    [divisor, remainder] = [remainder, divisor - quotient * remainder];
    [coefficient, next] = [next, coefficient - quotient * next];
  }
  return divisor === 1n ? reduce(coefficient, modulus) : undefined;
}

/** The steps of work in adding two numbers of this size, or in multiplying one by a small number. */
export function additionWork(bits: number): number {
  return 40 + bits / 40;
}

/** The steps of work in multiplying two numbers of this size: by the school method, Karatsuba's, or Fourier's. */
export function multiplicationWork(bits: number): number {
  const words = bits / 64;
  return 50 + Math.min(2 * words ** 2, 6 * words ** 1.6, 50 * words * Math.log2(2 + words));
}

/** The product of the whole numbers above `low`, up to `high`. */
export function productAbove(low: number, high: number): bigint {
  if (high - low > 16) {
    const middle = Math.floor((low + high) / 2);
    return productAbove(low, middle) * productAbove(middle, high);
  }
  let product = 1n;
  for (let factor = low + 1; factor <= high; factor++) product *= BigInt(factor);
  return product;
}
