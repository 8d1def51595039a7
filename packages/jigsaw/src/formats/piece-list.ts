import { InputError } from "@puzzled/runtime";
import { type Size, throwIfStopped } from "../engine/limits.js";
import { isFarTooMany, PuzzleBuilder, wrongPieceCount } from "../engine/puzzle/builder.js";
import type { Piece, Puzzle } from "../engine/puzzle/puzzle.js";
import { checkNumber } from "./fields.js";
import { checkSameSize, type ReadOptions } from "./options.js";
import { checkWord, GREY, undoTypesetting } from "./piece-fields.js";

export interface PieceList extends Size {
  /** In any order and rotation, with the top left piece first. */
  pieces: Iterable<Piece>;
}

function checkPiece({ sides, grey }: Piece, wordLength: number, field: string): Piece {
  if (sides.length !== 4) {
    const facts = { field: `${field}.sides`, value: sides.length, expected: 4 };
    throw new InputError("WRONG_SIDE_COUNT", `the number of sides is ${sides.length}; expected 4`, facts);
  }
  return {
    sides: sides.map((side, rank) => checkWord(side, rank, wordLength, { field: `${field}.sides[${rank}]` })),
    grey: checkNumber(String(grey), GREY, { field: `${field}.grey` }),
  };
}

/** Takes structured pieces, in as many lots as they come. The first word sets the word length. */
export class PieceListReader {
  private builder: PuzzleBuilder | undefined;
  private readonly size: Size;

  constructor(
    { width, height }: Size,
    private readonly options: ReadOptions,
  ) {
    this.size = { width, height };
    checkSameSize(this.size, options, { field: "width" });
  }

  add(pieces: Iterable<Piece>): void {
    for (const piece of pieces) {
      this.builder ??= this.open(piece);
      const { count, puzzle } = this.builder;
      if (count % 1024 === 0) throwIfStopped(this.options);
      if (isFarTooMany(count, puzzle.pieceCount)) this.finish();
      try {
        this.builder.addPiece(checkPiece(piece, puzzle.wordLength, `pieces[${count}]`));
      } catch (error) {
        throw error instanceof InputError
          ? new InputError(error.reason, `piece ${count}: ${error.message}`, error.facts)
          : error;
      }
    }
  }

  finish(): Puzzle {
    if (!this.builder) throw wrongPieceCount(this.size, 0, { field: "pieces" });
    return this.builder.finish({ field: "pieces" });
  }

  private open(first: Piece): PuzzleBuilder {
    const wordLength = undoTypesetting(first.sides[0] ?? "").length || 1;
    const shape = { ...this.size, wordLength, firstPieceFixed: !this.options.anyFirstPiece };
    return new PuzzleBuilder(shape, this.options, { field: "piece_list" });
  }
}

/** Makes a puzzle from structured pieces, with the checks that a file gets. */
export function createPuzzle(list: PieceList, options: ReadOptions = {}): Puzzle {
  const reader = new PieceListReader(list, options);
  reader.add(list.pieces);
  return reader.finish();
}
