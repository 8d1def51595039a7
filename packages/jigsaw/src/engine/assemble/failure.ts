import { option, quote } from "@puzzled/runtime";
import { nameOf, type PieceName, type Puzzle } from "../puzzle/puzzle.js";
import type { SearchFailure } from "../search/index.js";

export interface Cell {
  x: number;
  y: number;
}

export type Suspect = PieceName;

/** Why a puzzle has no assembly. */
export interface Failure {
  /** For people to read. */
  message: string;
  /** A cell that cannot be filled. */
  cell?: Cell;
  /** The pieces to blame, likeliest first: one, a few that the puzzle cannot tell apart, or none. */
  suspects: Suspect[];
}

function causeOf({ cause }: SearchFailure, { width, height }: Puzzle): string {
  switch (cause) {
    case "shapes":
      return `the flat sides do not suit a board ${width} wide and ${height} high`;
    case "unmatched-side":
      return "a side is left with no other to fit it";
    case "dead-end":
      return "the pieces that are forced leave a gap that none fits";
    case "exhausted":
      return "every way to go on was tried";
  }
}

/** Whether piece 0 has two flat sides in a row, as a corner does. */
function startsWithCorner(puzzle: Puzzle): boolean {
  const isFlat = puzzle.piece(0).sides.map((word) => !/[+-]/.test(word));
  return isFlat.some((flat, rank) => flat && isFlat[(rank + 1) % 4]);
}

function describe({ piece, line, id }: Suspect): string {
  if (id !== undefined) return `piece ${piece} (id ${quote(id)})`;
  return line === undefined ? `piece ${piece}` : `piece ${piece} (line ${line})`;
}

export function explainFailure(failure: SearchFailure, puzzle: Puzzle): Failure {
  const { width } = puzzle;
  const cell =
    failure.cell === undefined ? undefined : { x: failure.cell % width, y: Math.floor(failure.cell / width) };
  const suspects = failure.suspects.map((piece) => nameOf(puzzle, piece));
  const clauses = [causeOf(failure, puzzle)];
  if (cell) clauses.push(`cell ${cell.x},${cell.y} cannot be filled`);
  if (suspects.length > 0) clauses.push(`look at ${suspects.map(describe).join(" or ")}`);
  if (puzzle.firstPieceFixed && !startsWithCorner(puzzle)) {
    clauses.push(`the first piece is no corner, so if the pieces come in any order, use ${option("anyFirstPiece")}`);
  } else if (failure.cause === "shapes" || failure.cause === "unmatched-side") {
    clauses.push(`if sides are misread, use ${option("damaged")}`);
  }
  return { message: clauses.join("; "), cell, suspects };
}
