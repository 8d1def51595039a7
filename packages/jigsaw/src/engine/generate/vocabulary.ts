import { mix } from "./scramble.js";

const LEVEL = 0x3d;
/** The characters for a step of −1, 0 and 1. */
const STEPS = [0x2d, LEVEL, 0x2b];
/** Halves of this length make over a billion codes. Longer words are padded. */
const MAX_HALF = 11;

/** The words whose halves rise by `frontRise` and `backRise`. */
interface Family {
  /** The number of its first word. */
  readonly start: number;
  readonly frontRise: number;
  readonly backRise: number;
}

/**
 * The words that a generated puzzle may use, numbered, with no table of them. Each starts and ends with `=` and has
 * as many `+` as `-`. So it stays strictly between the diagonals of the two cells that it parts, and meets no other.
 *
 * A word is a front half, a middle step if its length is odd, and a back half. Both halves are read from the ends
 * inward, so exchanging them reverses the word.
 */
export class Vocabulary {
  /** Words that differ from their reversal, counting the two once. They are numbered from 0. */
  readonly pairs: number;
  /** Words that are their own reversal, apart from the flat one. They are numbered from `pairs`. */
  readonly palindromes: number;

  private readonly half: number;
  private readonly padding: number;
  /** For each rise from −half, the number of its first half in `halves`. */
  private readonly riseStarts: number[] = [0];
  private readonly families: Family[] = [];
  private halves: Uint8Array | undefined;

  constructor(readonly wordLength: number) {
    const inner = Math.max(0, wordLength - 2);
    this.half = Math.min(inner >> 1, MAX_HALF);
    this.padding = (inner >> 1) - this.half;
    for (const count of trinomials(this.half))
      this.riseStarts.push(this.riseStarts[this.riseStarts.length - 1] + count);

    // Level halves come first, as only they can be paired with themselves.
    const level = this.countOf(0);
    let pairs = (level * (level - 1)) / 2;
    for (let frontRise = 0; frontRise <= this.half; frontRise++) {
      for (const middle of inner % 2 === 1 ? [-1, 0, 1] : [0]) {
        const backRise = -frontRise - middle;
        if (backRise >= frontRise || backRise < -this.half) continue;
        this.families.push({ start: pairs, frontRise, backRise });
        pairs += this.countOf(frontRise) * this.countOf(backRise);
      }
    }
    this.pairs = pairs;
    this.palindromes = level - 1;
  }

  /** Writes word number `word`, or its reversal, into `bytes` from `at`. */
  write(word: number, reversed: boolean, bytes: Uint8Array, at: number): void {
    const { families, wordLength } = this;
    let front = this.firstOf(0);
    let back = front;
    let middle = 0;
    if (word >= this.pairs) {
      // The first level half is the flat one.
      front += word - this.pairs + 1;
      back = front;
    } else if (families.length === 0 || word < families[0].start) {
      const row = Math.floor((1 + Math.sqrt(1 + 8 * word)) / 2);
      front += row;
      back += word - (row * (row - 1)) / 2;
    } else {
      let family = 0;
      while (family + 1 < families.length && word >= families[family + 1].start) family++;
      const { start, frontRise, backRise } = families[family];
      const columns = this.countOf(backRise);
      const row = Math.floor((word - start) / columns);
      front = this.firstOf(frontRise) + row;
      back = this.firstOf(backRise) + (word - start - row * columns);
      middle = -frontRise - backRise;
    }
    bytes[at + (wordLength >> 1)] = STEPS[middle + 1];
    this.writeHalf((reversed ? back : front) | 0, bytes, at, 1);
    this.writeHalf((reversed ? front : back) | 0, bytes, at + wordLength - 1, -1);
  }

  private writeHalf(index: number, bytes: Uint8Array, end: number, inward: number): void {
    const { half, padding } = this;
    this.halves ??= this.listHalves();
    const { halves } = this;
    bytes[end] = LEVEL;
    let at = end + inward;
    for (let from = index * half, stop = from + half; from < stop; from++, at += inward) bytes[at] = halves[from];

    // The padding is a hump or a dip that ends as high as it began.
    for (let step = 0; 2 * step < padding; step++) {
      const rise = 2 * step + 1 === padding ? 0 : (mix(index, step) % 3) - 1;
      bytes[at + inward * step] = STEPS[1 + rise];
      bytes[at + inward * (padding - 1 - step)] = STEPS[1 - rise];
    }
  }

  /** The characters of every half, in order of rise. */
  private listHalves(): Uint8Array {
    const { half } = this;
    const halves = new Uint8Array(3 ** half * half);
    const next = [...this.riseStarts];
    const characters = new Uint8Array(half);
    const extend = (length: number, rise: number): void => {
      if (length === half) halves.set(characters, next[rise + half]++ * half);
      else {
        for (const step of [0, 1, -1]) {
          characters[length] = STEPS[step + 1];
          extend(length + 1, rise + step);
        }
      }
    };
    extend(0, 0);
    return halves;
  }

  private firstOf(rise: number): number {
    return this.riseStarts[rise + this.half];
  }

  private countOf(rise: number): number {
    return this.firstOf(rise + 1) - this.firstOf(rise);
  }
}

/** How many sequences of `length` steps have each rise from −length to length. */
function trinomials(length: number): number[] {
  let counts = [1];
  for (let step = 0; step < length; step++) {
    const padded = [0, 0, ...counts, 0, 0];
    counts = padded.slice(2).map((count, at) => count + padded[at] + padded[at + 1]);
  }
  return counts;
}
