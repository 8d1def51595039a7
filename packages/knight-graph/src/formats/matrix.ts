import { checkLimit, InputError, option, quote } from "@puzzled/runtime";
import { isComment } from "@puzzled/text";
import { Budget } from "../engine/budget.js";
import { adjacencyOf, type Weight } from "../engine/network/adjacency.js";
import { LabelIndex } from "../engine/network/labels.js";
import { Network } from "../engine/network/network.js";
import { LABEL_PLACES, type Labels, type Layout, layoutOf } from "./matrix-layout.js";
import { rowsOf } from "./matrix-rows.js";
import { isNumber, isValue, WeightReader } from "./numbers.js";
import { type Source, textOf, warn } from "./source.js";
import { countsUp, labelOf, likelySeparators, type TableOptions } from "./table.js";

export interface MatrixOptions extends TableOptions {
  /** Where the labels are. Default: detected, and an error if that is in doubt. */
  labels?: Labels;
}

const BYTES_PER_EDGE = 80;
const EDGES_PER_RESERVATION = 2 ** 16;

/** Reads an adjacency matrix from CSV. A cell that is not zero is an edge from its row to its column. */
export function readMatrix(source: Source, options: MatrixOptions = {}): Network {
  const budget = new Budget(options);
  const text = textOf(source, "a matrix", 2, budget, options.encoding);
  const [separator] = likelySeparators(text, options, (cells) => cells.slice(1).every(isValue));
  const rows = rowsOf(text, separator, budget);
  const layout = layoutOf(rows, options.labels);
  const { body, header, rowLabels } = layout;
  const top = (header?.row ?? body[0]).number;
  for (const { number, used, text } of rows.above.filter(({ number }) => number < top).slice(-10)) {
    if (used > 1 && !isComment(text)) warn(options, number, `${quote(text)} is taken for a title`);
  }
  // Numbers might be cells, and words with spaces between them might be a title.
  const isChoice =
    (header?.labels ?? rowLabels)?.every(isValue) ||
    ((rowLabels ?? []).every(isValue) && /\S \S/.test(header?.row.text ?? ""));
  if (isChoice && !options.labels) {
    warn(options, top, `labels are taken from the ${LABEL_PLACES[layout.labels]}; ${option("labels")} says otherwise`);
  }
  checkLimit(budget.limits, "maxVertices", body.length, "the matrix's number of rows");
  const { labels, vertexOfColumn } = matchLabels(layout);
  const skipped = rowLabels ? 1 : 0;
  const reader = new WeightReader(options, function* () {
    for (const row of body) yield* row.cells().slice(skipped);
  });
  const edges = { sources: [] as number[], targets: [] as number[], weights: [] as Weight[] };
  for (const [vertex, row] of body.entries()) {
    budget.spend(30 * row.text.length);
    const cells = row.cells();
    for (let column = 0; column < row.used - skipped; column++) {
      const weight = reader.read(cells[column + skipped], row.number);
      if (weight === 0) continue;
      edges.sources.push(vertex);
      edges.targets.push(vertexOfColumn[column]);
      if (edges.weights.push(weight) % EDGES_PER_RESERVATION === 0)
        budget.reserve(EDGES_PER_RESERVATION * BYTES_PER_EDGE);
    }
  }
  return new Network(adjacencyOf(body.length, edges), labels?.map(labelOf), options.weighted ?? false);
}

function matchLabels({ body, rowLabels, header }: Layout): { labels: string[] | undefined; vertexOfColumn: number[] } {
  const inOrder = body.map((_, index) => index);
  if (rowLabels) checkDistinct(rowLabels, (index) => body[index].number);
  if (header) checkDistinct(header.labels, () => header.row.number);
  if (!rowLabels || !header) return { labels: rowLabels ?? header?.labels, vertexOfColumn: inOrder };
  // A data frame writes plain numbers along the side that it has no names for.
  if (countsUp(rowLabels) && !header.labels.some(isNumber)) return { labels: header.labels, vertexOfColumn: inOrder };
  if (countsUp(header.labels) && !rowLabels.some(isNumber)) return { labels: rowLabels, vertexOfColumn: inOrder };
  const index = new LabelIndex(rowLabels);
  const taken = new Set<number>();
  const vertexOfColumn = header.labels.map((label) => {
    const vertex = index.find(label);
    if (vertex !== undefined && !taken.has(vertex)) {
      taken.add(vertex);
      return vertex;
    }
    const message = `the column ${quote(label)} has no row of its own with that label; to take the columns in the rows' order, use ${option("labels", "rows")}`;
    throw new InputError("BAD_LABEL", message, {
      line: header.row.number,
      value: label.slice(0, 60),
      expected: "a row's label",
    });
  });
  return { labels: rowLabels, vertexOfColumn };
}

function checkDistinct(labels: string[], lineOf: (index: number) => number): void {
  const seen = new Set<string>();
  for (const [index, label] of labels.entries()) {
    if (seen.size === seen.add(label).size) {
      const facts = { line: lineOf(index), value: label.slice(0, 60), expected: "a new label" };
      throw new InputError("BAD_LABEL", `the label ${quote(label)} is used twice; expected one for each vertex`, facts);
    }
  }
}
