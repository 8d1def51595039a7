import { defineLimits, type LimitValues } from "@puzzled/runtime";

export const KNIGHT_LIMITS = defineLimits({
  maxFileBytes: {
    default: 256 * 2 ** 20,
    unit: "bytes",
    description: "a text file, after gzip is undone",
  },
  maxSquares: {
    default: 100_000_000,
    unit: "squares",
    description: "a board that is searched whole, toured, or given a distance for each square",
  },
  maxVertices: {
    default: 4_000_000,
    unit: "vertices",
    description: "a matrix or edge list, and the squares held one by one to count walks or search for a tour",
  },
  maxPathMoves: { default: 1_000_000_000, unit: "moves", description: "a path that is listed" },
  maxDigits: { default: 10_000_000, unit: "digits", description: "an exact count" },
  maxWork: {
    default: 60_000_000_000,
    unit: "steps",
    description: "the work for an exact answer, in steps of about a nanosecond",
  },
  maxOutputBytes: { default: 2 ** 30, unit: "bytes", description: "a matrix or a picture that is written" },
  maxTimeLimitSeconds: { default: 3600, unit: "seconds", description: "the time limit that a call may ask for" },
});

export type KnightLimits = LimitValues<typeof KNIGHT_LIMITS>;
