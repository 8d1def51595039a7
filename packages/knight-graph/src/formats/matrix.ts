import { checkLimit, option, quote } from "@puzzled/runtime";
import { Budget } from "../engine/budget.js";
import { adjacencyOf, type Weight } from "../engine/network/adjacency.js";
import { LabelIndex } from "../engine/network/labels.js";
import { Network } from "../engine/network/network.js";
import { type Header, type Labels, layoutOf } from "./matrix-layout.js";
import { rowsOf } from "./matrix-rows.js";
import { isNumber, isValue, weightReader } from "./numbers.js";
import { badLine, type Source, textOf, warner } from "./source.js";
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
  const text = textOf(source, "a matrix", 2, options);
  const [separator] = likelySeparators(text, options, (cells) => cells.slice(1).every(isValue));
  const { body, rowLabels, header } = layoutOf(rowsOf(text, separator, budget), options.labels, warner(options));
  checkLimit(budget.limits, "maxVertices", body.length, "the matrix's number of rows");
  if (rowLabels) checkDistinct(rowLabels, (index) => body[index].number);
  if (header) checkDistinct(header.labels, () => header.row.number);
  // A data frame writes plain numbers along the side that it has no names for.
  const sides = [rowLabels, header?.labels].filter((side) => side !== undefined);
  const named = sides.filter((side, at) => !countsUp(side) || (sides[1 - at] ?? side).some(isNumber));
  const vertexOfColumn = header && named.length === 2 ? rowOfEachColumn(named[0], header) : [...body.keys()];
  const skipped = rowLabels ? 1 : 0;
  const readWeight = weightReader(options, function* () {
    for (const row of body) yield* row.cells().slice(skipped);
  });
  const edges = { sources: [] as number[], targets: [] as number[], weights: [] as Weight[] };
  for (const [vertex, row] of body.entries()) {
    budget.spend(30 * row.text.length);
    const cells = row.cells();
    for (let column = 0; column < row.used - skipped; column++) {
      const weight = readWeight(cells[column + skipped], row.number);
      if (weight === 0) continue;
      edges.sources.push(vertex);
      edges.targets.push(vertexOfColumn[column]);
      if (edges.weights.push(weight) % EDGES_PER_RESERVATION === 0)
        budget.reserve(EDGES_PER_RESERVATION * BYTES_PER_EDGE);
    }
  }
  return new Network(adjacencyOf(body.length, edges), named[0]?.map(labelOf), options.weighted ?? false);
}

/** For each column, the row that has its label. */
function rowOfEachColumn(rowLabels: string[], { row, labels }: Header): number[] {
  const { length } = labels;
  if (length !== rowLabels.length)
    throw badLine("RAGGED_ROW", row.number, `the header has ${length} labels`, length, `${rowLabels.length}`);
  const index = new LabelIndex(rowLabels);
  const taken = new Set<number>();
  return labels.map((label) => {
    const vertex = index.find(label);
    if (vertex !== undefined && taken.size < taken.add(vertex).size) return vertex;
    const expected = `a row's label; to take the columns in the rows' order, use ${option("labels", "rows")}`;
    throw badLine("BAD_LABEL", row.number, `the column ${quote(label)} has no row of its own`, label, expected);
  });
}

function checkDistinct(labels: string[], lineOf: (index: number) => number): void {
  const seen = new Set<string>();
  const at = labels.findIndex((label) => seen.size === seen.add(label).size);
  if (at >= 0) throw badLine("BAD_LABEL", lineOf(at), `${quote(labels[at])} is used twice`, labels[at], "a new label");
}
