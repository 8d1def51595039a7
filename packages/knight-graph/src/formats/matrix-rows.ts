import { type InputError, option } from "@puzzled/runtime";
import { csvRows, isComment, type Line, type Separator } from "@puzzled/text";
import type { Budget } from "../engine/budget.js";
import { isValue, notANumber } from "./numbers.js";
import { badLine } from "./source.js";
import { countsUp, headOf, tableRows, usedLength } from "./table.js";

/** What is known of a row without keeping its cells. */
export interface Row extends Line {
  first: string;
  length: number;
  /** The cells up to the last that is not blank. */
  used: number;
  /** Whether all the cells after the first are values: numbers, blanks, or words for no edge. */
  isNumeric: boolean;
  /** Whether one of those is a written zero. */
  hasZero: boolean;
  /** Splits the row again. */
  cells(): string[];
}

export interface Rows {
  /** Titles, a header of words, and rows with no numbers in them. */
  above: Row[];
  /** From the first row that has numbers. */
  data: Row[];
  /** The fewest and the most columns that the rows can have, a column of labels included. */
  minWidth: number;
  maxWidth: number;
}

/** More lines than this cannot be a square matrix in a file that a string can hold, with its titles. */
const MAX_ROWS = 100_000;

export function rowsOf(text: string, separator: Separator, budget: Budget): Rows {
  // A data frame with a column of labels writes its row numbers before that column. They are left out.
  const [header, ...below] = headOf(text, separator).filter(({ cells }) => usedLength(cells) > 2);
  const skips =
    below.length > 1 && countsUp(below.map(({ cells }) => cells[0])) && below.every(({ cells }) => !isValue(cells[1]));
  const ownCells = (cells: string[], line: number): string[] =>
    skips && (line > header.number || cells.length === below[0].cells.length) ? cells.slice(1) : cells;
  const rows: Row[] = [];
  for (const row of tableRows(text, separator)) {
    const { number, text: line } = row;
    budget.spend(200 + 30 * line.length);
    const all = ownCells(row.cells, number);
    const [first = "", length, used] = [all[0], all.length, usedLength(all)];
    const isNumeric = all.every((cell, column) => column === 0 || isValue(cell));
    const hasZero = isNumeric && all.some((cell, column) => column > 0 && /^0[.,]?0*(e|$)/i.test(cell));
    const cells = (): string[] => ownCells([...csvRows(line, separator)][0].cells, number);
    if (length > 1 || used > 0) rows.push({ number, text: line, first, length, used, isNumeric, hasZero, cells });
    if (rows.length > MAX_ROWS) throw notSquare(`more than ${MAX_ROWS}`, length, row);
  }
  const width = commonestLength(rows);
  // A short line of a word and a number is a title, and a number alone is a count of the rows.
  const leastLabelled = isValue(rows.at(-1)?.first ?? "") ? width : width - 1;
  const holdsNumbers = ({ isNumeric, first, length, used }: Row): boolean =>
    isNumeric && (first !== "" && isValue(first) ? length > 1 || width === 1 : used > 1 && length >= leastLabelled);
  const found = rows.findIndex(holdsNumbers);
  const above = found < 0 ? rows : rows.slice(0, found);
  // A label may start like a comment, so a comment is only what could not be a row.
  const data = rows
    .slice(above.length)
    .filter((row) => !isComment(row.text) || (row.isNumeric && row.length >= width - 1));
  return { above, data, ...checkedWidths(data, width) };
}

/** Among the rows of numbers, if there are any. A tie goes to the earlier row. */
function commonestLength(rows: Row[]): number {
  const numeric = rows.filter((row) => row.isNumeric && row.length > 1);
  const counts = new Map<number, number>();
  for (const { length } of numeric.length > 0 ? numeric : rows) counts.set(length, (counts.get(length) ?? 0) + 1);
  return [...counts].reduce((best, entry) => (entry[1] > best[1] ? entry : best), [1, 0])[0];
}

/** Refuses the first row that has a stray cell or the wrong length. Rows may differ in their trailing separators. */
function checkedWidths(data: Row[], width: number): Pick<Rows, "minWidth" | "maxWidth"> {
  // A header of numbers may have no corner cell.
  const rows = data.slice(data.length > 1 && data[0].length === width - 1 ? 1 : 0).filter(({ used }) => used > 0);
  const minWidth = rows.reduce((most, { used }) => (used <= width ? Math.max(most, used) : most), 1);
  for (const row of rows) {
    if (!row.isNumeric) throw strayCell(row);
    if (row.used > width || row.length < minWidth) throw wrongLength(row, row.length < width ? minWidth : width);
  }
  return { minWidth, maxWidth: rows.reduce((least, { length }) => Math.min(least, length), width) };
}

export function wrongLength({ number, length, used }: Row, expected: number): InputError {
  const value = used > expected ? used : length;
  return badLine("RAGGED_ROW", number, `the row has ${value} cells`, value, `${expected}, like the others`);
}

export function strayCell(row: Row, from = 1): InputError {
  const cells = row.cells();
  const column = cells.findIndex((cell, index) => index >= from && !isValue(cell));
  return notANumber(cells[column], row.number, column + 1);
}

export function notSquare(rows: number | string, columns: number, last: Line): InputError {
  const hint = columns <= 3 ? ` (for a list of edges, use ${option("edges")})` : "";
  const found = `the matrix has ${rows} rows of ${columns} numbers`;
  return badLine("NOT_SQUARE", last.number, found, rows, `as many rows as columns${hint}`);
}
