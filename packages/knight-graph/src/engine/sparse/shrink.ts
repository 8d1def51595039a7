import type { Leaper, Move } from "../board/leaper.js";
import type { Run } from "./runs.js";

/** The offset that is left once some runs are taken out of a long one. */
export interface Shrunk extends Move {
  /** Straight runs, and at most one zigzag. */
  removed: Run[];
}

/**
 * How many repeats of each main run (see `mainRuns`) stay in a shrunken path. A shortest path makes other moves only to
 * land exactly on the target and to get away from the edges, and those replace fewer than this many.
 */
export function slackOf({ a, b, spacing }: Leaper): number {
  return (2 * (a + b)) / spacing + 4;
}

/**
 * The two runs that cover an offset with dx ≥ dy ≥ 0 soonest, if they could be made a fractional
 * number of times: the straight runs on either side of it, or near an axis a run and a zigzag.
 */
export function mainRuns({ a, b }: Leaper, dx: number, dy: number): [Run, Run] {
  const flat = { dx: b, dy: a };
  if (a === 0 || b * dy > a * dx) {
    const determinant = b * b - a * a;
    return [
      { moves: [flat], times: (b * dx - a * dy) / determinant },
      { moves: [{ dx: a, dy: b }], times: (b * dy - a * dx) / determinant },
    ];
  }
  return [
    { moves: [flat], times: dy / a },
    { moves: [flat, { dx: b, dy: -a }], times: (dx / b - dy / a) / 2 },
  ];
}

/**
 * Takes from an offset with dx ≥ dy ≥ 0 the main moves that every long shortest path must make. On
 * an empty board that shrinks by as much, the distance falls by exactly the moves removed.
 */
export function shrink(leaper: Leaper, dx: number, dy: number): Shrunk {
  const shrunk: Shrunk = { dx, dy, removed: [] };
  for (const { moves, times: needed } of mainRuns(leaper, dx, dy)) {
    const times = Math.floor(needed) - slackOf(leaper);
    if (times <= 0) continue;
    shrunk.removed.push({ moves, times });
    for (const move of moves) {
      shrunk.dx -= times * move.dx;
      shrunk.dy -= times * move.dy;
    }
  }
  return shrunk;
}
