import { csvField } from "@puzzled/text";
import { Board } from "../engine/board/board.js";
import { Budget } from "../engine/budget.js";
import type { Graph } from "../engine/graph/graph.js";
import type { Network } from "../engine/network/network.js";
import type { CountOptions } from "../engine/walks/count-walks.js";
import { matrixPower, matrixSize } from "../engine/walks/matrix-power.js";
import { checkSeparator } from "./table.js";

export interface MatrixCsvOptions extends CountOptions {
  /** Default: 1. */
  power?: bigint | number;
  /** Writes a row and a column of vertex names. Default: only for a graph that was read with labels. */
  withLabels?: boolean;
  /** `","`, `";"`, a tab or a space. Default: `","`. */
  separator?: string;
}

/** The adjacency matrix or a power of it, as lines of CSV with their line ends. */
export function* matrixCsv(graph: Graph, options: MatrixCsvOptions = {}): Generator<string> {
  const separator = checkSeparator(options.separator ?? ",");
  const size = matrixSize(graph, new Budget(options));
  const power = options.power ?? 1;
  const isAsRead = !(graph instanceof Board) && Number(power) === 1 && options.modulus === undefined;
  const rows = isAsRead ? rowsAsRead(graph) : matrixPower(graph, power, options);
  const labelOf = (id: number): string => {
    const field = csvField(
      graph instanceof Board ? graph.nameOf(id % graph.width, Math.floor(id / graph.width)) : graph.nameOf(id),
    );
    return separator === " " && /\s/.test(field) && !field.startsWith('"') ? `"${field}"` : field;
  };
  const withLabels = options.withLabels || (!(graph instanceof Board) && graph.labels !== undefined);
  if (withLabels) yield `${["", ...Array.from({ length: size }, (_, id) => labelOf(id))].join(separator)}\n`;
  let id = 0;
  for (const row of rows) yield `${withLabels ? labelOf(id++) + separator : ""}${row.join(separator)}\n`;
}

/** Costs and fractions stay as they are. */
function* rowsAsRead({ edges, size }: Network): Generator<(number | bigint)[]> {
  for (let id = 0; id < size; id++) {
    const row = new Array<number | bigint>(size).fill(0);
    for (let edge = edges.offsets[id]; edge < edges.offsets[id + 1]; edge++)
      row[edges.targets[edge]] = edges.weights?.[edge] ?? 1;
    yield row;
  }
}
