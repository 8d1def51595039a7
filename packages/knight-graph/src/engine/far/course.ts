import type { Board } from "../board/board.js";
import type { Move } from "../board/leaper.js";
import { isSameSquare, type Square } from "../board/square.js";
import { Route } from "../route.js";

/** One move, or two in turn, made `times` over. */
export interface Leg {
  moves: readonly Move[];
  times: number;
}

/** A path as a few legs, however many moves it has. */
export type Course = Leg[];

/** A shortest path, with what it costs. */
export interface Way {
  course: Course;
  cost: number;
}

export function movesIn(course: Course): number {
  return course.reduce((total, leg) => total + leg.moves.length * leg.times, 0);
}

export function sumOf(moves: readonly Move[]): Move {
  return moves.reduce((sum, move) => ({ dx: sum.dx + move.dx, dy: sum.dy + move.dy }));
}

/** Those of `squares` that the course lands on, in a time that does not grow with its length. */
export function landings<S extends Square>(start: Square, course: Course, squares: readonly S[]): S[] {
  const found: S[] = [];
  let { x, y } = start;
  for (const { moves, times } of course) {
    const { dx, dy } = sumOf(moves);
    for (const move of moves) {
      x += move.dx;
      y += move.dy;
      for (const square of squares) {
        const round = dx === 0 ? (square.y - y) / dy : (square.x - x) / dx;
        if (round < 0 || round >= times || !Number.isInteger(round)) continue;
        if (x + round * dx === square.x && y + round * dy === square.y) found.push(square);
      }
    }
    x += (times - 1) * dx;
    y += (times - 1) * dy;
  }
  return found;
}

export function routeAlong(board: Board, start: Square, course: Course): Route {
  return new Route(movesIn(course) + 1, function* (size) {
    let { x, y } = start;
    let xs = [x];
    let ys = [y];
    for (const { moves, times } of course) {
      for (let made = 0; made < times * moves.length; made++) {
        if (xs.length === size) {
          yield board.batchAt(xs, ys);
          xs = [];
          ys = [];
        }
        const move = moves[made % moves.length];
        x += move.dx;
        y += move.dy;
        xs.push(x);
        ys.push(y);
      }
    }
    yield board.batchAt(xs, ys);
  });
}

/** Whether a course lands on none of the obstacles before its end, `to`. */
export function isClear(from: Square, to: Square, course: Course, obstacles: readonly Square[]): boolean {
  return landings(from, course, obstacles).every((square) => isSameSquare(square, to));
}
