import type { Leaper, Move } from "../board/leaper.js";
import type { Square } from "../board/square.js";
import { type Run, type Runs, sumOf } from "./runs.js";

/** The moves still to make from a square, or a lower bound on them. `Infinity` off the board. */
export type Remaining = (x: number, y: number) => number;

/**
 * Greedy descent: a path on which `remaining` falls by one with each move, down to zero. Each run is the longest
 * straight run or zigzag that does so. There always is one when `remaining` is exact; when it is only
 * a lower bound the descent may get stuck, but a path that it does find is a shortest one.
 */
export function descend(leaper: Leaper, start: Square, remaining: Remaining): Runs | undefined {
  const runs: Runs = [];
  let { x, y } = start;
  for (let left = remaining(x, y); left > 0; left = remaining(x, y)) {
    const run = left === Infinity ? undefined : longestRun(leaper, x, y, left, remaining);
    if (!run) return undefined;
    const { dx, dy } = sumOf(run.moves);
    x += dx * run.times;
    y += dy * run.times;
    runs.push(run);
  }
  return runs;
}

function longestRun(leaper: Leaper, x: number, y: number, left: number, remaining: Remaining): Run | undefined {
  let best: Run | undefined;
  let bestLength = 0;
  for (const move of leaper.moves) {
    if (remaining(x + move.dx, y + move.dy) !== left - 1) continue;
    for (const moves of patternsFrom(move)) {
      const { dx, dy } = sumOf(moves);
      const fits = (times: number): boolean =>
        remaining(x + times * dx, y + times * dy) === left - times * moves.length;
      const least = Math.floor(bestLength / moves.length) + 1;
      if (!fits(least)) continue;
      best = { moves, times: lastThatFits(least, Math.floor(left / moves.length), fits) };
      bestLength = best.times * moves.length;
    }
  }
  return best;
}

/** The straight run, and the zigzag along the move's longer leg. A diagonal move has two zigzags. */
function patternsFrom(move: Move): Move[][] {
  const { dx, dy } = move;
  const patterns = [[move]];
  if (dy !== 0 && Math.abs(dx) >= Math.abs(dy)) patterns.push([move, { dx, dy: -dy }]);
  if (dx !== 0 && Math.abs(dy) >= Math.abs(dx)) patterns.push([move, { dx: -dx, dy }]);
  return patterns;
}

/** Bisects between `low`, which fits, and `high`. */
function lastThatFits(low: number, high: number, fits: (times: number) => boolean): number {
  if (low === high || !fits(low + 1)) return low;
  let good = low + 1;
  for (let bad = high + 1; bad - good > 1; ) {
    const middle = Math.floor((good + bad) / 2);
    if (fits(middle)) good = middle;
    else bad = middle;
  }
  return good;
}
