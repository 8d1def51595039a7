import { Board } from "../board/board.js";
import type { Move } from "../board/leaper.js";
import type { Square } from "../board/square.js";
import type { Budget } from "../budget.js";
import { searchBothWays } from "./a-star.js";
import type { Course, Leg } from "./course.js";
import { descend } from "./descent.js";
import { knightDistance } from "./knight-distance.js";
import { type PlaneDistance, planeDistanceOf } from "./plane-distance.js";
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

  course(source: Square, target: Square): Course | undefined {
    if (this.lowerBound(source.x, source.y, target) === Infinity) return undefined;
    const { leaper } = this.board;
    const direct = descend(leaper, source, (x, y) => {
      this.budget.spend(leaper.isKnight ? 30 : 200);
      return this.lowerBound(x, y, target);
    });
    return direct ?? courseByShrinking(this.board, source, target, this.budget);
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
 * For when the edges are in the way. It searches a small copy of the board, with the same room
 * round both ends but most of the way between them cut out, and then puts the cut legs back.
 */
export function courseByShrinking(board: Board, source: Square, target: Square, budget: Budget): Course | undefined {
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
  const way = searchBothWays(small, start, { x: start.x + dx, y: start.y + dy }, budget);
  if (typeof way === "string") return undefined;
  const restore = (move: Move): Move =>
    long === across
      ? { dx: move.dx * across.sign, dy: move.dy * upward.sign }
      : { dx: move.dy * across.sign, dy: move.dx * upward.sign };
  return putBack(way.course, removed, leaper.b).map(({ moves, times }) => ({ moves: moves.map(restore), times }));
}

/** A straight run fits anywhere. A zigzag goes between two rows that the path already uses. */
function putBack(course: Course, removed: Leg[], longLeg: number): Course {
  const isFlat = ({ moves: [move] }: Leg): boolean => move.dx === longLeg;
  const at = Math.max(0, course.findIndex(isFlat));
  const fitted = removed.map((leg) => {
    if (leg.moves.length === 1) return leg;
    const [flat] = course[at].moves;
    return { moves: [flat, { dx: flat.dx, dy: -flat.dy }], times: leg.times };
  });
  return course.toSpliced(at, 0, ...fitted);
}
