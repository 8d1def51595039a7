// Works out where an edge list's edges begin, and which of its columns hold what.
import { InputError } from "@puzzled/runtime";
import type { Line } from "@puzzled/text";
import { isNumber } from "./numbers.js";
import {
  cellsOf,
  isComment,
  likelySeparators,
  type Separator,
  separatorsToTry,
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

/** A line that is no comment, without its trailing blanks. */
export interface Entry extends Line {
  cells: string[];
}

export interface Columns {
  separator: Separator;
  firstLine: number;
  /** The most cells that a line may have. */
  width: number;
  source: number;
  target: number;
  /** -1 when there is none. */
  weight: number;
}

const SOURCE_NAME =
  /^(source|src|from|origin|start|tail|parent|(node|vertex|id) ?_?(1|a))([ _]?(id|node|vertex|name))?$/i;
const TARGET_NAME =
  /^(target|dst|dest|destination|to|end|head|child|(node|vertex|id) ?_?(2|b))([ _]?(id|node|vertex|name))?$/i;
const WEIGHT_NAME = /^(weight|cost|distance|length|count|value)/i;
/** How many lines at the top may be titles, or are looked at to judge the header. */
const HEAD_LINES = 50;

export function* entriesOf(text: string, separator: Separator): Generator<Entry> {
  for (const { number, text: line } of tableLines(text)) {
    const cells = cellsOf(line, separator);
    // A graph library may end each line with an empty table of attributes.
    if (cells[2] === "{}") cells[2] = "";
    cells.length = usedLength(cells);
    const isLabelled = (): boolean => /^\s*"?#[^\s#]/.test(line) && separator !== " " && isEdge(cells);
    if (cells.length > 0 && (!isComment(line) || isLabelled())) yield { number, text: line, cells };
  }
}

export function columnsOf(text: string, options: EdgeListOptions): Columns {
  for (const separator of options.header === false ? [] : separatorsToTry(text, options)) {
    const named = namedColumns(headOf(text, separator), options);
    if (named) return { ...named, separator };
  }
  const separator = separatorOf(text, options);
  return {
    separator,
    firstLine: firstLineOf(headOf(text, separator), options.header),
    width: 3,
    source: 0,
    target: 1,
    weight: 2,
  };
}

function headOf(text: string, separator: Separator): Entry[] {
  const head: Entry[] = [];
  for (const entry of entriesOf(text, separator)) if (head.push(entry) === HEAD_LINES) break;
  return head;
}

function isEdge(cells: string[]): boolean {
  const used = usedLength(cells);
  return (
    cells[0] !== "" && cells[1] !== "" && (used === 2 || (used === 3 && (isNumber(cells[2]) || cells[2] === "{}")))
  );
}

/** Whether one of the line's first two cells turns up again below, as a vertex would and a heading would not. */
function isReused({ cells, number }: Entry, head: Entry[]): boolean {
  return head.some(
    (other) => other.number > number && (other.cells.includes(cells[0]) || other.cells.includes(cells[1])),
  );
}

/** By a header with usual names, in any order and among any other columns. */
function namedColumns(head: Entry[], options: EdgeListOptions): Omit<Columns, "separator"> | undefined {
  for (const entry of head) {
    const { cells, number } = entry;
    const [source, target, named] = [SOURCE_NAME, TARGET_NAME, WEIGHT_NAME].map((name) =>
      cells.findIndex((cell) => name.test(cell)),
    );
    if (source < 0 || target < 0 || !(options.header || !isEdge(cells) || !isReused(entry, head))) {
      if (isEdge(cells) && isReused(entry, head)) return undefined;
      continue;
    }
    const weight = named < 0 && cells.length <= 3 ? 3 - source - target : named;
    if (weight < 0 && options.weighted) {
      throw new InputError("AMBIGUOUS_FILE", 'no column is named for the costs; name it "weight" or "cost"', {
        line: number,
      });
    }
    return { firstLine: number + 1, width: Math.max(3, cells.length), source, target, weight };
  }
  return undefined;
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

/** The line where the edges begin, past any titles and any header of unusual names. */
function firstLineOf(head: Entry[], hasHeader: boolean | undefined): number {
  if (hasHeader) return (head.find(({ cells }) => cells.length > 1)?.number ?? 0) + 1;
  const firstEdge = head.findIndex(({ cells }) => isEdge(cells));
  if (firstEdge < 0) return 0;
  const first = head[firstEdge];
  const below = head.slice(firstEdge + 1);
  if (hasHeader === undefined && firstEdge === 0 && below.length > 0 && !isReused(first, head)) {
    const standsOut = (test: (cells: string[]) => boolean): boolean =>
      !test(first.cells) && below.every(({ cells }) => test(cells));
    // Words above numbers, or two cells above three, are a header or a title.
    if (standsOut(areNumbered) || (below.length > 2 && standsOut(({ length }) => length === 3)))
      return first.number + 1;
  }
  // Above the first edge, one word is a vertex and anything else a title, unless it is an edge with a slip in it.
  const isTitle = (entry: Entry): boolean =>
    entry.cells.length === 1
      ? /\s/.test(entry.cells[0])
      : !areNumbered(entry.cells) && !(entry.cells.length <= 3 && isReused(entry, head));
  return (head.slice(0, firstEdge).findLast(isTitle)?.number ?? 0) + 1;
}

function areNumbered(cells: string[]): boolean {
  return cells.slice(0, 2).every(isNumber);
}
