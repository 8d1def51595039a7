import { limitExceeded } from "@puzzled/runtime";
import type { Board } from "../board/board.js";
import { isSameSquare, type Square, SquareIds } from "../board/square.js";
import type { Budget } from "../budget.js";
import { MinHeap } from "../search/min-heap.js";
import { type PlaneDistance, planeDistanceOf } from "./plane-distance.js";
import { type CompactPath, movesIn, type Runs } from "./runs.js";

const SQUARES_PER_RESERVATION = 2 ** 16;
const BYTES_PER_SQUARE = 160;
const ROUNDS_PER_SHORTCUT = 32;

/** A* (Hart, Nilsson and Raphael, 1968), holding only the squares that it meets. No square may cost less than 1. */
export class AStar {
  readonly squares = new SquareIds();
  /** By id, the least cost found from the origin. */
  readonly costs: number[] = [];
  private readonly parents: number[] = [];
  private readonly settled: boolean[] = [];
  private readonly queue = new MinHeap();
  private readonly estimate: PlaneDistance;
  /** What landing on the goal costs beyond a plain move. */
  private readonly goalExtra: number;

  constructor(
    private readonly board: Board,
    origin: Square,
    private readonly goal: Square,
    private readonly budget: Budget,
  ) {
    this.estimate = planeDistanceOf(board.leaper);
    this.goalExtra = board.costAt(goal.x, goal.y) - 1;
    this.reach(origin.x, origin.y, 0, -1);
  }

  /** No path through an unsettled square costs less than this. `Infinity` once there is no such square. */
  get bound(): number {
    return Math.floor(this.queue.leastKey);
  }

  /** Settles the most promising square, and returns its id unless that was done before. Needs a finite `bound`. */
  advance(): number | undefined {
    const id = this.queue.pop();
    if (this.settled[id]) return undefined;
    this.settled[id] = true;
    this.budget.spend(2500);
    const x = this.squares.x[id];
    const y = this.squares.y[id];
    for (const { dx, dy } of this.board.leaper.moves) {
      const cost = this.costs[id] + this.board.costAt(x + dx, y + dy);
      if (cost !== Infinity) this.reach(x + dx, y + dy, cost, id);
    }
    return id;
  }

  /** The moves from a square back to the origin. */
  runsBackFrom(id: number): Runs {
    const { x, y } = this.squares;
    const runs: Runs = [];
    for (let at = id; this.parents[at] >= 0; at = this.parents[at]) {
      const parent = this.parents[at];
      runs.push({ moves: [{ dx: x[parent] - x[at], dy: y[parent] - y[at] }], times: 1 });
    }
    return runs;
  }

  private reach(x: number, y: number, cost: number, parent: number): void {
    let id = this.squares.find(x, y);
    if (id !== undefined && this.costs[id] <= cost) return;
    const left = this.estimate(this.goal.x - x, this.goal.y - y);
    if (left === Infinity) return;
    id ??= this.hold(x, y);
    this.costs[id] = cost;
    this.parents[id] = parent;
    this.settled[id] = false;
    const goalExtra = left === 0 ? 0 : this.goalExtra;
    // The fraction breaks ties in favour of the square nearer the goal.
    this.queue.push(cost + left + goalExtra + left / (left + 1024), id);
  }

  private hold(x: number, y: number): number {
    const { size } = this.squares;
    const { maxVertices } = this.budget.limits;
    if (size >= maxVertices) throw limitExceeded("maxVertices", maxVertices, "the search meets too many squares");
    if ((size + 1) % SQUARES_PER_RESERVATION === 0) this.budget.reserve(SQUARES_PER_RESERVATION * BYTES_PER_SQUARE);
    return this.squares.add(x, y);
  }
}

export interface BidirectionalOptions {
  /** Gives up after this many squares from each end. Default: never. */
  maxRounds?: number;
  /** A path as short as the infinite board's that meets no obstacle between its ends, if one is easily found. */
  shortcut?: (from: Square, to: Square) => Runs | undefined;
}

/**
 * Runs A* from each end in turn, so that it ends soon if either is walled in. The square just settled has the least
 * estimate of all, so a `shortcut` that meets that estimate from there is a shortest path, and ends the search.
 */
export function bidirectionalSearch(
  board: Board,
  source: Square,
  target: Square,
  budget: Budget,
  { maxRounds = Infinity, shortcut }: BidirectionalOptions = {},
): CompactPath | "unreachable" | "unfinished" {
  const forward = new AStar(board, source, target, budget);
  const backward = new AStar(board, target, source, budget);
  const extraAt = ({ x, y }: Square): number => board.costAt(x, y) - 1;
  for (let round = 0; round < maxRounds; round++) {
    for (const search of [forward, backward]) {
      if (search.bound === Infinity) return "unreachable";
      const id = search.advance();
      if (id === undefined) continue;
      const square = { x: search.squares.x[id], y: search.squares.y[id] };
      const [from, to] = search === forward ? [square, target] : [source, square];
      const isThere = isSameSquare(from, to);
      const rest = isThere ? [] : round % ROUNDS_PER_SHORTCUT === 0 ? shortcut?.(from, to) : undefined;
      if (!rest) continue;
      // A search that has reached its goal has paid for it, and the source is not to be paid for.
      const cost = search.costs[id] + movesIn(rest) + extraAt(target) - (isThere ? extraAt(square) : 0);
      const back = search.runsBackFrom(id);
      return { cost, runs: search === forward ? [...reversedRuns(back), ...rest] : [...rest, ...back] };
    }
  }
  return "unfinished";
}

function reversedRuns(runs: Runs): Runs {
  return runs.reverse().map(({ moves: [{ dx, dy }] }) => ({ moves: [{ dx: -dx, dy: -dy }], times: 1 }));
}
