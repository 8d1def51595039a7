// Works out which of an edge list's columns hold what, from its first rows.
import { InputError, option, quote } from "@puzzled/runtime";
import type { CsvRow } from "@puzzled/text";
import { namesDirection, wayOf } from "./edge-cells.js";
import { ID_NAME, namedEnds } from "./edge-header.js";
import { isEdge } from "./edge-rows.js";
import { isNumber, isValue } from "./numbers.js";
import type { Warn } from "./source.js";
import { countsUp, type TableOptions } from "./table.js";

export interface EdgeListOptions extends TableOptions {
  /** Each edge leads only from its first label to its second, unless a column gives its direction. Default: both ways. */
  directed?: boolean;
  /** Whether the first line names the columns. Default: detected from usual names, such as "source,target". */
  header?: boolean;
  /** Whether the first column numbers the rows. Default: detected. */
  rowNumbers?: boolean;
}

/** Columns count from 0, and -1 stands for none. `width` is the most cells that a line may have. */
export type Columns = Record<"source" | "target" | "weight" | "direction" | "width", number> & {
  directionName: string;
};

/** "distance_km" names an amount, and "country" and "cost_code" do not. */
const WEIGHT_NAME =
  /^(weight|cost|distance|length|count(?!r[yi]|y|ies)|value)(?!.*[\W_](id|code|type|class|date|cent(er|re))$)/i;

/** Whether two names differ only as those of an edge's ends do, like "city1" and "city2", or both name ids. */
function areAlike(...names: string[]): boolean {
  const ends = /^(from|to|source|target|src|dst)|^.*id$|\d+|(^|[ _])[a-z]$/gi;
  return new Set(names.map((name) => name.replace(ends, ""))).size === 1;
}

export function columnsOf(header: CsvRow | undefined, data: CsvRow[], options: EdgeListOptions, warn: Warn): Columns {
  const line = (header ?? data[0]).number;
  const rows = data.filter(({ cells }) => cells.length > 1);
  const widest = Math.max(0, ...rows.map(({ cells }) => cells.length));
  const column = (index: number): string[] => rows.map(({ cells }) => cells[index] ?? "").filter(Boolean);
  const names = [...(header?.cells ?? [])];

  const mayBeIndex = (at: number): boolean => widest > at + 2 && column(at).every((cell) => /^\d+$/.test(cell));
  // In "id,parent_id,weight" the ids are vertices, and in "id,city1,city2" they are not.
  const namesIndex = (at: number): boolean =>
    ID_NAME.test(names[at]) &&
    (areAlike(names[at + 1], names[at + 2]) || !(WEIGHT_NAME.test(names[at + 2]) || /^parent/i.test(names[at + 1])));
  const mayBeVertices = (at: number): boolean =>
    /^(id|key)$/i.test(names[at]) &&
    widest === at + 3 &&
    !areAlike(names[at + 1], names[at + 2]) &&
    [at + 1, at + 2].some((index) => column(index).every(isValue));
  const isCounted = countsUp(column(0));
  // R and pandas leave the row numbers without a name, so the header may be one name short.
  const isNameShort = names.length === widest - 1;
  // Row numbers show by their column's name, by R's quotes around them alone, or by rows that are edges only without them.
  const needsNumber = ({ cells, text }: CsvRow): boolean =>
    /^"\d+"[\s,;]+\d/.test(text) ||
    ((isCounted || isNameShort) &&
      !cells.some((cell) => wayOf(cell)) &&
      !isEdge(cells) &&
      isEdge(cells.slice(1)) &&
      isNumber(cells[1]) === isNumber(cells[2]));
  const isShown = (): boolean =>
    names.length === widest ? namesIndex(0) : 2 * rows.filter(needsNumber).length > rows.length;
  const isNumbered = options.rowNumbers ?? (mayBeIndex(0) && isShown());
  if (isNumbered && isNameShort) names.unshift("");
  const ends = namedEnds(names);
  if (mayBeIndex(0) && options.rowNumbers === undefined && !(ends && names.length >= widest)) {
    const doubt = `the first column may number the rows (${option("rowNumbers")}) or hold vertices (${option("rowNumbers", "false")})`;
    const isFrame = isNameShort && (ends || /^(\s|V1\b)/.test(header?.text ?? ""));
    if (isNumbered ? mayBeVertices(0) : isCounted && isFrame && rows.length > 1)
      throw new InputError("AMBIGUOUS_FILE", doubt, { line, field: "row_numbers" });
    if (isNumbered) warn(line, "the first column is taken for row numbers");
    else if (isFrame || (isCounted && rows.length > 2)) warn(line, `${doubt}; it is read as vertices`);
  }
  // A table that is loaded and saved again gains a column of row numbers each time.
  let first = Number(isNumbered);
  while (first > 0 && names.length === widest && mayBeIndex(first) && namesIndex(first) && !mayBeVertices(first))
    first++;
  if (first > 1 && !ends) warn(line, `the first ${first} columns all number the rows`);

  // "mutual" may also count mutual friends.
  const isCount = (at: number): boolean => /^mutual$/i.test(names[at]) && column(at).some((cell) => Number(cell) > 1);
  const givesDirection = (index: number): boolean =>
    (namesDirection(names[index] ?? "") && !isCount(index)) ||
    (column(index).some((cell) => wayOf(cell)) &&
      (/^type$/i.test(names[index]) || column(index).every((cell) => wayOf(cell))));
  const direction = [...Array(widest > 2 ? Math.min(widest, 100) : 0).keys()].findIndex(givesDirection);
  if (direction >= 0) warn(line, `column ${direction + 1} gives each edge's direction`);
  const width = Math.max(ends ? names.length : 0, 3 + first + Number(direction >= 0));
  const free = [...Array(width).keys()].filter((index) => index !== direction && index >= first);
  const [source, target] = ends ?? free;
  const others = free.filter((index) => index !== source && index !== target);
  const columns = { source, target, direction, directionName: names[direction] ?? "", width };
  const exact = ends ? others.find((index) => /^weight$/i.test(names[index])) : others[0];
  if (exact !== undefined) return { ...columns, weight: exact };

  // Without a column named "weight", one with a like name will do, or else the only other one, if it holds numbers.
  const holdsNumbers = (cells: string[]): boolean =>
    cells.every(isValue) || cells.some((cell) => isNumber(cell) || cell[0] === "{");
  const numeric = others.filter((index) => !ID_NAME.test(names[index]) && holdsNumbers(column(index)));
  const weight = numeric.find((index) => WEIGHT_NAME.test(names[index]) || others.length === 1) ?? -1;
  if (weight < 0 && options.weighted)
    throw new InputError("AMBIGUOUS_FILE", 'no column is named for the costs; name it "weight" or "cost"', { line });
  if (weight >= 0 && numeric.length > 1) warn(line, `the numbers are taken from the column ${quote(names[weight])}`);
  return { ...columns, weight };
}
