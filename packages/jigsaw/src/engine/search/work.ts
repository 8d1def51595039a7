/** A computation that yields whenever it has worked for a few milliseconds, and can be left there or resumed. */
export type Work<T = void> = Generator<void, T, void>;

export function* mapped<A, B>(work: Work<A>, map: (result: A) => B): Work<B> {
  return map(yield* work);
}

const STEPS_PER_SLICE = 1 << 15;
const STEPS_PER_ITEM = 2;
const ITEMS_PER_RANGE = STEPS_PER_SLICE / STEPS_PER_ITEM;

/** Counts steps of about a memory access each. Budgets are in steps, never time, so that a search repeats exactly. */
export class Meter {
  steps = 0;
  /** The step at which the running slice should yield. */
  sliceEnd = STEPS_PER_SLICE;

  /** Whether it is time to yield. Saying so starts the next slice. */
  sliceIsOver(): boolean {
    if (this.steps < this.sliceEnd) return false;
    this.sliceEnd = this.steps + STEPS_PER_SLICE;
    return true;
  }

  /** Covers 0 to `count` with calls of `visit`, in order. */
  *inRanges(count: number, visit: (from: number, to: number) => void): Work {
    for (let from = 0; from < count; from += ITEMS_PER_RANGE) {
      const to = Math.min(count, from + ITEMS_PER_RANGE);
      visit(from, to);
      this.steps += STEPS_PER_ITEM * (to - from);
      if (this.sliceIsOver()) yield;
    }
  }

  /** Replaces the first `length` of `counts` by their running totals. */
  accumulate(counts: Int32Array, length: number): Work {
    return this.inRanges(length, (from, to) => {
      for (let at = Math.max(1, from); at < to; at++) counts[at] += counts[at - 1];
    });
  }
}
