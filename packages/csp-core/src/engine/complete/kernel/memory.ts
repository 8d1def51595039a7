/** Integers in 32 bits, or in doubles once a model needs values up to 2^53. */
export type Numbers = Int32Array | Float64Array;

/** Allocates the solver's typed arrays, and reserves memory for each large one first. */
export class Memory {
  /** Whether some variable has passed 32 bits, so that every array of values must hold doubles. */
  wide = false;

  constructor(readonly reserve: (bytes: number) => void) {}

  /** An array of `length` integers that begins with the contents of `from`. */
  integers(length: number, from?: Int32Array): Int32Array {
    this.claim(4 * length - (from?.byteLength ?? 0));
    const array = new Int32Array(length);
    if (from) array.set(from);
    return array;
  }

  /** As `integers`, for doubles. */
  doubles(length: number, from?: Numbers): Float64Array {
    this.claim(8 * length - (from?.byteLength ?? 0));
    const array = new Float64Array(length);
    if (from) array.set(from);
    return array;
  }

  /** As `integers`, for an array that must hold any value of any variable. */
  numbers(length: number, from?: Numbers): Numbers {
    return this.wide || from instanceof Float64Array ? this.doubles(length, from) : this.integers(length, from);
  }

  private claim(bytes: number): void {
    if (bytes >= 1 << 16) this.reserve(bytes);
  }
}
