// Works out which of an edge list's columns hold what, from its first rows.
import { InputError, option, quote } from "@puzzled/runtime";
import type { CsvRow } from "@puzzled/text";
import { DIRECTION, ID_NAME, namedEnds } from "./edge-header.js";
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
export type Columns = Record<"source" | "target" | "weight" | "direction" | "width", number>;

const WEIGHT_NAME = /^(weight|cost|distance|length|count|value)/i;
const DIRECTION_NAME = /^(direction|(is[ _]?)?directed|one[ _-]?way)$/i;

export function columnsOf(header: CsvRow | undefined, data: CsvRow[], options: EdgeListOptions, warn: Warn): Columns {
  const line = (header ?? data[0]).number;
  const rows = data.filter(({ cells }) => cells.length > 1);
  const widest = Math.max(0, ...rows.map(({ cells }) => cells.length));
  const column = (index: number): string[] => rows.map(({ cells }) => cells[index] ?? "").filter(Boolean);
  const names = [...(header?.cells ?? [])];
  const givesDirection = (index: number): boolean =>
    DIRECTION_NAME.test(names[index]) ||
    (/^type$/i.test(names[index]) && column(index).some((cell) => DIRECTION.test(cell))) ||
    (column(index).length > 0 && column(index).every((cell) => DIRECTION.test(cell)));
  const direction = [...Array(widest > 2 ? Math.min(widest, 100) : 0).keys()].findIndex(givesDirection);
  if (direction >= 0) warn(line, `column ${direction + 1} gives each edge's direction`);

  const mayBeNumbered = widest > 2 && column(0).every((cell) => /^\d+$/.test(cell));
  const isCounted = countsUp(column(0));
  // R and pandas leave the row numbers without a name, so the header may be one name short.
  const isNameShort = names.length === widest - 1;
  // Row numbers show by their column's name, by R's quotes around them alone, or by rows that are edges only without them.
  const needsNumber = ({ cells, text }: CsvRow): boolean =>
    /^"\d+"[\s,;]+\d/.test(text) ||
    ((isCounted || isNameShort) &&
      direction < 0 &&
      !isEdge(cells) &&
      isEdge(cells.slice(1)) &&
      isNumber(cells[1]) === isNumber(cells[2]));
  const isShown = names.length === widest ? ID_NAME.test(names[0]) : 2 * rows.filter(needsNumber).length > rows.length;
  const isNumbered = options.rowNumbers ?? (mayBeNumbered && isShown);
  if (isNumbered && isNameShort) names.unshift("");
  const ends = namedEnds(names);
  if (mayBeNumbered && options.rowNumbers === undefined && !(ends && names.length >= widest)) {
    const doubt = `the first column may number the rows (${option("rowNumbers")}) or hold vertices (${option("rowNumbers", "false")})`;
    const isFrame = isNameShort && (ends || /^(\s|V1\b)/.test(header?.text ?? ""));
    if (isNumbered) warn(line, "the first column is taken for row numbers");
    else if (isCounted && isFrame && rows.length > 1)
      throw new InputError("AMBIGUOUS_FILE", doubt, { line, field: "row_numbers" });
    else if (isFrame || (isCounted && rows.length > 2)) warn(line, `${doubt}; it is read as vertices`);
  }

  const width = Math.max(ends ? names.length : 0, 3 + Number(isNumbered) + Number(direction >= 0));
  const free = [...Array(width).keys()].filter((index) => index !== direction && (index > 0 || !isNumbered));
  const [source, target] = ends ?? free;
  const others = free.filter((index) => index !== source && index !== target);
  const exact = ends ? others.find((index) => /^weight$/i.test(names[index])) : others[0];
  if (exact !== undefined) return { source, target, weight: exact, direction, width };

  // Without a column named "weight", one with a like name will do, or else the only other one, if it holds numbers.
  const holdsNumbers = (cells: string[]): boolean =>
    cells.every(isValue) || cells.some((cell) => isNumber(cell) || cell[0] === "{");
  const numeric = others.filter((index) => !ID_NAME.test(names[index]) && holdsNumbers(column(index)));
  const weight = numeric.find((index) => WEIGHT_NAME.test(names[index]) || others.length === 1) ?? -1;
  if (weight < 0 && options.weighted)
    throw new InputError("AMBIGUOUS_FILE", 'no column is named for the costs; name it "weight" or "cost"', { line });
  if (weight >= 0 && numeric.length > 1) warn(line, `the numbers are taken from the column ${quote(names[weight])}`);
  return { source, target, weight, direction, width };
}
