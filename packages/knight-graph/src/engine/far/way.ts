import type { Board } from "../board/board.js";
import type { Square } from "../board/square.js";
import type { Budget } from "../budget.js";
import { searchBothWays } from "./a-star.js";
import { isClear, landings, movesIn, type Way } from "./course.js";
import { descend } from "./descent.js";
import { detour } from "./detour.js";
import { EmptyBoard } from "./empty-board.js";
import { planeDistanceOf } from "./plane-distance.js";

/** Up to this many moves apart, the squares between are searched one by one for as long as is allowed. */
const NEAR_MOVES = 1000;
const MAX_ROUNDS = 300_000;
/** Further apart, just long enough to get clear of the obstacles round one end. */
const ROUNDS_PER_OBSTACLE = 500;

/** A shortest path on a board without a map, however large. */
export function farWay(board: Board, source: Square, target: Square, budget: Budget): Way | undefined {
  const { obstacles } = board;
  const empty = new EmptyBoard(board, budget);
  const course = empty.course(source, target);
  if (!course) return undefined;
  const moves = movesIn(course);
  budget.spend(20 * obstacles.length);
  if (landings(source, course, obstacles).length === 0) return { course, cost: moves };
  const onPlane = planeDistanceOf(board.leaper);
  const found = searchBothWays(board, source, target, budget, {
    maxRounds: Math.min(MAX_ROUNDS, moves <= NEAR_MOVES ? Infinity : ROUNDS_PER_OBSTACLE * obstacles.length),
    shortcut(from, to) {
      budget.spend(20_000 + 20 * obstacles.length);
      const direct = descend(board.leaper, from, (x, y) =>
        board.contains(x, y) ? onPlane(to.x - x, to.y - y) : Infinity,
      );
      return direct && isClear(from, to, direct, obstacles) ? direct : undefined;
    },
  });
  if (found === "unfinished") return detour(board, source, target, budget);
  return found === "unreachable" ? undefined : found;
}

export function farDistance(board: Board, source: Square, target: Square, budget: Budget): number {
  const empty = new EmptyBoard(board, budget);
  if (board.isEmpty && empty.isExact) return empty.lowerBound(source.x, source.y, target);
  return farWay(board, source, target, budget)?.cost ?? Infinity;
}
