import { InputError } from "@puzzled/runtime";
import { requireWithin } from "./cells.js";

/** An undirected graph. */
export interface Graph {
  readonly vertexCount: number;
  /** Vertices, from 0, two for each edge. */
  readonly edges: ArrayLike<number>;
}

/** A graph without repeated edges or self-loops, with each vertex's neighbours to hand. */
export class SimpleGraph implements Graph {
  readonly vertexCount: number;
  readonly edges: Int32Array;
  /** How many self-loops were left out. */
  readonly selfLoops: number;
  private readonly starts: Int32Array;
  private readonly adjacent: Int32Array;

  constructor({ vertexCount, edges }: Graph) {
    requireWithin("the number of vertices", vertexCount, 1, Infinity, "BAD_GRAPH");
    if (edges.length % 2 !== 0)
      throw new InputError("BAD_GRAPH", `the edges list ${edges.length} ends; expected two for each edge`);
    for (let i = 0; i < edges.length; i++) requireWithin("an edge's end", edges[i], 0, vertexCount - 1, "BAD_GRAPH");
    const all = adjacency(vertexCount, edges);
    const kept = new Int32Array(edges.length);
    const lastSeenFrom = new Int32Array(vertexCount).fill(-1);
    let length = 0;
    let loopEnds = 0;
    for (let vertex = 0; vertex < vertexCount; vertex++) {
      for (let i = all.starts[vertex]; i < all.starts[vertex + 1]; i++) {
        const other = all.adjacent[i];
        if (other === vertex) loopEnds++;
        if (other <= vertex || lastSeenFrom[other] === vertex) continue;
        lastSeenFrom[other] = vertex;
        kept[length++] = vertex;
        kept[length++] = other;
      }
    }
    this.vertexCount = vertexCount;
    this.edges = kept.slice(0, length);
    this.selfLoops = loopEnds / 2;
    ({ starts: this.starts, adjacent: this.adjacent } =
      length === edges.length ? all : adjacency(vertexCount, this.edges));
  }

  static of(graph: Graph): SimpleGraph {
    return graph instanceof SimpleGraph ? graph : new SimpleGraph(graph);
  }

  degree(vertex: number): number {
    return this.starts[vertex + 1] - this.starts[vertex];
  }

  neighbours(vertex: number): Int32Array {
    return this.adjacent.subarray(this.starts[vertex], this.starts[vertex + 1]);
  }
}

function adjacency(vertexCount: number, edges: ArrayLike<number>): { starts: Int32Array; adjacent: Int32Array } {
  const starts = new Int32Array(vertexCount + 1);
  for (let i = 0; i < edges.length; i++) starts[edges[i] + 1]++;
  for (let vertex = 0; vertex < vertexCount; vertex++) starts[vertex + 1] += starts[vertex];
  const next = starts.slice();
  const adjacent = new Int32Array(edges.length);
  for (let i = 0; i < edges.length; i++) adjacent[next[edges[i]]++] = edges[i ^ 1];
  return { starts, adjacent };
}
