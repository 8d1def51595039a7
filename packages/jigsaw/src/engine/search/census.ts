import type { Work, WorkMeter } from "@puzzled/runtime";
import { FLAT } from "./pose.js";
import { type CodedPuzzle, mateOf } from "./types.js";

/**
 * The counts of a puzzle's codes and shapes. A shape says which sides are flat: a corner, an edge or an inner piece.
 */
export interface Census {
  /** How many sides have each code. */
  readonly counts: Int32Array;
  /** Whether every code is balanced and no shape is in surplus, as in any puzzle that has an assembly. */
  readonly isConsistent: boolean;
  /** For each shape, the pieces that have it less the cells that need it. */
  readonly shapeSurplus: Int32Array;
}

/** For each set of flat sides, as four bits, the least of its rotations. */
const SHAPES = Uint8Array.from({ length: 16 }, (_, flats) =>
  Math.min(...[0, 1, 2, 3].map((quarters) => ((flats * 17) >> quarters) & 15)),
);

/** Which sides of a piece are flat, whatever its rotation. */
export function shapeOf(sides: Int32Array, piece: number): number {
  let flats = 0;
  for (let rank = 0; rank < 4; rank++) if (sides[4 * piece + rank] === FLAT) flats |= 1 << rank;
  return SHAPES[flats];
}

/** Whether the sides with `code` can be paired off with sides that fit them. */
export function isBalanced(counts: Int32Array, code: number, firstPaired: number): boolean {
  if (code === FLAT) return true;
  const mate = mateOf(code, firstPaired);
  return mate === code ? counts[code] % 2 === 0 : counts[code] === counts[mate];
}

export function* takeCensus(puzzle: CodedPuzzle, meter: WorkMeter): Work<Census> {
  const { width, height, sides, codeCount, firstPaired } = puzzle;
  const counts = new Int32Array(codeCount);
  const shapeSurplus = new Int32Array(16);
  yield* meter.inRanges(width * height, (from, to) => {
    for (let side = 4 * from; side < 4 * to; side++) counts[sides[side]]++;
    for (let piece = from; piece < to; piece++) shapeSurplus[shapeOf(sides, piece)]++;
  });
  for (const [columnFlats, columns] of bands(width, 8, 2)) {
    for (const [rowFlats, rows] of bands(height, 1, 4)) shapeSurplus[SHAPES[columnFlats | rowFlats]] -= columns * rows;
  }

  let unbalanced = 0;
  yield* meter.inRanges(codeCount, (from, to) => {
    for (let code = from; code < to; code++) if (!isBalanced(counts, code, firstPaired)) unbalanced++;
  });
  return { counts, isConsistent: unbalanced === 0 && shapeSurplus.every((surplus) => surplus === 0), shapeSurplus };
}

/** The flat sides of the first, middle and last rows or columns, and how many there are of each. */
function bands(length: number, first: number, last: number): [flats: number, count: number][] {
  if (length === 1) return [[first | last, 1]];
  return [
    [first, 1],
    [0, length - 2],
    [last, 1],
  ];
}
