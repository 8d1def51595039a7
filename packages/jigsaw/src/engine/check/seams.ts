// The rules of a damaged puzzle's assembly, checked on the words themselves.
import type { Work, WorkMeter } from "@puzzled/runtime";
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

/** Words are fetched for this many cells at a time. */
const LOOKAHEAD = 256;

/** Passes over the cells off the border that are empty or fit exactly below and to the right. Returns the first other. */
function skipPerfect({ width, poses }: Layout, words: SideWords, start: number, end: number): number {
  if (start < width) return start;
  const x = start % width;
  const stop = x === 0 ? start : Math.min(end, start - x + width - 1, poses.length - width);
  let cell = start;
  for (; cell < stop; cell++) {
    const pose = poses[cell];
    const right = poses[cell + 1];
    const below = poses[cell + width];
    if ((pose | right) >= 0 && !words.fit(sideFacing(pose, 1), sideFacing(right, 3))) break;
    if ((pose | below) >= 0 && !words.fit(sideFacing(pose, 2), below)) break;
  }
  return cell;
}

function addSeamsOf(x: number, y: number, layout: Layout, words: SideWords, seams: Seam[]): void {
  for (let direction = 0; direction < 4; direction++) {
    if ((direction === 0 && y > 0) || (direction === 3 && x > 0)) continue;
    const wrongCharacters = wrongCharactersAt(layout, words, x, y, direction);
    if (wrongCharacters > 0 && wrongCharacters < Number.POSITIVE_INFINITY)
      seams.push({ x, y, direction, wrongCharacters });
  }
}

/** The seams of a layout that differ, in reading order. */
export function* findDifferingSeams(layout: Layout, words: SideWords, meter: WorkMeter): Work<Seam[]> {
  const { width, poses } = layout;
  const seams: Seam[] = [];
  const visit = (from: number, to: number): void => {
    for (let start = from; start < to; start += LOOKAHEAD) {
      const end = Math.min(to, start + LOOKAHEAD);
      words.prefetch(poses.subarray(start + width, end + width));
      for (
        let cell = skipPerfect(layout, words, start, end);
        cell < end;
        cell = skipPerfect(layout, words, cell + 1, end)
      )
        addSeamsOf(cell % width, Math.floor(cell / width), layout, words, seams);
    }
  };
  yield* meter.inRanges(poses.length, visit, 4 * words.halvesPerWord);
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
