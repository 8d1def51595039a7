import type { Work, WorkMeter } from "@puzzled/runtime";
import type { Seam } from "../check/seams.js";
import { type Layout, NO_PIECE } from "../puzzle/layout.js";
import type { PieceName, Puzzle } from "../puzzle/puzzle.js";
import { nameOf } from "../puzzle/puzzle.js";

/** What is amiss with a damaged puzzle, once every piece that the evidence settles is placed. */
export interface DamageReport {
  /** In reading order. */
  emptyCells: { x: number; y: number }[];
  /** The pieces that were not placed, in the puzzle's order: strays, and true pieces whose cell is in doubt. */
  leftoverPieces: PieceName[];
  /** In reading order. */
  differingSeams: Seam[];
  /** True if nothing says which way is up, so that the picture may be turned as a whole. */
  mayBeTurned: boolean;
}

export function* reportDamage(
  layout: Layout,
  differingSeams: Seam[],
  mayBeTurned: boolean,
  puzzle: Puzzle,
  meter: WorkMeter,
): Work<DamageReport> {
  const { width, poses } = layout;
  const report: DamageReport = { emptyCells: [], leftoverPieces: [], differingSeams, mayBeTurned };
  const isPlaced = new Uint8Array(puzzle.pieceCount);
  yield* meter.inRanges(poses.length, (from, to) => {
    for (let cell = from; cell < to; cell++) {
      if (poses[cell] === NO_PIECE) report.emptyCells.push({ x: cell % width, y: Math.floor(cell / width) });
      else isPlaced[poses[cell] >> 2] = 1;
    }
  });
  yield* meter.inRanges(isPlaced.length, (from, to) => {
    for (let piece = from; piece < to; piece++)
      if (isPlaced[piece] === 0) report.leftoverPieces.push(nameOf(puzzle, piece));
  });
  return report;
}
