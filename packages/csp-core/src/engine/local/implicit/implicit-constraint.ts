import type { Work } from "@puzzled/runtime";
import type { SearchState } from "../invariants/search-state.js";
import type { Move } from "../network/move.js";

/** What an implicit constraint knows while it chooses first values. */
export interface Construction {
  /** The value that a variable should keep if it can, which is in its domain, or UNSET. */
  given(variable: number): number;
  /** How many of the variables placed so far a value would conflict with. */
  conflictsOf(variable: number, value: number): number;
  place(variable: number, value: number): void;
}

/**
 * A constraint that is kept true by construction, through moves that cannot break it: swaps keep an all-different, for
 * example. It then needs no invariant. No variable belongs to two implicit constraints.
 */
export interface ImplicitConstraint {
  /** Its variables that are not fixed, in the constraint's order. */
  readonly variables: Int32Array;
  /** Whether the constraint still holds when two of the variables swap values. */
  readonly allowsSwaps: boolean;
  /** Whether `construct` is sure to succeed. */
  readonly alwaysConstructs: boolean;

  /** Gives its variables values that keep the constraint. If it finds none, it changes nothing and returns false. */
  construct(construction: Construction): Work<boolean>;

  /**
   * Fills an empty move that gives a variable another value from its domain and keeps the constraint. Returns false if
   * it finds none. It may choose at random between several.
   */
  assign(variable: number, value: number, move: Move): boolean;

  /** Told of each change that a committed move makes to one of its variables, in any order. */
  moved(variable: number, from: number, to: number): void;
}

/**
 * How many variables `drawWhere` draws before it scans. A scan alone would favour those that follow a long run of
 * misses.
 */
const DRAWS = 4;

/** One of the variables that pass a test, at random, or -1. */
export function drawWhere(state: SearchState, variables: Int32Array, passes: (variable: number) => boolean): number {
  let at = 0;
  for (let tries = 0; tries < variables.length + DRAWS; tries++) {
    at = tries < DRAWS ? state.random.below(variables.length) : at + 1 === variables.length ? 0 : at + 1;
    if (!passes(variables[at])) continue;
    state.meter.steps += tries >> 2;
    return variables[at];
  }
  state.meter.steps += variables.length >> 2;
  return -1;
}
