import type { NamedArray } from "../engine/model/types.js";
import type { Graph } from "../engine/puzzles/graph.js";

/** How a problem's values are laid out for the eye. `given` holds the positions of the values that the puzzle fixes. */
export type Board = QueensBoard | GridBoard | GraphBoard | ModelBoard;

export interface QueensBoard {
  readonly kind: "queens";
  readonly size: number;
  readonly given: ReadonlySet<number>;
}

/** A square of numbers. With no boxes, the box is the whole square. */
export interface GridBoard {
  readonly kind: "grid";
  readonly side: number;
  readonly boxWidth: number;
  readonly boxHeight: number;
  readonly given: ReadonlySet<number>;
}

export interface GraphBoard {
  readonly kind: "graph";
  readonly graph: Graph;
}

export interface ModelBoard {
  readonly kind: "model";
  readonly arrays: readonly NamedArray[];
}
