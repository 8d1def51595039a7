// Works out which of a file's rows and columns are labels. It lists every reading that gives a square
// matrix, and takes one only where the others are not to be believed.
import { InputError } from "@puzzled/runtime";
import { fold } from "../engine/network/labels.js";
import { notSquare, type Row, type Rows, raggedRow, strayCell } from "./matrix-rows.js";
import { isNumber, isNumberOrBlank } from "./numbers.js";
import { cellsOf, isComment, type Separator, usedLength } from "./table.js";

export type Labels = "none" | "rows" | "columns" | "both";

export interface Layout {
  labels: Labels;
  body: Row[];
  rowLabels?: string[];
  header?: Header;
}

export interface Header {
  row: Row;
  corner?: string;
  labels: string[];
}

export function layoutOf(rows: Rows, stated: Labels | undefined): Layout {
  if (!stated) checkFirstRowHasNoSlip(rows);
  const all = [...allReadings(rows, stated)];
  // Almost anything can be read as the labels of a single cell.
  const larger = all.filter(({ body }) => body.length > 1);
  const readings = larger.length > 0 ? larger : all;
  const layout = stated ? readings[0] : (withWords(readings) ?? ofNumbersOnly(readings, rows.separator));
  if (!layout) throw whyNoReading(rows);
  if (!stated) checkNoHeaderIsMissed(layout, rows);
  return layout;
}

/** The larger matrices come first. */
function* allReadings(rows: Rows, stated: Labels | undefined): Generator<Layout> {
  const { above, data, minWidth, maxWidth, separator } = rows;
  const all = [...above, ...data];
  const writesZeros = data.some((row, index) => row.hasZero && (index > 0 || data.length === 1));
  // Rows of only separators are a spreadsheet's padding, or else vertices whose zeros are left blank.
  const lists = [all.filter((row) => row.used > 0)];
  for (let end = all.length; !writesZeros && end > 0 && lists.length < 100; end--) {
    lists.push(all.slice(0, end));
    if (all[end - 1].used > 0) break;
  }
  for (let width = Math.min(maxWidth, all.length + 1); width >= minWidth; width--) {
    for (const hasRowLabels of [true, false]) {
      const size = hasRowLabels ? width - 1 : width;
      for (const list of size < 1 ? [] : lists) {
        const top = list.slice(0, -size).filter((row) => row.used > 0);
        const body = list.slice(-size);
        const fits = (row: Row): boolean =>
          row.isNumeric &&
          (row.length >= width || row.used === 0) &&
          (hasRowLabels ? row.first !== "" : isNumberOrBlank(row.first));
        if (body.length < size || !body.every(fits)) continue;
        const ignoresHeader = stated === "none" || stated === "rows";
        const rowLabels = hasRowLabels ? body.map((row) => row.first) : undefined;
        const header = ignoresHeader
          ? undefined
          : headerOf(uncommented(top.at(-1), stated, separator), size, rowLabels, separator);
        if (top.some((row) => row.number !== header?.row.number && row.number >= (data[0]?.number ?? Infinity)))
          continue;
        // Where zeros are written out, a blank column is only a trailing separator.
        if (writesZeros && width > minWidth && !header) continue;
        const labels = hasRowLabels ? (header ? "both" : "rows") : header ? "columns" : "none";
        if (stated && labels !== stated) continue;
        yield { labels, body, header, rowLabels };
      }
    }
  }
}

/** NumPy writes its header as a comment. Only the user can say that it is one. */
function uncommented(row: Row | undefined, stated: Labels | undefined, separator: Separator): Row | undefined {
  if (!row || stated !== "columns" || cellsOf(row.text, separator).every(isComment)) return row;
  return { ...row, text: row.text.replace(/^\s*#\s+/, "") };
}

function headerOf(
  row: Row | undefined,
  size: number,
  rowLabels: string[] | undefined,
  separator: Separator,
): Header | undefined {
  if (!row) return undefined;
  const cells = cellsOf(row.text, separator);
  cells.length = usedLength(cells);
  const corner = rowLabels && cells.length === size + 1 ? cells.shift() : undefined;
  const namesRow = (cell: string): boolean => rowLabels?.some((label) => fold(label) === fold(cell)) ?? false;
  const isRemark = isComment(row.text) && !cells.every(isComment) && !cells.slice(-2).every(namesRow);
  // A label followed by numbers or blanks is a row of the matrix.
  const isRow = row.isNumeric && row.length > 1 && rowLabels && corner === undefined && !namesRow(row.first);
  return !isRow && cells.length === size && !cells.includes("") && !isRemark
    ? { row, corner, labels: cells }
    : undefined;
}

/** Whether the labels are 0, 1, 2, ... or 1, 2, 3, ..., in that order. */
export function countsUp(labels: readonly string[]): boolean {
  return (
    (labels[0] === "0" || labels[0] === "1") &&
    labels.every((label, index) => label === String(Number(labels[0]) + index))
  );
}

function isNumbering(labels: readonly string[]): boolean {
  return countsUp(labels.toSorted((first, second) => Number(first) - Number(second)));
}

function areDistinct(labels: readonly string[]): boolean {
  return new Set(labels).size === labels.length;
}

function labelsAgree({ header, rowLabels }: Layout): boolean {
  const ofRows = new Set(rowLabels);
  return header !== undefined && areDistinct(header.labels) && header.labels.every((label) => ofRows.has(label));
}

/** A word cannot be a cell, so a reading that takes it for a label is right. One that explains the header is best. */
function withWords(readings: Layout[]): Layout | undefined {
  const isWord = (label: string): boolean => !isNumberOrBlank(label);
  const hasWordRows = ({ rowLabels = [] }: Layout): boolean => rowLabels.some(isWord);
  const headed = readings.filter((reading) => {
    const { header } = reading;
    if (!header) return false;
    const words = header.labels.filter(isWord).length;
    // A word among repeated numbers is a slip in a row.
    if (words > 0) return areDistinct([header.corner ?? "", ...header.labels]) || 2 * words > header.labels.length;
    return labelsAgree(reading) && isWord(header.corner ?? "");
  });
  return (
    headed.find((reading) => reading.labels === "columns" || hasWordRows(reading)) ??
    headed[0] ??
    readings.find((reading) => reading.labels === "rows" && hasWordRows(reading)) ??
    readings.find((reading) => hasWordRows(reading) && countsUp(reading.header?.labels ?? []))
  );
}

function ofNumbersOnly(readings: Layout[], separator: Separator): Layout | undefined {
  const plain = readings.find(({ labels }) => labels === "none");
  const labelled = readings.filter(
    ({ labels, header, rowLabels }) =>
      labels !== "none" && areDistinct(header?.labels ?? []) && areDistinct(rowLabels ?? []),
  );
  // A short first row of 0 and 1 is likelier to be ragged than to be a header without its corner.
  const both = labelled.find(
    ({ labels, header, body }) => labels === "both" && body.length > (header?.corner === undefined ? 2 : 1),
  );
  if (both?.header) {
    const { corner, labels } = both.header;
    const inner = both.body.map((row) => cellsOf(row.text, separator).slice(1));
    const isCornerAlone = corner === "" && inner.some((cells, index) => cells[index] !== "");
    const isPlainGraph = inner.every((cells) => cells.every((cell) => /^[01]?$/.test(cell)));
    if (labelsAgree(both) && (!plain || (isCornerAlone && both.body.some((row) => row.hasZero)))) return both;
    // A symmetric table of costs also has a first row like its first column, so it takes more than that.
    const isLikely =
      labelsAgree(both) &&
      (labels.length > 2
        ? isNumbering(labels) || (corner === "" && isPlainGraph)
        : isCornerAlone || (isNumbering(labels) && labels.includes("2") && isPlainGraph));
    if (isLikely || (isCornerAlone && labels.length > 2)) throw inDoubt(both, plain);
  }
  const oneSided = labelled.filter(({ labels }) => labels !== "both");
  const numbered = oneSided.find(
    ({ header, rowLabels, body }) => body.length > 2 && isNumbering(header?.labels ?? rowLabels ?? []),
  );
  if (plain && numbered) throw inDoubt(numbered, plain);
  if (!plain && !numbered && oneSided.length > 0) throw inDoubt(oneSided[0], undefined);
  return plain ?? numbered;
}

function inDoubt({ labels, header, body }: Layout, plain: Layout | undefined): InputError {
  const where = { both: "first row and column", rows: "first column", columns: "first row", none: "" }[labels];
  const otherwise = plain ? "or part of the matrix (--labels none)" : "or else the matrix is not square";
  const message = `the numbers of the ${where} may be labels (--labels ${labels}), ${otherwise}`;
  return new InputError(plain ? "AMBIGUOUS_FILE" : "NOT_SQUARE", message, {
    line: (header?.row ?? body[0]).number,
    field: "labels",
  });
}

/** A first row such as `0,inf,3` is no title or header. Taking it for one would turn the first column into labels. */
function checkFirstRowHasNoSlip({ above, data, minWidth, maxWidth, separator }: Rows): void {
  const row = above.at(-1);
  if (!row || row.isNumeric || !isNumber(row.first)) return;
  const filled = data.filter(({ used }) => used > 0);
  const makesSquare = row.used === filled.length + 1 && row.used >= minWidth && row.used <= maxWidth;
  if (!makesSquare || !filled.every(({ first }) => isNumberOrBlank(first))) return;
  const rest = cellsOf(row.text, separator).slice(1, row.used);
  const couldBeLabels = rest.length > 1 && areDistinct(rest) && !rest.some(isNumberOrBlank);
  if (!couldBeLabels) throw strayCell(row, separator);
}

/** A line that names several of the rows is a header with a slip in it. Skipping it could misplace the columns. */
function checkNoHeaderIsMissed({ labels, body, rowLabels }: Layout, { above, separator }: Rows): void {
  const row = above.findLast(({ number, used }) => used > 0 && number < body[0].number);
  if (labels !== "rows" || !row || (isComment(row.text) && separator === " ")) return;
  const known = new Set(rowLabels?.map(fold));
  const cells = cellsOf(row.text, separator).filter((cell) => cell !== "");
  if (cells.filter((cell) => known.has(fold(cell))).length < Math.max(2, cells.length / 2)) return;
  throw wrongHeader(row, cells.length, body.length);
}

function wrongHeader(row: Row, found: number, expected: number): InputError {
  return new InputError("RAGGED_ROW", `the header has ${found} labels; expected ${expected}, one for each column`, {
    line: row.number,
    value: found,
    expected,
  });
}

function whyNoReading({ above, data, minWidth, separator }: Rows): InputError {
  const filled = data.filter((row) => row.used > 0);
  const before = above.findLast((row) => row.used > 0);
  if (before && !before.isNumeric) {
    // The first row, with a slip in it, was taken for a title.
    const numbers = cellsOf(before.text, separator).filter(isNumber).length;
    if (filled.length === 0 || 2 * numbers >= before.used) return strayCell(before, separator);
  }
  const last = filled.at(-1);
  if (!last)
    return new InputError("EMPTY_FILE", "the file has no rows of numbers; expected a matrix", { line: before?.number });
  if (filled[0].length < minWidth) return raggedRow(filled[0], minWidth);
  const words = filled.filter((row) => !isNumberOrBlank(row.first));
  if (words.length > 0 && 2 * words.length < filled.length) return strayCell(words[0], separator, 0);
  const unlabelled = words.length > 0 ? filled.slice(1).find((row) => row.first === "") : undefined;
  if (unlabelled)
    return new InputError("BAD_LABEL", "the row has no label; expected one, like the others", {
      line: unlabelled.number,
    });
  return notSquare(filled.length, words.length > 0 ? minWidth - 1 : minWidth, last);
}
