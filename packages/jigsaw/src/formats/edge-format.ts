// The body of the edge-matching community's format: four numbers on each line. Equal numbers fit,
// and 0 is flat. Each number becomes a palindrome, which fits only itself, so that the rest of the
// package has one kind of puzzle to deal with.
import { checkSize, type JigsawLimits, limitsOf, type Size, throwIfStopped } from "../engine/limits.js";
import { checkPieceCount, isFarTooMany, PuzzleBuilder } from "../engine/puzzle/builder.js";
import type { PackedPuzzle } from "../engine/puzzle/puzzle.js";
import { IntStack } from "../engine/search/int-stack.js";
import { checkNumber, isHeading, type Quantity, wrongFieldCount } from "./fields.js";
import { type ReadOptions, shapeOf } from "./options.js";
import type { BodyReader } from "./word-format.js";

const EDGE: Quantity = { name: "an edge", max: 2 ** 31 - 1, reason: "BAD_EDGE" };
const PIECES_PER_RESERVATION = 4096;
/** Four numbers and a line, in arrays that double as they grow. */
const BYTES_PER_PIECE = 40;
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
  private readonly limits: JigsawLimits;
  private readonly edges = new IntStack();
  /** The line of each piece. */
  private readonly lines = new IntStack();

  constructor(
    private readonly size: Size,
    private readonly options: ReadOptions,
    headerLine: number | undefined,
  ) {
    this.limits = limitsOf(options);
    checkSize(size, this.limits, { line: headerLine });
  }

  get count(): number {
    return this.lines.length;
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
    if (this.count % PIECES_PER_RESERVATION === 0) this.options.reserve?.(BYTES_PER_PIECE * PIECES_PER_RESERVATION);
    for (const field of fields) this.edges.push(checkNumber(field, EDGE, { line }));
    this.lines.push(line);
    const { count, size } = this;
    if (this.options.damaged ? count > this.limits.maxPieces : isFarTooMany(count, size.width * size.height))
      this.finish(line);
    return true;
  }

  finish(lineCount: number): PackedPuzzle {
    const { size, count, options } = this;
    const cellCount = size.width * size.height;
    const line = count > cellCount ? this.lines.items[cellCount] : lineCount;
    checkPieceCount({ ...size, damaged: options.damaged }, count, this.limits, { line });
    const edges = this.edges.items.subarray(0, 4 * count);
    const digitCount = edges.reduce((most, edge) => Math.max(most, edge), 1).toString(3).length;
    const shape = shapeOf(size, palindrome(0, digitCount).length, { ...options, anyFirstPiece: true });
    const builder = new PuzzleBuilder(shape, options, {});
    for (let piece = 0; piece < count; piece++) {
      if (piece % 1024 === 0) throwIfStopped(options);
      const sides = [0, 1, 2, 3].map((rank) => palindrome(edges[4 * piece + rank], digitCount));
      // The format has no greys. These tell the pieces apart in a picture.
      builder.addPiece({ sides, grey: Math.round((255 * (piece + 1)) / count) });
      builder.puzzle.markLine(piece, this.lines.items[piece]);
    }
    builder.puzzle.edgeNumbers = edges;
    return builder.finish({});
  }
}
