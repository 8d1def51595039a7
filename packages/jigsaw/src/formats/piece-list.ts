import { InputError, quote } from "@puzzled/runtime";
import { type Size, throwIfStopped } from "../engine/limits.js";
import { PuzzleBuilder } from "../engine/puzzle/builder.js";
import type { Piece, Puzzle } from "../engine/puzzle/puzzle.js";
import { checkNumber } from "./fields.js";
import { checkSameSize, type ReadOptions, shapeOf } from "./options.js";
import { checkWord, GREY, undoTypesetting } from "./piece-fields.js";

export interface PieceList extends Size {
  /** In any order and rotation, with the top left piece first. */
  pieces: Iterable<Piece>;
}

const MAX_ID_BYTES = 128;
/** About what a short string and its place in a map take. */
const BYTES_PER_ID = 96;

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
  /** The piece that has each id. */
  private readonly owners = new Map<string, number>();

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
      if (this.builder.hasFarTooMany) this.finish();
      try {
        this.builder.addPiece(checkPiece(piece, puzzle.wordLength, `pieces[${count}]`));
        if (piece.id) this.noteId(piece.id, count);
      } catch (error) {
        throw error instanceof InputError
          ? new InputError(error.reason, `piece ${count}: ${error.message}`, error.facts)
          : error;
      }
    }
  }

  finish(): Puzzle {
    const puzzle = (this.builder ?? this.open({ sides: [], grey: 0 })).finish({ field: "pieces" });
    if (this.owners.size === 0) return puzzle;
    puzzle.ids = new Array<string>(puzzle.pieceCount).fill("");
    for (const [id, piece] of this.owners) puzzle.ids[piece] = id;
    return puzzle;
  }

  private noteId(id: string, piece: number): void {
    const field = `pieces[${piece}].id`;
    const bytes = Buffer.byteLength(id);
    if (bytes > MAX_ID_BYTES) {
      const facts = { field, value: bytes, expected: `at most ${MAX_ID_BYTES}` };
      throw new InputError("BAD_ID", `the id takes ${bytes} bytes; expected at most ${MAX_ID_BYTES}`, facts);
    }
    const owner = this.owners.get(id);
    if (owner !== undefined) {
      const facts = { field, value: id, expected: "an id of its own" };
      throw new InputError("DUPLICATE_ID", `the id ${quote(id)} is also that of piece ${owner}`, facts);
    }
    this.options.reserve?.(BYTES_PER_ID + bytes);
    this.owners.set(id, piece);
  }

  private open(first: Piece): PuzzleBuilder {
    const wordLength = undoTypesetting(first.sides[0] ?? "").length || 1;
    return new PuzzleBuilder(shapeOf(this.size, wordLength, this.options), this.options, { field: "piece_list" });
  }
}

/** Makes a puzzle from structured pieces, with the checks that a file gets. */
export function createPuzzle(list: PieceList, options: ReadOptions = {}): Puzzle {
  const reader = new PieceListReader(list, options);
  reader.add(list.pieces);
  return reader.finish();
}
