import { Board } from "../board/board.js";
import type { Move } from "../board/leaper.js";
import type { Square } from "../board/square.js";
import type { Budget } from "../budget.js";
import { bidirectionalSearch } from "./a-star.js";
import { descend } from "./descent.js";
import { knightDistance } from "./knight-distance.js";
import { type PlaneDistance, planeDistanceOf } from "./plane-distance.js";
import type { Run, Runs } from "./runs.js";
import { shrink, slackOf } from "./shrink.js";

/** Shortest paths on a board of any size, as if it had no obstacles. */
export class EmptyBoard {
  private readonly onPlane: PlaneDistance;

  constructor(
    private readonly board: Board,
    private readonly budget: Budget,
  ) {
    this.onPlane = planeDistanceOf(board.leaper);
  }

  /** Whether `lowerBound` is the distance itself. */
  get isExact(): boolean {
    return this.board.infinite || this.board.leaper.isKnight;
  }

  lowerBound(x: number, y: number, target: Square): number {
    const { board } = this;
    if (!board.contains(x, y)) return Infinity;
    if (board.leaper.isKnight) return knightDistance(board, x, y, target.x, target.y);
    return this.onPlane(target.x - x, target.y - y);
  }

  runs(source: Square, target: Square): Runs | undefined {
    if (this.lowerBound(source.x, source.y, target) === Infinity) return undefined;
    const { leaper } = this.board;
    const direct = descend(leaper, source, (x, y) => {
      this.budget.spend(leaper.isKnight ? 30 : 200);
      return this.lowerBound(x, y, target);
    });
    return direct ?? runsByShrinking(this.board, source, target, this.budget);
  }
}

/** One axis of a journey, mirrored so that it runs forward. */
interface Span {
  sign: number;
  length: number;
  /** The room behind the source, and beyond the target. */
  before: number;
  after: number;
}

function spanOf(start: number, end: number, side: number, room: number): Span {
  const below = Math.min(room, start, end);
  const above = Math.min(room, side - 1 - Math.max(start, end));
  const length = Math.abs(end - start);
  return end >= start
    ? { sign: 1, length, before: below, after: above }
    : { sign: -1, length, before: above, after: below };
}

/**
 * Finds a path where the board's edges make greedy descent fail. It searches a small copy of the board, which has the same
 * room round both ends but most of the distance between them cut out, and then puts the removed runs back.
 */
export function runsByShrinking(board: Board, source: Square, target: Square, budget: Budget): Runs | undefined {
  const { leaper } = board;
  const room = slackOf(leaper) * leaper.b;
  const across = spanOf(source.x, target.x, board.width, room);
  const upward = spanOf(source.y, target.y, board.height, room);
  const [long, short] = across.length >= upward.length ? [across, upward] : [upward, across];
  const { dx, dy, removed } = shrink(leaper, long.length, short.length);
  const small = new Board({
    width: long.before + dx + long.after + 1,
    height: short.before + dy + short.after + 1,
    leaper: [leaper.a, leaper.b],
  });
  const start = { x: long.before, y: short.before };
  const compact = bidirectionalSearch(small, start, { x: start.x + dx, y: start.y + dy }, budget);
  if (typeof compact === "string") return undefined;
  const restore = (move: Move): Move =>
    long === across
      ? { dx: move.dx * across.sign, dy: move.dy * upward.sign }
      : { dx: move.dy * across.sign, dy: move.dx * upward.sign };
  return reinsertRuns(compact.runs, removed, leaper.b).map(({ moves, times }) => ({
    moves: moves.map(restore),
    times,
  }));
}

/** A straight run fits anywhere. A zigzag goes between two rows that the path already uses. */
function reinsertRuns(runs: Runs, removed: Run[], longLeg: number): Runs {
  const isFlat = ({ moves: [move] }: Run): boolean => move.dx === longLeg;
  const at = Math.max(0, runs.findIndex(isFlat));
  const fitted = removed.map((run) => {
    if (run.moves.length === 1) return run;
    const [flat] = runs[at].moves;
    return { moves: [flat, { dx: flat.dx, dy: -flat.dy }], times: run.times };
  });
  return runs.toSpliced(at, 0, ...fitted);
}
