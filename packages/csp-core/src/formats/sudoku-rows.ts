/** Finds the rows and cells in the text of a sudoku, however they are set out. It does not know what a cell means. */
import { InputError } from "@puzzled/runtime";
import type { Line } from "@puzzled/text";
import { BYTES, type MemoryAccount } from "../engine/spec/memory-account.js";

export interface Row extends Line {
  readonly cells: readonly string[];
  /** Whether a rule or a blank line comes before it. */
  readonly afterBreak: boolean;
}

/** One way to cut a line into cells. It gives none for a line that is no row. */
type Splitter = (text: string) => string[];

const BAR = /[|!¦│┃║┆┊]/g;
const CELL = /^(?:\d{0,4}|[a-z._*·-])$/i;
const MAX_LINES = 5000;
const MAX_TITLE_LINES = 8;

const SPLITTERS: readonly Splitter[] = [
  ...[",", ";", "\t"].map((separator) => (text: string) => fields(text, separator)),
  // A table with a bar round every cell.
  (text) =>
    fields(
      text
        .trim()
        .replace(BAR, "|")
        .replace(/^\||\|$/g, ""),
      "|",
    ),
  (text) => withoutDecoration(text).split(" ").filter(Boolean),
  (text) => [...withoutDecoration(text).replaceAll(" ", "")],
];

function fields(text: string, separator: string): string[] {
  return text.includes(separator)
    ? text.split(separator).map((field) => field.replace(/[\s"[\]]/g, ""))
    : [text.trim()].filter(Boolean);
}

function withoutDecoration(text: string): string {
  return text.replace(BAR, " ").replace(/[\s,;"[\]]+/g, " ");
}

/** The rows, as the splitter and the choice of title lines that come nearest to a square read them. */
export function findRows(text: string, meter: MemoryAccount): Row[] {
  const lines = text.split("\n").map((line, i) => ({ number: i + 1, text: clean(line) }));
  if (lines.length > MAX_LINES) {
    throw new InputError(
      "BAD_SUDOKU",
      `the file has ${lines.length} lines; expected one sudoku, in at most ${MAX_LINES}`,
    );
  }
  const dashIsBlank = lines.some(
    (line) => !looksLikeTitle(line.text) && /\d/.test(line.text) && line.text.includes("-"),
  );
  let best = { rows: [] as Row[], misfit: Infinity, start: 0 };
  for (const start of possibleStarts(lines)) {
    for (const split of SPLITTERS) {
      meter.charge(text.length * BYTES.entry);
      const rows = withoutTrailingSeparator(splitLines(lines.slice(start), split, dashIsBlank));
      const misfit = misfitOf(rows);
      if (misfit === 0) return rows;
      if (misfit < best.misfit || (misfit === best.misfit && start > best.start)) best = { rows, misfit, start };
    }
  }
  return best.rows;
}

/** Drops a comment or a Markdown fence, and undoes what word processors do to dots and dashes. */
function clean(line: string): string {
  return line
    .replace(/(?:^\s*(?:%|```)|(?:^|\s)(?:#|\/\/)).*/, "")
    .normalize("NFKC")
    .replaceAll("—", "---")
    .replaceAll("–", "--")
    .replaceAll("−", "-");
}

function looksLikeTitle(text: string): boolean {
  // A row with a word in one of its cells is a broken row, and no title.
  const words = withoutDecoration(text).trim().split(" ");
  if (words.length > 4 && words.filter((word) => !CELL.test(word)).length === 1) return false;
  return /\p{L}{2}|^\s*(?:\d{1,2}(?:\s*[x×]\s*\d{1,2})?|\d{4}-\d\d-\d\d)\s*$/u.test(text);
}

/** Where the grid may begin: at the top, or below any of the leading lines that could be a title. */
function possibleStarts(lines: readonly Line[]): number[] {
  const starts = [0];
  for (const [i, { text }] of lines.entries()) {
    if (looksLikeTitle(text)) starts.push(i + 1);
    else if (text.trim() !== "" && !isRule(text)) break;
  }
  return starts.length > MAX_TITLE_LINES ? [...starts.slice(0, MAX_TITLE_LINES), ...starts.slice(-1)] : starts;
}

function isRule(text: string): boolean {
  return /^[\s\-=+|!¦*.:'~_\u2500-\u257f]*$/.test(text) && /[-=+~─━═┄┈]|^\s*_{12,}\s*$/.test(text);
}

function splitLines(lines: readonly Line[], split: Splitter, dashIsBlank: boolean): Row[] {
  const candidates = lines.map((line) => ({ ...line, cells: split(line.text).map(withoutZeroFraction) }));
  const width = candidates.find(({ text, cells }) => cells.length > 0 && !isRule(text))?.cells.length;
  const rows: Row[] = [];
  let afterBreak = false;
  for (const line of candidates) {
    const isEmptyRow = dashIsBlank && line.cells.length === width && /^[\s|-]+$/.test(line.text);
    const isRow = line.cells.length > 0 && (isEmptyRow || !isRule(line.text));
    if (isRow) rows.push({ ...line, afterBreak });
    afterBreak = !isRow;
  }
  return rows;
}

/** Numerical programs save 5 as `5.0` or `5.000e+00`. */
function withoutZeroFraction(cell: string): string {
  return /^\d{1,2}\.\d+(?:e[+-]\d+)?$/i.test(cell) && Number.isInteger(Number(cell)) ? String(Number(cell)) : cell;
}

function withoutTrailingSeparator(rows: Row[]): Row[] {
  const width = rows.length === 1 ? Math.floor(Math.sqrt(rows[0].cells.length)) ** 2 : rows.length;
  return rows.map((row) =>
    row.cells.length === width + 1 && row.cells[width] === "" ? { ...row, cells: row.cells.slice(0, -1) } : row,
  );
}

/** The commonest length of a row. */
export function usualWidth(rows: readonly Row[]): number {
  const counts = new Map<number, number>();
  for (const { cells } of rows) counts.set(cells.length, (counts.get(cells.length) ?? 0) + 1);
  return [...counts].reduce((usual, other) => (other[1] > usual[1] ? other : usual))[0];
}

/** How many mistakes it would take to explain these rows. 0 for a square grid, or one line of a square number of cells. */
function misfitOf(rows: readonly Row[]): number {
  if (rows.length === 0) return Number.MAX_VALUE;
  const strays = rows.reduce(
    (total, { cells }) => total + cells.reduce((sum, cell) => sum + (CELL.test(cell) ? 0 : 1), 0),
    0,
  );
  const width = usualWidth(rows);
  if (rows.length === 1) return strays + Number(width < 16 || !Number.isInteger(Math.sqrt(width)));
  return strays + Math.abs(width - rows.length) + rows.filter(({ cells }) => cells.length !== width).length;
}

/** The width of a box, if bars or wider gaps divide each row evenly, or rules or blank lines divide the rows. */
export function drawnBoxWidth(rows: readonly Row[]): number | undefined {
  const side = rows.length;
  const dividesEvenly = (count: number): boolean => count > 1 && count < side && side % count === 0;
  for (const divider of [BAR, /\s{2,}/, /\s+/]) {
    const groups = rows.map(({ text }) =>
      text
        .split(divider)
        .map((group) => withoutDecoration(group).trim())
        .filter(Boolean),
    );
    const count = groups[0].length;
    const holdsBox = (group: string): boolean => [group.split(" ").length, group.length].includes(side / count);
    if (dividesEvenly(count) && groups.every((row) => row.length === count && row.every(holdsBox))) return side / count;
  }
  const height = rows.findIndex(({ afterBreak }, i) => i > 0 && afterBreak);
  const isRegular = rows.every(({ afterBreak }, i) => i === 0 || afterBreak === (i % height === 0));
  return dividesEvenly(height) && isRegular ? side / height : undefined;
}
