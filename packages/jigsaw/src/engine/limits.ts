import {
  type Cancellable,
  CancelledError,
  checkLimit,
  defineLimits,
  type ErrorFacts,
  InputError,
  type LimitValues,
  resolveLimits,
} from "@puzzled/runtime";

export const JIGSAW_LIMITS = defineLimits({
  maxPieces: { default: 2 ** 25, unit: "pieces", description: "the size of a jigsaw, or of its picture in pixels" },
  maxWordLength: { default: 2 ** 16, unit: "characters", description: "the length of a jigsaw's words" },
  maxPuzzleBytes: { default: 2 ** 33, unit: "bytes", description: "a jigsaw or placements file, after gzip is undone" },
  maxLineBytes: { default: 2 ** 20, unit: "bytes", description: "one line of a jigsaw or placements file" },
  maxCommentBytes: {
    default: 2 ** 24,
    unit: "bytes",
    description: "the titles, comments and blank lines of a jigsaw or placements file, beyond 256 bytes a piece",
  },
  maxDrawnPieces: { default: 10_000, unit: "pieces", description: "the size of a jigsaw drawn as SVG" },
  maxTiles: { default: 2 ** 16, unit: "tiles", description: "the tiles of a picture puzzle" },
  maxPixels: { default: 2 ** 27, unit: "pixels", description: "a colour picture, or all of a puzzle's tiles together" },
  maxTimeLimitSeconds: { default: 3600, unit: "seconds", description: "the time limit that a call may ask for" },
});

export type JigsawLimits = LimitValues<typeof JIGSAW_LIMITS>;

/** What bounds a piece of work. */
export interface Bounds extends Cancellable {
  /** Limits that differ from their defaults. */
  limits?: Partial<JigsawLimits>;
  /** Told of each large allocation beforehand, in bytes. It may throw to refuse it. */
  reserve?(bytes: number): void;
}

export function limitsOf(bounds: Bounds): JigsawLimits {
  return resolveLimits(JIGSAW_LIMITS, bounds.limits);
}

/** For work that has no partial result to give. */
export function throwIfStopped({ stop, signal }: Bounds): void {
  if (stop?.requested || signal?.aborted) throw new CancelledError("CANCELLED", "the work was cancelled");
}

export interface Size {
  /** In pieces. */
  width: number;
  height: number;
}

export function checkSize({ width, height }: Size, limits: JigsawLimits, facts: ErrorFacts): void {
  if (!(width >= 1 && height >= 1) || width % 1 > 0 || height % 1 > 0) {
    const expected = "a whole width and height of at least 1";
    const value = `${width}×${height}`;
    throw new InputError("BAD_SIZE", `the size is ${value}; expected ${expected}`, { ...facts, value, expected });
  }
  const exact = Number.isFinite(width) && Number.isFinite(height);
  const pieces = exact ? BigInt(width) * BigInt(height) : Number.POSITIVE_INFINITY;
  checkLimit(limits, "maxPieces", pieces, `the number of pieces in ${width}×${height}`, facts);
}
