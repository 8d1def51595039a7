import { InputError, option, quote } from "@puzzled/runtime";
import type { PackedPuzzle, Puzzle } from "../engine/puzzle/puzzle.js";
import { EdgeFormatReader } from "./edge-format.js";
import { missingHeader, type Title, wholeNumberIn } from "./fields.js";
import { type FileSource, type LineSink, readLines } from "./lines.js";
import { checkSameSize, type ReadOptions, shapeOf } from "./options.js";
import { undoTypesetting } from "./piece-fields.js";
import { type BodyReader, WordFormatReader } from "./word-format.js";

const HEADER = "a header of three whole numbers, WIDTH HEIGHT WORD_LENGTH";

/** A piece with a slip in it counts too, so that it is not passed over as a title. A row of dashes does not. */
function looksLikePiece(fields: string[]): boolean {
  const words = fields.map(undoTypesetting).filter((field) => /^[+=-]+$/.test(field));
  return (
    words.length >= 3 && (/^\d+$/.test(fields[fields.length - 1]) || words.some((word) => /=[+-]|[+-]=/.test(word)))
  );
}

/** Skips titles until a line of numbers tells the format, then passes the lines on to its reader. */
class PuzzleFileReader implements LineSink {
  private body: BodyReader | undefined;
  private title: Title | undefined;

  constructor(private readonly options: ReadOptions) {}

  get count(): number {
    return this.body?.count ?? 0;
  }

  takeRegularLines(block: Uint8Array, offset: number, line: number): number {
    return this.body?.takeRegularLines(block, offset, line) ?? offset;
  }

  takeLine(fields: string[], line: number, text: string): boolean {
    if (this.body) return this.body.takeLine(fields, line, text);
    if (looksLikePiece(fields)) throw missingHeader(this.title ?? { line, text }, HEADER);
    if (fields.length < 2 || fields.length > 4 || fields.map(wholeNumberIn).some(Number.isNaN)) {
      this.title = { line, text };
      return false;
    }
    if (fields.length < 4) {
      this.body = this.openBelowHeader(fields.map(wholeNumberIn), line);
      return true;
    }
    this.body = this.openWithoutHeader(line, text);
    return this.body.takeLine(fields, line, text);
  }

  finish(lineCount: number): PackedPuzzle {
    if (this.body) return this.body.finish(lineCount);
    throw missingHeader(this.title, HEADER);
  }

  private openBelowHeader(numbers: number[], line: number): BodyReader {
    const { options } = this;
    const [width, height, wordLength] = numbers;
    checkSameSize({ width, height }, options, { line });
    if (numbers.length === 2) return new EdgeFormatReader({ width, height }, options, line);
    return new WordFormatReader(shapeOf({ width, height }, wordLength, options), options, line);
  }

  private openWithoutHeader(line: number, text: string): BodyReader {
    const { options } = this;
    if (options.size) return new EdgeFormatReader(options.size, options, undefined);
    throw new InputError(
      "SIZE_NEEDED",
      `${quote(text.trim())} reads as a piece of an edge-matching board, whose size is not given; ` +
        `give it with ${option("size", "WxH")} (in the API, the width and height of read_options), or start the file with WIDTH HEIGHT. A jigsaw starts with ${HEADER}`,
      { line, expected: "a header or a size" },
    );
  }
}

/**
 * Reads a puzzle file in Chassignet's format or the edge-matching one, in any common encoding,
 * gzipped or not. A string is the file's text, not its path. A broken file is an `InputError`.
 */
export async function readPuzzle(source: FileSource, options: ReadOptions = {}): Promise<Puzzle> {
  const reader = new PuzzleFileReader(options);
  return reader.finish(await readLines(source, reader, options));
}
