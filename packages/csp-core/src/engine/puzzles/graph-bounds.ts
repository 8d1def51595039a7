/** Quick bounds on the number of colours that a graph needs. */
import type { SimpleGraph } from "./graph.js";

/** Edges to look at in the hunt for a clique, which takes about 10 ms. */
const CLIQUE_EFFORT = 1_500_000;

/** A proper colouring: by falling degree, each vertex takes the first colour that is free (Welsh and Powell, 1967). */
export function greedyColoring(graph: SimpleGraph): Int32Array {
  const colors = new Int32Array(graph.vertexCount).fill(-1);
  const takenAt = new Int32Array(graph.vertexCount + 1).fill(-1);
  for (const vertex of byFallingDegree(graph)) {
    for (const other of graph.neighbours(vertex)) if (colors[other] >= 0) takenAt[colors[other]] = vertex;
    let color = 0;
    while (takenAt[color] === vertex) color++;
    colors[vertex] = color;
  }
  return colors;
}

/** Vertices that are all joined to each other, and so need a colour each. It need not be the largest such set. */
export function greedyClique(graph: SimpleGraph): number[] {
  const marks = new Int32Array(graph.vertexCount);
  let mark = 0;
  let effort = 0;
  const markAll = (vertices: Int32Array): void => {
    mark++;
    for (const vertex of vertices) marks[vertex] = mark;
  };
  const markedNeighbours = (vertex: number): number => {
    const neighbours = graph.neighbours(vertex);
    effort += neighbours.length + 1;
    let count = 0;
    for (let i = 0; i < neighbours.length; i++) if (marks[neighbours[i]] === mark) count++;
    return count;
  };

  let best: number[] = [];
  for (const first of byFallingDegree(graph)) {
    if (graph.degree(first) < best.length || effort > CLIQUE_EFFORT) break;
    // The neighbours that have most in common with the first vertex are tried first.
    markAll(graph.neighbours(first));
    const ranked = Array.from(graph.neighbours(first), (vertex) => ({ vertex, shared: markedNeighbours(vertex) }));
    let candidates = ranked.sort((a, b) => b.shared - a.shared).map(({ vertex }) => vertex);
    const clique = [first];
    while (candidates.length > 0 && clique.length + candidates.length > best.length) {
      clique.push(candidates[0]);
      markAll(graph.neighbours(candidates[0]));
      candidates = candidates.filter((vertex) => marks[vertex] === mark);
    }
    if (clique.length > best.length) best = clique;
  }
  return best;
}

/** A counting sort, which keeps this linear on the largest graphs. */
function byFallingDegree(graph: SimpleGraph): Int32Array {
  const { vertexCount } = graph;
  const rank = (vertex: number): number => vertexCount - 1 - graph.degree(vertex);
  const next = new Int32Array(vertexCount + 1);
  for (let vertex = 0; vertex < vertexCount; vertex++) next[rank(vertex) + 1]++;
  for (let i = 0; i < vertexCount; i++) next[i + 1] += next[i];
  const order = new Int32Array(vertexCount);
  for (let vertex = 0; vertex < vertexCount; vertex++) order[next[rank(vertex)]++] = vertex;
  return order;
}
