import { checkLimit, InputError, quote } from "@puzzled/rpc/core";
import type { Line } from "@puzzled/rpc/text";
import { Budget } from "../budget.js";
import { type Adjacency, adjacencyOf, type Weight } from "../network/adjacency.js";
import { Network } from "../network/network.js";
import { isNumber, isNumberOrBlank, notANumber, WeightReader } from "./numbers.js";
import { type Source, textOf } from "./source.js";
import {
  cellsOf,
  isComment,
  likelySeparators,
  type Separator,
  type TableOptions,
  tableLines,
  usedLength,
} from "./table.js";

export interface EdgeListOptions extends TableOptions {
  /** Each edge leads only from its first label to its second. Default: both ways. */
  directed?: boolean;
  /** Whether the first line names the columns. Default: detected from usual names, such as "source,target". */
  header?: boolean;
}

interface Entry extends Line {
  cells: string[];
}

const SOURCE_NAME =
  /^(source|src|from|origin|start|tail|parent|(node|vertex|id) ?_?(1|a))([ _]?(id|node|vertex|name))?$/i;
const TARGET_NAME =
  /^(target|dst|dest|destination|to|end|head|child|(node|vertex|id) ?_?(2|b))([ _]?(id|node|vertex|name))?$/i;
const SHAPE = "two labels and an optional number";
/** How many lines at the top may be titles, or are looked at to judge the header. */
const HEAD_LINES = 50;

/**
 * Reads one edge a line: two labels and an optional number, which is read like a matrix's cell. A
 * label alone is a vertex. An edge that is listed again, either way round, is still one edge.
 */
export function readEdgeList(source: Source, options: EdgeListOptions = {}): Network {
  const budget = new Budget(options);
  const text = textOf(source, "a list of edges", 40, budget);
  const separator = separatorOf(text, options);
  const { firstLine, swapped } = startOf(entriesOf(text, separator), options.header);
  const reader = new WeightReader(options, function* () {
    for (const { cells } of entriesOf(text, separator)) yield* cells.slice(2);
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
    const { cells, number } = entry;
    if (number < firstLine) continue;
    checkShape(entry, separator);
    const ends = cells.slice(0, 2).map((label) => idOf(label, number));
    const weight = cells.length === 1 ? 0 : reader.read(cells[2] ?? "1", number);
    if (weight === 0) continue;
    const [from, to] = swapped ? ends.reverse() : ends;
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

function* entriesOf(text: string, separator: Separator): Generator<Entry> {
  for (const line of tableLines(text)) {
    const cells = cellsOf(line.text, separator);
    // A graph library may end each line with an empty table of attributes.
    if (cells[2] === "{}") cells[2] = "";
    cells.length = usedLength(cells);
    const isLabelled = /^\s*"?#[^\s#]/.test(line.text) && separator !== " " && isEdge(cells);
    if (cells.length > 0 && (isLabelled || !isComment(line.text))) yield { ...line, cells };
  }
}

function isEdge(cells: string[]): boolean {
  const used = usedLength(cells);
  return (
    cells[0] !== "" && cells[1] !== "" && (used === 2 || (used === 3 && (isNumber(cells[2]) || cells[2] === "{}")))
  );
}

function separatorOf(text: string, options: TableOptions): Separator {
  // "a, b" is not two labels with a space between.
  const isClean = (cells: string[]): boolean => isEdge(cells) && !cells.some((cell) => /^[,;]|[,;]$/.test(cell));
  const [best, ...others] = likelySeparators(text, options, isClean);
  const [first] = best === "," && others.includes(" ") ? entriesOf(text, " ") : [];
  if (!first || !isClean(first.cells)) return best;
  const message = "either the commas or the spaces may separate the cells; say which with --separator";
  throw new InputError("AMBIGUOUS_FILE", message, { line: first.number, field: "separator" });
}

/** The line where the edges begin, past any titles and header; and whether the header puts the target first. */
function startOf(entries: Iterable<Entry>, hasHeader: boolean | undefined): { firstLine: number; swapped: boolean } {
  const head: Entry[] = [];
  for (const entry of entries) if (head.push(entry) === HEAD_LINES) break;
  const names = ({ cells }: Entry, first: RegExp, second: RegExp): boolean =>
    first.test(cells[0]) && second.test(cells[1] ?? "");
  const isHeader = (entry: Entry): boolean =>
    names(entry, SOURCE_NAME, TARGET_NAME) || names(entry, TARGET_NAME, SOURCE_NAME);
  const firstEdge = head.findIndex(({ cells }) => isEdge(cells));
  const top = firstEdge < 0 ? head : head.slice(0, firstEdge + 1);
  const named = hasHeader === false ? undefined : top.find(isHeader);
  const below = head.filter(({ number }) => number > (named?.number ?? top.at(-1)?.number ?? 0));
  const isReused = ({ cells, number }: Entry): boolean =>
    head.some((other) => other.number > number && (other.cells.includes(cells[0]) || other.cells.includes(cells[1])));
  const header = named && (hasHeader || !isEdge(named.cells) || !isReused(named)) ? named : undefined;
  if (header) return { firstLine: header.number + 1, swapped: !SOURCE_NAME.test(header.cells[0]) };
  if (hasHeader) return { firstLine: (head.find(({ cells }) => cells.length > 1)?.number ?? 0) + 1, swapped: false };
  if (firstEdge < 0) return { firstLine: 0, swapped: false };
  const first = head[firstEdge];
  if (hasHeader === undefined && firstEdge === 0 && below.length > 0 && !isReused(first)) {
    const standsOut = (test: (cells: string[]) => boolean): boolean =>
      !test(first.cells) && below.every(({ cells }) => test(cells));
    // Words above numbers, or two cells above three, are a header or a title.
    if (
      standsOut((cells) => cells.slice(0, 2).every(isNumber)) ||
      (below.length > 2 && standsOut(({ length }) => length === 3))
    ) {
      return { firstLine: first.number + 1, swapped: false };
    }
  }
  // Above the first edge, one word is a vertex and anything else a title, unless it is an edge with a slip in it.
  const isTitle = (entry: Entry): boolean =>
    entry.cells.length === 1
      ? /\s/.test(entry.cells[0])
      : !entry.cells.slice(0, 2).every(isNumber) && !(entry.cells.length <= 3 && isReused(entry));
  return { firstLine: (top.slice(0, -1).findLast(isTitle)?.number ?? 0) + 1, swapped: false };
}

function checkShape({ cells, number: line, text }: Entry, separator: Separator): void {
  if (cells.length > 3) {
    const facts = { line, value: cells.length, expected: SHAPE };
    throw new InputError(
      "RAGGED_ROW",
      `the line has ${cells.length} cells; expected ${SHAPE} (for a matrix, use --matrix)`,
      facts,
    );
  }
  // A lone label that holds another separator is an edge written the wrong way.
  const isMisseparated =
    cells.length === 1 && !text.includes('"') && !text.includes(separator) && /[,;\t]/.test(cells[0]);
  if (cells.slice(0, 2).includes("") || isMisseparated) {
    throw new InputError(
      "BAD_LABEL",
      `found ${quote(text)}; expected ${SHAPE}, with ${quote(separator)} between them`,
      { line, expected: SHAPE },
    );
  }
  if (!isNumberOrBlank(cells[2] ?? "")) throw notANumber(cells[2], line, 3);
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
