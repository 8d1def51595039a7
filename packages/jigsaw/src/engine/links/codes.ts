// Turns words into the integer codes that the search takes.

import type { Work } from "@puzzled/runtime";
import type { PackedPuzzle } from "../puzzle/puzzle.js";
import type { CodedPuzzle } from "../search/index.js";
import { AMBIGUOUS, type Links } from "./links.js";

const SIDES_PER_SLICE = 2 ** 14;

/** The memory that `encodePuzzle` may take: the codes, and a table that is mostly far smaller. */
export function bytesToEncode({ pieceCount }: PackedPuzzle): number {
  return 24 * pieceCount;
}

/**
 * Gives each side a draft code: 0 if flat, a negative number for a palindrome, and for other words
 * 2, 4, 6... with one added for the reversal.
 */
class Coder {
  readonly sides: Int32Array;
  palindromes = 0;
  pairs = 0;
  private readonly halves: number;
  private words: Int32Array;
  /** Open addressing. Each slot holds a hash, and the first side seen with that word plus one. */
  private table = new Int32Array(2 * 1024);
  private tableCount = 0;

  constructor(
    private readonly puzzle: PackedPuzzle,
    private readonly links: Links | undefined,
  ) {
    this.sides = new Int32Array(4 * puzzle.pieceCount);
    this.halves = puzzle.halvesPerWord;
    this.words = puzzle.words();
  }

  /** Call it on consecutive ranges of sides. Only those that the links call ambiguous need the table. */
  encode(first: number, end: number): void {
    this.words = this.puzzle.words();
    const links = this.links && this.puzzle.arena.int32(this.links.region);
    for (let side = first; side < end; side++) {
      if (this.isFlat(side)) continue;
      const link = links ? links[side] : AMBIGUOUS;
      if (link === AMBIGUOUS) this.sides[side] = this.lookUp(side);
      else this.sides[side] = (link > 0 && link <= side && this.codeLike(side, link - 1)) || this.newCode(side);
    }
  }

  private isFlat(side: number): boolean {
    const { words, halves } = this;
    for (let half = 0; half < halves; half++) if (words[side * halves + half] !== 0) return false;
    return true;
  }

  /** With `flip` 1, the other word is read backwards. */
  private equals(side: number, other: number, flip: number): boolean {
    const { words, halves } = this;
    for (let half = 0; half < halves; half++) {
      if (words[side * halves + half] !== words[other * halves + (half ^ flip)]) return false;
    }
    return true;
  }

  /** The code of `side`, if it has the word of `earlier` or its reversal. Else 0. */
  private codeLike(side: number, earlier: number): number {
    if (this.equals(side, earlier, 0)) return this.sides[earlier];
    return this.equals(side, earlier, 1) ? this.sides[earlier] ^ 1 : 0;
  }

  private newCode(side: number): number {
    return this.equals(side, side, 1) ? -++this.palindromes : 2 * ++this.pairs;
  }

  private hashEitherWay(side: number): number {
    const { words, halves } = this;
    let front = 0;
    let back = 0;
    for (let at = side * halves; at < (side + 1) * halves; at += 2) {
      front = mix(front ^ words[at]);
      back = mix(back ^ words[at + 1]);
    }
    return (front + back) | 0;
  }

  private lookUp(side: number): number {
    const { table } = this;
    const hash = this.hashEitherWay(side);
    const mask = table.length - 2;
    let slot = hash & mask;
    for (; table[slot + 1] !== 0; slot = (slot + 2) & mask) {
      const code = table[slot] === hash ? this.codeLike(side, table[slot + 1] - 1) : 0;
      if (code !== 0) return code;
    }
    table[slot] = hash;
    table[slot + 1] = side + 1;
    if (4 * ++this.tableCount > table.length) this.growTable();
    return this.newCode(side);
  }

  private growTable(): void {
    const old = this.table;
    const table = new Int32Array(2 * old.length);
    const mask = table.length - 2;
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      let slot = old[from] & mask;
      while (table[slot + 1] !== 0) slot = (slot + 2) & mask;
      table[slot] = old[from];
      table[slot + 1] = old[from + 1];
    }
    this.table = table;
  }
}

function mix(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x21f0aaad);
  const twice = Math.imul(once ^ (once >>> 15), 0x735a2d97);
  return twice ^ (twice >>> 15);
}

/** Moves the palindromes to 1 and up, and the pairs to `firstPaired` and up. */
function finishCodes(sides: Int32Array, firstPaired: number): void {
  for (let side = 0; side < sides.length; side++) {
    const draft = sides[side];
    sides[side] = draft > 0 ? draft - 2 + firstPaired : 0 - draft;
  }
}

export function* encodePuzzle(puzzle: PackedPuzzle, links: Links | undefined): Work<CodedPuzzle> {
  const coder = new Coder(puzzle, links);
  const { sides } = coder;
  const step = puzzle.scaled(SIDES_PER_SLICE);
  for (let first = 0; first < sides.length; first += step) {
    coder.encode(first, Math.min(first + step, sides.length));
    yield;
  }
  const firstPaired = (coder.palindromes + 2) & ~1;
  for (let first = 0; first < sides.length; first += SIDES_PER_SLICE) {
    finishCodes(sides.subarray(first, first + SIDES_PER_SLICE), firstPaired);
    yield;
  }
  const { width, height, firstPieceFixed } = puzzle;
  return { width, height, sides, firstPaired, codeCount: firstPaired + 2 * coder.pairs, firstPieceFixed };
}
