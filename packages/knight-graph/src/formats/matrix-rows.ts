// The rows of a matrix file, and the first fault among them.
import { InputError, option, quote } from "@puzzled/runtime";
import { commonest, csvRows, isComment, type Line, type Separator } from "@puzzled/text";
import type { Budget } from "../engine/budget.js";
import { isNumber, isValue } from "./numbers.js";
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
  /** Splits the row again. */
  cells(): string[];
}

export interface Rows {
  /** Titles, a header of words, and rows with no numbers in them. */
  above: Row[];
  /** From the first row that has numbers, which can be a header but no title. */
  data: Row[];
  /** The usual number of cells in a row. */
  width: number;
  /** Whether zeros are written out. If they are not, a blank may be one. */
  writesZeros: boolean;
}

/** More lines than this cannot be a square matrix in a file that a string can hold, with its titles. */
const MAX_ROWS = 100_000;

export function rowsOf(text: string, separator: Separator, budget: Budget): Rows {
  // A data frame with a column of labels writes its row numbers before that column. They are left out.
  const [header, ...below] = headOf(text, separator).filter(({ cells }) => usedLength(cells) > 1 && cells.length > 2);
  const isLabel = (cell: string, row: number): boolean =>
    !isValue(cell) || (!isValue(header.cells[1]) && header.cells[row + 2] === cell);
  const column = (index: number): string[] => below.map(({ cells }) => cells[index]);
  const skips = below.length > 1 && countsUp(column(0)) && column(1).every(isLabel);
  const ownCells = (cells: string[], line: number): string[] =>
    skips && (line > header.number || cells.length === below[0].cells.length) ? cells.slice(1) : cells;
  const rows: Row[] = [];
  let lastZeroLine = 0;
  for (const row of tableRows(text, separator)) {
    const { number, text: line } = row;
    budget.spend(200 + 30 * line.length);
    const all = ownCells(row.cells, number);
    const [first = "", length, used] = [all[0], all.length, usedLength(all)];
    const isNumeric = all.every((cell, column) => column === 0 || isValue(cell));
    if (isNumeric && all.some((cell, column) => column > 0 && /^0[.,]?0*(e|$)/i.test(cell))) lastZeroLine = number;
    const cells = (): string[] => ownCells([...csvRows(line, separator)][0].cells, number);
    if (length > 1 || used > 0) rows.push({ number, text: line, first, length, used, isNumeric, cells });
    if (rows.length > MAX_ROWS) throw notSquare(`more than ${MAX_ROWS}`, length, row);
  }
  const numeric = rows.filter((row) => row.isNumeric && row.length > 1);
  const width =
    commonest(numeric.map((row) => row.length)) || (rows.findLast((row) => !isComment(row.text))?.length ?? 1);
  const start = rows.findIndex((row) => holdsNumbers(row, width));
  if (start < 0) throw new InputError("EMPTY_FILE", "the file has no rows of numbers; expected a matrix");
  // A label may start like a comment, so a comment is only what could not be a row.
  const data = rows
    .slice(start)
    .filter((row) => !isComment(row.text) || (row.isNumeric && row.length >= Math.max(2, width - 1)));
  return { above: rows.slice(0, start), data, width, writesZeros: lastZeroLine > rows[start].number };
}

/** True of a row with a slip in it too. "Roads, 2024" is a title, and a number alone is a count of the rows. */
function holdsNumbers({ isNumeric, first, length, used, text, cells }: Row, width: number): boolean {
  if (isNumeric && first !== "" && isValue(first)) return length > 1 || width === 1;
  if (length < width || used < 2) return false;
  const isMostlyNumbers = (): boolean =>
    (isNumber(first) && used <= width) || 2 * cells().filter(isNumber).length > used;
  return isNumeric || (!isComment(text) && isMostlyNumbers());
}

/** The error for rows that no reading makes a square matrix. */
export function firstFault({ above, data, width }: Rows): InputError {
  const slips = above.filter(
    ({ used, cells }) => used === width && used > 2 && 2 * cells().filter(isNumber).length >= used - 1,
  );
  const rows = [...slips, ...data].filter(({ used }) => used > 0);
  const hasLabels = 2 * rows.filter(({ first }) => !isValue(first)).length >= rows.length;
  // Rows may differ in their trailing separators.
  const least = rows.reduce((most, { used }) => (used <= width ? Math.max(most, used) : most), 1);
  for (const row of rows) {
    const { number, first, length, used } = row;
    if (hasLabels && first === "" && row !== rows[0])
      return badLine("BAD_LABEL", number, "the row has no label", "", "one, like the others");
    for (const [column, cell] of row.cells().entries()) {
      if (isValue(cell) || (column === 0 && hasLabels)) continue;
      return badLine("BAD_CELL", number, `cell ${column + 1} is ${quote(cell)}`, cell, "a number, or a blank for 0");
    }
    const [found, expected] = used > width ? [used, width] : [length, least];
    if (used > width || length < least)
      return badLine("RAGGED_ROW", number, `the row has ${found} cells`, found, `${expected}, like the others`);
  }
  return notSquare(rows.length, hasLabels ? least - 1 : least, rows[rows.length - 1]);
}

function notSquare(rows: number | string, columns: number, last: Line): InputError {
  const hint = columns <= 3 ? ` (for a list of edges, use ${option("edges")})` : "";
  const found = `the matrix has ${rows} rows of ${columns} numbers`;
  return badLine("NOT_SQUARE", last.number, found, rows, `as many rows as columns${hint}`);
}
