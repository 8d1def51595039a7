import { type Census, isBalanced, takeCensus } from "./census.js";
import { FLAT, turned } from "./pose.js";
import { type CodedPuzzle, mateOf } from "./types.js";
import type { Meter, Work } from "./work.js";

/** A puzzle that has the assembly which a damaged one had before the damage. */
export interface Mended {
  readonly puzzle: CodedPuzzle;
  readonly census: Census;
  /** Whether a piece has a side whose code was merged with others. */
  isBlurred(piece: number): boolean;
}

/** Whether no side at all fits `code`. */
export function isStray(counts: Int32Array, code: number, firstPaired: number): boolean {
  const mate = mateOf(code, firstPaired);
  return code !== FLAT && counts[mate] === (mate === code ? 1 : 0);
}

/**
 * Damage to a side makes its new code too frequent and its old one too rare. Merging such codes lets every damaged
 * piece fit where it did, and loses little else. Where flat sides are missing and as many sides fit nothing, those
 * were the flat ones. Where there are too many, those that have no place in the frame are merged too.
 */
export function* mend(puzzle: CodedPuzzle, { counts }: Census, meter: Meter): Work<Mended> {
  const { width, height, sides, firstPaired, codeCount } = puzzle;
  let strays = 0;
  let firstSurplus = FLAT;
  const isSurplus = (code: number): boolean => counts[code] > counts[mateOf(code, firstPaired)];
  yield* meter.inRanges(codeCount, (from, to) => {
    for (let code = from; code < to; code++) {
      if (isStray(counts, code, firstPaired)) strays += counts[code];
      if (firstSurplus === FLAT && isSurplus(code)) firstSurplus = code;
    }
  });
  const straysWereFlat = strays === 2 * (width + height) - counts[FLAT];

  const falseFlats = counts[FLAT] > 2 * (width + height) ? yield* findFalseFlats(puzzle, meter) : [];

  // Four new codes go in at `firstPaired`: one that fits itself, one unused, and a pair.
  const wildcard = firstPaired;
  const [made, mateOfMade] = [firstPaired + 2, firstPaired + 3];
  const mended = { ...puzzle, sides: new Int32Array(sides.length), firstPaired: made, codeCount: codeCount + 4 };
  const isBlurred = (piece: number): boolean =>
    mended.sides.subarray(4 * piece, 4 * piece + 4).some((code) => code >= wildcard && code <= mateOfMade);
  function* merge(merged: (code: number) => number): Work<Mended> {
    yield* meter.inRanges(sides.length, (from, to) => {
      for (let side = from; side < to; side++) {
        const code = sides[side];
        if (isBalanced(counts, code, firstPaired)) mended.sides[side] = code < firstPaired ? code : code + 4;
        else mended.sides[side] = straysWereFlat && isStray(counts, code, firstPaired) ? FLAT : merged(code);
      }
    });
    for (const side of falseFlats) mended.sides[side] = merged(FLAT);
    return { puzzle: mended, census: yield* takeCensus(mended, meter), isBlurred };
  }

  // Where it is plain which codes the damage made, they merge with those it removed, and their mates likewise.
  const isMade = (code: number): boolean => (strays > 0 ? isStray(counts, code, firstPaired) : code === firstSurplus);
  const asPair = yield* merge((code) => {
    if (code === FLAT) return mateOfMade;
    if (code < firstPaired) return wildcard;
    return isMade(code) || !(isSurplus(code) || isMade(code ^ 1)) ? made : mateOfMade;
  });
  return asPair.census.isSound ? asPair : yield* merge(() => wildcard);
}

/**
 * The flat sides of pieces that have no place in the frame. Round a frame, the side after each flat one fits the side
 * before another. A piece with one flat side is out of place if both its neighbouring sides are left over.
 */
function* findFalseFlats({ sides, firstPaired, codeCount }: CodedPuzzle, meter: Meter): Work<number[]> {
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
