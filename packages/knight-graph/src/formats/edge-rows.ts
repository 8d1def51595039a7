// The rows of an edge list, without its comments.
import { quote } from "@puzzled/runtime";
import { type CsvRow, isComment, type Separator } from "@puzzled/text";
import { isValue } from "./numbers.js";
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

/** `warn` is told of each row whose first label starts like a comment, unless other rows show that it is a vertex. */
export function* edgeRows(text: string, separator: Separator, warn?: Warn): Generator<CsvRow> {
  let known: { labels: Set<string>; width: number } | undefined;
  function isData({ text: line, cells, number }: CsvRow): boolean {
    if (!isComment(line)) return true;
    if (cells.length < 2 || (separator === " " && PLAIN_COMMENT.test(line))) return false;
    known ??= labelsIn(text, separator);
    if (!isEdge(cells) && (separator === " " || cells.length !== known.width)) return false;
    if (known.labels.has(cells[0]) || cells[0] === "#") return true;
    if (PLAIN_COMMENT.test(line)) return false;
    const isCommentedOut = known.labels.has(cells[0].replace(/^(?:#|%|\/\/)/, ""));
    const isRow = !isCommentedOut && (separator !== " " || known.labels.has(cells[1]));
    if (isRow) warn?.(number, "read as data; a comment needs a space after its mark");
    else warn?.(number, `${quote(line)} is taken for a comment`);
    return isRow;
  }
  for (const row of tableRows(text, separator)) {
    row.cells = tidy(row.cells, separator);
    if (row.cells.length > 0 && isData(row)) yield row;
  }
}

/** The cells that are sure to be no comment, and the length of the last row that is sure to be data. */
function labelsIn(text: string, separator: Separator): { labels: Set<string>; width: number } {
  const known = { labels: new Set<string>(), width: 0 };
  for (const { text: line, cells } of tableRows(text, separator)) {
    if (!isComment(line)) known.width = usedLength(cells);
    const sure = !isComment(line) ? cells : PLAIN_COMMENT.test(line) ? [] : cells.slice(1).filter(isComment);
    for (const cell of sure) known.labels.add(cell);
  }
  return known;
}
