import { InputError } from "@puzzled/runtime";
import { parse } from "csv-parse/sync";
import { endOfLine, type Line, lineNumberAt, splitLines } from "./lines.js";

/** A space stands for any run of spaces and tabs. */
export type Separator = "\t" | ";" | "," | " ";

/** One record. A quoted cell may hold line breaks, and `number` is then the line on which the record starts. */
export interface CsvRow extends Line {
  /** Unquoted and trimmed. */
  cells: string[];
}

const MAX_ROW_LENGTH = 2 ** 22;
/** csv-parse is slow to set up, so it is given about this much text at a time. */
const BLOCK_LENGTH = 2 ** 14;
/** The only error that these leave is a quote that is still open at the end, and that record is then left out. */
const LENIENT = {
  record_delimiter: "\n",
  ltrim: true,
  relax_quotes: true,
  relax_column_count: true,
  skip_records_with_error: true,
};

/** The usual width of a table's rows. A tie goes to the earlier, and no rows give 0. */
export function commonest(widths: readonly number[]): number {
  const counts = new Map<number, number>();
  for (const width of widths) counts.set(width, (counts.get(width) ?? 0) + 1);
  return [...counts].reduce((usual, other) => (other[1] > usual[1] ? other : usual), [0, 0])[0];
}

/** The records of a decoded text, read as they are asked for. Empty lines are left out. */
export function* csvRows(text: string, separator: Separator): Generator<CsvRow> {
  let parsedUpTo = 0;
  for (const { number, text: line, start } of splitLines(text)) {
    if (start < parsedUpTo) continue;
    if (line.length > MAX_ROW_LENGTH) {
      const message = `the line has ${line.length} characters, and the limit is ${MAX_ROW_LENGTH}`;
      throw new InputError("LIMIT_EXCEEDED", message, { line: number, value: line.length, expected: MAX_ROW_LENGTH });
    }
    const cells = simpleCells(line, separator);
    if (cells) yield { number, text: line, cells };
    else parsedUpTo = yield* quotedRows(text, start, number, separator);
  }
}

/** A line needs no parser unless its quotes hold a separator, a quote or a line break, and `split` is ten times as fast. */
function simpleCells(line: string, separator: Separator): string[] | undefined {
  const pieces = separator === " " ? line.trim().split(/\s+/) : line.split(separator);
  if (!/["\s]/.test(line)) return pieces;
  for (const [index, piece] of pieces.entries()) {
    const cell = piece.trim();
    const isQuoted = cell[0] === '"';
    if (isQuoted && cell.indexOf('"', 1) !== cell.length - 1) return undefined;
    pieces[index] = isQuoted ? cell.slice(1, -1).trim() : cell;
  }
  return pieces;
}

/** The whole records of about a block from `start`. One that the block's end cuts is left for the next block. */
function parseBlock(text: string, start: number, line: number, separator: Separator): string[][] {
  const delimiter = separator === " " ? [" ", "\t", "\u00a0"] : separator;
  for (let length = BLOCK_LENGTH; ; length *= 4) {
    const isLast = start + length >= text.length;
    const end = isLast ? text.length : Math.max(endOfLine(text, start), text.lastIndexOf("\n", start + length));
    const records = parse(text.slice(start, end), { ...LENIENT, delimiter });
    if (records.length > 0) return records;
    if (isLast || length >= MAX_ROW_LENGTH)
      throw new InputError("BAD_CELL", "a cell opens with a quote that is never closed", { line });
  }
}

/** Yields a block of rows from `start`, and returns the offset at which they end. */
function* quotedRows(text: string, start: number, firstLine: number, separator: Separator): Generator<CsvRow, number> {
  let [offset, number] = [start, firstLine];
  for (const record of parseBlock(text, start, firstLine, separator)) {
    const lines = record.reduce((count, cell) => count + lineNumberAt(cell, cell.length) - 1, 1);
    const rowStart = offset;
    for (let passed = 0; passed < lines; passed++) offset = endOfLine(text, offset) + 1;
    const line = text.slice(rowStart, offset - 1);
    // csv-parse keeps the quotes of a cell that has spaces after them.
    const cells = record.map((cell) => (cell[0] === '"' ? cell.replace(/^"(.*)"\s+$/s, "$1") : cell).trim());
    // A run of spaces is one separator, but an empty corner cell in quotes stays.
    const isKept = (cell: string, index: number): boolean => cell !== "" || (index === 0 && /^\s*(""|$)/.test(line));
    if (line !== "") yield { number, text: line, cells: separator === " " ? cells.filter(isKept) : cells };
    number += lines;
  }
  return offset;
}
