import type { Board } from "../board/board.js";
import type { Move } from "../board/leaper.js";
import { isSameSquare, type Square } from "../board/square.js";
import { Route } from "../route.js";

/** One move (a straight run) or two in turn (a zigzag), repeated `times` times. */
export interface Run {
  moves: readonly Move[];
  times: number;
}

/** A run-length encoded path: a billion moves take only a few runs. */
export type Runs = Run[];

/** A shortest path, with what it costs. */
export interface CompactPath {
  runs: Runs;
  cost: number;
}

export function movesIn(runs: Runs): number {
  return runs.reduce((total, run) => total + run.moves.length * run.times, 0);
}

export function sumOf(moves: readonly Move[]): Move {
  return moves.reduce((sum, move) => ({ dx: sum.dx + move.dx, dy: sum.dy + move.dy }));
}

/** Those of `squares` that the path lands on, in a time that does not grow with its length. */
export function landings<S extends Square>(start: Square, runs: Runs, squares: readonly S[]): S[] {
  const found: S[] = [];
  let { x, y } = start;
  for (const { moves, times } of runs) {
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

export function routeAlong(board: Board, start: Square, runs: Runs): Route {
  return new Route(movesIn(runs) + 1, function* (size) {
    let { x, y } = start;
    let xs = [x];
    let ys = [y];
    for (const { moves, times } of runs) {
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

/** Whether a path lands on none of the obstacles before its end, `to`. */
export function isClear(from: Square, to: Square, runs: Runs, obstacles: readonly Square[]): boolean {
  return landings(from, runs, obstacles).every((square) => isSameSquare(square, to));
}
