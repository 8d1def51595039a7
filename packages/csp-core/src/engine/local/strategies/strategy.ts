/**
 * A way to choose moves, which knows no particular constraint. It runs in rounds, and may learn from one for the next.
 */
export interface Strategy {
  /** Starts a round from the search's assignment. `work` is about how long it should go on without getting anywhere. */
  begin(work: number): void;
  /** Considers some moves, and makes at most one. Some constraint, or the objective bound, must be violated. */
  step(): void;
  /** Whether the round has run its course. */
  readonly isFinished: boolean;
}

/** Two moves whose deltas differ by less than this are equally good: the difference is rounding. */
export const TOLERANCE = 1e-9;
