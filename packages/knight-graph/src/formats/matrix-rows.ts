import { InputError } from "@puzzled/runtime";
import type { Line } from "@puzzled/text";
import type { Budget } from "../engine/budget.js";
import { isNumber, isNumberOrBlank, notANumber } from "./numbers.js";
import { cellsOf, isComment, type Separator, tableLines, usedLength } from "./table.js";

/** What is known of a line without keeping its cells. */
export interface Row extends Line {
  first: string;
  length: number;
  /** The cells up to the last that is not blank. */
  used: number;
  /** Whether all the cells after the first are numbers or blank. */
  isNumeric: boolean;
  /** Whether one of those is a written zero. */
  hasZero: boolean;
}

/** A file's lines, with the numbers among them checked. */
export interface Rows {
  separator: Separator;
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
  const rows: Row[] = [];
  for (const line of tableLines(text)) {
    budget.spend(200 + 30 * line.text.length);
    const row = summarise(line, separator);
    if (row.length > 1 || row.used > 0) rows.push(row);
    if (rows.length > MAX_ROWS) throw notSquare(`more than ${MAX_ROWS}`, row.length, row);
  }
  const width = commonestLength(rows);
  // A short line of a word and a number is a title, and a number alone is a count of the rows.
  const leastLabelled = isNumberOrBlank(rows.at(-1)?.first ?? "") ? width : width - 1;
  const holdsNumbers = ({ isNumeric, first, length, used }: Row): boolean =>
    isNumeric && (isNumber(first) ? length > 1 || width === 1 : used > 1 && length >= leastLabelled);
  const found = rows.findIndex(holdsNumbers);
  const start = found < 0 ? rows.length : found;
  const above = rows.slice(0, start);
  const data = rows.slice(start).filter((row) => !isComment(row.text) || (row.isNumeric && row.length >= width - 1));
  for (const row of data) if (!row.isNumeric) throw strayCell(row, separator);
  return { separator, above, data, ...widthsOf(data, width) };
}

function summarise(line: Line, separator: Separator): Row {
  const cells = cellsOf(line.text, separator);
  const isNumeric = cells.every((cell, column) => column === 0 || isNumberOrBlank(cell));
  const hasZero = isNumeric && cells.some((cell, column) => column > 0 && /^0[.,]?0*(e|$)/i.test(cell));
  return { ...line, first: cells[0], length: cells.length, used: usedLength(cells), isNumeric, hasZero };
}

/** Among the rows of numbers, if there are any. A tie goes to the earlier row. */
function commonestLength(rows: Row[]): number {
  const numeric = rows.filter((row) => row.isNumeric && row.length > 1);
  const counts = new Map<number, number>();
  for (const { length } of numeric.length > 0 ? numeric : rows) counts.set(length, (counts.get(length) ?? 0) + 1);
  return [...counts].reduce((best, entry) => (entry[1] > best[1] ? entry : best), [1, 0])[0];
}

/** Rows may differ in their trailing separators, but in nothing else. */
function widthsOf(data: Row[], width: number): Pick<Rows, "minWidth" | "maxWidth"> {
  // A header of numbers may have no corner cell.
  const rows = data.filter(
    (row, index) => row.used > 0 && !(index === 0 && data.length > 1 && row.length === width - 1),
  );
  const minWidth = rows.reduce((most, { used }) => Math.max(most, used), 1);
  const usual = rows.filter(({ length }) => length === width).reduce((most, { used }) => Math.max(most, used), 1);
  const ragged =
    rows.find(({ used, length }) => used > width || length < usual) ?? rows.find(({ length }) => length < minWidth);
  if (ragged) throw raggedRow(ragged, ragged.length < width ? usual : width);
  return { minWidth, maxWidth: rows.reduce((least, { length }) => Math.min(least, length), Math.max(width, minWidth)) };
}

export function raggedRow({ number, length, used }: Row, expected: number): InputError {
  const count = used > expected ? used : length;
  return new InputError("RAGGED_ROW", `the row has ${count} cells; expected ${expected}, like the others`, {
    line: number,
    value: count,
    expected,
  });
}

export function strayCell(row: Row, separator: Separator, from = 1): InputError {
  const cells = cellsOf(row.text, separator);
  const column = cells.findIndex((cell, index) => index >= from && !isNumberOrBlank(cell));
  return notANumber(cells[column], row.number, column + 1);
}

export function notSquare(rows: number | string, columns: number, last: Row): InputError {
  const hint = columns <= 3 ? " (for a list of edges, use --edges)" : "";
  return new InputError(
    "NOT_SQUARE",
    `the matrix has ${rows} rows of ${columns} numbers; expected as many rows as columns${hint}`,
    {
      line: last.number,
      value: rows,
      expected: columns,
    },
  );
}
