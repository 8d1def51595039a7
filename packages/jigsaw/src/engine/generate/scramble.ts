import type { Random } from "@puzzled/runtime";

/** 32 well-mixed bits for each `value` under a `key`. */
export function mix(value: number, key: number): number {
  let bits = Math.imul(value ^ key, 0x9e3779b1);
  bits = Math.imul(bits ^ (bits >>> 15), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return (bits ^ (bits >>> 16)) >>> 0;
}

const ROUNDS = 4;

/**
 * A random permutation of 0 to `size` − 1 that takes no memory, for sizes up to 2⁴⁰: a Feistel network on the
 * smallest square that holds them, applied again until the result is in range.
 */
export class Permutation {
  private readonly side: number;
  private readonly keys: Int32Array;

  constructor(
    private readonly size: number,
    random: Random,
  ) {
    this.side = Math.max(4, Math.ceil(Math.sqrt(size)));
    this.keys = Int32Array.from({ length: ROUNDS }, () => random.int32());
  }

  at(index: number): number {
    const { side, keys, size } = this;
    const scale = side / 2 ** 32;
    let high = Math.floor(index / side) | 0;
    let low = (index - high * side) | 0;
    for (;;) {
      for (let round = 0; round < ROUNDS; round++) {
        const excess = high + ((mix(low, keys[round]) * scale) | 0) - side;
        high = low;
        low = excess + (side & (excess >> 31));
      }
      const image = high * side + low;
      if (image < size) return image;
    }
  }
}
