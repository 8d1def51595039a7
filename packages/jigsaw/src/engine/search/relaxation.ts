import type { Work, WorkMeter } from "@puzzled/runtime";
import { type Census, isBalanced, takeCensus } from "./census.js";
import { FLAT, turned } from "./pose.js";
import { type CodedPuzzle, mateOf } from "./types.js";

/** A damaged puzzle with its doubtful codes merged, so that the assembly from before the damage fits again. */
export interface Relaxation {
  readonly puzzle: CodedPuzzle;
  readonly census: Census;
  /** Whether a piece has a side whose code was merged with others. */
  hasMergedCode(piece: number): boolean;
}

/** Whether no side at all fits `code`. */
export function isUnmatched(counts: Int32Array, code: number, firstPaired: number): boolean {
  const mate = mateOf(code, firstPaired);
  return code !== FLAT && counts[mate] === (mate === code ? 1 : 0);
}

/**
 * Damage to a side makes its new code too frequent and its old one too rare. Merging such codes lets every damaged
 * piece fit where it did, and loses little else. For example, if A was misread as B, then A and B become one code, and
 * so do their mates.
 *
 * If k flat sides are missing and exactly k sides are unmatched, those sides become flat. If there are too many flat
 * sides, those that have no place on the border are merged too.
 */
export function* relax(puzzle: CodedPuzzle, { counts }: Census, meter: WorkMeter): Work<Relaxation> {
  const { width, height, sides, firstPaired, codeCount } = puzzle;
  let unmatched = 0;
  let firstSurplus = FLAT;
  const isSurplus = (code: number): boolean => counts[code] > counts[mateOf(code, firstPaired)];
  yield* meter.inRanges(codeCount, (from, to) => {
    for (let code = from; code < to; code++) {
      if (isUnmatched(counts, code, firstPaired)) unmatched += counts[code];
      if (firstSurplus === FLAT && isSurplus(code)) firstSurplus = code;
    }
  });
  const unmatchedWereFlat = unmatched === 2 * (width + height) - counts[FLAT];

  const falseFlats = counts[FLAT] > 2 * (width + height) ? yield* findFalseFlats(puzzle, meter) : [];

  // Four new codes go in at `firstPaired`: one that fits itself, one unused, and a pair.
  const wildcard = firstPaired;
  const [made, mateOfMade] = [firstPaired + 2, firstPaired + 3];
  const relaxed = { ...puzzle, sides: new Int32Array(sides.length), firstPaired: made, codeCount: codeCount + 4 };
  const hasMergedCode = (piece: number): boolean =>
    relaxed.sides.subarray(4 * piece, 4 * piece + 4).some((code) => code >= wildcard && code <= mateOfMade);
  function* merge(merged: (code: number) => number): Work<Relaxation> {
    yield* meter.inRanges(sides.length, (from, to) => {
      for (let side = from; side < to; side++) {
        const code = sides[side];
        if (isBalanced(counts, code, firstPaired)) relaxed.sides[side] = code < firstPaired ? code : code + 4;
        else relaxed.sides[side] = unmatchedWereFlat && isUnmatched(counts, code, firstPaired) ? FLAT : merged(code);
      }
    });
    for (const side of falseFlats) relaxed.sides[side] = merged(FLAT);
    return { puzzle: relaxed, census: yield* takeCensus(relaxed, meter), hasMergedCode };
  }

  // First try two merged codes that fit each other: one for the codes that the damage made or removed, and one for
  // their mates. If the counts still disagree, merge them all into one code that fits itself.
  const isMade = (code: number): boolean =>
    unmatched > 0 ? isUnmatched(counts, code, firstPaired) : code === firstSurplus;
  const asPair = yield* merge((code) => {
    if (code === FLAT) return mateOfMade;
    if (code < firstPaired) return wildcard;
    return isMade(code) || !(isSurplus(code) || isMade(code ^ 1)) ? made : mateOfMade;
  });
  return asPair.census.isConsistent ? asPair : yield* merge(() => wildcard);
}

/**
 * The flat sides of pieces that have no place in the frame. Round a frame, the side after each flat one fits the side
 * before another. A piece with one flat side is out of place if both its neighbouring sides are left over.
 */
function* findFalseFlats({ sides, firstPaired, codeCount }: CodedPuzzle, meter: WorkMeter): Work<number[]> {
  const surplus = new Int32Array(codeCount);
  const after = (side: number): number => sides[turned(side, 1)];
  const wantedBefore = (side: number): number => mateOf(sides[turned(side, 3)], firstPaired);
  const flats: number[] = [];
  yield* meter.inRanges(sides.length, (from, to) => {
    for (let side = from; side < to; side++) {
      if (sides[side] !== FLAT) continue;
      surplus[after(side)]++;
      surplus[wantedBefore(side)]--;
      flats.push(side);
    }
  });
  return flats.filter((side) => surplus[after(side)] > 0 && surplus[wantedBefore(side)] < 0);
}
