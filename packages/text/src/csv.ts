import { InputError } from "@puzzled/runtime";
import { CsvError, type Info, parse } from "csv-parse/sync";
import { endOfLine, type Line, splitLines } from "./lines.js";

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
const LENIENT = { record_delimiter: "\n", ltrim: true, relax_quotes: true, relax_column_count: true };

/** The records of a decoded text, read as they are asked for. Empty lines are left out. */
export function* csvRows(text: string, separator: Separator): Generator<CsvRow> {
  let parsedUpTo = 0;
  for (const { number, text: line, start } of splitLines(text)) {
    if (start < parsedUpTo) continue;
    if (line.length > MAX_ROW_LENGTH) {
      const message = `the line has ${line.length} characters, and the limit is ${MAX_ROW_LENGTH}`;
      throw new InputError("LIMIT_EXCEEDED", message, { line: number, value: line.length, expected: MAX_ROW_LENGTH });
    }
    if (line.includes('"')) parsedUpTo = yield* quotedRows(text, start, number, separator);
    else yield { number, text: line, cells: unquotedCells(line, separator) };
  }
}

/** A line with no quote in it needs no parser, and `split` is ten times as fast. */
function unquotedCells(line: string, separator: Separator): string[] {
  if (separator === " ") return line.trim().split(/\s+/);
  const cells = line.split(separator);
  return /\s/.test(line) ? cells.map((cell) => cell.trim()) : cells;
}

/** Parses a block of records from `start`, and returns the offset at which they end. */
function* quotedRows(text: string, start: number, firstLine: number, separator: Separator): Generator<CsvRow, number> {
  const rows: CsvRow[] = [];
  let [offset, number] = [start, firstLine];
  function take(record: string[], { lines }: Info): null {
    const [rowStart, rowNumber] = [offset, number];
    for (; number < firstLine + lines; number++) offset = endOfLine(text, offset) + 1;
    // csv-parse keeps the quotes of a cell that has spaces after them.
    const cells = record.map((cell) => cell.replace(/^"(.*)"\s+$/s, "$1").trim());
    const kept =
      separator === " " && cells.some(Boolean)
        ? cells.filter((cell, index) => cell !== "" || (index === 0 && text.startsWith('""', rowStart)))
        : cells;
    if (offset > rowStart + 1) rows.push({ number: rowNumber, text: text.slice(rowStart, offset - 1), cells: kept });
    return null;
  }
  const delimiter = separator === " " ? [" ", "\t", "\u00a0"] : separator;
  // A block may end inside a quoted cell. That record then starts the next block, which is longer if it was the first.
  for (let length = BLOCK_LENGTH; rows.length === 0; length *= 4) {
    const isLast = start + length >= text.length;
    const end = isLast ? text.length : Math.max(endOfLine(text, start), text.lastIndexOf("\n", start + length));
    try {
      parse(text.slice(start, end), { ...LENIENT, delimiter, on_record: take });
    } catch (error) {
      if (!(error instanceof CsvError)) throw error;
      if (rows.length > 0 || !(isLast || length >= MAX_ROW_LENGTH)) continue;
      throw new InputError("BAD_CELL", "a cell opens with a quote that is never closed", { line: firstLine });
    }
  }
  yield* rows;
  return offset;
}
