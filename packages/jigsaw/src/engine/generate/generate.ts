import { InputError, Random } from "@puzzled/runtime";
import { checkPicture, type GreyPicture } from "../grey-picture.js";
import { type Damage, DamagePlan, isDamaged } from "./damage.js";
import { EdgeWords } from "./edge-words.js";
import { landscape } from "./landscape.js";
import { mix, Permutation } from "./scramble.js";

/** How to make a puzzle. The same recipe always gives the same file. */
export interface Recipe {
  /** The picture to cut, one piece a pixel, or a size alone for a landscape that the seed draws. */
  readonly picture: GreyPicture | { readonly width: number; readonly height: number };
  /** Default: 10, or the shortest length above that with room for the codes; 24 with damage. */
  readonly wordLength?: number;
  /**
   * How many words the inner sides are drawn from, evenly. A word and its reversal count as two, so an odd number
   * includes a palindrome. Default: every side has a word of its own.
   */
  readonly codes?: number;
  /** Default: 0. */
  readonly seed?: number;
  /** Default: none. */
  readonly damage?: Damage;
}

/** Where a piece was cut from. After `turns` clockwise quarter turns it lies as it did. */
export interface Origin {
  readonly x: number;
  readonly y: number;
  readonly turns: number;
  readonly grey: number;
  /** Set for a stray piece, which was cut from another puzzle. */
  readonly isStray?: true;
}

export interface GeneratedPuzzle {
  readonly width: number;
  readonly height: number;
  readonly wordLength: number;
  /** Width × height, unless pieces were lost or added. */
  readonly pieceCount: number;
  /** The puzzle file, in fresh chunks of at most 1 MiB that end at line ends. Each takes a few milliseconds. */
  chunks(): Generator<Uint8Array, void, void>;
  /** The solution, for pieces counted from zero. With repeated codes there may be others. */
  originOf(piece: number): Origin;
}

const MAX_PIECES = 2 ** 28;
const MAX_WORD_LENGTH = 2 ** 16;
const MAX_UINT32 = 2 ** 32 - 1;
const CHUNK_BYTES = 2 ** 20;
/** With shorter words, a stray or misread side too often equals another by chance. */
const DAMAGED_WORD_LENGTH = 24;
const LEVEL = 0x3d;
const SPACE = 0x20;
const ZERO = 0x30;
const LINE_FEED = 0x0a;

/**
 * Cuts a picture into shuffled, rotated pieces. Every piece is computed from its number, so any size takes the same
 * few megabytes. A bad recipe throws here, before any chunk: BAD_RECIPE, BAD_IMAGE or TOO_MANY_CODES.
 */
export function generatePuzzle(recipe: Recipe): GeneratedPuzzle {
  const { picture, wordLength, codes, seed = 0 } = recipe;
  checkRange("width", picture.width, 1, MAX_PIECES);
  checkRange("height", picture.height, 1, MAX_PIECES);
  checkRange("number of pieces", picture.width * picture.height, 1, MAX_PIECES);
  checkRange("word length", wordLength, 1, MAX_WORD_LENGTH);
  checkRange("number of codes", codes, 1, MAX_UINT32);
  checkRange("seed", seed, 0, MAX_UINT32);
  if ("greys" in picture) checkPicture(picture);
  const random = new Random(seed);
  const cutter = isDamaged(recipe.damage)
    ? damagingCutter(recipe, recipe.damage, random)
    : new WholeCutter(recipe, random);
  return {
    width: picture.width,
    height: picture.height,
    wordLength: cutter.wordLength,
    pieceCount: cutter.pieceCount,
    chunks: () => chunksOf(`${picture.width} ${picture.height} ${cutter.wordLength}\n`, cutter),
    originOf: (piece) => cutter.originOf(piece),
  };
}

/** Computes any piece from its number. */
interface Cutter extends Pick<GeneratedPuzzle, "wordLength" | "pieceCount" | "originOf"> {
  /** Returns where the line ends. */
  writeLine(piece: number, bytes: Uint8Array, start: number): number;
}

function* chunksOf(headerLine: string, cutter: Cutter): Generator<Uint8Array, void, void> {
  const { pieceCount, wordLength } = cutter;
  const longestLine = 4 * (wordLength + 1) + "255\n".length;
  let header = new TextEncoder().encode(headerLine);
  for (let piece = 0; piece < pieceCount; header = new Uint8Array(0)) {
    const lines = Math.min(pieceCount - piece, Math.floor((CHUNK_BYTES - header.length) / longestLine));
    const chunk = new Uint8Array(header.length + lines * longestLine);
    chunk.set(header);
    let at = header.length;
    for (let line = 0; line < lines; line++) at = cutter.writeLine(piece++, chunk, at);
    yield chunk.subarray(0, at);
  }
}

function damagingCutter(
  { picture, codes, wordLength = DAMAGED_WORD_LENGTH }: Recipe,
  damage: Damage,
  random: Random,
): Cutter {
  const { width, height } = picture;
  const own = new WholeCutter({ picture, codes, wordLength }, random);
  const other = new WholeCutter({ picture: { width, height }, codes, wordLength }, random);
  const plan = new DamagePlan(width * height, damage, random);
  return {
    wordLength,
    pieceCount: plan.pieceCount,
    originOf(piece) {
      const source = plan.sourceOf(piece);
      return source.isStray ? { ...other.originOf(source.piece), isStray: true } : own.originOf(source.piece);
    },
    writeLine(piece, bytes, start) {
      const source = plan.sourceOf(piece);
      const end = (source.isStray ? other : own).writeLine(source.piece, bytes, start);
      plan.misreadLine(piece, wordLength, bytes, start);
      return end;
    },
  };
}

function checkRange(what: string, value: number | undefined, least: number, most: number): void {
  if (value === undefined || (Number.isInteger(value) && value >= least && value <= most)) return;
  const expected = `a whole number from ${least} to ${most}`;
  throw new InputError("BAD_RECIPE", `the ${what} is ${value}; it must be ${expected}`, { value, expected });
}

class WholeCutter implements Cutter {
  private readonly width: number;
  private readonly height: number;
  readonly pieceCount: number;
  readonly wordLength: number;
  private readonly words: EdgeWords;
  private readonly order: Permutation;
  private readonly turnKey: number;
  private readonly greyAt: (x: number, y: number) => number;

  constructor({ picture, codes, wordLength }: Recipe, random: Random) {
    const { width, height } = picture;
    this.pieceCount = width * height;
    this.width = width;
    this.height = height;
    this.words = new EdgeWords(2 * width * height - width - height, codes, wordLength, random);
    this.wordLength = this.words.wordLength;
    this.order = new Permutation(width * height - 1, random);
    this.turnKey = random.int32();
    this.greyAt = "greys" in picture ? (x, y) => picture.greys[y * width + x] : landscape(width, height, random);
  }

  originOf(piece: number): Origin {
    const cell = piece === 0 ? 0 : (1 + this.order.at(piece - 1)) | 0;
    const x = cell % this.width;
    const y = (cell - x) / this.width;
    return { x, y, turns: piece === 0 ? 0 : mix(piece, this.turnKey) & 3, grey: this.greyAt(x, y) };
  }

  writeLine(piece: number, bytes: Uint8Array, start: number): number {
    const { x, y, turns, grey } = this.originOf(piece);
    let at = start;
    for (let rank = 0; rank < 4; rank++) {
      const direction = (rank + turns) & 3;
      const edge = this.edgeOf(x, y, direction);
      if (edge < 0) bytes.fill(LEVEL, at, at + this.wordLength);
      else this.words.write(edge, direction === 0 || direction === 3, bytes, at);
      at += this.wordLength;
      bytes[at++] = SPACE;
    }
    if (grey >= 100) bytes[at++] = ZERO + Math.floor(grey / 100);
    if (grey >= 10) bytes[at++] = ZERO + (Math.floor(grey / 10) % 10);
    bytes[at++] = ZERO + (grey % 10);
    bytes[at++] = LINE_FEED;
    return at;
  }

  /** Numbers the edges between rows, then those between columns. The border is −1. */
  private edgeOf(x: number, y: number, direction: number): number {
    const { width, height } = this;
    if (direction % 2 === 0) {
      const above = direction === 0 ? y - 1 : y;
      return above < 0 || above === height - 1 ? -1 : above * width + x;
    }
    const left = direction === 3 ? x - 1 : x;
    return left < 0 || left === width - 1 ? -1 : (height - 1) * width + y * (width - 1) + left;
  }
}
