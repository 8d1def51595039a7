import { InputError, quote } from "@puzzled/runtime";
import type { EncodingOption } from "@puzzled/text";
import type { SudokuGrid } from "../engine/puzzles/sudoku.js";
import { BYTES, type MemoryAccount } from "../engine/spec/memory-account.js";
import { drawnBoxWidth, findRows, type Row, usualWidth } from "./sudoku-rows.js";
import { textOf } from "./text-file.js";

export interface SudokuFormat extends EncodingOption {
  /** The columns in a box. Default: as the file draws them. */
  readonly boxWidth?: number;
  /** The characters that stand for 1, 2, 3 and so on, such as `0123456789ABCDEF`. Default: 1 to 9 and then A, or A for 1. */
  readonly symbols?: string;
}

const BLANK = /^(?:[._*·-]?|0+)$/;
const LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
const MIN_SIDE = 4;

/** Reads a sudoku that is written as one line or as a grid. */
export function readSudokuFile(file: Uint8Array | string, format: SudokuFormat, meter: MemoryAccount): SudokuGrid {
  const text = textOf(file, meter, format.encoding, "maxSudokuBytes");
  meter.charge(text.length * BYTES.node);
  refuseCollection(text);
  const rows = findRows(text, meter);
  if (rows.length === 0)
    throw new InputError("EMPTY_FILE", "the file is empty, or holds only comments; expected a sudoku");
  const side = sideOf(rows);
  const symbols = format.symbols === undefined ? usualSymbols(rows, side) : givenSymbols(format.symbols, side);
  const cells = rows.flatMap((row) =>
    row.cells.map((cell) => cellValue(cell, row, side, symbols, format.symbols === undefined)),
  );
  return { cells, boxWidth: format.boxWidth ?? drawnBoxWidth(rows) };
}

function refuseCollection(text: string): void {
  const puzzles = text.match(/^[ \t]*[\d._*-]{81}(?![\d._*-])/gm)?.length ?? 0;
  if (puzzles > 1 && puzzles !== 81) {
    throw new InputError("BAD_SUDOKU", `the file holds ${puzzles} sudokus, one on each line; give one at a time`, {
      value: puzzles,
      expected: 1,
    });
  }
}

function sideOf(rows: readonly Row[]): number {
  const width = usualWidth(rows);
  if (rows.length === 1) {
    const side = Math.sqrt(width);
    if (Number.isInteger(side) && side >= MIN_SIDE) return side;
    throw badSudoku(rows[0], `${width} cells`, "a whole sudoku on the one line, such as 81 cells");
  }
  const ragged = rows.find(({ cells }) => cells.length !== width);
  if (ragged !== undefined)
    throw badSudoku(ragged, `a row of ${ragged.cells.length} cells`, `${width}, as in most rows`);
  if (rows.length === width && width >= MIN_SIDE) return width;
  const expected = width < MIN_SIDE ? `at least ${MIN_SIDE} of each` : "as many rows as there are cells in each";
  throw badSudoku(rows[Math.min(width, rows.length - 1)], `${rows.length} rows of ${width} cells`, expected);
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
      `0 could be a digit or an empty cell; give --symbols ${fromZero.slice(0, side)} or --symbols ${fromZero.slice(1, side + 1)}`,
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

function badSudoku(row: Row, value: string, expected: string): InputError {
  return new InputError("BAD_SUDOKU", `found ${value}; expected ${expected}`, { line: row.number, value, expected });
}
