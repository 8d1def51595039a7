import type { PackedPuzzle } from "./puzzle.js";

/** Keeps the compiler from dropping loads whose values are not needed. */
export const prefetchSink = new Int32Array(1);

function countBits(value: number): number {
  const pairs = value - ((value >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** One bit for each of a block's 32 characters that is marked `+` or `-`. */
function markedIn(front: number, back: number): number {
  return ((front | (front >>> 16)) & 0xffff) | ((back | (back << 16)) & ~0xffff);
}

/** Compares a puzzle's packed words (see kernel/words.ts) character by character. */
export class SideWords {
  /** The most characters in which two sides may differ and still be taken for one misread seam. */
  readonly tolerance: number;
  readonly halvesPerWord: number;
  /** The half blocks of all words. */
  halves: Int32Array;
  /** Leaves out the second copy of a middle character, which both halves of the last block hold. */
  private readonly lastBlockMask: number;

  constructor(readonly puzzle: PackedPuzzle) {
    const { wordLength, edgeNumbers } = puzzle;
    // Edge numbers are right or wrong as a whole.
    this.tolerance = edgeNumbers ? 0 : Math.floor(wordLength / 3);
    this.halvesPerWord = puzzle.halvesPerWord;
    this.halves = puzzle.words();
    this.lastBlockMask = wordLength % 2 === 0 ? -1 : ~(0x10000 << ((wordLength >> 1) & 15));
  }

  /** Call it after a pause, in which other work on the puzzle may have moved its memory. */
  refresh(): void {
    this.halves = this.puzzle.words();
  }

  /** Loads the words of these sides, negative ones aside. In a loop this short the processor overlaps the cache misses. */
  prefetch(sides: Int32Array): void {
    const { halves, halvesPerWord } = this;
    let sum = 0;
    for (let at = 0; at < sides.length; at++) sum ^= halves[Math.max(0, sides[at]) * halvesPerWord];
    prefetchSink[0] = sum;
  }

  /** The Hamming distance between one side and the reversal of another: 0 if they fit. */
  mismatch(side: number, other: number): number {
    return this.distance(side, other, 1);
  }

  /** The Hamming distance between two sides that are read the same way: 0 if they are equal. */
  difference(side: number, other: number): number {
    return this.distance(side, other, 0);
  }

  /** The number of `+` and `-` in a side, which is its distance from the flat side. */
  marks(side: number): number {
    const { halves, halvesPerWord } = this;
    let at = side * halvesPerWord;
    let sum = 0;
    for (const last = at + halvesPerWord - 2; at < last; at += 2)
      sum += countBits(markedIn(halves[at], halves[at + 1]));
    return sum + countBits(markedIn(halves[at], halves[at + 1]) & this.lastBlockMask);
  }

  /** Whether a side is flat, or so close that it is more likely a misread flat side than an inner one. */
  isNearlyFlat(side: number): boolean {
    return 2 * this.marks(side) <= this.tolerance;
  }

  private distance(side: number, other: number, flip: number): number {
    const { halves, halvesPerWord } = this;
    const start = side * halvesPerWord;
    const otherStart = other * halvesPerWord;
    let sum = 0;
    for (let half = 0; half < halvesPerWord; half += 2) {
      const front = halves[start + half] ^ halves[otherStart + half + flip];
      const back = halves[start + half + 1] ^ halves[otherStart + half + 1 - flip];
      if ((front | back) !== 0)
        sum += countBits(markedIn(front, back) & (half + 2 < halvesPerWord ? -1 : this.lastBlockMask));
    }
    return sum;
  }
}
