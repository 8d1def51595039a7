import { type Census, isBalanced } from "./census.js";
import { FLAT } from "./pose.js";
import { type CodedPuzzle, mateOf } from "./types.js";
import type { Meter, Work } from "./work.js";

/** A puzzle that has the assembly which a damaged one had before the damage. */
export interface Mended {
  readonly puzzle: CodedPuzzle;
  /** The code that stands for all the doubtful ones. */
  readonly wildcard: number;
}

/** Whether no side at all fits `code`. */
export function isStray(counts: Int32Array, code: number, firstPaired: number): boolean {
  const mate = mateOf(code, firstPaired);
  return code !== FLAT && counts[mate] === (mate === code ? 1 : 0);
}

/**
 * Damage to a side makes its old code too rare and its new one too frequent. Merging all such codes into one that
 * fits itself lets every damaged piece fit where it did, and loses little else. Where flat sides are missing and as
 * many sides fit nothing, those were the flat ones.
 */
export function* mend(puzzle: CodedPuzzle, { counts }: Census, meter: Meter): Work<Mended> {
  const { width, height, sides, firstPaired, codeCount } = puzzle;
  let strays = 0;
  yield* meter.inRanges(codeCount, (from, to) => {
    for (let code = from; code < to; code++) if (isStray(counts, code, firstPaired)) strays += counts[code];
  });
  const straysWereFlat = strays === 2 * (width + height) - counts[FLAT];

  // Two more codes that fit themselves keep the pairs aligned. One of them is the wildcard.
  const wildcard = firstPaired;
  const mended = new Int32Array(sides.length);
  yield* meter.inRanges(sides.length, (from, to) => {
    for (let side = from; side < to; side++) {
      const code = sides[side];
      if (isBalanced(counts, code, firstPaired)) mended[side] = code < firstPaired ? code : code + 2;
      else mended[side] = straysWereFlat && isStray(counts, code, firstPaired) ? FLAT : wildcard;
    }
  });
  return { puzzle: { ...puzzle, sides: mended, firstPaired: firstPaired + 2, codeCount: codeCount + 2 }, wildcard };
}
