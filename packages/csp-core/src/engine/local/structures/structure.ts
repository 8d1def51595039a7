import type { Board } from "../gauges/board.js";
import type { Move } from "../network/move.js";
import type { Task } from "../task.js";

/** What a structure knows while it chooses first values. */
export interface Layout {
  /** The value that a variable should keep if it can, which is in its domain, or UNSET. */
  given(variable: number): number;
  /** How many of the variables placed so far a value would clash with. */
  clashes(variable: number, value: number): number;
  place(variable: number, value: number): void;
}

/**
 * Some variables whose moves are made so that a constraint on them always holds. That constraint is then never priced.
 * No variable belongs to two structures.
 */
export interface Structure {
  /** Its variables that are not fixed, in the constraint's order. */
  readonly variables: Int32Array;
  /** Whether the constraint still holds when two of the variables trade values. */
  readonly allowsTrades: boolean;
  /** Whether `arrange` is sure to succeed. */
  readonly alwaysArranges: boolean;

  /** Puts values that keep the constraint on the board. If it finds none, it changes nothing and returns false. */
  arrange(layout: Layout): Task<boolean>;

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
export function drawWhere(board: Board, variables: Int32Array, passes: (variable: number) => boolean): number {
  let at = 0;
  for (let tries = 0; tries < variables.length + DRAWS; tries++) {
    at = tries < DRAWS ? board.random.below(variables.length) : at + 1 === variables.length ? 0 : at + 1;
    if (!passes(variables[at])) continue;
    board.work += tries >> 2;
    return variables[at];
  }
  board.work += variables.length >> 2;
  return -1;
}
