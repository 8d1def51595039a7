import { InputError, option, quote } from "@puzzled/runtime";
import type { EncodingOption } from "@puzzled/text";
import type { SudokuGrid } from "../engine/puzzles/sudoku.js";
import { BYTES, type MemoryAccount } from "../engine/spec/memory-account.js";
import { badSudoku, findGrids } from "./sudoku-grids.js";
import { drawnBoxWidth, type Row } from "./sudoku-lines.js";
import { textOf } from "./text-file.js";

export interface SudokuFormat extends EncodingOption {
  /** The columns in a box. Default: as the file draws them. */
  readonly boxWidth?: number;
  /** The characters that stand for 1, 2, 3 and so on, such as `0123456789ABCDEF`. Default: 1 to 9 and then A, or A for 1. */
  readonly symbols?: string;
  /** Which sudoku of a file that holds several, from 1. */
  readonly puzzle?: number;
}

/** A sudoku of a file, with the line on which it starts. */
export interface ListedSudoku extends SudokuGrid {
  readonly cells: number[];
  readonly line: number;
}

const BLANK = /^(?:[._*·-]?|0+)$/;
/** These may also be slips, so they are empty cells only in a sudoku that has no other kind. */
const RARE_BLANK = /^(?:\?|x|nan?)$/i;
const LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";

/** Reads each sudoku of a file, whether it is written as one line or as a grid. */
export function readSudokuFile(
  file: Uint8Array | string,
  format: SudokuFormat,
  memory: MemoryAccount,
): { sudokus: ListedSudoku[]; warnings: string[] } {
  const text = textOf(file, memory, format.encoding, "maxSudokuBytes");
  memory.charge(text.length * BYTES.node);
  const warnings: string[] = [];
  const sudokus: ListedSudoku[] = [];
  const skipped: number[] = [];
  for (const { rows, isAttached } of findGrids(text, format.boxWidth, memory, warnings)) {
    const sudoku = sudokuOf(rows, format);
    const before = sudokus.at(-1);
    if (before && fillsIn(sudoku, before) && (isAttached || (!sudoku.cells.includes(0) && before.cells.includes(0))))
      skipped.push(sudoku.line);
    else if (before && isAttached && fillsIn(before, sudoku)) sudokus.splice(-1, 1, sudoku);
    else if (before && isAttached && !sudoku.cells.includes(0)) skipped.push(sudoku.line);
    else sudokus.push(sudoku);
  }
  if (sudokus.length === 0)
    throw new InputError("EMPTY_FILE", "the file is empty, or holds only comments; expected a sudoku");
  if (skipped.length > 0) {
    const more = skipped.length > 1 ? `, as are ${skipped.length - 1} more` : "";
    warnings.push(`line ${skipped[0]}: a solution or a saved state that goes with a sudoku is passed over${more}`);
  }
  return { sudokus, warnings };
}

/** The only sudoku, or the one that `puzzle` numbers from 1. */
export function chooseSudoku(sudokus: readonly ListedSudoku[], puzzle: number | undefined): ListedSudoku {
  const chosen = puzzle === undefined && sudokus.length > 1 ? undefined : sudokus[(puzzle ?? 1) - 1];
  if (chosen) return chosen;
  const holds = sudokus.length === 1 ? "one sudoku" : `${sudokus.length} sudokus`;
  const message = `the file holds ${holds}; choose one with ${option("puzzle")}, from 1 to ${sudokus.length}`;
  throw new InputError("BAD_SUDOKU", message, { value: sudokus.length, expected: 1 });
}

/** Whether `later` keeps all of the numbers that `earlier` gives. */
function fillsIn(later: ListedSudoku, earlier: ListedSudoku): boolean {
  return earlier.cells.every((value, index) => value === 0 || value === later.cells[index]);
}

function sudokuOf(rows: readonly Row[], format: SudokuFormat): ListedSudoku {
  const side = rows.length === 1 ? Math.sqrt(rows[0].cells.length) : rows.length;
  const blanks = rows.some(({ cells }) => cells.some((cell) => BLANK.test(cell))) || side > 23 ? BLANK : RARE_BLANK;
  const marked = rows.map((row) => ({
    ...row,
    cells: row.cells.map((cell) => (blanks === RARE_BLANK && blanks.test(cell) ? "." : cell)),
  }));
  const symbols = format.symbols === undefined ? usualSymbols(marked, side) : givenSymbols(format.symbols, side);
  const cells = marked.flatMap((row) =>
    row.cells.map((cell) => cellValue(cell, row, side, symbols, format.symbols === undefined)),
  );
  return { cells, boxWidth: format.boxWidth ?? drawnBoxWidth(rows), line: rows[0].number };
}

function usualSymbols(rows: readonly Row[], side: number): string[] {
  const cells = rows.flatMap((row) => row.cells);
  const hasLetters = cells.some((cell) => /^[a-z]$/i.test(cell));
  const hasDigits = cells.some((cell) => /[1-9]/.test(cell));
  // Zeros are digits in many large grids, and show it by standing beside other blanks or by filling their share of a full grid.
  const zeros = cells.filter((cell) => cell === "0").length;
  const countsFromZero = zeros > 0 && (zeros === side || cells.some((cell) => cell !== "0" && BLANK.test(cell)));
  const fromZero = `0123456789${LETTERS}`;
  if (side > 9 && hasLetters && countsFromZero && !cells.some((cell) => cell.toUpperCase() === fromZero[side])) {
    throw new InputError(
      "AMBIGUOUS_SUDOKU",
      `0 could be a digit or an empty cell; give ${option("symbols", fromZero.slice(0, side))} or ${option("symbols", fromZero.slice(1, side + 1))}`,
    );
  }
  return [...(hasLetters && !hasDigits ? LETTERS : fromZero.slice(1)).slice(0, side)];
}

function givenSymbols(text: string, side: number): string[] {
  const symbols = [...text.toUpperCase()];
  if (symbols.length === side && new Set(symbols).size === side && /^[\dA-Z]+$/.test(text.toUpperCase()))
    return symbols;
  const expected = `${side} different digits or letters`;
  throw new InputError("BAD_SUDOKU", `the symbols are ${quote(text)}; expected ${expected}`, {
    value: quote(text),
    expected,
  });
}

function cellValue(cell: string, row: Row, side: number, symbols: readonly string[], takesNumbers: boolean): number {
  const value = takesNumbers && /^\d+$/.test(cell) ? Number(cell) : symbols.indexOf(cell.toUpperCase()) + 1;
  if (value >= 1 && value <= side) return value;
  if (BLANK.test(cell)) return 0;
  const digits = takesNumbers && symbols[0] === "1" ? `a number from 1 to ${side}` : `one of ${symbols.join("")}`;
  throw badSudoku(row, quote(cell), `${digits}, or "." for an empty cell`);
}
