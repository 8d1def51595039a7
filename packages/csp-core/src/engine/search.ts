import type { Stop } from "@puzzled/runtime";

/**
 * A resumable search over one model. Everything it does follows from the model, its options and the sequence of calls
 * made on it, never from the clock. Creating one is cheap: set-up happens inside `run`.
 */
export interface Search {
  /**
   * Works until a part of the budget is spent, the stop is requested, or it has an outcome to report. It may overshoot `work` to reach a
   * convenient point, but never `steps`, and it polls the stop every few milliseconds throughout, set-up included.
   * After the stop is requested, only `best` and the counters are read.
   */
  run(budget: Budget): Outcome;

  /**
   * A fresh copy of the best assignment so far, with derived variables filled in: the last one announced by "solution", or
   * failing that the one with the fewest conflicts. Undefined when there is none.
   */
  best(): Int32Array | undefined;

  /** Passes on a checked solution from elsewhere, which must not be changed. From now on only cheaper ones are announced. */
  offer(values: Int32Array, cost: number): void;

  /** Passes on a proved lower bound from elsewhere. */
  offerBound?(bound: number): void;

  /** It has proved that no solution costs less than this. Absent from a search that proves no bounds. */
  readonly bound?: number;

  /** Whether a complete search estimates that it has covered a fair part of its tree. */
  readonly proofInReach?: boolean;

  /** After `exhausted` with no solution: indices into `Model.constraints` that suffice for the proof, if it can name them. */
  readonly conflict?: readonly number[] | undefined;

  /** Moves tried by a local search, or branches taken by a complete one. */
  readonly steps: number;

  /** Effort so far, in the units of `Budget.work`. */
  readonly work: number;

  /** How badly the current assignment breaks the hard constraints, by the search's own measure. Undefined if it holds none. */
  readonly conflicts: number | undefined;
}

/** How much further one call of `run` may go. */
export interface Budget {
  /**
   * A deterministic stand-in for time, by which searches share a thread fairly: a count of inner-loop iterations, such as terms
   * visited, scaled so that a million take roughly 20 ms on any model.
   */
  readonly work: number;
  /** May be Infinity. */
  readonly steps: number;
}

/**
 * - `paused`: the budget is spent or the stop was requested.
 * - `solution`: `best` now gives a solution cheaper than any announced or offered (when enumerating, one not seen before).
 * - `exhausted`: proof that no further such solution exists.
 * - `gave-up`: this search can do no more and proves nothing, as when no variable can move or the model is too large for it.
 *
 * `run` is not called again after the last two.
 */
export type Outcome = "paused" | "solution" | "exhausted" | "gave-up";

export type LocalAlgorithm = "min-conflicts" | "annealing" | "tabu";

export type Algorithm = "auto" | LocalAlgorithm | "complete";

export interface SearchOptions {
  /** An unsigned 32-bit integer. */
  readonly seed: number;
  readonly stop: Stop;
  /** The thread that runs the search, from 0, by which it may vary its strategy. Thread 0 gets the best all-rounder. */
  readonly workerIndex: number;
  /** Called before each large allocation, with its size. Throws when the memory cannot be had. */
  readonly reserve: (bytes: number) => void;
}

/** For `createLocalSearch(model, options)`. The search begins from `model.start`, where that is given. */
export interface LocalOptions extends SearchOptions {
  readonly algorithm: "auto" | LocalAlgorithm;
}

/** For `createCompleteSearch(model, options)`. */
export interface CompleteOptions extends SearchOptions {
  /** Announce every solution once (see `Model.distinctOn`), whatever its cost. */
  readonly enumerate: boolean;
  /** The search may depart from `Model.branching`. */
  readonly freeSearch: boolean;
}
