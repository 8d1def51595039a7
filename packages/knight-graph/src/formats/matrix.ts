import { checkLimit, InputError, quote } from "@puzzled/runtime";
import { Budget } from "../engine/budget.js";
import { adjacencyOf, type Weight } from "../engine/network/adjacency.js";
import { LabelIndex } from "../engine/network/labels.js";
import { Network } from "../engine/network/network.js";
import { countsUp, type Labels, type Layout, layoutOf } from "./matrix-layout.js";
import { rowsOf } from "./matrix-rows.js";
import { isNumber, isNumberOrBlank, WeightReader } from "./numbers.js";
import { type Source, textOf } from "./source.js";
import { cellsOf, likelySeparators, type TableOptions } from "./table.js";

export interface MatrixOptions extends TableOptions {
  /** Where the labels are. Default: detected, and an error if that is in doubt. */
  labels?: Labels;
}

const BYTES_PER_EDGE = 80;
const EDGES_PER_RESERVATION = 2 ** 16;

/** Reads an adjacency matrix from CSV. A cell that is not zero is an edge from its row to its column. */
export function readMatrix(source: Source, options: MatrixOptions = {}): Network {
  const budget = new Budget(options);
  const text = textOf(source, "a matrix", 2, budget);
  const [separator] = likelySeparators(text, options, (cells) => cells.slice(1).every(isNumberOrBlank));
  const layout = layoutOf(rowsOf(text, separator, budget), options.labels);
  const { body } = layout;
  checkLimit(budget.limits, "maxVertices", body.length, "the matrix's number of rows");
  const { labels, vertexOfColumn } = matchLabels(layout);
  const skipped = layout.rowLabels ? 1 : 0;
  const reader = new WeightReader(options, function* () {
    for (const row of body) yield* cellsOf(row.text, separator).slice(skipped);
  });
  const edges = { sources: [] as number[], targets: [] as number[], weights: [] as Weight[] };
  for (const [vertex, row] of body.entries()) {
    budget.spend(30 * row.text.length);
    const cells = cellsOf(row.text, separator);
    for (let column = 0; column < row.used - skipped; column++) {
      const weight = reader.read(cells[column + skipped], row.number);
      if (weight === 0) continue;
      edges.sources.push(vertex);
      edges.targets.push(vertexOfColumn[column]);
      if (edges.weights.push(weight) % EDGES_PER_RESERVATION === 0)
        budget.reserve(EDGES_PER_RESERVATION * BYTES_PER_EDGE);
    }
  }
  return new Network(adjacencyOf(body.length, edges), labels, options.weighted ?? false);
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
    const message = `the column ${quote(label)} has no row of its own with that label; to take the columns in the rows' order, use --labels rows`;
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
