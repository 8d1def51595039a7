import { checkLimit, InputError, quote } from "@puzzled/runtime";
import { Budget } from "../engine/budget.js";
import { type Adjacency, adjacencyOf, type Weight } from "../engine/network/adjacency.js";
import { Network } from "../engine/network/network.js";
import { type Columns, columnsOf, type EdgeListOptions, type Entry, entriesOf } from "./edge-columns.js";
import { isNumberOrBlank, notANumber, WeightReader } from "./numbers.js";
import { type Source, textOf } from "./source.js";

const SHAPE = "two labels and an optional number";

/**
 * Reads one edge a line: two labels and an optional number, which is read like a matrix's cell. A
 * label alone is a vertex. An edge that is listed again, either way round, is still one edge.
 */
export function readEdgeList(source: Source, options: EdgeListOptions = {}): Network {
  const budget = new Budget(options);
  const text = textOf(source, "a list of edges", 40, budget);
  const columns = columnsOf(text, options);
  const { separator, firstLine } = columns;
  const reader = new WeightReader(options, function* () {
    for (const { cells } of entriesOf(text, separator)) yield cells[columns.weight] ?? "";
  });
  const ids = new Map<string, number>();
  const idOf = (label: string, line: number): number => {
    const id = ids.get(label) ?? ids.size;
    if (id === ids.size)
      checkLimit(budget.limits, "maxVertices", ids.set(label, id).size, "the number of vertices so far", { line });
    return id;
  };
  const edges = { sources: [] as number[], targets: [] as number[], weights: [] as Weight[] };
  const lines: number[] = [];
  const add = (from: number, to: number, weight: Weight, line: number): void => {
    edges.sources.push(from);
    edges.targets.push(to);
    edges.weights.push(weight);
    lines.push(line);
  };
  for (const entry of entriesOf(text, separator)) {
    budget.spend(1000);
    const { number } = entry;
    if (number < firstLine) continue;
    const [sourceLabel, targetLabel = sourceLabel, cell = "0"] = fieldsOf(entry, columns);
    const from = idOf(sourceLabel, number);
    const to = idOf(targetLabel, number);
    const weight = reader.read(cell, number);
    if (weight === 0) continue;
    add(from, to, weight, number);
    if (!options.directed && from !== to) add(to, from, weight, number);
  }
  if (ids.size === 0) throw new InputError("EMPTY_FILE", `the file has no edges; expected lines of ${SHAPE}`);
  const labels = [...ids.keys()];
  const weighted = options.weighted ?? false;
  const merged = withoutRepeats(adjacencyOf(ids.size, edges), weighted, (from, to) => {
    const listed = lines.filter((_, edge) => edges.sources[edge] === from && edges.targets[edge] === to);
    const advice = options.directed
      ? "--weighted keeps the cheaper"
      : "--directed keeps the two ways apart, and --weighted keeps the cheaper";
    const message = `the edge from ${quote(labels[from])} to ${quote(labels[to])} has another number on line ${listed[0]}; ${advice}`;
    return new InputError("AMBIGUOUS_FILE", message, { line: listed.at(-1) });
  });
  return new Network(merged, labels, weighted);
}

/** The line's source, target and number, or a lone vertex. */
function fieldsOf({ cells, number: line, text }: Entry, columns: Columns): string[] {
  const { separator, width } = columns;
  if (cells.length > width) {
    const message = `the line has ${cells.length} cells; expected ${SHAPE} (for a matrix, use --matrix)`;
    throw new InputError("RAGGED_ROW", message, { line, value: cells.length, expected: SHAPE });
  }
  const [source = "", target = "", weight = ""] = [cells[columns.source], cells[columns.target], cells[columns.weight]];
  const isLone = target === "" && weight === "";
  // A lone label that holds another separator is an edge written the wrong way.
  const isMisseparated = isLone && !text.includes('"') && !text.includes(separator) && /[,;\t]/.test(source);
  if (source === "" || (target === "" && !isLone) || isMisseparated) {
    const message = `found ${quote(text)}; expected ${SHAPE}, with ${quote(separator)} between them`;
    throw new InputError("BAD_LABEL", message, { line, expected: SHAPE });
  }
  if (!isNumberOrBlank(weight)) throw notANumber(weight, line, columns.weight + 1, "a number, or a blank for 1");
  return isLone ? [source] : [source, target, weight || "1"];
}

function withoutRepeats(
  all: Adjacency,
  keepsCheaper: boolean,
  conflict: (from: number, to: number) => InputError,
): Adjacency {
  const { size, targets, weights } = all;
  const offsets = new Int32Array(size + 1);
  let count = 0;
  for (let from = 0; from < size; from++) {
    for (let edge = all.offsets[from]; edge < all.offsets[from + 1]; edge++) {
      if (count === offsets[from] || targets[count - 1] !== targets[edge]) {
        if (weights) weights[count] = weights[edge];
        targets[count++] = targets[edge];
      } else if (weights && weights[edge] !== weights[count - 1]) {
        if (!keepsCheaper) throw conflict(from, targets[edge]);
        if (weights[edge] < weights[count - 1]) weights[count - 1] = weights[edge];
      }
    }
    offsets[from + 1] = count;
  }
  return { size, offsets, targets: targets.subarray(0, count), weights: weights?.slice(0, count) };
}
