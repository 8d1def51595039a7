// The rows of an edge list, without its comments.
import { quote } from "@puzzled/runtime";
import { type CsvRow, isComment, type Separator } from "@puzzled/text";
import { isNumber, isValue } from "./numbers.js";
import type { Warn } from "./source.js";
import { PLAIN_COMMENT, tableRows, usedLength } from "./table.js";

/** The cells without trailing blanks or a trailing comment, and with networkx's `{'weight': 2}` as one cell. */
export function tidy(cells: string[], separator: Separator): string[] {
  const comment = separator === " " ? cells.indexOf("#", 2) : -1;
  cells.length = comment < 0 ? usedLength(cells) : comment;
  const at = cells.at(-1)?.endsWith("}") ? cells.findIndex((cell, index) => index > 1 && cell[0] === "{") : -1;
  return at < 0 ? cells : [...cells.slice(0, at), cells.slice(at).join(separator)];
}

/** Two labels, and perhaps a number or a dictionary. */
export function isEdge(cells: string[]): boolean {
  const [source, target, third = ""] = cells;
  return Boolean(source && target) && cells.length <= 3 && (isValue(third) || third.startsWith("{"));
}

/** `warn` is told of each row that starts like a comment and could be an edge, unless other rows show which it is. */
export function* edgeRows(text: string, separator: Separator, warn?: Warn): Generator<CsvRow> {
  let known: Known | undefined;
  function isData({ text: line, cells, number }: CsvRow): boolean {
    if (!isComment(line)) return true;
    const [isPlain, isQuoted] = [PLAIN_COMMENT.test(line), /^\s*"/.test(line)];
    if (cells.length < 2 || (separator === " " && isPlain)) return false;
    known ??= labelsIn(text, separator);
    const { labels, widths, sample } = known;
    if (!isEdge(cells) && (separator === " " || !widths.has(cells.length))) return false;
    if (labels.has(cells[0]) || cells[0] === "#") return true;
    const unmarked = cells[0].replace(/^(?:#+|%+|\/\/+) */, "");
    const isCommentedOut = !isQuoted && (labels.has(unmarked) || (isPlain && isNumber(unmarked) && isNumber(cells[1])));
    // Prose has a space after its commas, where the file's rows have none.
    const isProse = isPlain && /[,;] /.test(line) && !/[,;] /.test(sample?.text ?? "");
    const isRow =
      !isCommentedOut && (isQuoted || (!isProse && (labels.has(cells[1]) || (!isPlain && separator !== " "))));
    const isHeading = isPlain && !isCommentedOut && number < (sample?.number ?? 0) && !cells.some(isNumber);
    if (isRow) warn?.(number, "read as data, since it has the cells of an edge; remove the line if it is a comment");
    else if (!isHeading)
      warn?.(number, `${quote(line)} is taken for a comment; quote its first label if it is an edge`);
    return isRow;
  }
  for (const row of tableRows(text, separator)) {
    row.cells = tidy(row.cells, separator);
    if (row.cells.length > 0 && isData(row)) yield row;
  }
}

/** Of the rows that are sure to be no comment: their cells, their lengths, and the first of them. */
type Known = { labels: Set<string>; widths: Set<number>; sample?: CsvRow };

function labelsIn(text: string, separator: Separator): Known {
  const known: Known = { labels: new Set(), widths: new Set() };
  for (const row of tableRows(text, separator)) {
    const { text: line, cells } = row;
    if (!isComment(line)) known.widths.add(usedLength(cells));
    if (!isComment(line) && cells.length > 1) known.sample ??= row;
    const sure = !isComment(line) ? cells : PLAIN_COMMENT.test(line) ? [] : cells.slice(1).filter(isComment);
    for (const cell of sure) known.labels.add(cell);
  }
  return known;
}
