import { checkLimit } from "@puzzled/runtime";
import { Budget, type Options } from "../budget.js";
import { movesIn, routeAlong } from "../far/course.js";
import { farDistance, farWay } from "../far/way.js";
import type { Graph, Vertex } from "../graph.js";
import { type Route, routeThrough } from "../route.js";
import { isFar } from "../search/choose.js";
import { farGeodesics, type Geodesics, pathsOf, searchedGeodesics } from "./geodesics.js";

export interface Path {
  /** Its cost, which is its number of moves where there are no costs. */
  distance: number;
  /** With both of its ends. */
  route: Route;
}

/** One shortest path, always the same one. Absent when no path leads there. */
export function shortestPath(graph: Graph, source: Vertex, target: Vertex, options: Options = {}): Path | undefined {
  const budget = new Budget(options);
  const checkMoves = (moves: number): void =>
    checkLimit(budget.limits, "maxPathMoves", moves, "the path's number of moves");
  if (isFar(graph, budget)) {
    const start = graph.locate(source, "source");
    const way = farWay(graph, start, graph.locate(target, "target"), budget);
    if (!way) return undefined;
    checkMoves(movesIn(way.course));
    return { distance: way.cost, route: routeAlong(graph, start, way.course) };
  }
  const geodesics = searchedGeodesics(graph, source, target, budget);
  if (!geodesics) return undefined;
  const ids = [geodesics.source];
  for (let at = geodesics.source; at !== geodesics.target; at = ids[ids.length - 1]) {
    for (const id of stepDown(geodesics, at, budget)) ids.push(id);
  }
  checkMoves(ids.length - 1);
  return { distance: geodesics.distance, route: routeThrough(ids, geodesics) };
}

/** The fewest moves that lead to a lower rank: just one, except across squares that cost nothing. */
function stepDown({ next, rank }: Geodesics, start: number, budget: Budget): number[] {
  const level = rank(start);
  const parents = new Map([[start, start]]);
  for (const id of parents.keys()) {
    budget.spend(500);
    for (const further of next(id)) {
      if (rank(further) < level) {
        const steps = [further];
        for (let at = id; at !== start; at = parents.get(at) ?? start) steps.push(at);
        return steps.reverse();
      }
      if (!parents.has(further)) parents.set(further, id);
    }
  }
  throw new Error("a shortest path ended before its target");
}

/** Every shortest path, each once and in a fixed order. They are worked out as they are read. */
export function* allShortestPaths(
  graph: Graph,
  source: Vertex,
  target: Vertex,
  options: Options = {},
): Generator<Path> {
  const geodesics = geodesicsToList(graph, source, target, new Budget(options));
  if (!geodesics) return;
  for (const ids of pathsOf(geodesics, Budget.unmetered(options))) {
    yield { distance: geodesics.distance, route: routeThrough(ids.slice(), geodesics) };
  }
}

function geodesicsToList(graph: Graph, source: Vertex, target: Vertex, budget: Budget): Geodesics | undefined {
  if (!isFar(graph, budget)) return searchedGeodesics(graph, source, target, budget);
  const start = graph.locate(source, "source");
  const end = graph.locate(target, "target");
  const distance = farDistance(graph, start, end, budget);
  if (distance === Infinity) return undefined;
  checkLimit(budget.limits, "maxVertices", distance, "the length of each path");
  budget.reserve(200 * distance);
  return farGeodesics(graph, start, end, distance, budget);
}
