import type { Board } from "../board/board.js";
import type { Square } from "../board/square.js";
import type { Budget } from "../budget.js";
import { searchBothWays } from "./a-star.js";
import { landings, movesIn, type Way } from "./course.js";
import { detour } from "./detour.js";
import { EmptyBoard } from "./empty-board.js";

/** Up to this many moves apart, the squares between are searched one by one, for this many rounds. */
const NEAR_MOVES = 1000;
const NEAR_ROUNDS = 100_000;
/** Enough to find that an end of a long journey is walled in. */
const FAR_ROUNDS = 2000;

/** A shortest path on a board without a map, however large. */
export function farWay(board: Board, source: Square, target: Square, budget: Budget): Way | undefined {
  const course = new EmptyBoard(board, budget).course(source, target);
  if (!course) return undefined;
  const moves = movesIn(course);
  budget.spend(20 * board.obstacles.length);
  if (landings(source, course, board.obstacles).length === 0) return { course, cost: moves };
  const found = searchBothWays(board, source, target, budget, moves <= NEAR_MOVES ? NEAR_ROUNDS : FAR_ROUNDS);
  if (found === "unfinished") return detour(board, source, target, budget);
  return found === "unreachable" ? undefined : found;
}

export function farDistance(board: Board, source: Square, target: Square, budget: Budget): number {
  const empty = new EmptyBoard(board, budget);
  if (board.isEmpty && empty.isExact) return empty.lowerBound(source.x, source.y, target);
  return farWay(board, source, target, budget)?.cost ?? Infinity;
}
