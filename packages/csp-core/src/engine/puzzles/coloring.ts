import { MAX_VALUE } from "../model/types.js";
import type { ModelSpec } from "../spec/spec.js";
import { requireWithin } from "./cells.js";
import { type Graph, SimpleGraph } from "./graph.js";
import { greedyClique, greedyColoring } from "./graph-bounds.js";

/**
 * A colour `color[v]`, from 0, for each vertex, such that the ends of every edge differ. Self-loops are skipped.
 * Without `colors`, the objective is the number of colours.
 */
export function coloring(graph: Graph, colors?: number): ModelSpec {
  const simple = SimpleGraph.of(graph);
  if (colors === undefined) return fewestColors(simple);
  requireWithin("the number of colours", colors, 1, MAX_VALUE);
  const model = properColoring(simple, colors);
  // A search would take very long to notice that a clique is too large, so the model says it outright.
  const clique = greedyClique(simple);
  if (clique.length <= colors) return model;
  const variables = clique.slice(0, colors + 1).map((vertex) => `color[${vertex}]`);
  const tooLarge = { name: `${colors + 1} vertices that are all joined`, allDifferent: { variables } };
  return { ...model, constraints: [tooLarge, ...(model.constraints ?? [])] };
}

/** The model for judging a colouring that may use any number of colours. Its objective is that number. */
export function anyColoring(graph: SimpleGraph): ModelSpec {
  return { ...properColoring(graph, MAX_VALUE), minimize: "max(color) + 1" };
}

function properColoring({ vertexCount, edges }: SimpleGraph, colors: number): ModelSpec {
  return {
    variables: [{ name: "color", shape: [vertexCount], min: 0, max: colors - 1 }],
    constraints: [{ name: "edges", notEqual: { variables: ["color"], pairs: Array.from(edges) } }],
  };
}

/** A greedy colouring is the start, and a clique's size in the objective shows when the search can end. */
function fewestColors(graph: SimpleGraph): ModelSpec {
  const start = greedyColoring(graph);
  return {
    ...properColoring(graph, start.reduce((most, color) => Math.max(most, color)) + 1),
    minimize: `max(${greedyClique(graph).length - 1}, color) + 1`,
    start: { values: Array.from(start) },
  };
}
