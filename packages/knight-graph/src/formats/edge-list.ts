import { checkLimit, InputError, option, quote } from "@puzzled/runtime";
import type { CsvRow, Separator } from "@puzzled/text";
import { Budget } from "../engine/budget.js";
import { adjacencyOf, type Weight, withoutRepeats } from "../engine/network/adjacency.js";
import { Network } from "../engine/network/network.js";
import { type Columns, columnsOf, type EdgeListOptions } from "./edge-columns.js";
import { findStart, separatorOf } from "./edge-header.js";
import { edgeRows, isEdge } from "./edge-rows.js";
import { isValue, weightReader } from "./numbers.js";
import { badLine, type Source, textOf, warner } from "./source.js";
import { HEAD_ROWS, labelOf } from "./table.js";

const SHAPE = "two labels and an optional number";
const FORWARD = /^(directed|one[ _-]?way|forward|true|t|yes|1|--?>|→)$/i;
const BACKWARD = /^(backward|reverse|-1|<--?|←)$/i;
const BOTH_WAYS = /^(undirected|mutual|two[ _-]?way|bidirectional|both|false|f|no|0|<--?>|--|↔)$/i;
/** In networkx's dictionary of attributes. NumPy 2 writes a number as `np.float64(2.5)`. */
const WEIGHT_ATTRIBUTE = /[{,]\s*['"]?weight['"]?:\s*(?:np\.\w+\(|['"])?([^,})'"\s]*)/i;

type EdgeLines = Record<"sources" | "targets" | "lines", number[]> & { weights: Weight[] };

/**
 * Reads one edge a line: two labels and an optional number, which is read like a matrix's cell. A
 * label alone is a vertex. An edge that is listed again, either way round, is still one edge.
 */
export function readEdgeList(source: Source, options: EdgeListOptions = {}): Network {
  const budget = new Budget(options);
  const text = textOf(source, "a list of edges", 40, options);
  const separator = separatorOf(text, options);
  const head: CsvRow[] = [];
  for (const row of edgeRows(text, separator)) if (head.push(row) === HEAD_ROWS) break;
  const { start, isHeader } = findStart(head, options.header);
  const [top, header, data] = [head[start], isHeader ? head[start] : undefined, head.slice(start + Number(isHeader))];
  if (data.length === 0) throw new InputError("EMPTY_FILE", `the file has no edges; expected lines of ${SHAPE}`);
  const warnings: string[] = [];
  const warn = warner({ onWarning: (message) => warnings.push(message) });
  for (const title of head.slice(0, start)) warn(title.number, `${quote(title.text)} is taken for a title`);
  const columns = columnsOf(header, data, options, warn);
  const readWeight = weightReader(options, function* () {
    for (const { cells } of edgeRows(text, separator)) yield cells[columns.weight] ?? "";
  });

  const ids = new Map<string, number>();
  function idOf(cell: string, line: number): number {
    const label = labelOf(cell);
    const id = ids.get(label) ?? ids.set(label, ids.size).size - 1;
    checkLimit(budget.limits, "maxVertices", id + 1, "the number of vertices so far", { line });
    return id;
  }
  const edges: EdgeLines = { sources: [], targets: [], weights: [], lines: [] };
  function add(from: number, to: number, weight: Weight, line: number): void {
    edges.sources.push(from);
    edges.targets.push(to);
    edges.weights.push(weight);
    edges.lines.push(line);
  }
  /** Of the rows under the top one: how many, their highest vertex number, and whether they use its first two cells. */
  const below = { count: 0, highest: 0, useTop: false };
  for (const row of edgeRows(text, separator, warn)) {
    budget.spend(1000);
    const { number: line, cells } = row;
    if (row.text === header?.text && line > top.number) warn(line, "the header is repeated, and is skipped");
    if (line < data[0].number || row.text === header?.text) continue;
    if (row.text.includes("\n")) warn(line, "a quoted cell runs on to the next line");
    const [from, to, cell] = fieldsOf(row, columns, separator);
    if (line > top.number) {
      below.count++;
      below.highest = Math.max(below.highest, Number(from), Number(to));
      below.useTop ||= top.cells.some((name, index) => index < 2 && (name === from || name === to));
    }
    const [fromId, toId] = [idOf(from, line), idOf(to || from, line)];
    if (to === "") continue;
    const weight = readWeight(cell || "1", line);
    if (cell === "" && options.weighted) warn(line, "an edge with no number costs 1");
    if (weight === 0) warn(line, `a line whose number is ${quote(cell)} gives no edge`);
    const direction = cells[columns.direction];
    const stated = direction && [FORWARD, BACKWARD, BOTH_WAYS].find((way) => way.test(direction));
    if (direction && !stated) warn(line, 'a direction other than "directed" or "undirected" is passed over');
    const way = stated || (options.directed ? FORWARD : BOTH_WAYS);
    if (weight !== 0 && way !== BACKWARD) add(fromId, toId, weight, line);
    if (weight !== 0 && way !== FORWARD) add(toId, fromId, weight, line);
  }

  if (options.header === undefined) {
    const mayBeCounts = Number(top.cells[0]) >= below.highest && Number(top.cells.at(-1)) === below.count;
    const what = mayBeCounts ? "the counts of vertices and edges" : "a title or a header";
    const doubt = `${quote(top.text)} is read as data, but may be ${what}; ${option("header")} skips it`;
    // A header's words are no vertices: in "start,end" above "end,x", the first line is an edge.
    if (header && below.useTop && isEdge(top.cells) && columns.source + columns.target === 1) {
      warner(options)(top.number, doubt);
      return readEdgeList(text, { ...options, header: false });
    }
    if (header && !top.cells.some((cell) => /^(source|from|src)$/i.test(cell)))
      warn(top.number, `${quote(top.text)} is taken for a header; ${option("header", "false")} keeps it`);
    // pandas calls columns that have no names 0, 1 and 2, and "Graph 1" is no edge among numbered vertices.
    const isOdd =
      top.cells.length === 1 || top.cells.join() === "0,1,2" || (below.highest > 0 && !isValue(top.cells[0]));
    if (!header && below.count > 0 && (mayBeCounts || !below.useTop || isOdd)) warn(top.number, doubt);
  }
  for (const message of warnings) options.onWarning?.(message);
  const [labels, weighted] = [[...ids.keys()], options.weighted ?? false];
  const merged = withoutRepeats(adjacencyOf(ids.size, edges), weighted);
  if (!merged) throw firstConflict(edges, labels);
  return new Network(merged, labels, weighted);
}

/** The line's source, target and number. A lone vertex has an empty target. */
function fieldsOf({ cells, number: line, text }: CsvRow, columns: Columns, separator: Separator): string[] {
  if (cells.length > columns.width) {
    const expected = `${SHAPE}, or a header such as "source,target" (for a matrix, use ${option("matrix")})`;
    throw badLine("RAGGED_ROW", line, `the line has ${cells.length} cells`, cells.length, expected);
  }
  const [source = "", target = "", third = ""] = [cells[columns.source], cells[columns.target], cells[columns.weight]];
  // A lone label that holds another separator is an edge written the wrong way.
  const isMisseparated = target === "" && !text.includes('"') && !text.includes(separator) && /[,;\t]/.test(source);
  if (source === "" || (target === "" && third !== "") || isMisseparated) {
    throw badLine("BAD_LABEL", line, `found ${quote(text)}`, text, `${SHAPE}, with ${quote(separator)} between them`);
  }
  const weight = third.startsWith("{") ? (WEIGHT_ATTRIBUTE.exec(third)?.[1] ?? "") : third;
  if (isValue(weight)) return [source, target, weight];
  const hint = /^\d+$/.test(source) ? ` (if the first column numbers the rows, use ${option("rowNumbers")})` : "";
  const found = `cell ${columns.weight + 1} is ${quote(weight)}`;
  throw badLine("BAD_CELL", line, found, weight, `a number, or a blank for 1${hint}`);
}

/** The error for the first line that lists an edge again with another number. */
function firstConflict({ sources, targets, weights, lines }: EdgeLines, labels: string[]): InputError {
  const keys = sources.map((source, edge) => source * labels.length + targets[edge]);
  const earliest = new Map(keys.map((key, edge) => [key, edge] as const).reverse());
  const earlier = (edge: number): number => earliest.get(keys[edge]) ?? edge;
  const edge = weights.findIndex((weight, index) => weights[earlier(index)] !== weight);
  const advice = `${option("weighted")} keeps the cheaper, and ${option("directed")} keeps opposite ways apart`;
  const ends = `from ${quote(labels[sources[edge]])} to ${quote(labels[targets[edge]])}`;
  const message = `the edge ${ends} has another number on line ${lines[earlier(edge)]}; ${advice}`;
  return new InputError("AMBIGUOUS_FILE", message, { line: lines[edge] });
}
