// Works out which of a file's rows and columns are labels. It lists every reading that gives a square matrix, and takes
// one only if the others are implausible.
import { InputError, option } from "@puzzled/runtime";
import { isComment } from "@puzzled/text";
import { fold } from "../engine/network/labels.js";
import { notSquare, type Row, type Rows, strayCell, wrongLength } from "./matrix-rows.js";
import { isNumber, isValue } from "./numbers.js";
import { badLine } from "./source.js";
import { countsUp, usedLength } from "./table.js";

export type Labels = "none" | "rows" | "columns" | "both";

export interface Layout {
  labels: Labels;
  body: Row[];
  rowLabels?: string[];
  header?: { row: Row; corner?: string; labels: string[] };
}

export const LABEL_PLACES = { both: "first row and column", rows: "first column", columns: "first row", none: "" };

export function layoutOf(rows: Rows, stated: Labels | undefined): Layout {
  const all = [...allReadings(rows, stated)];
  // Almost anything can be read as the labels of a single cell.
  const readings = all.some(({ body }) => body.length > 1) ? all.filter(({ body }) => body.length > 1) : all;
  if (!stated) checkTitles(rows, withWords(readings));
  const layout = stated ? readings[0] : (withWords(readings) ?? ofNumbersOnly(readings));
  if (!layout) throw whyNoReading(rows);
  return layout;
}

/** The larger matrices come first. */
function* allReadings({ above, data, minWidth, maxWidth }: Rows, stated: Labels | undefined): Generator<Layout> {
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
          (hasRowLabels ? row.first !== "" : isValue(row.first));
        if (body.length < size || !body.every(fits)) continue;
        const rowLabels = hasRowLabels ? body.map((row) => row.first) : undefined;
        const header = headerOf(top.at(-1), size, rowLabels, stated);
        if (top.some((row) => row !== header?.row && row.number >= (data[0]?.number ?? Infinity))) continue;
        // Where zeros are written out, a blank column is only a trailing separator.
        if (writesZeros && width > minWidth && !header) continue;
        const labels = hasRowLabels ? (header ? "both" : "rows") : header ? "columns" : "none";
        if (labels === (stated ?? labels)) yield { labels, body, header, rowLabels };
      }
    }
  }
}

function headerOf(row: Row | undefined, size: number, rowLabels?: string[], stated?: Labels): Layout["header"] {
  if (!row || stated === "none" || stated === "rows") return undefined;
  const cells = row.cells();
  cells.length = usedLength(cells);
  const namesRow = (cell: string): boolean => rowLabels?.some((label) => fold(label) === fold(cell)) ?? false;
  if (isComment(row.text) && !cells.every(isComment) && !cells.slice(-2).every(namesRow)) {
    // NumPy writes its header as a comment. Only the user can say that it is one.
    if (stated !== "columns") return undefined;
    cells.splice(0, 1, ...[cells[0].replace(/^#(\s+|$)/, "")].filter(Boolean));
  }
  const corner = rowLabels && cells.length === size + 1 ? cells.shift() : undefined;
  // A label followed by numbers or blanks is a row of the matrix.
  const isRow = row.isNumeric && row.length > 1 && rowLabels && corner === undefined && !namesRow(row.first);
  return !isRow && cells.length === size && !cells.includes("") ? { row, corner, labels: cells } : undefined;
}

function isNumbering(labels: readonly string[]): boolean {
  return countsUp(labels.toSorted((first, second) => Number(first) - Number(second)));
}

function areDistinct(labels: readonly string[] = []): boolean {
  return new Set(labels).size === labels.length;
}

function labelsAgree({ header, rowLabels }: Layout): boolean {
  const ofRows = new Set(rowLabels);
  return header !== undefined && areDistinct(header.labels) && header.labels.every((label) => ofRows.has(label));
}

/** A word cannot be a cell, so a reading that takes it for a label is right. One that explains the header is best. */
function withWords(readings: Layout[]): Layout | undefined {
  const hasWordRows = ({ rowLabels = [] }: Layout): boolean => !rowLabels.every(isValue);
  const headed = readings.filter((reading) => {
    const { corner = "", labels } = reading.header ?? { labels: [] };
    const words = labels.filter((label) => !isValue(label)).length;
    if (words === 0) return labelsAgree(reading) && !isValue(corner);
    // A word among numbers, as in "0,x,3", is a slip in the first row.
    if (corner !== "" && isValue(corner))
      return words === labels.length && areDistinct(labels) && (words > 1 || hasWordRows(reading));
    return areDistinct([corner, ...labels]) || 2 * words > labels.length;
  });
  return (
    headed.find((reading) => reading.labels === "columns" || hasWordRows(reading)) ??
    headed[0] ??
    readings.find((reading) => reading.labels === "rows" && hasWordRows(reading)) ??
    readings.find((reading) => hasWordRows(reading) && countsUp(reading.header?.labels ?? []))
  );
}

/** Numbers are labels only if the matrix is not square without them, or they agree on both sides of an empty corner. */
function ofNumbersOnly(readings: Layout[]): Layout | undefined {
  const plain = readings.find(({ labels }) => labels === "none");
  const labelled = readings.filter(
    ({ labels, header, rowLabels }) => labels !== "none" && areDistinct(header?.labels) && areDistinct(rowLabels),
  );
  // A short first row of 0 and 1 is likelier to be ragged than to be a header without its corner.
  const both = labelled.find(
    ({ labels, header, body }) => labels === "both" && body.length > (header?.corner === undefined ? 2 : 1),
  );
  if (both?.header) {
    const { corner, labels } = both.header;
    const isCornerAlone = corner === "" && both.body.some((row, index) => row.cells()[index + 1] !== "");
    if (labelsAgree(both) && (!plain || isCornerAlone)) return both;
    // A symmetric table of costs also has a first row like its first column, so agreement alone raises no doubt.
    const onlyOnes = (): boolean =>
      both.body.every((row) => row.cells().every((cell, index) => index === 0 || /^[01]?$/.test(cell)));
    const isLikely =
      labels.length > 2
        ? isNumbering(labels) || (corner === "" && onlyOnes())
        : isNumbering(labels) && labels.includes("2") && onlyOnes();
    if ((labelsAgree(both) && isLikely) || (isCornerAlone && labels.length > 2)) throw inDoubt(both, plain);
  }
  const oneSided = labelled.filter(({ labels }) => labels !== "both");
  const numbered = oneSided.find(
    ({ header, rowLabels, body }) => body.length > 2 && isNumbering(header?.labels ?? rowLabels ?? []),
  );
  if (plain ? numbered : !numbered && oneSided.length > 0) throw inDoubt(numbered ?? oneSided[0], plain);
  return plain ?? numbered;
}

function inDoubt({ labels, header, body }: Layout, plain: Layout | undefined): InputError {
  const otherwise = plain ? `or part of the matrix (${option("labels", "none")})` : "or else the matrix is not square";
  const message = `the numbers of the ${LABEL_PLACES[labels]} may be labels (${option("labels", labels)}), ${otherwise}`;
  const line = (header?.row ?? body[0]).number;
  return new InputError(plain ? "AMBIGUOUS_FILE" : "NOT_SQUARE", message, { line, field: "labels" });
}

/** A line above the matrix is no title if it is mostly numbers, or names several rows: it is a row or header with a slip. */
function checkTitles({ above, minWidth }: Rows, layout: Layout | undefined): void {
  const labels = new Set(layout?.labels === "rows" ? layout.rowLabels?.map(fold) : []);
  for (const row of above.filter((each) => !each.isNumeric && each !== layout?.header?.row)) {
    const cells = row.cells().filter(Boolean);
    const isBrokenRow =
      row.used >= minWidth &&
      ((isValue(row.first) && row.first !== "") || 2 * cells.filter(isValue).length > cells.length);
    if (isBrokenRow && !isComment(row.text)) throw strayCell(row);
    const named = cells.filter((cell) => labels.has(fold(cell))).length;
    if (named < Math.max(2, cells.length / 2) || /^\s*(#|%|\/\/)$/.test(row.first)) continue;
    throw badLine("RAGGED_ROW", row.number, `the header has ${cells.length} labels`, cells.length, `${labels.size}`);
  }
}

function whyNoReading({ above, data, minWidth }: Rows): InputError {
  const filled = data.filter((row) => row.used > 0);
  const last = filled.at(-1);
  const before = above.findLast((row) => row.used > 0);
  if (!last)
    return new InputError("EMPTY_FILE", "the file has no rows of numbers; expected a matrix", { line: before?.number });
  if (before && !before.isNumeric && 2 * before.cells().filter(isNumber).length >= before.used)
    return strayCell(before);
  if (filled[0].length < minWidth) return wrongLength(filled[0], minWidth);
  const words = filled.filter((row) => !isValue(row.first));
  if (words.length > 0 && 2 * words.length < filled.length) return strayCell(words[0], 0);
  const bare = words.length > 0 ? filled.slice(1).find((row) => row.first === "") : undefined;
  if (bare) return badLine("BAD_LABEL", bare.number, "the row has no label", "", "one, like the others");
  return notSquare(filled.length, words.length > 0 ? minWidth - 1 : minWidth, last);
}
