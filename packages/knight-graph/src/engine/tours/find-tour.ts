import { checkLimit, InputError, quote, Random } from "@puzzled/runtime";
import { Board } from "../board/board.js";
import type { Square } from "../board/square.js";
import { Budget, type TimedOptions, wasStopped } from "../budget.js";
import type { Graph, Vertex } from "../graph/graph.js";
import { type Adjacency, reversed } from "../network/adjacency.js";
import type { Network } from "../network/network.js";
import { Route, routeThrough } from "../route.js";
import { checkBoardTour, checkNetworkTour } from "./check.js";
import { type NoTour, ruleOutByShape } from "./impossibility.js";
import { rectangleTour } from "./rectangle.js";
import { searchTour } from "./search.js";
import { squaresGraph } from "./squares-graph.js";

export interface TourOptions extends TimedOptions {
  /** Asks for a tour whose last vertex is one move from its first. Default: any tour. */
  closed?: boolean;
  /** Default: the solver chooses. */
  source?: Vertex;
  /** The same seed gives the same tour. Default: 0. */
  seed?: number;
}

export interface FoundTour {
  status: "found";
  /** Whether the last vertex is one move from the first, which is not repeated. */
  closed: boolean;
  route: Route;
}

export type Tour = FoundTour | NoTour | { status: "stopped"; explanation: string };

const SEARCH_BYTES_PER_VERTEX = 250;

/** A route that visits every free square or vertex once, or why there is none. Costs play no part. */
export function findTour(graph: Graph, options: TourOptions = {}): Tour {
  const budget = Budget.timed(options);
  const { closed = false, source } = options;
  const random = new Random(options.seed ?? 0);
  try {
    const tour =
      graph instanceof Board
        ? tourOfBoard(graph, closed, source === undefined ? undefined : graph.locate(source, "source"), random, budget)
        : tourOfNetwork(graph.namedLike(source), closed, source, random, budget);
    if (tour.status === "found" && closed && !tour.closed) throw new Error("the tour that was found is not closed");
    return tour;
  } catch (error) {
    if (!wasStopped(error)) throw error;
    return { status: "stopped", explanation: "none was found in time, though there may be one" };
  }
}

function tourOfBoard(
  board: Board,
  closed: boolean,
  start: Square | undefined,
  random: Random,
  budget: Budget,
): FoundTour | NoTour {
  if (board.infinite) {
    throw new InputError("BAD_BOARD", "a tour of the infinite board never ends; give the board a size", {
      field: "board",
    });
  }
  const route = ruleOutByShape(board, closed, start) ?? routeOverBoard(board, closed, start, random, budget);
  return route instanceof Route
    ? { status: "found", closed: checkBoardTour(board, route, start, budget), route }
    : route;
}

function routeOverBoard(
  board: Board,
  closed: boolean,
  start: Square | undefined,
  random: Random,
  budget: Budget,
): Route | NoTour {
  const { width, height } = board;
  const area = BigInt(width) * BigInt(height);
  const isOpenGround = board.cells ? !board.cells.includes(0) : board.obstacles.every(({ cost }) => cost !== Infinity);
  if (isOpenGround && board.leaper.isKnight && area > 1) {
    const refusal = ruleOutByShape(new Board({ width, height }), closed, start);
    if (refusal) return refusal;
    checkLimit(budget.limits, "maxSquares", area, "the number of squares to tour");
    budget.reserve(1.25 * board.area);
    return rectangleTour(board, start ?? { x: 0, y: 0 }, random, budget);
  }
  checkLimit(budget.limits, "maxVertices", area, "the number of squares to search for a tour");
  budget.reserve(SEARCH_BYTES_PER_VERTEX * board.area);
  const { edges, places, ids } = squaresGraph(board, budget);
  if (edges.size === 0) throw new InputError("BAD_BOARD", "every square is blocked", { field: "board" });
  const squares = {
    batchOf: (part: number[]) =>
      board.batchAt(
        part.map((id) => places[id] % width),
        part.map((id) => Math.floor(places[id] / width)),
      ),
  };
  const graph = { edges, incoming: edges, directed: false, closed, start: start && ids[start.y * width + start.x] };
  const order = searchTour(graph, (id) => squares.batchOf([id]).names()[0], random, budget);
  return "status" in order ? order : routeThrough(order, squares);
}

function tourOfNetwork(
  network: Network,
  closed: boolean,
  source: Vertex | undefined,
  random: Random,
  budget: Budget,
): FoundTour | NoTour {
  const start = source === undefined ? undefined : network.locate(source, "source");
  budget.reserve(SEARCH_BYTES_PER_VERTEX * network.size + 32 * network.edges.targets.length);
  const edges = withoutLoops(network.edges);
  const graph = { edges, incoming: reversed(edges), directed: network.directed, closed, start };
  const order = searchTour(graph, (id) => quote(network.nameOf(id)), random, budget);
  if ("status" in order) return order;
  return { status: "found", closed: checkNetworkTour(network, order, start), route: routeThrough(order, network) };
}

function withoutLoops({ size, offsets, targets }: Adjacency): Adjacency {
  const kept = { size, offsets: new Int32Array(size + 1), targets: new Int32Array(targets.length) };
  let count = 0;
  for (let id = 0; id < size; id++) {
    for (let edge = offsets[id]; edge < offsets[id + 1]; edge++)
      if (targets[edge] !== id) kept.targets[count++] = targets[edge];
    kept.offsets[id + 1] = count;
  }
  return { ...kept, targets: kept.targets.subarray(0, count) };
}
