import type { Vertex } from "../graph/graph.js";
import type { IndexedVertices } from "../route.js";

/** Distances by vertex id, `Infinity` where the search did not reach. */
export type DistanceField = (id: number) => number;

/** A graph small enough to search whole, its vertices known by ids below `size`. */
export interface SearchGraph extends IndexedVertices {
  readonly size: number;
  /** Whether every distance is the same in both directions. */
  readonly symmetric: boolean;
  /** Costs are multiplied by this, so that decimal ones add up exactly. */
  readonly scale: number;
  /** The steps of work in one whole search. */
  readonly searchWork: number;
  locate(vertex: Vertex, field: string): number;
  /** Whether the id is a vertex's. */
  has(id: number): boolean;
  /** Whether moves onto the vertex cost nothing. */
  isFree(id: number): boolean;
  forEachMove(id: number, visit: (next: number, cost: number) => void): void;
  between(source: number, target: number): number;
  /** Distances from `source`. Given a `goal`, only those up to the goal's own are sure to be known. */
  from(source: number, goal?: number): DistanceField;
  /** Distances to `target`. Given a `goal`, only those up to the goal's own are sure to be known. */
  to(target: number, goal?: number): DistanceField;
}
