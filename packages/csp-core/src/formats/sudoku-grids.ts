/** Finds the sudokus in a text and cuts them into cells, however they are set out. It does not know what a cell means. */
import { InputError, quote } from "@puzzled/runtime";
import { commonest, type Line, splitLines } from "@puzzled/text";
import { BYTES, type MemoryAccount } from "../engine/spec/memory-account.js";
import {
  CELL,
  isRule,
  looksLikeHeading,
  type Row,
  SPLITTERS,
  type Splitter,
  withoutComment,
  withoutZeroFraction,
} from "./sudoku-lines.js";
import { withoutMargins } from "./sudoku-margins.js";

/** One sudoku: a square of rows, or one row that holds all of its cells. */
export interface Grid {
  readonly rows: readonly Row[];
  /** Whether the file presents it as going with the one before: on the same lines, or under "[State]" or "Solution". */
  readonly isAttached: boolean;
}

/** The heading of SadMan Software's saved progress, or of an answer. */
const ATTACHED_HEADING = /^\W*(?:state|solution|solved|answer)\b/i;
const MIN_SIDE = 4;

export function findGrids(
  text: string,
  boxWidth: number | undefined,
  memory: MemoryAccount,
  warnings: string[],
): Grid[] {
  const lines = [...splitLines(text)]
    .map(({ number, text }) => ({ number, text: withoutComment(text) }))
    .filter(({ text }) => /[\S\t]/.test(text));
  const oneLiners = findOneLiners(lines);
  if (oneLiners) return oneLiners;
  const dashIsBlank = lines.some(({ text }) => !looksLikeHeading(text) && /\d/.test(text) && text.includes("-"));
  // The splitter that comes nearest to whole squares wins, so that a broken file gets a fitting error.
  let best = { rows: [] as Row[], misfit: Infinity, labels: "", hasMargins: false };
  // A first row with many slips looks like a heading, which shows when the grid is a row short without it.
  for (const keepsWords of [false, true]) {
    for (const split of SPLITTERS) {
      if (best.misfit === 0) break;
      if (!keepsWords) memory.charge(text.length * BYTES.entry);
      const table = rowsOf(lines, split, dashIsBlank, keepsWords);
      const inner = withoutMargins(table, usualWidth(table), boxWidth);
      const { rows, labels } = withoutLabels(withoutPadding(inner));
      const misfit = misfitOf(rows);
      if (misfit < best.misfit) best = { rows, misfit, labels, hasMargins: inner !== table };
    }
  }
  if (best.hasMargins) warnings.push("the empty rows and columns around the sudoku are left out");
  if (best.labels) warnings.push(`the ${best.labels} taken for labels`);
  const attached = new Set(
    lines
      .flatMap(({ text }, index) => (ATTACHED_HEADING.test(text) ? [index] : []))
      .map((index) => lines.slice(index + 1, index + 3).find(({ text }) => !isRule(text))?.number),
  );
  return best.rows.length === 0 ? [] : gridsOf(best.rows, attached);
}

/**
 * Reads a collection, in which a sudoku is one unbroken run of characters among ids, ratings and solutions. Gives nothing
 * for a file of grids: there a run of 16 characters is a row of a large sudoku, unless all its digits fit a 4×4 one.
 */
function findOneLiners(lines: readonly Line[]): Grid[] | undefined {
  const wordsOf = (text: string): string[] => text.split(/[\s,;:|"'=#/()[\]{}]+/);
  const isWhole = (word: string): boolean => {
    const side = Math.sqrt(word.length);
    if (!Number.isInteger(side) || side < MIN_SIDE || !/[\dA-Z]/i.test(word)) return false;
    return side > 6
      ? word.replace(/[^\w.*·?-]/g, "").length > 0.9 * word.length
      : new RegExp(`^[0-${side}._*·?x-]+$`, "i").test(word);
  };
  const runs = lines.map(({ text }) => wordsOf(text).filter(isWhole));
  const length = runs.reduce((longest, words) => Math.max(longest, ...words.map((word) => word.length)), 0);
  const isLargeGrid =
    length < 49 &&
    lines.some(({ text }) =>
      wordsOf(text).some((word) => word.length === length && /[\d.]/.test(word) && !isWhole(word)),
    );
  if (length === 0 || isLargeGrid) return undefined;
  const hasPairs = runs.some((words) => words.filter((word) => word.length === length).length > 1);
  return lines.flatMap((line, index) => {
    const words = runs[index].filter((word) => word.length === length);
    const underHeading =
      ATTACHED_HEADING.test(line.text) ||
      (runs[index - 1]?.length === 0 && ATTACHED_HEADING.test(lines[index - 1].text));
    const others = wordsOf(line.text).filter((word) => !words.includes(word));
    // A solution must not be answered in place of the broken puzzle beside it.
    const isSolutionOnly = words.length === 1 && !/[0._*·?x-]/i.test(words[0]);
    const broken = isSolutionOnly
      ? others.find((word) => word.replace(/[^\d._*·?x-]/gi, "").length > Math.max(length / 2, 0.8 * word.length))
      : words.length === 0 && others.find((word) => /^[\d._*?]{9,}$|^[\w.*?-]{60,}$/.test(word));
    if (broken && !isRule(line.text)) {
      throw badSudoku(line, `${broken.length} cells`, `${length}, as in the file's whole sudokus`);
    }
    // A spreadsheet rounds a puzzle that it takes for a number to the likes of 5.3E+80.
    if (isSolutionOnly && ((hasPairs && !underHeading) || others.some((word) => /^[\d.]+e\+\d\d$/i.test(word)))) {
      throw badSudoku(line, "a solution with no whole puzzle", `a puzzle of ${length} cells beside it`);
    }
    const isCount = index === 0 && /^\s*\d+\s*$/.test(line.text);
    const isProse = isCount || looksLikeHeading(line.text) || isRule(line.text);
    if (words.length === 0 && !isProse && /\d.*\d.*\d.*\d/.test(line.text)) {
      throw badSudoku(line, quote(line.text), `a sudoku of ${length} cells, as on the other lines`);
    }
    return words.map((word, place) => ({
      rows: [{ ...line, cells: [...word] }],
      isAttached: place > 0 || underHeading,
    }));
  });
}

/**
 * The rows, without rules, and without the headings that stand above or between whole grids. With `keepsWords`,
 * a heading that has as many cells as a row is kept as one.
 */
function rowsOf(lines: readonly Line[], split: Splitter, dashIsBlank: boolean, keepsWords: boolean): Row[] {
  const all = lines.map((line) => ({ ...line, cells: split(line.text).map(withoutZeroFraction) }));
  const unruled = all.filter(({ text, cells }) => cells.length > 0 && !isRule(text));
  const plain = unruled.filter(({ text }) => !looksLikeHeading(text));
  const width = usualWidth(plain.length > 0 ? plain : unruled);
  const rows: Row[] = [];
  let sinceHeading = 0;
  for (const line of all) {
    const { text, cells, number } = line;
    const isEmptyRow = dashIsBlank && cells.length === width && /^[\s|-]+$/.test(text);
    if (cells.length === 0 || (isRule(text) && !isEmptyRow)) continue;
    // A row of a large sudoku may be all letters. A small one's, with a slip in it, still has few.
    const letters = text.replace(/\P{L}/gu, "").length;
    const couldBeRow =
      cells.length === width &&
      !/\p{Lu}\p{Ll}{2}/u.test(text) &&
      (width > 9 ? cells.every((cell) => CELL.test(cell)) : keepsWords || 3 * letters < width);
    const isBetweenGrids = [width, width - 1].some((side) => sinceHeading % side === 0) || width > 36;
    if (isBetweenGrids && !couldBeRow && looksLikeHeading(text)) sinceHeading = 0;
    else
      sinceHeading = Math.min(
        sinceHeading + 1,
        rows.push({ ...line, afterBreak: number > (rows.at(-1)?.number ?? 0) + 1 }),
      );
  }
  return rows;
}

/** Drops what a spreadsheet adds: a separator at the end of each row, and empty rows or columns between grids. */
function withoutPadding(all: Row[]): Row[] {
  const width = usualWidth(all);
  const isGap = (row: Row, index: number): boolean =>
    index % (width + 1) === width && row.cells.every((cell) => cell === "");
  const spaced = all.filter((row, index) => !isGap(row, index));
  const rows = (all.length + 1) % (width + 1) === 0 && spaced.length % width === 0 ? spaced : all;
  const trimmed = (length: number): Row[] =>
    rows.map((row) =>
      row.cells.length === length + 1 && row.cells[length] === "" ? { ...row, cells: row.cells.slice(0, -1) } : row,
    );
  const joined = [1, 2, 3, 4].flatMap((gap) => {
    const side = (width - gap) / 2;
    if (!Number.isInteger(side) || rows.some(({ cells }) => cells.slice(side, side + gap).some(Boolean))) return [];
    const halves = rows.map((row) => ({ ...row, cells: row.cells.toSpliced(side, gap) }));
    return standSideBySide(halves, 2 * side) ? [halves] : [];
  });
  return [rows, ...joined, trimmed(width - 1), trimmed(width)].reduce((best, other) =>
    misfitOf(other) < misfitOf(best) ? other : best,
  );
}

/** Drops a first row or column that counts 0, 1, 2 or 1, 2, 3 or A, B, C, as pandas and R write them. */
function withoutLabels(rows: Row[]): { rows: Row[]; labels: string } {
  const counts = (cells: readonly string[], period = cells.length): boolean =>
    [0, 1, 10].some((first) => {
      const label = (index: number): string => (first === 10 ? String.fromCharCode(65 + index) : String(first + index));
      // One of a long run of labels may be missing.
      const wrong = cells.filter((cell, index) => cell !== label(index % period));
      return wrong.length === 0 || (wrong.length === 1 && wrong[0] === "" && cells.length > 8);
    });
  function withoutFirstColumn(part: Row[]): Row[] {
    const column = part.map(({ cells }) => cells[0]);
    // In stacked grids, the count may start again with each.
    const isLabels = counts(column) || counts(column, usualWidth(part) - 1);
    return isLabels ? part.map((row) => ({ ...row, cells: row.cells.slice(1) })) : [];
  }
  const top = rows[0]?.cells ?? [];
  const below = counts(/^$|^\p{L}{2}/u.test(top[0]) ? top.slice(1) : top) ? rows.slice(1) : [];
  // No sudoku has the same numbers along its top and down its side, or counts through all of its cells. Those readings
  // come before the plain one.
  const readings = [
    { rows: withoutFirstColumn(below), labels: "first row and column are" },
    { rows: rows.length !== top.length && rowsAreWhole(below, top.length) ? below : [], labels: "first row is" },
    { rows, labels: "" },
    { rows: below, labels: "first row is" },
    { rows: rows.length > 1 ? withoutFirstColumn(rows) : [], labels: "first column is" },
  ];
  // A file with a slip in its cells still loses its labels, so that the slip is reported.
  return readings.find((reading) => reading.rows.length > 0 && shapeMisfit(reading.rows) === 0) ?? readings[2];
}

function usualWidth(rows: readonly Row[]): number {
  return commonest(rows.map(({ cells }) => cells.length));
}

/** Whether each row is a whole sudoku, such as 81 cells with commas between them. */
function rowsAreWhole(rows: readonly Row[], width: number): boolean {
  const isShort =
    rows.length < 4 ||
    rows.every(({ cells }) => cells.every((cell) => !/^[a-w]$/i.test(cell) && !(Number(cell) ** 2 > width)));
  return (
    width >= MIN_SIDE ** 2 &&
    Number.isInteger(Math.sqrt(width)) &&
    (width > 64 ? isShort || rows.length < width : isShort && rows.length !== width)
  );
}

/** Whether each grid has another to its right. Several such pairs show by their solutions, whose numbers are small. */
function standSideBySide(rows: readonly Row[], width: number): boolean {
  const side = width / 2;
  if (side < MIN_SIDE || !Number.isInteger(side) || rows.length % side !== 0) return false;
  return (
    rows.length === side || rows.every(({ cells }) => cells.slice(side).every((cell) => +cell >= 1 && +cell <= side))
  );
}

/** How many rows would have to be added, dropped or mended to make whole sudokus. */
function shapeMisfit(rows: readonly Row[]): number {
  const width = usualWidth(rows);
  const ragged = rows.filter(({ cells }) => cells.length !== width).length;
  if (rowsAreWhole(rows, width) || standSideBySide(rows, width)) return ragged;
  if (width < MIN_SIDE) return ragged + Math.max(1, rows.length - width);
  const extra = rows.length % width;
  return ragged + (rows.length < width ? Math.min(rows.length, width - extra) : Math.min(extra, width - extra));
}

function misfitOf(rows: readonly Row[]): number {
  const strays = rows.reduce((total, { cells }) => total + cells.filter((cell) => !CELL.test(cell)).length, 0);
  return rows.length === 0 ? Number.MAX_VALUE : strays + shapeMisfit(rows);
}

/** `attached` holds the numbers of the lines that follow a heading such as "Solution". */
function gridsOf(rows: readonly Row[], attached: ReadonlySet<number | undefined>): Grid[] {
  const width = usualWidth(rows);
  const ragged = rows.find(({ cells }) => cells.length !== width);
  if (ragged) throw badSudoku(ragged, `a row of ${ragged.cells.length} cells`, `${width}, as in most rows`);
  const height = rowsAreWhole(rows, width) ? 1 : width;
  if (height > 1 && standSideBySide(rows, width)) {
    const side = width / 2;
    return Array.from({ length: (2 * rows.length) / side }, (_, index) => {
      const [top, left] = [Math.floor(index / 2) * side, (index % 2) * side];
      const half = rows.slice(top, top + side).map((row) => ({ ...row, cells: row.cells.slice(left, left + side) }));
      return { rows: half, isAttached: left > 0 };
    });
  }
  if (height > 1 && rows.length === 1)
    throw badSudoku(rows[0], `${width} cells`, "a whole sudoku on the one line, such as 81 cells");
  const uneven = width < MIN_SIDE ? rows : unevenGrid(rows, height);
  if (uneven) {
    const expected = width < MIN_SIDE ? `at least ${MIN_SIDE} of each` : `${width} rows for each sudoku`;
    const blamed =
      uneven[Math.min(uneven.length - 1, uneven.length < height ? height : uneven.length - (uneven.length % height))];
    throw badSudoku(blamed, `${uneven.length} rows of ${width} cells`, expected);
  }
  return Array.from({ length: rows.length / height }, (_, index) => ({
    rows: rows.slice(index * height, (index + 1) * height),
    isAttached: attached.has(rows[index * height].number),
  }));
}

/** The first grid with too few or too many rows, going by the blank lines, rules and headings at which a grid can end. */
function unevenGrid(rows: readonly Row[], height: number): readonly Row[] | undefined {
  const ends = [...rows.flatMap(({ afterBreak }, index) => (afterBreak && index > 0 ? [index] : [])), rows.length];
  const addsUp = rows.length % height === 0;
  let start = 0;
  for (const [index, end] of ends.entries()) {
    const [count, shorter] = [end - start, (ends[index - 1] ?? 0) - start];
    const isOneOff = shorter > 0 && count > height && Math.abs(shorter - height) === 1;
    if (count % height === 0 && !isOneOff) start = end;
    else if (count > height || end === rows.length) {
      const nearest = shorter > 0 && height - shorter <= count - height ? shorter : count;
      // Rows that add up may have a stray break among them, or one grid may have the row that another lacks.
      return addsUp && Math.abs(nearest - height) > 1 ? undefined : rows.slice(start, start + nearest);
    }
  }
  return undefined;
}

export function badSudoku({ number }: Line, value: string, expected: string): InputError {
  return new InputError("BAD_SUDOKU", `found ${value}; expected ${expected}`, { line: number, value, expected });
}
