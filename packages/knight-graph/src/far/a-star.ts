import { limitExceeded } from "@puzzled/rpc/core";
import type { Board } from "../board/board.js";
import { type Square, SquareIds } from "../board/square.js";
import type { Budget } from "../budget.js";
import { MinHeap } from "../search/min-heap.js";
import type { Course, Way } from "./course.js";
import { type PlaneDistance, planeDistanceOf } from "./plane-distance.js";

const SQUARES_PER_RESERVATION = 2 ** 16;
const BYTES_PER_SQUARE = 160;

/** A* (Hart, Nilsson and Raphael, 1968), holding only the squares that it meets. No square may cost less than 1. */
export class AStar {
  readonly squares = new SquareIds();
  /** By id, the least cost found from the origin. */
  readonly costs: number[] = [];
  private readonly parents: number[] = [];
  private readonly settled: boolean[] = [];
  private readonly queue = new MinHeap();
  private readonly estimate: PlaneDistance;

  constructor(
    private readonly board: Board,
    origin: Square,
    private readonly goal: Square,
    private readonly budget: Budget,
  ) {
    this.estimate = planeDistanceOf(board.leaper);
    this.reach(origin.x, origin.y, 0, -1);
  }

  /** No path through an unsettled square costs less than this. `Infinity` once there is no such square. */
  get bound(): number {
    return Math.floor(this.queue.leastKey);
  }

  /** Settles the most promising square, and returns its id if it is the goal. Needs a finite `bound`. */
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
    return x === this.goal.x && y === this.goal.y ? id : undefined;
  }

  /** The moves from a square back to the origin. */
  courseBackFrom(id: number): Course {
    const { x, y } = this.squares;
    const course: Course = [];
    for (let at = id; this.parents[at] >= 0; at = this.parents[at]) {
      const parent = this.parents[at];
      course.push({ moves: [{ dx: x[parent] - x[at], dy: y[parent] - y[at] }], times: 1 });
    }
    return course;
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
    // The fraction breaks ties in favour of the square nearer the goal.
    this.queue.push(cost + left + left / (left + 1024), id);
  }

  private hold(x: number, y: number): number {
    const { size } = this.squares;
    const { maxVertices } = this.budget.limits;
    if (size >= maxVertices) throw limitExceeded("maxVertices", maxVertices, "the search meets too many squares");
    if ((size + 1) % SQUARES_PER_RESERVATION === 0) this.budget.reserve(SQUARES_PER_RESERVATION * BYTES_PER_SQUARE);
    return this.squares.add(x, y);
  }
}

/**
 * Runs A* from each end in turn, so that it ends soon whichever of them is hemmed in. It gives up
 * after `maxRounds` squares from each.
 */
export function searchBothWays(
  board: Board,
  source: Square,
  target: Square,
  budget: Budget,
  maxRounds = Infinity,
): Way | "unreachable" | "unfinished" {
  const forward = new AStar(board, source, target, budget);
  const backward = new AStar(board, target, source, budget);
  for (let round = 0; round < maxRounds; round++) {
    if (forward.bound === Infinity || backward.bound === Infinity) return "unreachable";
    const atTarget = forward.advance();
    if (atTarget !== undefined)
      return { cost: forward.costs[atTarget], course: turned(forward.courseBackFrom(atTarget)) };
    const atSource = backward.advance();
    if (atSource !== undefined) {
      const cost = backward.costs[atSource] - board.costAt(source.x, source.y) + board.costAt(target.x, target.y);
      return { cost, course: backward.courseBackFrom(atSource) };
    }
  }
  return "unfinished";
}

function turned(course: Course): Course {
  return course.reverse().map(({ moves: [{ dx, dy }] }) => ({ moves: [{ dx: -dx, dy: -dy }], times: 1 }));
}
