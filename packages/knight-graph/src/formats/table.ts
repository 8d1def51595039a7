// Lines of cells, as spreadsheets, scripts and people write them.
import { InputError, quote } from "@puzzled/runtime";
import type { Line } from "@puzzled/text";
import type { Options } from "../engine/budget.js";

/** A space stands for any run of spaces and tabs. */
export type Separator = "\t" | ";" | "," | " ";

/** What the readers of matrices and edge lists both accept. */
export interface TableOptions extends Options {
  /** Reads the numbers as costs. Default: every edge costs 1, and for walks a whole number counts as that many edges. */
  weighted?: boolean;
  /** `","`, `";"`, a tab or a space. Default: detected. */
  separator?: string;
  /** `"."` or `","`; the other may then group thousands. Default: detected. */
  decimalMark?: string;
}

/** Where several fit equally well, the earlier is the likelier. */
const SEPARATORS: readonly Separator[] = ["\t", ";", ",", " "];
const SAMPLE_LINES = 30;
const MAX_LINE_LENGTH = 2 ** 22;

export function checkSeparator(separator: string): Separator {
  const known = SEPARATORS.find((candidate) => candidate === separator);
  if (known) return known;
  const expected = '",", ";", a tab or a space';
  throw new InputError("BAD_SEPARATOR", `the separator is ${quote(separator)}; expected ${expected}`, {
    field: "separator",
    value: separator,
    expected,
  });
}

/** All but the empty lines. One of only tabs stays, since it may be a row of blanks. */
export function* tableLines(text: string): Generator<Line> {
  for (let start = 0, number = 1; start < text.length; number++) {
    const newline = text.indexOf("\n", start);
    const end = newline < 0 ? text.length : newline;
    if (end - start > MAX_LINE_LENGTH) {
      const message = `the line has ${end - start} characters, and the limit is ${MAX_LINE_LENGTH}`;
      throw new InputError("LIMIT_EXCEEDED", message, { line: number, value: end - start, expected: MAX_LINE_LENGTH });
    }
    const line = end > start ? text.slice(start, end) : "";
    if (leavesQuoteOpen(line)) {
      throw new InputError("BAD_CELL", "a quote is not closed; expected each cell to end on its own line", {
        line: number,
      });
    }
    if (/[\S\t]/.test(line) && !/^(sep=.|```\w*)$/i.test(line)) yield { number, text: line };
    start = end + 1;
  }
}

function leavesQuoteOpen(line: string): boolean {
  const last = line.lastIndexOf('"');
  const opensCell = last === 0 || (last > 0 && ",;\t".includes(line[last - 1]));
  return opensCell && line.split('"').length % 2 === 0 && !isComment(line);
}

export function isComment(text: string): boolean {
  return /^\s*"?(#|%|\/\/)/.test(text);
}

/** Just one, if the caller or a spreadsheet's first line names it. */
export function separatorsToTry(text: string, options: TableOptions): readonly Separator[] {
  const stated = options.separator ?? /^sep=(.)\n/i.exec(text)?.[1];
  return stated === undefined ? SEPARATORS : [checkSeparator(stated)];
}

/** The separators under which most of the last lines are `wellFormed`, the likeliest first. */
export function likelySeparators(
  text: string,
  options: TableOptions,
  wellFormed: (cells: string[]) => boolean,
): Separator[] {
  const candidates = separatorsToTry(text, options);
  const tail = text.slice(-2 * MAX_LINE_LENGTH);
  const sample: string[] = [];
  for (let end = tail.length; end > 0 && sample.length < SAMPLE_LINES; ) {
    const start = tail.lastIndexOf("\n", end - 1) + 1;
    if (/[\S\t]/.test(tail.slice(start, end))) sample.push(tail.slice(start, Math.min(end, start + MAX_LINE_LENGTH)));
    end = start - 1;
  }
  const scores = candidates.map((separator) => {
    const split = sample.map((line) => cellsOf(line, separator)).filter((cells) => cells.length > 1);
    // A separator that merely occurs beats one that does not, so that a broken file gets a fitting error.
    return split.filter(wellFormed).length + (split.length > 0 ? 0.5 : 0);
  });
  return candidates.filter((_, index) => scores[index] === Math.max(...scores));
}

/** The cells of a line, unquoted and trimmed. A quote that is never closed is an ordinary character. */
export function cellsOf(line: string, separator: Separator): string[] {
  const text = separator === " " ? line.trim() : line;
  if (!text.includes('"')) {
    if (separator === " ") return text.split(/\s+/);
    const cells = text.split(separator);
    return /[^\S\t]/.test(text) || (separator !== "\t" && text.includes("\t"))
      ? cells.map((cell) => cell.trim())
      : cells;
  }
  const cells: string[] = [];
  const isSeparator = (at: number): boolean => (separator === " " ? /\s/.test(text[at]) : text[at] === separator);
  for (let at = 0; at <= text.length; at++) {
    while (at < text.length && /\s/.test(text[at]) && (separator === " " || !isSeparator(at))) at++;
    const close = text[at] === '"' ? closingQuote(text, at) : -1;
    const quoted = close < 0 ? "" : text.slice(at + 1, close).replaceAll('""', '"');
    const start = close < 0 ? at : close + 1;
    for (at = start; at < text.length && !isSeparator(at); ) at++;
    cells.push((quoted + text.slice(start, at)).trim());
  }
  return cells;
}

function closingQuote(text: string, open: number): number {
  let at = text.indexOf('"', open + 1);
  while (at >= 0 && text[at + 1] === '"') at = text.indexOf('"', at + 2);
  return at;
}

/** The number of cells up to the last that is not blank. */
export function usedLength(cells: readonly string[]): number {
  return cells.findLastIndex((cell) => cell !== "") + 1;
}
