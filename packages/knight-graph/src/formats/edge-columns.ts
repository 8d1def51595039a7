// Works out where an edge list's edges begin, and which of its columns hold what.
import { InputError, option, quote } from "@puzzled/runtime";
import type { CsvRow, Separator } from "@puzzled/text";
import { edgeRows, isEdge, tidy } from "./edge-rows.js";
import { isNumber, isValue } from "./numbers.js";
import { warn } from "./source.js";
import { countsUp, headOf, likelySeparators, type TableOptions } from "./table.js";

export interface EdgeListOptions extends TableOptions {
  /** Each edge leads only from its first label to its second, unless a column gives its direction. Default: both ways. */
  directed?: boolean;
  /** Whether the first line names the columns. Default: detected from usual names, such as "source,target". */
  header?: boolean;
  /** Whether the first column numbers the rows. Default: detected. */
  rowNumbers?: boolean;
}

/** Columns count from 0, and -1 stands for none. */
export interface Columns {
  separator: Separator;
  header?: CsvRow;
  firstLine: number;
  /** The most cells that a line may have. */
  width: number;
  source: number;
  target: number;
  weight: number;
  direction: number;
}

const SOURCE_NAME =
  /^#?(source|src|from|origin|start|tail|parent|(node|vertex|id) ?_?(1|a))([ _]?(id|node|vertex|name))?$/i;
const TARGET_NAME =
  /^(target|dst|dest|destination|to|end|head|child|(node|vertex|id) ?_?(2|b))([ _]?(id|node|vertex|name))?$/i;
const WEIGHT_NAME = /^(weight|cost|distance|length|count|value)/i;
const ID_NAME = /^(|#|id|key|index|row|no\.?|nr\.?|unnamed: 0|\.\.\.1|edge[ _]?id)$/i;
const DIRECTION_NAME = /^(direction|(is[ _]?)?directed|one[ _-]?way)$/i;
/** Words that give a direction whatever their column is called. */
const DIRECTION_WORD = /^((un)?directed|mutual|(one|two)[ _-]?way|bidirectional|<?--?>|<--?|--|[→←↔])$/i;
const HEAD_ROWS = 50;

function hasUsualNames({ cells }: CsvRow): boolean {
  return cells.some((cell) => SOURCE_NAME.test(cell)) && cells.some((cell) => TARGET_NAME.test(cell));
}

function separatorOf(text: string, options: EdgeListOptions): Separator {
  // A header shows the separator best, since a wide table's rows do not look like edges.
  const named = (cells: string[]): boolean => options.header !== false && hasUsualNames({ cells, number: 0, text: "" });
  // "a, b" is not two labels with a space between.
  const isClean = (cells: string[]): boolean => {
    const edge = tidy(
      cells.filter((cell) => !DIRECTION_WORD.test(cell)),
      " ",
    );
    const hasShape = isEdge(edge) || (/^\d+$/.test(edge[0]) && isEdge(edge.slice(1)));
    return hasShape && !edge.slice(0, 2).some((cell) => /^[,;]|[,;]$|\{['"]/.test(cell));
  };
  const byHeader = likelySeparators(text, options, named).find((mark) =>
    headOf(text, mark).some(({ cells }) => named(cells)),
  );
  if (byHeader) return byHeader;
  const [best, ...others] = likelySeparators(text, options, isClean);
  const [first] = best === "," && others.includes(" ") ? headOf(text, " ") : [];
  if (!first || !isEdge(first.cells) || !isClean(first.cells)) return best;
  const message = `either the commas or the spaces may separate the cells; say which with ${option("separator")}`;
  throw new InputError("AMBIGUOUS_FILE", message, { line: first.number, field: "separator" });
}

/** Splits the first rows into a header, if there is one, and the data. What stands above both is a title. */
function splitHead(
  head: CsvRow[],
  separator: Separator,
  stated: boolean | undefined,
): { header?: CsvRow; data: CsvRow[] } {
  // A vertex turns up again further down, and a word of a title or header does not.
  const recurs = (row: CsvRow): boolean =>
    head.some(
      ({ number, cells }) => number > row.number && row.cells.slice(0, 2).some((cell) => cell && cells.includes(cell)),
    );
  const isNumbered = ({ cells }: CsvRow): boolean => cells.length > 1 && cells.slice(0, 2).every(isNumber);
  const isProse = (row: CsvRow): boolean => separator !== " " && /\S \S/.test(row.text) && !recurs(row);
  const at = (index: number): { header: CsvRow; data: CsvRow[] } => ({
    header: head[index],
    data: head.slice(index + 1),
  });

  const named = stated === false ? -1 : head.findIndex(hasUsualNames);
  const isBelowData = head.slice(0, named).some((row) => isEdge(row.cells) && !isProse(row));
  if (named >= 0 && (stated || !isBelowData)) return at(named);
  const widths = head.slice(-2).map(({ cells }) => cells.length);
  const couldBeData = (row: CsvRow): boolean =>
    row.cells.length === 1
      ? !/\s/.test(row.cells[0])
      : isEdge(row.cells) ||
        isNumbered(row) ||
        widths.includes(row.cells.length) ||
        row.cells[0] === "" ||
        (row.cells.length === 3 && recurs(row));
  const firstWide = head.findIndex((row) => row.cells.length > 1 && couldBeData(row));
  if (firstWide < 0) return { data: head };
  const [first, ...below] = head.slice(firstWide);
  const standsOut = (test: (row: CsvRow) => boolean): boolean => below.length > 0 && !test(first) && below.every(test);
  const looksLikeHeader =
    (first.cells[0] === "" && first.cells.length > 2 && below.every(({ cells }) => /^\d+$/.test(cells[0]))) ||
    (!recurs(first) &&
      (standsOut(isNumbered) ||
        (standsOut(({ cells }) => isNumber(cells[0])) && below.length > 2 && !isEdge(first.cells)) ||
        standsOut(({ cells }) => isEdge(cells)) ||
        (below.length > 2 && standsOut(({ cells }) => cells.length === 3))));
  if (stated ?? looksLikeHeader) return at(firstWide);
  return { data: head.slice(head.findLastIndex((row, index) => index < firstWide && !couldBeData(row)) + 1) };
}

export function columnsOf(text: string, options: EdgeListOptions): Columns {
  const separator = separatorOf(text, options);
  const head: CsvRow[] = [];
  for (const row of edgeRows(text, separator)) if (head.push(row) === HEAD_ROWS) break;
  const { header, data } = splitHead(head, separator, options.header);
  const top = header ?? data[0];
  for (const row of head.filter(({ number }) => number < top.number))
    warn(options, row.number, `${quote(row.text)} is taken for a title`);
  if (header && !options.header && !header.cells.some((cell) => /^(source|from|src)$/i.test(cell))) {
    warn(
      options,
      header.number,
      `${quote(header.text)} is taken for a header; if it is an edge, use ${option("header", "false")}`,
    );
  }

  const rows = data.filter(({ cells }) => cells.length > 1);
  const column = (index: number): string[] => rows.map(({ cells }) => cells[index] ?? "");
  const widest = Math.max(0, ...rows.map(({ cells }) => cells.length));
  const names = [...(header?.cells ?? [])];
  const isNamed = header !== undefined && hasUsualNames(header);
  const direction = Array.from({ length: Math.min(widest, 100) }).findIndex((_, index) => {
    const filled = column(index).filter(Boolean);
    return (
      widest > 2 &&
      index > 0 &&
      (DIRECTION_NAME.test(names[index]) || (filled.length > 0 && filled.every((cell) => DIRECTION_WORD.test(cell))))
    );
  });
  // Row numbers show by their column's name, by R's quotes around them alone, or by a row that is no edge without them.
  const hasRowNumbers =
    options.rowNumbers ??
    (widest > 2 &&
      column(0).every((cell) => /^\d+$/.test(cell)) &&
      (names.length === widest
        ? ID_NAME.test(names[0])
        : rows.every(({ text }) => /^"\d+"[\s,;]+\d/.test(text)) ||
          (direction < 0 &&
            (isNamed || countsUp(column(0))) &&
            rows.some(({ cells }) => !isEdge(cells)) &&
            rows.every(({ cells }) => isEdge(cells.slice(1))))));
  if (hasRowNumbers && names.length < widest && header) names.unshift("");
  if (hasRowNumbers && !isNamed && !options.rowNumbers)
    warn(options, top.number, "the first column is taken for row numbers");
  if (direction >= 0) warn(options, top.number, `column ${direction + 1} gives each edge's direction`);

  const width = Math.max(isNamed ? names.length : 0, 3 + Number(hasRowNumbers) + Number(direction >= 0));
  const free = [...Array(width).keys()].filter((index) => index !== direction && (index > 0 || !hasRowNumbers));
  const [source, target] = isNamed
    ? [SOURCE_NAME, TARGET_NAME].map((name) => names.findIndex((cell) => name.test(cell)))
    : free;
  const others = free.filter((index) => index !== source && index !== target);
  const weight = isNamed ? weightColumn(others, names, column, header.number, options) : others[0];
  return {
    separator,
    header,
    firstLine: header ? header.number + 1 : (top?.number ?? 0),
    width,
    source,
    target,
    weight,
    direction,
  };
}

/** The column named "weight", or else one with a like name, or else the only other column that holds numbers. */
function weightColumn(
  others: number[],
  names: string[],
  column: (index: number) => string[],
  line: number,
  options: EdgeListOptions,
): number {
  const exact = others.find((index) => /^weight$/i.test(names[index]));
  if (exact !== undefined) return exact;
  const isUsable = (cell: string): boolean => isNumber(cell) || cell.startsWith("{");
  const numeric = others.filter(
    (index) => !ID_NAME.test(names[index]) && (column(index).every(isValue) || column(index).some(isUsable)),
  );
  const chosen =
    numeric.find((index) => WEIGHT_NAME.test(names[index])) ?? (others.length === 1 ? numeric[0] : undefined);
  if (chosen === undefined && options.weighted) {
    throw new InputError("AMBIGUOUS_FILE", 'no column is named for the costs; name it "weight" or "cost"', { line });
  }
  if (chosen !== undefined && numeric.length > 1)
    warn(options, line, `the numbers are taken from the column ${quote(names[chosen])}`);
  return chosen ?? -1;
}
