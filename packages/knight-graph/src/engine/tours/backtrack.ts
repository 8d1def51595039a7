import type { Random } from "@puzzled/runtime";
import type { Budget } from "../budget.js";
import { degreeOf, hasEdge } from "../network/adjacency.js";
import type { TourGraph } from "./impossibility.js";

export type Attempt = Int32Array | "exhausted" | "unfinished";

export interface AttemptOptions {
  start: number;
  /** The vertex to finish on. Only for an undirected graph. */
  end?: number;
  maxSteps: number;
  random: Random;
  budget: Budget;
}

const NONE = -1;

/**
 * Depth-first search for a route through every vertex. It goes first to the vertex with the fewest onward moves
 * (Warnsdorff, 1823), and never leaves behind a vertex that could no longer be passed through.
 */
export function backtrack(graph: Omit<TourGraph, "start">, options: AttemptOptions): Attempt {
  const { edges, incoming, directed, closed } = graph;
  const { start, maxSteps, random, budget } = options;
  const { size, offsets, targets } = edges;
  /** By vertex, its unvisited neighbours, and one more if the tour may end on it. */
  const ways = Int32Array.from({ length: size }, (_, id) => degreeOf(incoming, id));
  const needed = directed ? 1 : 2;
  const visited = new Uint8Array(size);
  const path = new Int32Array(size);
  /** By depth, where its untried moves begin in `untried`. */
  const marks = new Int32Array(size);
  const untried: number[] = [];
  const tieBreaks = Uint8Array.from({ length: size }, () => random.int32());
  const adjust = (vertex: number, change: number): void => {
    for (let edge = offsets[vertex]; edge < offsets[vertex + 1]; edge++) ways[targets[edge]] += change;
  };
  let end = options.end ?? NONE;
  /** The depth at which the search was forced to settle on `end`. */
  let endDepth = NONE;
  if (end !== NONE) ways[end]++;
  if (closed && !directed) adjust(start, 1);

  const isNeedy = (vertex: number): boolean => ways[vertex] < needed;
  const listMoves = (vertex: number, isLast: boolean): void => {
    const moves: number[] = [];
    for (let edge = offsets[vertex]; edge < offsets[vertex + 1]; edge++) {
      if (!visited[targets[edge]] && (isLast || targets[edge] !== end)) moves.push(targets[edge]);
    }
    const needy = moves.filter(isNeedy);
    const spare = end === NONE && !closed && !directed ? 1 : 0;
    if (needy.length > 1 + spare) return;
    const allowed = needy.length > spare ? needy : moves;
    allowed.sort((first, second) => ways[second] - ways[first] || tieBreaks[second] - tieBreaks[first]);
    for (const move of allowed) untried.push(move);
  };
  /** A neighbour with only one other way in or out, if it is not visited now, can only be the tour's end. */
  const settleEnd = (left: number, depth: number): void => {
    for (let edge = offsets[left]; edge < offsets[left + 1] && end === NONE; edge++) {
      if (visited[targets[edge]] || !isNeedy(targets[edge])) continue;
      [end, endDepth] = [targets[edge], depth];
      ways[end]++;
    }
  };

  untried.push(start);
  for (let depth = 0, steps = 0; steps < maxSteps; ) {
    if (depth < size && untried.length > marks[depth]) {
      const vertex = untried.pop() ?? start;
      steps++;
      budget.spend(200 + 20 * degreeOf(edges, vertex));
      path[depth] = vertex;
      visited[vertex] = 1;
      if (depth > 0) settleEnd(path[depth - 1], depth);
      adjust(vertex, -1);
      if (++depth === size) {
        if (!closed || hasEdge(edges, vertex, start)) return path;
        continue;
      }
      marks[depth] = untried.length;
      const canFinish = closed ? ways[start] > 0 : end === NONE || ways[end] > 1 || depth === size - 1;
      if (canFinish) listMoves(vertex, depth === size - 1);
    } else {
      if (--depth < 0) return "exhausted";
      visited[path[depth]] = 0;
      adjust(path[depth], 1);
      if (depth === endDepth) {
        ways[end]--;
        [end, endDepth] = [NONE, NONE];
      }
    }
  }
  return "unfinished";
}
