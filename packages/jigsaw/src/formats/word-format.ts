// The body of Philippe Chassignet's format: four words and a grey on each line.
import type { Bounds } from "../engine/limits.js";
import { PuzzleBuilder } from "../engine/puzzle/builder.js";
import type { PackedPuzzle, Shape } from "../engine/puzzle/puzzle.js";
import { isHeading } from "./fields.js";
import type { LineSink } from "./lines.js";
import { pieceOfFields } from "./piece-fields.js";

/** Takes the lines below a header. */
export interface BodyReader extends LineSink {
  /** `lineCount` is that of the whole file. */
  finish(lineCount: number): PackedPuzzle;
}

export class WordFormatReader implements BodyReader {
  private readonly builder: PuzzleBuilder;
  private loaded: Uint8Array | undefined;

  constructor(shape: Shape, bounds: Bounds, headerLine: number) {
    this.builder = new PuzzleBuilder(shape, bounds, { line: headerLine });
  }

  get count(): number {
    return this.builder.count;
  }

  takeRegularLines(block: Uint8Array, offset: number, line: number): number {
    const { builder } = this;
    if (block !== this.loaded) builder.load(block);
    this.loaded = block;
    const first = builder.count;
    const next = builder.addLines(offset);
    if (next > offset) this.noteAdded(first, line);
    return next;
  }

  takeLine(fields: string[], line: number, text: string): boolean {
    const { builder } = this;
    const first = builder.count;
    if (first === 0 && isHeading(fields)) return false;
    builder.addPiece(pieceOfFields(fields, builder.puzzle.wordLength, line, text));
    this.noteAdded(first, line);
    return true;
  }

  /** A surplus is reported at its first line, and a shortfall at the end of the file. */
  finish(lineCount: number): PackedPuzzle {
    const { puzzle, count } = this.builder;
    return this.builder.finish({ line: count > puzzle.capacity ? puzzle.lineOf(puzzle.capacity) : lineCount });
  }

  private noteAdded(first: number, line: number): void {
    const { puzzle, hasFarTooMany } = this.builder;
    if (first <= puzzle.capacity) puzzle.markLine(first, line);
    if (hasFarTooMany) this.finish(line);
  }
}
