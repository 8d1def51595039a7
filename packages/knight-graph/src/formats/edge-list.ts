import { checkLimit, InputError, option, quote } from "@puzzled/runtime";
import type { CsvRow } from "@puzzled/text";
import { Budget } from "../engine/budget.js";
import { type Adjacency, adjacencyOf, type Weight } from "../engine/network/adjacency.js";
import { Network } from "../engine/network/network.js";
import { type Columns, columnsOf, type EdgeListOptions } from "./edge-columns.js";
import { edgeRows, isEdge } from "./edge-rows.js";
import { isValue, notANumber, WeightReader } from "./numbers.js";
import { type Source, textOf, warn } from "./source.js";
import { labelOf } from "./table.js";

const SHAPE = "two labels and an optional number";
const FORWARD = /^(directed|one[ _-]?way|forward|true|t|yes|1|--?>|→)$/i;
const BACKWARD = /^(backward|reverse|-1|<--?|←)$/i;
const BOTH_WAYS = /^(undirected|mutual|two[ _-]?way|bidirectional|both|false|f|no|0|<--?>|--|↔)$/i;
const MAX_WARNINGS = 10;

/**
 * Reads one edge a line: two labels and an optional number, which is read like a matrix's cell. A
 * label alone is a vertex. An edge that is listed again, either way round, is still one edge.
 */
export function readEdgeList(source: Source, options: EdgeListOptions = {}): Network {
  const budget = new Budget(options);
  const text = textOf(source, "a list of edges", 40, budget, options.encoding);
  const warnings: string[] = [];
  const held = { ...options, onWarning: (message: string) => warnings.length < MAX_WARNINGS && warnings.push(message) };
  const columns = columnsOf(text, held);
  const network = networkOf(text, columns, held, budget);
  // A header's words are no vertices: in "start,end" above "end,x", the first line is an edge.
  const names = options.header === undefined ? (columns.header?.cells ?? []) : [];
  if (
    isEdge(names) &&
    !names.every(isValue) &&
    network.labels?.some((label) => label === names[0] || label === names[1])
  ) {
    return readEdgeList(text, { ...options, header: false });
  }
  for (const message of warnings) options.onWarning?.(message);
  return network;
}

function networkOf(text: string, columns: Columns, options: EdgeListOptions, budget: Budget): Network {
  const { separator, firstLine, header } = columns;
  const reader = new WeightReader(options, function* () {
    for (const { cells } of edgeRows(text, separator)) yield cells[columns.weight] ?? "";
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
  const said = new Set<string>();
  const warnOnce = (line: number, message: string): void => {
    if (said.size < said.add(message).size) warn(options, line, message);
  };
  const doubts = new FirstRowDoubts();
  for (const row of edgeRows(text, separator, (line, message) => warn(options, line, message))) {
    budget.spend(1000);
    const { number, cells } = row;
    if (number < firstLine) continue;
    if (row.text === header?.text) {
      warnOnce(number, "the header is repeated, and is skipped");
      continue;
    }
    doubts.add(row);
    const [sourceLabel, targetLabel, cell] = fieldsOf(row, columns);
    if (row.text.includes("\n")) warnOnce(number, "a quoted cell runs on to the next line");
    const from = idOf(labelOf(sourceLabel), number);
    if (targetLabel === undefined) continue;
    const to = idOf(labelOf(targetLabel), number);
    const weight = reader.read(cell || "1", number);
    if (weight === 0) warnOnce(number, `a line whose number is ${quote(cell)} gives no edge`);
    else if (cell === "" && options.weighted) warnOnce(number, "an edge with no number costs 1");
    if (weight === 0) continue;
    const way = cells[columns.direction] ?? "";
    const isStated = way !== "" && [FORWARD, BACKWARD, BOTH_WAYS].some((words) => words.test(way));
    if (way !== "" && !isStated) warnOnce(number, 'a direction other than "directed" or "undirected" is passed over');
    if (!isStated || !BACKWARD.test(way) || from === to) add(from, to, weight, number);
    if (from !== to && (isStated ? !FORWARD.test(way) : !options.directed)) add(to, from, weight, number);
  }
  if (ids.size === 0) throw new InputError("EMPTY_FILE", `the file has no edges; expected lines of ${SHAPE}`);
  doubts.report(columns, options);
  const labels = [...ids.keys()];
  const weighted = options.weighted ?? false;
  const merged = withoutRepeats(adjacencyOf(ids.size, edges), weighted, () => {
    const seen = new Map<number, number>();
    const earlier = (edge: number): number => {
      const key = edges.sources[edge] * ids.size + edges.targets[edge];
      return seen.get(key) ?? seen.set(key, edge).get(key) ?? edge;
    };
    const edge = edges.weights.findIndex((weight, index) => edges.weights[earlier(index)] !== weight);
    const apart = options.directed ? "" : `${option("directed")} keeps the two ways apart, and `;
    const ends = `from ${quote(labels[edges.sources[edge]])} to ${quote(labels[edges.targets[edge]])}`;
    const message = `the edge ${ends} has another number on line ${lines[earlier(edge)]}; ${apart}${option("weighted")} keeps the cheaper`;
    return new InputError("AMBIGUOUS_FILE", message, { line: lines[edge] });
  });
  return new Network(merged, labels, weighted);
}

/** Watches the rows for signs that the first row, or the first column, is not the data that it was read as. */
class FirstRowDoubts {
  private first: CsvRow | undefined;
  private rowsBelow = 0;
  private highestBelow = 0;
  private recurs = false;
  private columnCountsUp = true;

  add(row: CsvRow): void {
    const { cells } = row;
    this.first ??= row;
    const top = this.first.cells;
    if (row !== this.first) {
      this.rowsBelow++;
      this.highestBelow = Math.max(this.highestBelow, Number(cells[0]), Number(cells[1] ?? 0));
      this.recurs ||= cells.includes(top[0]) || cells.includes(top[1]);
    }
    this.columnCountsUp &&=
      cells.length === 3 && Number(top[0]) <= 1 && Number(cells[0]) === Number(top[0]) + this.rowsBelow;
  }

  report({ header, source, direction }: Columns, options: EdgeListOptions): void {
    if (!this.first || this.rowsBelow === 0 || source > 0 || direction >= 0) return;
    const { number, text, cells } = this.first;
    if (
      this.columnCountsUp &&
      this.rowsBelow > 1 &&
      options.rowNumbers === undefined &&
      !/^(source|from|src)\W.*\w\W+\w/i.test(header?.text ?? "")
    ) {
      warn(
        options,
        number,
        `the first column is read as vertices; if it numbers the rows, use ${option("rowNumbers")}`,
      );
    }
    if (header || options.header !== undefined) return;
    const mayBeCounts =
      Number(cells[0]) >= this.highestBelow && (cells.length === 1 || Number(cells.at(-1)) === this.rowsBelow);
    if (this.recurs && !mayBeCounts) return;
    const doubt = mayBeCounts ? "the counts of vertices and edges" : "a title or a header";
    warn(options, number, `${quote(text)} is read as data, but may be ${doubt}; ${option("header")} skips it`);
  }
}

/** The line's source, target and number, or a lone vertex. */
function fieldsOf({ cells, number: line, text }: CsvRow, columns: Columns): [string, string | undefined, string] {
  const { separator, width } = columns;
  if (cells.length > width) {
    const message = `the line has ${cells.length} cells; expected ${SHAPE}, or a header such as "source,target,weight" (for a matrix, use ${option("matrix")})`;
    throw new InputError("RAGGED_ROW", message, { line, value: cells.length, expected: SHAPE });
  }
  const [source = "", target = "", third = ""] = [cells[columns.source], cells[columns.target], cells[columns.weight]];
  const isLone = target === "" && third === "";
  // A lone label that holds another separator is an edge written the wrong way.
  const isMisseparated = isLone && !text.includes('"') && !text.includes(separator) && /[,;\t]/.test(source);
  if (source === "" || (target === "" && !isLone) || isMisseparated) {
    const message = `found ${quote(text)}; expected ${SHAPE}, with ${quote(separator)} between them`;
    throw new InputError("BAD_LABEL", message, { line, expected: SHAPE });
  }
  // NumPy 2 writes a number as np.float64(2.5).
  const weight = third.startsWith("{")
    ? (/[{,]\s*['"]?weight['"]?:\s*(?:np\.\w+\(|['"])?([^,})'"]*)/i.exec(third)?.[1].trim() ?? "")
    : third;
  if (!isValue(weight)) throw notANumber(weight, line, columns.weight + 1, "a number, or a blank for 1");
  return [source, isLone ? undefined : target, weight];
}

function withoutRepeats(all: Adjacency, keepsCheaper: boolean, conflict: () => InputError): Adjacency {
  const { size, targets, weights } = all;
  const offsets = new Int32Array(size + 1);
  let count = 0;
  for (let from = 0; from < size; from++) {
    for (let edge = all.offsets[from]; edge < all.offsets[from + 1]; edge++) {
      if (count === offsets[from] || targets[count - 1] !== targets[edge]) {
        if (weights) weights[count] = weights[edge];
        targets[count++] = targets[edge];
      } else if (weights && weights[edge] !== weights[count - 1]) {
        if (!keepsCheaper) throw conflict();
        if (weights[edge] < weights[count - 1]) weights[count - 1] = weights[edge];
      }
    }
    offsets[from + 1] = count;
  }
  return { size, offsets, targets: targets.subarray(0, count), weights: weights?.slice(0, count) };
}
