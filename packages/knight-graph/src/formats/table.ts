// What matrices, edge lists and lists of pairs share: rows of cells, and the separator between them.
import { fromPrintable, InputError, quote } from "@puzzled/runtime";
import { type CsvRow, csvRows, isFence, type Separator, withoutFormulaGuard } from "@puzzled/text";
import type { ReadOptions } from "./source.js";

export interface TableOptions extends ReadOptions {
  /** Reads the numbers as costs. Default: every edge costs 1, and for walks a whole number counts as that many edges. */
  weighted?: boolean;
  /** `","`, `";"`, a tab or a space. Default: detected. */
  separator?: string;
  /** `"."` or `","`; the other may then group thousands. Default: detected. */
  decimalMark?: string;
}

/** Where several fit equally well, the earlier is the likelier. */
export const SEPARATORS: readonly Separator[] = ["\t", ";", ",", " "];
/** How many rows are looked at to tell the separator, the header and the columns. */
export const HEAD_ROWS = 50;
/** A comment such as `# part two`, perhaps in a spreadsheet's quotes. `#general` and `"# of items",a` may start with a label. */
export const PLAIN_COMMENT = /^\s*(?:"(?![^"]*"[\s,;]+[^\s,;]))?(?:#+|%+|\/\/+)(?: |$)/;

export function checkSeparator(separator: string): Separator {
  if (SEPARATORS.includes(separator as Separator)) return separator as Separator;
  throw badOption("BAD_SEPARATOR", "separator", separator, '",", ";", a tab or a space');
}

export function badOption(reason: string, field: string, value: string, expected: string): InputError {
  const message = `the ${field.replace("_", " ")} is ${quote(value)}; expected ${expected}`;
  return new InputError(reason, message, { field, value, expected });
}

export function* tableRows(text: string, separator: Separator): Generator<CsvRow> {
  // A quote in a comment must not open a cell that swallows the lines below.
  const safe = text.includes('"') ? text.replace(/^(?:#+|%+|\/\/+) .*/gm, (line) => line.replaceAll('"', "'")) : text;
  for (const row of csvRows(safe, separator)) if (!isFence(row.text) && !/^sep=.$/i.test(row.text)) yield row;
}

/** The first rows, without plain comments. A fault among them ends them, and is reported when the whole file is read. */
export function headOf(text: string, separator: Separator): CsvRow[] {
  const head: CsvRow[] = [];
  try {
    for (const row of tableRows(text, separator)) {
      if (!PLAIN_COMMENT.test(row.text) && head.push(row) === HEAD_ROWS) break;
    }
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
  return head;
}

/** The separators under which most of the first rows are `wellFormed`, the likeliest first. */
export function likelySeparators(
  text: string,
  options: TableOptions,
  wellFormed: (cells: string[]) => unknown,
): Separator[] {
  // A spreadsheet may name the separator on its first line.
  const stated = options.separator ?? /^sep=(.)\n/i.exec(text)?.[1];
  if (stated !== undefined) return [checkSeparator(stated)];
  const scores = SEPARATORS.map((separator) => {
    const split = headOf(text, separator).filter(({ cells }) => cells.length > 1);
    // A separator that merely occurs beats one that does not, so that a broken file gets a fitting error.
    // Lower rows count a little more, since the top one may be a title.
    const score = ({ cells, number }: CsvRow): number => (wellFormed(cells) ? 2 - 1 / (number + 1) : 0);
    return split.reduce((total, row) => total + score(row), split.length > 0 ? 0.5 : 0);
  });
  return SEPARATORS.filter((_, index) => scores[index] === Math.max(...scores));
}

/** The number of cells up to the last that is not blank. */
export function usedLength(cells: readonly string[]): number {
  return cells.findLastIndex((cell) => cell !== "") + 1;
}

/** A cell as a label, without the escapes that this product writes for spreadsheets and terminals. */
export function labelOf(cell: string): string {
  return withoutFormulaGuard(cell.includes("\\") ? fromPrintable(cell) : cell);
}

/** Whether the cells are 0, 1, 2, ... or 1, 2, 3, ..., in that order. */
export function countsUp(cells: readonly string[]): boolean {
  return /^[01]$/.test(cells[0]) && cells.every((cell, index) => cell === String(Number(cells[0]) + index));
}
