/** A matrix's cell. Only a whole number past 2⁵³ is a bigint. */
export type Weight = number | bigint;

/** A graph in compressed rows: the edges of vertex `v` are those from `offsets[v]` up to `offsets[v + 1]`. */
export interface Adjacency {
  size: number;
  offsets: Int32Array;
  /** By edge. Each row is in rising order when it comes from `adjacencyOf`. */
  targets: Int32Array;
  /** By edge. Absent when all are 1. */
  weights?: Weight[];
}

/** Edges in any order, as columns. */
export interface Edges {
  sources: ArrayLike<number>;
  targets: ArrayLike<number>;
  weights?: Weight[];
}

/** Groups edges by source, keeping their order within each group. */
function groupBySource(size: number, edges: Edges): Adjacency {
  const count = edges.sources.length;
  const offsets = new Int32Array(size + 1);
  for (let edge = 0; edge < count; edge++) offsets[edges.sources[edge] + 1]++;
  for (let vertex = 0; vertex < size; vertex++) offsets[vertex + 1] += offsets[vertex];
  const next = offsets.slice();
  const targets = new Int32Array(count);
  const given = edges.weights;
  const weights = given?.slice();
  for (let edge = 0; edge < count; edge++) {
    const slot = next[edges.sources[edge]]++;
    targets[slot] = edges.targets[edge];
    if (given && weights) weights[slot] = given[edge];
  }
  return { size, offsets, targets, weights };
}

export function adjacencyOf(size: number, { sources, targets, weights }: Edges): Adjacency {
  const varied = weights?.some((weight) => weight !== 1) ? weights : undefined;
  return reversed(groupBySource(size, { sources: targets, targets: sources, weights: varied }));
}

/** The same graph with every edge turned round, and each row in rising order. */
export function reversed({ size, offsets, targets, weights }: Adjacency): Adjacency {
  const sources = new Int32Array(targets.length);
  for (let vertex = 0; vertex < size; vertex++) sources.fill(vertex, offsets[vertex], offsets[vertex + 1]);
  return groupBySource(size, { sources: targets, targets: sources, weights });
}

export function degreeOf({ offsets }: Adjacency, vertex: number): number {
  return offsets[vertex + 1] - offsets[vertex];
}

export function hasEdge({ offsets, targets }: Adjacency, source: number, target: number): boolean {
  for (let edge = offsets[source]; edge < offsets[source + 1]; edge++) if (targets[edge] === target) return true;
  return false;
}

/** For two graphs whose rows are in rising order. */
export function sameEdges(first: Adjacency, second: Adjacency): boolean {
  return (
    first.offsets.every((offset, vertex) => offset === second.offsets[vertex]) &&
    first.targets.every((target, edge) => target === second.targets[edge])
  );
}

/** The fewest moves from `source` to each vertex, and -1 for those out of reach. */
export function depthsFrom({ size, offsets, targets }: Adjacency, source: number): Int32Array {
  const depths = new Int32Array(size).fill(-1);
  const queue = new Int32Array(size);
  queue[0] = source;
  depths[source] = 0;
  for (let head = 0, tail = 1; head < tail; head++) {
    const vertex = queue[head];
    for (let edge = offsets[vertex]; edge < offsets[vertex + 1]; edge++) {
      const next = targets[edge];
      if (depths[next] >= 0) continue;
      depths[next] = depths[vertex] + 1;
      queue[tail++] = next;
    }
  }
  return depths;
}

/** Whether every edge joins an odd depth to an even one. All the vertices must have a depth. */
export function alternates({ size, offsets, targets }: Adjacency, depths: Int32Array): boolean {
  for (let vertex = 0; vertex < size; vertex++) {
    for (let edge = offsets[vertex]; edge < offsets[vertex + 1]; edge++) {
      if (((depths[vertex] ^ depths[targets[edge]]) & 1) === 0) return false;
    }
  }
  return true;
}

/**
 * Merges repeated edges in place, in a graph whose rows are in rising order. Of two with different weights it keeps the
 * lighter, or gives nothing if it may not.
 */
export function withoutRepeats(all: Adjacency, mayKeepLighter: boolean): Adjacency | undefined {
  const { size, targets, weights } = all;
  const offsets = new Int32Array(size + 1);
  let count = 0;
  for (let from = 0; from < size; from++) {
    for (let edge = all.offsets[from]; edge < all.offsets[from + 1]; edge++) {
      if (count === offsets[from] || targets[count - 1] !== targets[edge]) {
        if (weights) weights[count] = weights[edge];
        targets[count++] = targets[edge];
      } else if (weights && weights[edge] !== weights[count - 1]) {
        if (!mayKeepLighter) return undefined;
        if (weights[edge] < weights[count - 1]) weights[count - 1] = weights[edge];
      }
    }
    offsets[from + 1] = count;
  }
  return { size, offsets, targets: targets.subarray(0, count), weights: weights?.slice(0, count) };
}
