// Pieces with two bits a character, a quarter of the size of their file.
import { InputError } from "@puzzled/runtime";
import { type Size, throwIfStopped } from "../engine/limits.js";
import { PuzzleBuilder } from "../engine/puzzle/builder.js";
import type { Puzzle } from "../engine/puzzle/puzzle.js";
import { checkSameSize, type ReadOptions, shapeOf } from "./options.js";

export interface PackedPieces extends Size {
  wordLength: number;
  /**
   * Whole pieces, each as four words and then a byte of grey. A word takes ⌈wordLength / 4⌉ bytes, and its character i
   * is bits 2(i mod 4) and 2(i mod 4) + 1 of byte ⌊i / 4⌋: 0 for `=`, 1 for `+` and 2 for `-`.
   */
  pieces: Uint8Array;
  /** If the pieces come from consecutive lines of a file, the line of the first. */
  firstLine?: number;
}

/** Takes packed pieces, in as many lots as they come. */
export class PackedPiecesReader {
  private readonly builder: PuzzleBuilder;

  constructor(
    { width, height, wordLength }: PackedPieces,
    private readonly options: ReadOptions,
  ) {
    checkSameSize({ width, height }, options, { field: "width" });
    this.builder = new PuzzleBuilder(shapeOf({ width, height }, wordLength, options), options, {
      field: "packed_pieces",
    });
  }

  add({ pieces: bytes, firstLine }: PackedPieces): void {
    const { builder } = this;
    if (firstLine) builder.puzzle.markLine(builder.count, firstLine);
    const pieceBytes = builder.packedPieceBytes;
    if (bytes.length % pieceBytes !== 0) {
      const expected = `a multiple of ${pieceBytes}, for words of ${builder.puzzle.wordLength}`;
      const facts = { field: "packed_pieces.pieces", value: bytes.length, expected };
      throw new InputError(
        "PARTIAL_PIECE",
        `the packed pieces take ${bytes.length} bytes; expected ${expected}`,
        facts,
      );
    }
    for (let start = 0; start < bytes.length; ) {
      throwIfStopped(this.options);
      const added = builder.addPacked(bytes.subarray(start));
      if (added === 0) {
        const facts = { field: `packed_pieces.pieces[${builder.count}]`, value: 3, expected: "0, 1 or 2" };
        throw new InputError(
          "BAD_CHARACTER",
          `piece ${builder.count}: a character's two bits are 3; expected 0 for =, 1 for + or 2 for -`,
          facts,
        );
      }
      if (builder.hasFarTooMany) this.finish();
      start += added * pieceBytes;
    }
  }

  finish(): Puzzle {
    return this.builder.finish({ field: "packed_pieces" });
  }
}

/** Makes a puzzle from packed pieces, with the checks that a file gets. */
export function unpackPuzzle(packed: PackedPieces, options: ReadOptions = {}): Puzzle {
  const reader = new PackedPiecesReader(packed, options);
  reader.add(packed);
  return reader.finish();
}
