/** One round of a search: a way to choose moves, which knows no particular constraint. */
export interface Strategy {
  /** Considers some moves, and makes at most one. Some rule, or the goal, must be broken. */
  step(): void;
  /** Whether the round has run its course. */
  readonly isFinished: boolean;
}
