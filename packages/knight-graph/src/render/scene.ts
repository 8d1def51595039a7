import { InputError } from "@puzzled/runtime";
import type { Board } from "../engine/board/board.js";
import type { Square, Window } from "../engine/board/square.js";
import type { Budget, Options } from "../engine/budget.js";
import type { Vertex } from "../engine/graph/graph.js";
import { type DistanceMap, distanceMap } from "../engine/paths/distance-map.js";
import type { Route } from "../engine/route.js";

/** What to draw on a board. With no route and no distances, the board is drawn bare. */
export interface PictureOptions extends Options {
  /** A path or a tour of this board. */
  route?: Route;
  /** Joins the route's last square to its first. */
  closed?: boolean;
  /** Draws a heat map of the distances from this square. */
  distancesFrom?: Vertex;
  /** The squares to show. Default: the whole board, or the subject's surroundings on a board too large for that. */
  window?: Window;
}

export interface Scene {
  board: Board;
  window: Window;
  route?: Route;
  closed: boolean;
  heat?: { source: Square; distances: DistanceMap };
}

export const BATCH = 2 ** 14;
const BYTES_PER_MOVE = 8;
/** How far a picture reaches round a heat map's source, when it cannot show the whole board. */
const HEAT_REACH = 12;

/** The whole board is shown if no side is longer than `maxSide`. */
export function sceneOf(board: Board, options: PictureOptions, maxSide: number, budget: Budget): Scene {
  const { route, closed = false } = options;
  budget.expectOutput(BYTES_PER_MOVE * (route?.length ?? 0), "the picture");
  const source =
    options.distancesFrom === undefined ? undefined : board.locate(options.distancesFrom, "distances_from");
  const showsAll = Math.max(board.width, board.height) <= maxSide;
  const window =
    options.window || showsAll ? board.checkWindow(options.window) : surroundings(board, route, source, budget);
  const heat = source && { source, distances: distanceMap(board, source, { ...options, window }) };
  return { board, window, route, closed, heat };
}

function surroundings(board: Board, route: Route | undefined, source: Square | undefined, budget: Budget): Window {
  let [left, bottom, right, top] = [Infinity, Infinity, -Infinity, -Infinity];
  const include = (x: number, y: number, margin: number): void => {
    left = Math.min(left, x - margin);
    right = Math.max(right, x + margin);
    bottom = Math.min(bottom, y - margin);
    top = Math.max(top, y + margin);
  };
  for (const { x, y } of route?.batches(BATCH) ?? []) {
    budget.spend(20 * BATCH);
    for (let index = 0; index < x.length; index++) include(x[index], y[index], 2);
  }
  if (source || left > right) include(source?.x ?? 0, source?.y ?? 0, HEAT_REACH);
  if (!board.infinite) {
    [left, bottom] = [Math.max(left, 0), Math.max(bottom, 0)];
    [right, top] = [Math.min(right, board.width - 1), Math.min(top, board.height - 1)];
  }
  return { x: left, y: bottom, width: right - left + 1, height: top - bottom + 1 };
}

/** The squares of a route in order, each with its number of moves from the start. */
export function* stopsOf(route: Route, budget: Budget): Generator<Square & { moves: number }> {
  let moves = 0;
  for (const { x, y } of route.batches(BATCH)) {
    budget.spend(100 * BATCH);
    if (x.length === 0)
      throw new InputError("BAD_ROUTE", "only a route over a board's squares can be drawn", { field: "route" });
    for (let index = 0; index < x.length; index++) yield { x: x[index], y: y[index], moves: moves++ };
  }
}
