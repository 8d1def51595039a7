import type { NamedArray } from "../engine/model/types.js";
import type { Graph } from "../engine/puzzles/graph.js";

/** How a problem's values are laid out for the eye. `given` holds the positions of the values that the puzzle fixes. */
export type Layout = QueensLayout | GridLayout | GraphLayout | ModelLayout;

export interface QueensLayout {
  readonly kind: "queens";
  readonly size: number;
  readonly given: ReadonlySet<number>;
}

/** A square of numbers. With no boxes, the box is the whole square. */
export interface GridLayout {
  readonly kind: "grid";
  readonly side: number;
  readonly boxWidth: number;
  readonly boxHeight: number;
  readonly given: ReadonlySet<number>;
}

export interface GraphLayout {
  readonly kind: "graph";
  readonly graph: Graph;
}

export interface ModelLayout {
  readonly kind: "model";
  readonly arrays: readonly NamedArray[];
}
