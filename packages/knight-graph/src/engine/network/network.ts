import { InputError, quote } from "@puzzled/runtime";
import { parseSquare, squareName, type Vertex } from "../board/square.js";
import type { Batch } from "../route.js";
import { type Adjacency, reversed, sameEdges } from "./adjacency.js";
import { LabelIndex } from "./labels.js";

/** A graph with stored edges, as `readMatrix` and `readEdgeList` give it. */
export class Network {
  /** The number of vertices. */
  readonly size: number;
  private index: LabelIndex | undefined;
  private transposed: Adjacency | undefined;

  /** @internal */
  constructor(
    /** @internal */
    readonly edges: Adjacency,
    /** Absent when the vertices are numbered from 1. */
    readonly labels: readonly string[] | undefined,
    /** Whether the cells are costs. Otherwise each edge costs 1, and for walks a cell counts as that many edges. */
    readonly weighted: boolean,
    /** @internal Whether to answer with squares where there are no labels. */
    private readonly namesSquares = false,
  ) {
    this.size = edges.size;
  }

  /** @internal */
  get reversedEdges(): Adjacency {
    this.transposed ??= reversed(this.edges);
    return this.transposed;
  }

  /** Whether some edge has no edge back. */
  get directed(): boolean {
    return !sameEdges(this.edges, this.reversedEdges);
  }

  /** @internal The same graph, which answers with squares if it was asked with one. */
  namedLike(vertex: Vertex | undefined): Network {
    if (this.labels || vertex === undefined || (typeof vertex === "string" && !parseSquare(vertex))) return this;
    return new Network(this.edges, undefined, this.weighted, true);
  }

  /** @internal */
  nameOf(id: number): string {
    if (this.labels) return this.labels[id];
    const side = Math.sqrt(this.size);
    return this.namesSquares ? squareName(id % side, Math.floor(id / side)) : String(id + 1);
  }

  /** @internal */
  batchOf(ids: number[]): Batch {
    return { x: [], y: [], names: () => ids.map((id) => this.nameOf(id)) };
  }

  /** @internal The row of the vertex, from zero. An error about it names `field`. */
  locate(vertex: Vertex, field: string): number {
    const name = typeof vertex === "string" ? vertex.trim() : `${vertex.x},${vertex.y}`;
    const id = this.labels ? this.findLabel(this.labels, name) : this.findNumber(name);
    if (id !== undefined) return id;
    const expected = this.describeNames();
    const found = name === "" ? `the ${field} is missing` : `the graph has no vertex ${quote(name)}`;
    throw new InputError("UNKNOWN_VERTEX", `${found}; expected ${expected}`, { field, value: name, expected });
  }

  private findLabel(labels: readonly string[], name: string): number | undefined {
    this.index ??= new LabelIndex(labels);
    // An edge list's 2.0 may have been read as 2.
    return this.index.find(name) ?? this.index.find(name.replace(/^(-?\d+)\.0$/, "$1"));
  }

  private findNumber(name: string): number | undefined {
    if (/^\d+$/.test(name)) return Number(name) >= 1 && Number(name) <= this.size ? Number(name) - 1 : undefined;
    const side = Math.sqrt(this.size);
    const square = parseSquare(name);
    if (!square || !Number.isInteger(side)) return undefined;
    const { x, y } = square;
    return x >= 0 && y >= 0 && x < side && y < side ? y * side + x : undefined;
  }

  private describeNames(): string {
    if (this.labels) {
      const shown = this.labels.slice(0, 5).map((label) => quote(label, 20));
      return `one of its labels: ${shown.join(", ")}${this.size > shown.length ? ", ..." : ""}`;
    }
    const side = Math.sqrt(this.size);
    const squares = Number.isInteger(side) ? `, or a square from A1 to ${squareName(side - 1, side - 1)}` : "";
    return `a number from 1 to ${this.size}${squares}`;
  }
}
