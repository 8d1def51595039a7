// Works out an edge list's separator, and where its titles and header end.
import { InputError, option } from "@puzzled/runtime";
import type { CsvRow, Separator } from "@puzzled/text";
import { wayOf } from "./edge-cells.js";
import { isEdge, tidy } from "./edge-rows.js";
import { isNumber, MISSING } from "./numbers.js";
import { headOf, likelySeparators, type TableOptions } from "./table.js";

const SOURCE = /^#?(source|src|from|origin|start|tail|parent|(node|vertex|id) ?_?[1a])([ _]?(id|node|vertex|name))?$/i;
const TARGET =
  /^(target|dst|dest|destination|to|end|head|child|(node|vertex|id) ?_?[2b])([ _]?(id|node|vertex|name))?$/i;
/** What a column of row numbers may be called. */
export const ID_NAME = /^(|#|idx?|key|index|row|no\.?|nr\.?|unnamed: 0(\.\d+)?|level_0|\.\.\.1|edge[ _]?id)$/i;

/** The columns of the source and the target, if the cells name them in a usual way. */
export function namedEnds(cells: string[]): number[] | undefined {
  if (isNumber(cells[0] ?? "") || isNumber(cells.at(-1) ?? "")) return undefined;
  const ends = [SOURCE, TARGET].map((name) => cells.findIndex((cell) => name.test(cell)));
  // "u,v" alone may well be an edge.
  const letters = cells.length > 2 ? ["u", "v"].map((name) => cells.indexOf(name)) : [-1];
  return [ends, letters].find((columns) => !columns.includes(-1));
}

/** An edge, perhaps with a row number or a direction. */
function holdsEdge(cells: string[]): boolean {
  const edge = cells.filter((cell) => !wayOf(cell));
  return isEdge(edge) || (/^\d*$/.test(edge[0]) && isEdge(edge.slice(1)));
}

export function separatorOf(text: string, options: TableOptions): Separator {
  // A header shows the separator best, since a wide table's rows do not look like edges.
  const [named] = likelySeparators(text, options, namedEnds);
  if (headOf(text, named).some(({ cells }) => namedEnds(cells))) return named;
  // "a, b" is not two labels with a space between.
  const isClean = (cells: string[]): boolean =>
    holdsEdge(tidy(cells, " ")) && !cells.slice(0, 2).some((cell) => /^[,;]|[,;]$|\{['"]/.test(cell));
  const [best, ...others] = likelySeparators(text, options, isClean);
  const [first] = best === "," && others.includes(" ") ? headOf(text, " ") : [];
  if (!first || !isEdge(first.cells) || !isClean(first.cells)) return best;
  const message = `either the commas or the spaces may separate the cells; say which with ${option("separator")}`;
  throw new InputError("AMBIGUOUS_FILE", message, { line: first.number, field: "separator" });
}

/** Among the first rows, the index of the first that is no title, and whether that one is a header. */
export function findStart(head: CsvRow[], stated: boolean | undefined): { start: number; isHeader: boolean } {
  const rows = head.map(({ cells }) => cells);
  // A vertex turns up again further down, and a word of a title or header does not.
  const recurs = (at: number): boolean =>
    rows.slice(at + 1).some((cells) => cells.some((cell) => cell && rows[at].slice(0, 2).includes(cell)));
  const hasNumberEnds = (cells: string[]): boolean =>
    cells.length > 1 && cells.slice(0, 2).every((cell) => isNumber(cell) || MISSING.test(cell));

  // Usual names are a header unless edges stand above them. "Roads, 2024" and "My graph" are prose.
  const named = stated === false ? -1 : rows.findIndex(namedEnds);
  const isProse = (at: number): boolean =>
    !recurs(at) && (stated === true ? named === 1 : /[,;] \S|\S \S.*[,;\t]|^[A-Z][a-z]+ \S+$/.test(head[at].text));
  if (named >= 0 && rows.slice(0, named).every((cells, at) => !holdsEdge(cells) || isProse(at)))
    return { start: named, isHeader: true };

  const isFullWidth = (cells: string[]): boolean => rows.slice(-2).some(({ length }) => length === cells.length);
  const couldBeEdge = (cells: string[], at: number): boolean =>
    cells.length > 1 &&
    (isEdge(cells) || hasNumberEnds(cells) || isFullWidth(cells) || (cells.length === 3 && recurs(at)));
  const start = Math.max(0, rows.findIndex(couldBeEdge));
  const [first = [], ...below] = rows.slice(start);
  // Any other header is unlike all the rows below: it has words over numbers, too few cells, or a name for row numbers.
  const traits = [hasNumberEnds, holdsEdge, (cells: string[]) => below.length > 2 && cells.length > first.length];
  const standsOut = below.length > 0 && traits.some((trait) => !trait(first) && below.every(trait));
  const namesNumbers = first.length > 2 && ID_NAME.test(first[0]) && below.every((cells) => /^\d+$/.test(cells[0]));
  if (stated ?? (namesNumbers || (standsOut && !recurs(start)))) return { start, isHeader: true };
  // Above the first edge, one word is a vertex, and anything else a title.
  const title = rows.slice(0, start).findLastIndex((cells) => cells.length > 1 || /\s/.test(cells[0]));
  return { start: title + 1, isHeader: false };
}
