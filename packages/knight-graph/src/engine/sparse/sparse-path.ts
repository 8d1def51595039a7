import type { Board } from "../board/board.js";
import type { Square } from "../board/square.js";
import type { Budget } from "../budget.js";
import { bidirectionalSearch } from "./a-star.js";
import { descend } from "./descent.js";
import { detour } from "./detour.js";
import { EmptyBoard } from "./empty-board.js";
import { planeDistanceOf } from "./plane-distance.js";
import { type CompactPath, isClear, landings, movesIn } from "./runs.js";

/** When the ends are at most this many moves apart, A* may run for all of MAX_ROUNDS. */
const NEAR_MOVES = 1000;
const MAX_ROUNDS = 300_000;
/** When they are further apart, A* runs only long enough to get past the obstacles round one end. */
const ROUNDS_PER_OBSTACLE = 500;

/**
 * A shortest path on a sparse board: one of any size that is stored as a list of obstacles. It tries the empty board's
 * path, then A* from both ends, and last a search among the squares near the obstacles.
 */
export function sparsePath(board: Board, source: Square, target: Square, budget: Budget): CompactPath | undefined {
  const { obstacles } = board;
  const empty = new EmptyBoard(board, budget);
  const runs = empty.runs(source, target);
  if (!runs) return undefined;
  const moves = movesIn(runs);
  budget.spend(20 * obstacles.length);
  if (landings(source, runs, obstacles).length === 0) return { runs, cost: moves };
  const onPlane = planeDistanceOf(board.leaper);
  const found = bidirectionalSearch(board, source, target, budget, {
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

export function sparseDistance(board: Board, source: Square, target: Square, budget: Budget): number {
  const empty = new EmptyBoard(board, budget);
  if (board.isEmpty && empty.isExact) return empty.lowerBound(source.x, source.y, target);
  return sparsePath(board, source, target, budget)?.cost ?? Infinity;
}
