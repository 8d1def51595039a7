/** The pieces to draw, each with its sides clockwise. */
export type DrawablePuzzle = { readonly width: number; readonly height: number } & (
  | {
      /** Four words over `+ = -` a piece, all of one length. */
      readonly words: readonly string[];
      readonly greys: ArrayLike<number>;
    }
  | {
      /** Four edge-matching numbers a piece, 0 being flat. */
      readonly numbers: ArrayLike<number>;
    }
);

/** Placements as columns of equal length. They may leave cells empty. */
export interface DrawablePlacements {
  readonly piece: ArrayLike<number>;
  readonly x: ArrayLike<number>;
  readonly y: ArrayLike<number>;
  readonly turns: ArrayLike<number>;
}
