/**
 * A puzzle as integers. Code 0 is flat, a code from 1 up to `firstPaired` fits itself, and any other code `c` fits
 * `c ^ 1`. The search keeps an array of `codeCount` entries, so codes should be numbered without large gaps.
 */
export interface CodedPuzzle {
  readonly width: number;
  readonly height: number;
  /** Four codes a piece, clockwise, for width × height pieces. The search only reads them. */
  readonly sides: Int32Array;
  /** Even, and at least 2. */
  readonly firstPaired: number;
  /** Even, at least `firstPaired`, and above every code. */
  readonly codeCount: number;
  /** Whether piece 0 must lie at the top left, in whichever rotation suits that corner. */
  readonly firstPieceFixed: boolean;
}

/** The code that fits `code`. */
export function mateOf(code: number, firstPaired: number): number {
  return code < firstPaired ? code : code ^ 1;
}

/** Consecutive placements, as columns of equal length. */
export interface PlacedPieces {
  readonly pieces: Uint32Array;
  /** y × width + x. */
  readonly cells: Uint32Array;
  /** The side of rank r faces direction (r + turns) mod 4, where 0 is up. */
  readonly turns: Uint8Array;
}

/**
 * Exchanging two identical pieces makes another assembly. Turning a symmetric piece in its cell does not, and
 * neither does turning the whole board when no piece is fixed.
 */
export type Uniqueness = "unique" | "several" | "unknown";

/** Why a puzzle has no assembly. */
export interface SearchFailure {
  /**
   * - `shapes`: the pieces' flat sides do not suit the board.
   * - `unmatched-side`: some code is more frequent than the code that fits it.
   * - `dead-end`: the pieces proved so far leave a cell that nothing can fill.
   * - `exhausted`: every way to go on from the proved pieces was tried.
   */
  readonly cause: "shapes" | "unmatched-side" | "dead-end" | "exhausted";
  /** A cell left empty, as y × width + x. Absent only if the search was stopped before it found one. */
  readonly cell?: number;
  /** The pieces to blame, likeliest first: one, or a few that the puzzle cannot tell apart, or none. At most 10. */
  readonly suspects: readonly number[];
}

export type SearchOutcome =
  | { readonly status: "complete"; readonly uniqueness: Uniqueness }
  | { readonly status: "no-assembly"; readonly failure: SearchFailure }
  | { readonly status: "stopped" };

/**
 * A search in progress. Its placements and their order depend only on the puzzle and the seed. Each fits the
 * neighbours placed before it, is final, and belongs to an assembly if the puzzle has one.
 */
export interface Search {
  /** Works for a few milliseconds, set-up included. Returns the outcome once there is one. */
  advance(): SearchOutcome | undefined;
  /** Ends the search early, and returns what is known. */
  stop(): SearchOutcome;
  /** The next placements, at most `limit` of them. The columns are empty when none is waiting. */
  take(limit: number): PlacedPieces;
  /** Placements that `take` has yet to return. */
  readonly waiting: number;
}
