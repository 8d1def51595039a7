// Works out which of a file's rows and columns are labels. It lists every reading that gives a square matrix, and takes
// one only if the others are implausible.
import { InputError, option, quote } from "@puzzled/runtime";
import { isComment } from "@puzzled/text";
import { fold } from "../engine/network/labels.js";
import { firstFault, type Row, type Rows } from "./matrix-rows.js";
import { isNumber, isValue } from "./numbers.js";
import type { Warn } from "./source.js";
import { countsUp, PLAIN_COMMENT, usedLength } from "./table.js";

export type Labels = "none" | "rows" | "columns" | "both";

export type Header = { row: Row; corner?: string; labels: string[] };

export interface Layout {
  labels: Labels;
  body: Row[];
  rowLabels?: string[];
  header?: Header;
}

const PLACES = { both: "first row and column", rows: "first column", columns: "first row", none: "" };

export function layoutOf(rows: Rows, stated: Labels | undefined, warn: Warn): Layout {
  const all = [...allReadings(rows, stated)];
  // Almost anything can be read as the labels of a single cell.
  const readings = all.some(({ body }) => body.length > 1) ? all.filter(({ body }) => body.length > 1) : all;
  const numeric = readings.filter((each) => labelsOf(each).every(isValue));
  const layout = stated ? readings[0] : (withWords(readings) ?? ofNumbersOnly(numeric));
  if (!layout) throw firstFault(rows);
  const { labels, header, body } = layout;
  const top = (header?.row ?? body[0]).number;
  for (const { number, used, text } of rows.above)
    if (number < top && used > 1 && !PLAIN_COMMENT.test(text)) warn(number, `${quote(text)} is taken for a title`);
  if (stated || hasWordedRows(layout)) return layout;
  // Numbers may be labels or cells, blanks may be zeros or padding, and words with spaces between them may be a title.
  const isNumberInDoubt =
    labels === "none" ? numeric.some((each) => each.body.length > 2 && labelsAgree(each)) : numeric.includes(layout);
  const hasBlanks = !rows.writesZeros && body.some((row) => row.cells().includes(""));
  const placing = labels === "none" ? "no labels" : `labels in the ${PLACES[labels]}`;
  if (isNumberInDoubt || hasBlanks || /\S \S/.test(header?.row.text ?? ""))
    warn(top, `read as ${body.length} vertices with ${placing}; ${option("labels")} changes that`);
  return layout;
}

/** The larger matrices come first. */
function* allReadings({ above, data, width, writesZeros }: Rows, stated: Labels | undefined): Generator<Layout> {
  const all = [...above, ...data];
  // Rows of only separators are a spreadsheet's padding, or else vertices whose zeros are left blank.
  const lists = [all.filter((row) => row.used > 0)];
  for (let end = all.length; !writesZeros && end > 0 && lists.length < 100; end--) {
    lists.push(all.slice(0, end));
    if (all[end - 1].used > 0) break;
  }
  const widest = data.reduce((most, { used }) => Math.max(most, used), 1);
  for (let columns = Math.min(width, all.length + 1); columns >= widest; columns--) {
    for (const hasRowLabels of [true, false]) {
      const size = hasRowLabels ? columns - 1 : columns;
      const fits = ({ isNumeric, length, used, first }: Row): boolean =>
        isNumeric && (length >= columns || used === 0) && (hasRowLabels ? first !== "" : isValue(first));
      for (const list of lists) {
        const body = list.slice(-size);
        if (body.length !== size || !body.every(fits)) continue;
        const rowLabels = hasRowLabels ? body.map((row) => row.first) : undefined;
        const top = list.slice(0, -size).filter((row) => row.used > 0);
        const header = headerOf(top.at(-1), size, rowLabels, stated);
        if (top.some((row) => row !== header?.row && row.number >= data[0].number)) continue;
        // Where zeros are written out, a blank column is only a trailing separator.
        if (writesZeros && columns > widest && !header) continue;
        const labels = hasRowLabels ? (header ? "both" : "rows") : header ? "columns" : "none";
        if (labels === (stated ?? labels)) yield { labels, body, header, rowLabels };
      }
    }
  }
}

function headerOf(row: Row | undefined, size: number, rowLabels?: string[], stated?: Labels): Header | undefined {
  if (!row || stated === "none" || stated === "rows") return undefined;
  const cells = row.cells();
  cells.length = usedLength(cells);
  const ofRows = new Set(rowLabels?.map(fold));
  // A line that names several rows is their header, even if it has a slip or starts like a comment.
  const namesRows = cells.filter((cell) => !isValue(cell) && ofRows.has(fold(cell))).length > 1;
  if (isComment(row.text) && !namesRows && !(size > 1 && cells.every(isComment))) {
    // NumPy writes its header as a comment. Only the user can say that it is one.
    if (stated !== "columns") return undefined;
    cells.splice(0, 1, ...[cells[0].replace(/^#(\s+|$)/, "")].filter(Boolean));
  }
  const corner = rowLabels && (cells.length > size || cells[0] === "") ? cells.shift() : undefined;
  // A label followed by numbers or blanks is a row of the matrix.
  const isRow = row.isNumeric && row.length > 1 && rowLabels && corner === undefined && !ofRows.has(fold(row.first));
  const isWhole = !isRow && cells.length === size && !cells.includes("");
  return namesRows || isWhole ? { row, corner, labels: cells } : undefined;
}

const labelsOf = ({ header, rowLabels }: Layout): string[] => header?.labels ?? rowLabels ?? [];
const hasWordedRows = ({ rowLabels = [] }: Layout): boolean => !rowLabels.every(isValue);
const areDistinct = (labels: string[]): boolean => new Set(labels).size === labels.length;
const isNumbering = (labels: string[]): boolean => countsUp(labels.toSorted((a, b) => Number(a) - Number(b)));
const isZeroOrOne = (cell: string): boolean => /^([01](\.0*)?)?$/.test(cell);

function labelsAgree({ header, rowLabels }: Layout): boolean {
  const ofRows = new Set(rowLabels);
  return header !== undefined && areDistinct(header.labels) && header.labels.every((label) => ofRows.has(label));
}

/** A word cannot be a cell, so a reading that takes it for a label is right. One that explains the header is best. */
function withWords(readings: Layout[]): Layout | undefined {
  function hasWordedHeader(reading: Layout): boolean {
    const { corner = "", labels = [] } = reading.header ?? {};
    const words = labels.filter((label) => !isValue(label)).length;
    // A word among numbers, as in "0,x,3", is a slip in the first row.
    if (isNumber(corner)) return words > 1 && areDistinct(labels);
    return words > 0 ? areDistinct(labels) || 2 * words > labels.length : labelsAgree(reading) && !isValue(corner);
  }
  const headed = readings.filter(hasWordedHeader);
  const others = readings.filter((each) => hasWordedRows(each) && (!each.header || countsUp(each.header.labels)));
  const likeliest = headed.find(labelsAgree) ?? headed.find((each) => !each.rowLabels || hasWordedRows(each));
  return likeliest ?? headed[0] ?? others[0];
}

/** Numbers are labels only if they count the rows or agree on both sides, and cannot as well be cells. */
function ofNumbersOnly(readings: Layout[]): Layout | undefined {
  const plain = readings.find(({ labels }) => labels === "none");
  const both = readings.find((each) => each.body.length > 1 && labelsAgree(each));
  if (both) {
    const { labels, corner } = both.header as Header;
    // A blank corner is no cell unless the whole diagonal is blank. A short first row of 0 and 1 is likely to be ragged.
    const isSure = plain
      ? corner === "" && both.body.some((row, at) => row.cells()[at + 1])
      : corner !== undefined || labels.length > 2;
    if (isSure) return both;
    // A symmetric table of costs also has a first row like its first column, so it takes two more signs to refuse it.
    const holdsOnes = both.body.every((row) => row.cells().slice(1).every(isZeroOrOne));
    const signs = [labels.length > 2, holdsOnes, isNumbering(labels) && labels.includes("2")];
    if (plain && signs.filter(Boolean).length > 1) throw inDoubt(both, plain);
  }
  const oneSided = readings.filter((each) => !each.header !== !each.rowLabels && areDistinct(labelsOf(each)));
  const numbered = oneSided.find((each) => each.body.length > 2 && isNumbering(labelsOf(each)));
  if (plain ? numbered : !numbered && oneSided.length > 0) throw inDoubt(numbered ?? oneSided[0], plain);
  return plain ?? numbered;
}

function inDoubt({ labels, header, body }: Layout, plain: Layout | undefined): InputError {
  const otherwise = plain ? `or part of the matrix (${option("labels", "none")})` : "or else the matrix is not square";
  const message = `the numbers of the ${PLACES[labels]} may be labels (${option("labels", labels)}), ${otherwise}`;
  const line = (header?.row ?? body[0]).number;
  return new InputError(plain ? "AMBIGUOUS_FILE" : "NOT_SQUARE", message, { line, field: "labels" });
}
