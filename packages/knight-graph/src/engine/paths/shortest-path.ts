import { checkLimit } from "@puzzled/runtime";
import { Budget, type Options } from "../budget.js";
import type { Graph, Vertex } from "../graph/graph.js";
import { type Route, routeThrough } from "../route.js";
import { isSparse } from "../search/choose.js";
import { movesIn, routeAlong } from "../sparse/runs.js";
import { sparseDistance, sparsePath } from "../sparse/sparse-path.js";
import { type PathDag, pathsOf, searchedPathDag, sparsePathDag } from "./path-dag.js";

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
  if (isSparse(graph, budget)) {
    const start = graph.locate(source, "source");
    const compact = sparsePath(graph, start, graph.locate(target, "target"), budget);
    if (!compact) return undefined;
    checkMoves(movesIn(compact.runs));
    return { distance: compact.cost, route: routeAlong(graph, start, compact.runs) };
  }
  const dag = searchedPathDag(graph, source, target, budget);
  if (!dag) return undefined;
  const ids = [dag.source];
  for (let at = dag.source; at !== dag.target; at = ids[ids.length - 1]) {
    for (const id of stepDown(dag, at, budget)) ids.push(id);
  }
  checkMoves(ids.length - 1);
  return { distance: dag.distance, route: routeThrough(ids, dag) };
}

/** The fewest moves that lead to a lower rank: just one, except across squares that cost nothing. */
function stepDown({ next, rank }: PathDag, start: number, budget: Budget): number[] {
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
  const dag = geodesicsToList(graph, source, target, new Budget(options));
  if (!dag) return;
  for (const ids of pathsOf(dag, Budget.unmetered(options))) {
    yield { distance: dag.distance, route: routeThrough(ids.slice(), dag) };
  }
}

function geodesicsToList(graph: Graph, source: Vertex, target: Vertex, budget: Budget): PathDag | undefined {
  if (!isSparse(graph, budget)) return searchedPathDag(graph, source, target, budget);
  const start = graph.locate(source, "source");
  const end = graph.locate(target, "target");
  const distance = sparseDistance(graph, start, end, budget);
  if (distance === Infinity) return undefined;
  checkLimit(budget.limits, "maxVertices", distance, "the length of each path");
  budget.reserve(200 * distance);
  return sparsePathDag(graph, start, end, distance, budget);
}
