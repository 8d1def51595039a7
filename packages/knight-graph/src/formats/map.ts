import { checkLimit, InputError, quote } from "@puzzled/runtime";
import { isFence, type Line, textLines } from "@puzzled/text";
import { type BoardMap, cellOf } from "../engine/board/board.js";
import { Budget } from "../engine/budget.js";
import { badLine, type ReadOptions, type Source, textOf, warner } from "./source.js";

const SQUARES = '"." for a free square, "#" for a blocked one, or a digit for a cost';
const PLAIN_ROW = /^[.#\d]+$/;
/** What a spreadsheet or a typist puts between squares. */
const SPACING = /[\s,;"]+/g;
/** "#" is also a blocked square, so only a comment with a word in it is one. */
const WORDED_COMMENT = /^\s*(?:#+ |%|\/\/).*\p{L}{2}/u;
const MAX_TITLES = 100;
const LONGEST_SPACED_ROW = 2 ** 24;

const ENCODER = new TextEncoder();
const NOT_A_SQUARE = 0x80;
const CELLS = new Uint8Array(256).fill(NOT_A_SQUARE);
CELLS["#".charCodeAt(0)] = cellOf(Infinity);
CELLS[".".charCodeAt(0)] = cellOf(1);
for (let cost = 0; cost <= 9; cost++) CELLS["0".charCodeAt(0) + cost] = cellOf(cost);

/**
 * Reads a map: one row a line, top row first, where `.` is free, `#` is blocked and a digit is the cost
 * of landing. Squares may have spaces or commas between them, and a title or comments may come above.
 */
export function readMap(source: Source, options: ReadOptions = {}): BoardMap {
  const budget = new Budget(options);
  // A word processor turns three free squares into one character.
  const text = textOf(source, "a map", 4, options).replaceAll("…", "...");
  const cells = new Uint8Array(Math.min(text.length, budget.limits.maxSquares));
  const warn = warner(options);
  const titles: Line[] = [];
  let [width, height] = [0, 0];
  for (const line of textLines(text)) {
    budget.spend(100 + 3 * line.text.length);
    // Rows fill the cells from the end, since the first is the top one.
    const end = cells.length - width * height;
    const isPlain = translate(line.text, cells, end);
    const row = isPlain ? line.text : withoutSpacing(line);
    if (row === "") continue;
    if (!isPlain && !PLAIN_ROW.test(row)) {
      if (isFence(line.text) || (WORDED_COMMENT.test(line.text) && shareOfSquares(row) < 0.5)) continue;
      if (height > 0 || shareOfSquares(row) >= 0.8) throw badSquare(line);
      if (titles.length < MAX_TITLES) titles.push(line);
      continue;
    }
    if (height === 0) {
      width = row.length;
      for (const title of titles.filter((each) => withoutSpacing(each).length === width)) {
        // A line as long as a row, with a free or a blocked square in it, is the top row with a slip.
        if (/[.#]/.test(title.text) || shareOfSquares(title.text) >= 0.5) throw badSquare(title);
        warn(title.number, `${quote(title.text)} is taken for a title`);
      }
    } else if (row.length !== width) {
      throw badLine("RAGGED_ROW", line.number, `the row has ${row.length} squares`, row.length, `${width}, as above`);
    }
    height++;
    checkLimit(budget.limits, "maxSquares", width * height, "the number of squares so far", { line: line.number });
    if (!isPlain) translate(row, cells, end);
  }
  if (height === 0)
    throw titles[0] ? badSquare(titles[0]) : new InputError("EMPTY_FILE", `the map has no rows of ${SQUARES}`);
  return { width, height, cells: cells.subarray(cells.length - width * height) };
}

/** Writes a row's cells just before `end`. Returns false unless they fit and every character is a square. */
function translate(row: string, cells: Uint8Array, end: number): boolean {
  if (row.length > end) return false;
  const bytes = cells.subarray(end - row.length, end);
  if (ENCODER.encodeInto(row, bytes).read !== row.length) return false;
  // A local name, so that the loop need not look the table up again for each square.
  const table = CELLS;
  let all = 0;
  for (let x = 0, length = bytes.length; x < length; x++) {
    const cell = table[bytes[x]];
    bytes[x] = cell;
    all |= cell;
  }
  return all < NOT_A_SQUARE;
}

function withoutSpacing(line: Line): string {
  const text = line.text.trim();
  if (text.length > LONGEST_SPACED_ROW) return text;
  const row = text.replace(SPACING, "");
  // Among squares that are set apart, "10" is no pair of squares.
  const squares = row.length < text.length && PLAIN_ROW.test(row) ? text.split(/[\s,;]+/).filter(Boolean) : [];
  const number = squares.find((square) => /^\d{2,}$/.test(square));
  if (number === undefined || squares.length < 2) return row;
  throw badLine("BAD_CELL", line.number, `found the number ${quote(number)}`, number, "one digit for each cost");
}

function shareOfSquares(row: string): number {
  const sample = row.slice(0, 1000);
  return sample.replace(/[^.#\d]/g, "").length / sample.length;
}

function badSquare({ number, text }: Line): InputError {
  const stray = /[^.#\d\s,;"]/u.exec(text) ?? /[^.#\d]/u.exec(text);
  const value = stray?.[0] ?? "";
  return badLine("BAD_CELL", number, `found ${quote(value)} at character ${(stray?.index ?? 0) + 1}`, value, SQUARES);
}
