interface Shuffleable<T> {
  readonly length: number;
  [index: number]: T;
}

/**
 * Seeded random numbers (Chris Doty-Humphrey's sfc32). Generated puzzles and search orders depend
 * on this sequence, so it must never change.
 */
export class Random {
  // A typed array, since V8 boxes object fields that outgrow its small integers.
  private readonly state = new Int32Array(4);

  /** Each `stream` of a seed is a sequence of its own, for a thread or a restart. */
  constructor(seed: number, stream = 0) {
    this.state.set([0x9e3779b9, seed, stream, 1]);
    for (let round = 0; round < 15; round++) this.int32();
  }

  /** 32 random bits, as a signed integer. */
  int32(): number {
    const state = this.state;
    const b = state[1];
    const c = state[2];
    const result = (state[0] + b + state[3]) | 0;
    state[0] = b ^ (b >>> 9);
    state[1] = c + (c << 3);
    state[2] = ((c << 21) | (c >>> 11)) + result;
    state[3]++;
    return result;
  }

  uint32(): number {
    return this.int32() >>> 0;
  }

  /** A number from 0 up to, but not including, 1. */
  fraction(): number {
    return (this.int32() >>> 0) * 2 ** -32;
  }

  /** A whole number from 0 to `count` − 1, for a count of at most 2³². */
  below(count: number): number {
    return (this.fraction() * count) >>> 0;
  }

  /** Shuffles in place, and returns `items`. */
  shuffle<A extends Shuffleable<unknown>>(items: A): A {
    const slots: Shuffleable<unknown> = items;
    for (let last = slots.length - 1; last > 0; last--) {
      const other = this.below(last + 1);
      const held = slots[last];
      slots[last] = slots[other];
      slots[other] = held;
    }
    return items;
  }
}
