import type { Leaper, Move } from "../board/leaper.js";
import type { Square } from "../board/square.js";
import { type Course, type Leg, sumOf } from "./course.js";

/** The moves still to make from a square, or a lower bound on them. `Infinity` off the board. */
export type Remaining = (x: number, y: number) => number;

/**
 * A course on which `remaining` falls by one with each move, down to zero. Each leg is the longest
 * straight run or zigzag that does so. There always is one when `remaining` is exact; when it is only
 * a lower bound the descent may get stuck, but a course that it does find is a shortest one.
 */
export function descend(leaper: Leaper, start: Square, remaining: Remaining): Course | undefined {
  const course: Course = [];
  let { x, y } = start;
  for (let left = remaining(x, y); left > 0; left = remaining(x, y)) {
    const leg = left === Infinity ? undefined : longestLeg(leaper, x, y, left, remaining);
    if (!leg) return undefined;
    const { dx, dy } = sumOf(leg.moves);
    x += dx * leg.times;
    y += dy * leg.times;
    course.push(leg);
  }
  return course;
}

function longestLeg(leaper: Leaper, x: number, y: number, left: number, remaining: Remaining): Leg | undefined {
  let best: Leg | undefined;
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
