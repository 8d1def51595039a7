import { Budget, type Options } from "../budget.js";
import type { Graph, Vertex } from "../graph/graph.js";
import { isSparse, searchGraphOf } from "../search/choose.js";
import { sparseDistance } from "../sparse/sparse-path.js";

/** The fewest moves, or the least cost where there are costs. `Infinity` when no path leads there. */
export function distance(graph: Graph, source: Vertex, target: Vertex, options: Options = {}): number {
  const budget = new Budget(options);
  if (isSparse(graph, budget)) {
    return sparseDistance(graph, graph.locate(source, "source"), graph.locate(target, "target"), budget);
  }
  const space = searchGraphOf(graph, budget);
  return space.between(space.locate(source, "source"), space.locate(target, "target")) / space.scale;
}

/** The `distance` of each pair. Pairs that share a source share one search, or else those that share a target do. */
export function distances(
  graph: Graph,
  pairs: readonly (readonly [Vertex, Vertex])[],
  options: Options = {},
): number[] {
  const budget = new Budget(options);
  if (isSparse(graph, budget)) {
    return pairs.map(([source, target], index) => {
      budget.spend(500);
      const start = graph.locate(source, `pairs[${index}].source`);
      return sparseDistance(graph, start, graph.locate(target, `pairs[${index}].target`), budget);
    });
  }
  const space = searchGraphOf(graph, budget);
  const sources = pairs.map(([source], index) => space.locate(source, `pairs[${index}].source`));
  const targets = pairs.map(([, target], index) => space.locate(target, `pairs[${index}].target`));
  const bySource = indicesByValue(sources);
  const byTarget = indicesByValue(targets);
  const outward = bySource.size <= byTarget.size;
  const [groups, others] = outward ? [bySource, targets] : [byTarget, sources];
  // On average a search is over well before it has covered the graph.
  budget.expect((groups.size * space.searchWork) / 4, `searching from ${groups.size} vertices`);
  const found = new Array<number>(pairs.length).fill(Infinity);
  for (const [shared, indices] of groups) {
    const goal = indices.length === 1 ? others[indices[0]] : undefined;
    const field = outward ? space.from(shared, goal) : space.to(shared, goal);
    for (const index of indices) found[index] = field(others[index]) / space.scale;
  }
  return found;
}

function indicesByValue(values: number[]): Map<number, number[]> {
  const groups = new Map<number, number[]>();
  for (const [index, value] of values.entries()) {
    const group = groups.get(value);
    if (group) group.push(index);
    else groups.set(value, [index]);
  }
  return groups;
}
