/** What one line of a sudoku file holds: cells, a rule, a heading or a comment. */
import { isFence, type Line } from "@puzzled/text";

export interface Row extends Line {
  readonly cells: readonly string[];
  /** Whether a rule or a blank line comes before it. */
  readonly afterBreak?: boolean;
}

/** One way to cut a line into cells. It gives none for a line that is no row. */
export type Splitter = (text: string) => string[];

const BAR = /[|!¦│┃║┆┊]/g;
export const CELL = /^(?:\d{0,4}|[a-z._*·?-]|nan?)$/i;

export const SPLITTERS: readonly Splitter[] = [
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

/**
 * Also drops a remark such as "rating 2.3" beside a row, and undoes what word processors do to dots and dashes. "#12" before
 * a whole sudoku is its number, and no comment.
 */
export function withoutComment(line: string): string {
  if (isFence(line)) return "";
  return line
    .replace(/^\s*#(?=\w+[\s,;]+[\d._*?-]{81})/, "")
    .replace(/(?:^\s*"?(?:%|#(?!N\/A|[A-Z/0]+[?!]))|\s#|(?:^|\s)\/\/).*/, "")
    .replace(/^(\s*[\d.]{9})\s+\p{L}{2}[^\d.]*[\d.]{0,5}\s*$/u, "$1")
    .normalize("NFKC")
    .replaceAll("—", "---")
    .replaceAll("–", "--")
    .replaceAll("−", "-");
}

export function looksLikeHeading(text: string): boolean {
  // A row with a word in one of its cells is a broken row.
  const words = withoutDecoration(text).trim().split(" ").map(withoutZeroFraction);
  if (
    words.length > 4 &&
    words.filter((word) => !CELL.test(word)).length <= 1 &&
    words.some((word) => /^\W?\d*$/.test(word))
  )
    return false;
  return /\p{L}{2}|\p{L}\d+\W+\p{L}\d|^\s*(?:\d{1,2}(?:\s*[x×]\s*\d{1,2})?|\d{1,2}\.\d|\d{4}-\d\d-\d\d)\s*$/u.test(
    text,
  );
}

export function isRule(text: string): boolean {
  return /^[\s\-=+|!¦*.:'~_\u2500-\u257f]*$/.test(text) && /[-=+~─━═┄┈]|^\s*_{12,}\s*$/.test(text);
}

/** Numerical programs save 5 as `5.0`, `5,0` or `5.000e+00`. */
export function withoutZeroFraction(cell: string): string {
  const value = /^\d{1,2}(?:[.,]\d+)?(?:e[+-]\d+)?$/i.test(cell) ? Number(cell.replace(",", ".")) : Number.NaN;
  return Number.isInteger(value) ? String(value) : cell;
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
