/** A computation that yields after each slice of a few milliseconds, and can be resumed or abandoned there. */
export type Work<T = void> = Generator<void, T, void>;

const DEFAULT_STEPS_PER_SLICE = 1 << 15;
const STEPS_PER_ITEM = 2;

/**
 * Counts work in steps of about one memory access, and cuts it into slices. The end of a slice is where an engine yields
 * or polls its stop. Budgets are in steps and never in time, so that a search repeats exactly.
 */
export class WorkMeter {
  steps = 0;
  /** The step at which the running slice ends. */
  sliceEnd: number;

  constructor(private readonly stepsPerSlice: number = DEFAULT_STEPS_PER_SLICE) {
    this.sliceEnd = stepsPerSlice;
  }

  /** Whether the running slice has ended. If so, the next one starts. */
  sliceIsOver(): boolean {
    if (this.steps < this.sliceEnd) return false;
    this.sliceEnd = this.steps + this.stepsPerSlice;
    return true;
  }

  /** Records `steps` of work, and says whether they ended the slice. */
  spend(steps: number): boolean {
    this.steps += steps;
    return this.sliceIsOver();
  }

  /** Covers 0 to `count` with calls of `visit` on consecutive ranges `from ≤ i < to`, and yields between slices. */
  *inRanges(count: number, visit: (from: number, to: number) => void, stepsPerItem: number = STEPS_PER_ITEM): Work {
    const itemsPerRange = Math.ceil(this.stepsPerSlice / stepsPerItem);
    for (let from = 0; from < count; from += itemsPerRange) {
      const to = Math.min(count, from + itemsPerRange);
      visit(from, to);
      if (this.spend(stepsPerItem * (to - from))) yield;
    }
  }
}
