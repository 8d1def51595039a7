import { checkLimit, InputError, option, quote } from "@puzzled/runtime";
import { type CsvRow, lineNumberAt, type Separator } from "@puzzled/text";
import { Budget } from "../engine/budget.js";
import { adjacencyOf, type Weight, withoutRepeats } from "../engine/network/adjacency.js";
import { Network } from "../engine/network/network.js";
import { attributesOf, labelReader, wayOf } from "./edge-cells.js";
import { type Columns, columnsOf, type EdgeListOptions } from "./edge-columns.js";
import { findStart, separatorOf } from "./edge-header.js";
import { edgeRows, isEdge } from "./edge-rows.js";
import { isNumber, isValue, weightReader } from "./numbers.js";
import { badLine, type Source, textOf, type Warn, warner } from "./source.js";
import { HEAD_ROWS } from "./table.js";

const SHAPE = "two labels and an optional number";
/** Lines of Pajek, DOT, GML and GDF files, whose other lines would pass for edges. */
const OTHER_FORMAT =
  /^[ \t]*(\*(vertices|arcs|edges)(list)?[ \t\d]*$|(strict )?(di)?graph( +[\w"]+)? *[{[] *$|nodedef>)/im;

type EdgeLines = Record<"sources" | "targets" | "lines", number[]> & { weights: Weight[] };

/**
 * Reads one edge a line: two labels and an optional number, which is read like a matrix's cell. A
 * label alone is a vertex. An edge that is listed again, either way round, is still one edge.
 */
export function readEdgeList(source: Source, options: EdgeListOptions = {}): Network {
  const budget = new Budget(options);
  const text = textOf(source, "a list of edges", 40, options);
  const foreign = OTHER_FORMAT.exec(text);
  if (foreign) {
    const found = `${quote(foreign[0])} belongs to a Pajek, DOT, GML or GDF file`;
    throw badLine("BAD_LABEL", lineNumberAt(text, foreign.index), found, foreign[0], `only lines of ${SHAPE}`);
  }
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
  function* dataRows(tell?: Warn): Generator<CsvRow> {
    for (const row of edgeRows(text, separator, tell)) {
      budget.spend(1000);
      if (row.text !== header?.text && row.number >= data[0].number) yield row;
      else if (row.number > top.number) tell?.(row.number, "the header is repeated, and is skipped");
    }
  }
  const readLabel = labelReader([columns.source, columns.target], dataRows, warn);
  const readWeight = weightReader(options, function* () {
    for (const { cells } of dataRows()) yield cells[columns.weight] ?? "";
  });

  const ids = new Map<string, number>();
  function idOf(label: string, line: number): number {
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
  for (const row of dataRows(warn)) {
    const { number: line, cells } = row;
    if (row.text.includes("\n")) warn(line, "a quoted cell runs on to the next line");
    const [from, to, cell] = fieldsOf(row, columns, separator, options.weighted);
    if (line > top.number) {
      below.count++;
      below.highest = Math.max(below.highest, Number(from), Number(to));
      below.useTop ||= top.cells.some((name, index) => index < 2 && (name === from || name === to));
    }
    const ends = [readLabel(from, row), readLabel(to, row)].filter(Boolean);
    const [fromId, toId] = ends.map((label) => idOf(label, line));
    if (ends.length < 2) continue;
    const weight = readWeight(cell || "1", line);
    if (cell === "" && options.weighted) warn(line, "an edge with no number costs 1");
    if (weight === 0) warn(line, `a line whose number is ${quote(cell)} gives no edge`);
    const direction = cells[columns.direction];
    const stated = direction && wayOf(direction, columns.directionName);
    if (direction && !stated) warn(line, `the direction ${quote(direction)} is not understood, and is passed over`);
    const way = stated || (options.directed ? "forward" : "both");
    if (weight !== 0 && way !== "backward") add(fromId, toId, weight, line);
    if (weight !== 0 && way !== "forward") add(toId, fromId, weight, line);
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
function fieldsOf(
  { cells, number: line, text }: CsvRow,
  columns: Columns,
  separator: Separator,
  weighted = false,
): string[] {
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
  const attributes = third.startsWith("{") ? attributesOf(third) : undefined;
  const weight = attributes ? (attributes.get("weight") ?? "") : third;
  if (weighted && weight === "" && [...(attributes?.values() ?? [])].some(isNumber))
    throw badLine("AMBIGUOUS_FILE", line, `found ${quote(third)}`, third, 'the cost under the name "weight"');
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
