// The rules of a damaged puzzle's assembly, checked on the words themselves.
import type { Work, WorkMeter } from "@puzzled/runtime";
import { createKernel } from "../puzzle/kernel.js";
import { type Layout, NO_PIECE, OUTSIDE, STEP_X, STEP_Y } from "../puzzle/layout.js";
import type { SideWords } from "../puzzle/side-words.js";

/** A side that does not match the piece or the border that it faces. */
export interface Seam {
  x: number;
  y: number;
  /** 0 is up, and the others follow clockwise. A seam between two pieces is named from the left or upper one. */
  direction: number;
  /** The characters in which the two sides differ. On the border, those that are not `=`. */
  wrongCharacters: number;
}

function sideFacing(pose: number, direction: number): number {
  return (pose & ~3) | ((pose + direction) & 3);
}

/** Infinite if either cell is empty, and 0 if both are outside. */
function wrongCharactersAt(layout: Layout, words: SideWords, x: number, y: number, direction: number): number {
  const pose = layout.poseAt(x, y);
  const other = layout.poseAt(x + STEP_X[direction], y + STEP_Y[direction]);
  if (pose === NO_PIECE || other === NO_PIECE) return Number.POSITIVE_INFINITY;
  if (pose === OUTSIDE) return other === OUTSIDE ? 0 : words.marks(sideFacing(other, direction + 2));
  const side = sideFacing(pose, direction);
  return other === OUTSIDE ? words.marks(side) : words.mismatch(side, sideFacing(other, direction + 2));
}

function addSeamsOf(x: number, y: number, layout: Layout, words: SideWords, seams: Seam[]): void {
  for (let direction = 0; direction < 4; direction++) {
    if ((direction === 0 && y > 0) || (direction === 3 && x > 0)) continue;
    const wrongCharacters = wrongCharactersAt(layout, words, x, y, direction);
    if (wrongCharacters > 0 && Number.isFinite(wrongCharacters)) seams.push({ x, y, direction, wrongCharacters });
  }
}

/** The seams of a layout that differ, in reading order. */
export function* findDifferingSeams(layout: Layout, words: SideWords, meter: WorkMeter): Work<Seam[]> {
  const { width, height, poses } = layout;
  const { arena, kernelSetup } = words.puzzle;
  const kernel = createKernel(kernelSetup);
  const seams: Seam[] = [];
  // Off the border, the kernel picks out the few cells that have such a seam. It takes two rows and a list.
  const scratch = arena.allocate(12 * width);
  words.refresh();
  try {
    for (let y = 0; y < height; y++) {
      if (y === 0 || y === height - 1 || width < 3) {
        yield* meter.inRanges(width, (from, to) => {
          for (let x = from; x < to; x++) addSeamsOf(x, y, layout, words, seams);
        });
        continue;
      }
      const rows = arena.int32(scratch);
      rows.set(poses.subarray(y * width, (y + 2) * width));
      const count = kernel.listMisfits(scratch.at + 4, scratch.at + 4 * (width + 1), width - 1, scratch.at + 8 * width);
      addSeamsOf(0, y, layout, words, seams);
      for (let at = 0; at < count; at++) addSeamsOf(1 + rows[2 * width + at], y, layout, words, seams);
      addSeamsOf(width - 1, y, layout, words, seams);
      if (meter.spend(width * words.halvesPerWord)) yield;
    }
  } finally {
    arena.free(scratch);
  }
  return seams;
}

/**
 * Whether a seam that differs is acceptable. It is if it differs in no more characters than the tolerance. A worse one
 * is taken for a garbled side only if it closes a block of 2×2 cells whose other three seams are within the tolerance,
 * since those show that its pieces belong together. Cells beyond the border may be part of the block.
 */
export function isAcceptable({ x, y, direction, wrongCharacters }: Seam, layout: Layout, words: SideWords): boolean {
  const fits = (fromX: number, fromY: number, towards: number): boolean =>
    wrongCharactersAt(layout, words, fromX, fromY, towards) <= words.tolerance;
  const closesBlock = (aside: number): boolean =>
    fits(x, y, aside) &&
    fits(x + STEP_X[aside], y + STEP_Y[aside], direction) &&
    fits(x + STEP_X[direction], y + STEP_Y[direction], aside);
  return wrongCharacters <= words.tolerance || closesBlock((direction + 1) & 3) || closesBlock((direction + 3) & 3);
}
