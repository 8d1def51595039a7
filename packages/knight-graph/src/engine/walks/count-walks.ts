import { InputError } from "@puzzled/runtime";
import { Board } from "../board/board.js";
import type { Square } from "../board/square.js";
import { Budget, type Options } from "../budget.js";
import type { Graph, Vertex } from "../graph/graph.js";
import { EmptyBoard } from "../sparse/empty-board.js";
import { DIGITS_PER_BIT, reduce } from "./arithmetic.js";
import { graphWalks, recurrenceWork, steppingWork, WALKS_TASK, type WalkProblem } from "./graph-walks.js";
import { MODULUS_ADVICE } from "./nth-term.js";
import { planeWalks } from "./plane-walks.js";
import { isUnhindered, reachOf } from "./reach.js";
import { walkGraphOfBoard, walkGraphOfNetwork } from "./walk-graph.js";

export interface CountOptions extends Options {
  /** Counts modulo this, from 1 up. Default: exactly. */
  modulus?: bigint | number;
}

/** A whole number of at least `least`, however it was given. */
export function wholeNumber(value: bigint | number, least: number, field: string): bigint {
  if ((typeof value === "bigint" || Number.isSafeInteger(value)) && value >= least) return BigInt(value);
  const expected = `a whole number from ${least} up`;
  throw new InputError("BAD_NUMBER", `the ${field} is ${value}; expected ${expected}`, {
    field,
    value: String(value),
    expected,
  });
}

export function modulusOf({ modulus }: CountOptions): bigint | undefined {
  return modulus === undefined ? undefined : wholeNumber(modulus, 1, "modulus");
}

/** The number of walks of exactly `length` moves, which is a cell of the adjacency matrix to that power. */
export function countWalks(
  graph: Graph,
  source: Vertex,
  target: Vertex,
  length: bigint | number,
  options: CountOptions = {},
): bigint {
  const budget = new Budget(options);
  const moves = wholeNumber(length, 0, "length");
  const modulus = modulusOf(options);
  if (graph instanceof Board) {
    return boardWalks(graph, graph.locate(source, "source"), graph.locate(target, "target"), moves, modulus, budget);
  }
  const walkGraph = walkGraphOfNetwork(graph, graph.locate(source, "source"), graph.locate(target, "target"), budget);
  return walkGraph ? graphWalks(walkGraph, moves, modulus, budget) : 0n;
}

function boardWalks(
  board: Board,
  source: Square,
  target: Square,
  length: bigint,
  modulus: bigint | undefined,
  budget: Budget,
): bigint {
  const { leaper } = board;
  const least = new EmptyBoard(board, budget).lowerBound(source.x, source.y, target);
  // Every leaper's squares fall into two classes, between which it alternates.
  if (least > length || (length - BigInt(least)) % 2n !== 0n) return 0n;
  const moves = Math.min(Number(length), 1e100);
  if (isUnhindered(board, source, target, moves)) {
    if (moves > Number.MAX_SAFE_INTEGER) {
      if (modulus === undefined) budget.expectDigits(moves * Math.log2(leaper.moves.length) * DIGITS_PER_BIT);
      budget.expect(1000 * moves, WALKS_TASK);
    }
    const walks = { leaper, dx: target.x - source.x, dy: target.y - source.y, length: moves };
    return reduce(planeWalks(walks, modulus, budget), modulus);
  }
  /** Refuses early what cannot be done with this many squares, each having about `degree` moves. */
  const checkSize = (squares: number, degree = 2): void => {
    const growth = Math.log2(degree);
    const shape: WalkProblem = { size: squares, edgeCount: degree * squares, period: 2, order: squares / 2, growth };
    if (modulus === undefined) budget.expectDigits((moves - least) * DIGITS_PER_BIT * growth, MODULUS_ADVICE);
    const byStepping = steppingWork(shape, moves - least, modulus) / 3;
    budget.expect(Math.min(byStepping, recurrenceWork(shape, length, modulus)), WALKS_TASK);
  };
  if (board.isEmpty && leaper.isKnight && Math.min(board.width, board.height) > 20) {
    // No obstacle is in the knight's way, so it reaches most of the rectangle, and that is known without visiting it.
    const reach = reachOf(board, source, target, moves);
    const overlap = (start: number, size: number, side: number): number =>
      Math.min(start + size, side) - Math.max(start, 0);
    const squares = 0.75 * overlap(reach.x, reach.width, board.width) * overlap(reach.y, reach.height, board.height);
    if (squares > 4096 && moves > 2 * least) checkSize(squares, 7.8);
  }
  const graph = walkGraphOfBoard(board, source, target, moves, budget, checkSize);
  return graph ? graphWalks(graph, length, modulus, budget) : 0n;
}
