// The body of the edge-matching community's format: four numbers on each line. Equal numbers fit,
// and 0 is flat. Each number becomes a palindrome, which fits only itself, so that the rest of the
// package has one kind of puzzle to deal with.
import { type Bounds, checkSize, limitsOf, type Size, throwIfStopped } from "../engine/limits.js";
import { isFarTooMany, PuzzleBuilder, wrongPieceCount } from "../engine/puzzle/builder.js";
import type { PackedPuzzle } from "../engine/puzzle/puzzle.js";
import { checkNumber, isHeading, type Quantity, wrongFieldCount } from "./fields.js";
import type { BodyReader } from "./word-format.js";

const EDGE: Quantity = { name: "an edge", max: 2 ** 31 - 1, reason: "BAD_EDGE" };
/** One for each digit in base 3. Each returns to the level at which it began. */
const BUMPS = ["==", "+-", "-+"];
const BUMPS_BACKWARDS = ["==", "-+", "+-"];

function palindrome(edge: number, digitCount: number): string {
  let word = "==";
  for (let rest = edge, digit = 0; digit < digitCount; digit++, rest = Math.floor(rest / 3)) {
    word = BUMPS[rest % 3] + word + BUMPS_BACKWARDS[rest % 3];
  }
  return `=${word}=`;
}

export class EdgeFormatReader implements BodyReader {
  count = 0;
  private readonly pieceCount: number;
  private readonly edges: Int32Array;
  /** Of each piece, and of the first surplus one. */
  private readonly lines: Uint32Array;

  constructor(
    private readonly size: Size,
    private readonly bounds: Bounds,
    headerLine: number | undefined,
  ) {
    checkSize(size, limitsOf(bounds), { line: headerLine });
    this.pieceCount = size.width * size.height;
    bounds.reserve?.(20 * this.pieceCount);
    this.edges = new Int32Array(4 * this.pieceCount);
    this.lines = new Uint32Array(this.pieceCount + 1);
  }

  takeRegularLines(_block: Uint8Array, offset: number): number {
    return offset;
  }

  takeLine(fields: string[], line: number, text: string): boolean {
    if (this.count === 0 && isHeading(fields)) return false;
    if (fields.length !== 4) {
      const looksLikeWords = this.count === 0 && /^[+=-]+$/.test(fields[0]);
      const advice = looksLikeWords ? ", since the header gives no word length (WIDTH HEIGHT WORD_LENGTH)" : "";
      throw wrongFieldCount(fields, `four edge numbers${advice}`, line, text);
    }
    const edges = fields.map((field) => checkNumber(field, EDGE, { line }));
    if (this.count < this.pieceCount) this.edges.set(edges, 4 * this.count);
    if (this.count <= this.pieceCount) this.lines[this.count] = line;
    if (isFarTooMany(++this.count, this.pieceCount)) this.finish(line);
    return true;
  }

  finish(lineCount: number): PackedPuzzle {
    const { size, edges, count, pieceCount } = this;
    if (count !== pieceCount) {
      throw wrongPieceCount(size, count, { line: count > pieceCount ? this.lines[pieceCount] : lineCount });
    }
    const digitCount = edges.reduce((most, edge) => Math.max(most, edge), 1).toString(3).length;
    const shape = { ...size, wordLength: palindrome(0, digitCount).length, firstPieceFixed: false };
    const builder = new PuzzleBuilder(shape, this.bounds, {});
    for (let piece = 0; piece < count; piece++) {
      if (piece % 1024 === 0) throwIfStopped(this.bounds);
      const sides = [0, 1, 2, 3].map((rank) => palindrome(edges[4 * piece + rank], digitCount));
      // The format has no greys. These tell the pieces apart in a picture.
      builder.addPiece({ sides, grey: Math.round((255 * (piece + 1)) / count) });
      builder.puzzle.markLine(piece, this.lines[piece]);
    }
    builder.puzzle.edgeNumbers = edges;
    return builder.finish({});
  }
}
