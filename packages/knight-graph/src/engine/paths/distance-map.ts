import { checkLimit, InputError } from "@puzzled/runtime";
import { Board } from "../board/board.js";
import type { Square, Window } from "../board/square.js";
import { Budget, type Options } from "../budget.js";
import type { Graph, Vertex } from "../graph/graph.js";
import { Grid } from "../search/grid.js";
import { NetworkSearch } from "../search/network-search.js";
import { EmptyBoard } from "../sparse/empty-board.js";
import { sparseDistance } from "../sparse/sparse-path.js";

export interface DistanceMapOptions extends Options {
  /** The squares to cover. Default: the whole board. Required on the infinite board. */
  window?: Window;
}

/** The distances from one vertex to all. */
export interface DistanceMap {
  /** The squares covered, row by row from the bottom left. Absent off a board. */
  window?: Window;
  /** The number of squares or vertices. */
  size: number;
  /** `Infinity` where unreachable, and `NaN` where blocked. */
  at(index: number): number;
  nameAt(index: number): string;
}

export function distanceMap(graph: Graph, source: Vertex, options: DistanceMapOptions = {}): DistanceMap {
  const budget = new Budget(options);
  if (graph instanceof Board)
    return boardMap(graph, graph.locate(source, "source"), graph.checkWindow(options.window), budget);
  if (options.window) throw new InputError("BAD_WINDOW", "only a board takes a window", { field: "window" });
  const network = graph.namedLike(source);
  const space = new NetworkSearch(network, budget);
  const field = space.from(space.locate(source, "source"));
  return { size: network.size, at: (index) => field(index) / space.scale, nameAt: (index) => network.nameOf(index) };
}

function boardMap(board: Board, source: Square, window: Window, budget: Budget): DistanceMap {
  const { width, height } = window;
  checkLimit(budget.limits, "maxSquares", BigInt(width) * BigInt(height), "the number of squares", { field: "window" });
  const distanceTo = distancesFrom(board, source, window, budget);
  const xOf = (index: number): number => window.x + (index % width);
  const yOf = (index: number): number => window.y + Math.floor(index / width);
  return {
    window,
    size: width * height,
    at(index) {
      const x = xOf(index);
      const y = yOf(index);
      return board.costAt(x, y) === Infinity ? Number.NaN : distanceTo(x, y);
    },
    nameAt: (index) => board.nameOf(xOf(index), yOf(index)),
  };
}

type DistanceTo = (x: number, y: number) => number;

function distancesFrom(board: Board, source: Square, window: Window, budget: Budget): DistanceTo {
  const empty = new EmptyBoard(board, budget);
  if (board.isEmpty && empty.isExact) return (x, y) => empty.lowerBound(x, y, source);
  const region = board.cells ? board.checkWindow(undefined) : surroundings(board, source, window);
  const oneByOne = 100_000 * window.width * window.height;
  if (board.cells || region.width * region.height <= Math.min(budget.limits.maxSquares, oneByOne / 25)) {
    const grid = new Grid(board.cells ? board : cropped(board, region), budget);
    const field = grid.from(grid.idAt(source.x - region.x, source.y - region.y));
    return (x, y) => field(grid.idAt(x - region.x, y - region.y));
  }
  budget.expect(oneByOne, "finding each square's distance, so far from the source or an obstacle,");
  return (x, y) => sparseDistance(board, source, { x, y }, budget);
}

/** A part of the board that holds a shortest path from the source to each square of the window. */
function surroundings(board: Board, source: Square, window: Window): Window {
  const { a, b } = board.leaper;
  const margin = 4 * (a + b) * b;
  let left = Math.min(source.x, window.x) - margin;
  let bottom = Math.min(source.y, window.y) - margin;
  let right = Math.max(source.x, window.x + window.width - 1) + margin;
  let top = Math.max(source.y, window.y + window.height - 1) + margin;
  // Grow until the rim is clear of obstacles: a path that goes further out could as well keep to the rim.
  for (let before = -1; before !== right - left + top - bottom; ) {
    before = right - left + top - bottom;
    for (const { x, y } of board.obstacles) {
      if (x < left || x > right || y < bottom || y > top) continue;
      left = Math.min(left, x - margin);
      right = Math.max(right, x + margin);
      bottom = Math.min(bottom, y - margin);
      top = Math.max(top, y + margin);
    }
  }
  if (!board.infinite) {
    [left, bottom] = [Math.max(left, 0), Math.max(bottom, 0)];
    [right, top] = [Math.min(right, board.width - 1), Math.min(top, board.height - 1)];
  }
  return { x: left, y: bottom, width: right - left + 1, height: top - bottom + 1 };
}

function cropped(board: Board, region: Window): Board {
  const { width, height } = region;
  const inside = board.obstacles
    .map(({ x, y, cost }) => ({ x: x - region.x, y: y - region.y, cost }))
    .filter(({ x, y }) => x >= 0 && y >= 0 && x < width && y < height);
  return new Board({
    width,
    height,
    leaper: [board.leaper.a, board.leaper.b],
    blocked: inside.filter(({ cost }) => cost === Infinity),
    costs: inside.filter(({ cost }) => cost !== Infinity).map((square) => [square, square.cost] as const),
  });
}
