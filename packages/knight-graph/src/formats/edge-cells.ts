// What the cells of an edge list mean: labels, directions and dictionaries of attributes.
import type { CsvRow } from "@puzzled/text";
import { isNumber, MISSING } from "./numbers.js";
import type { Warn } from "./source.js";
import { labelOf } from "./table.js";

export type Way = "forward" | "backward" | "both";

const WAYS: [Way, RegExp][] = [
  ["forward", /^(directed|one[ _-]?way|forward|--?>|→)$/i],
  ["backward", /^(backward|<--?|←)$/i],
  ["both", /^(undirected|mutual|two[ _-]?way|bidirectional|both|<--?>|--|↔)$/i],
];
/** Names of columns that answer yes or no. */
const ONE_WAY_NAME = /^(is[ _.]?)?(directed|(uni)?directional|one[ _.-]?way)\??$/i;
const TWO_WAY_NAME =
  /^(is[ _.]?)?(undirected|bi[_-]?dir(ectional|ected)?|(two|both)[ _.-]?(ways?|directions)|mutual|reciprocal|reversible|symmetric)\??$/i;

export function namesDirection(name: string): boolean {
  return /^direction$/i.test(name) || ONE_WAY_NAME.test(name) || TWO_WAY_NAME.test(name);
}

/** The direction that a cell gives. Without the `name` of its column, only words and arrows give one. */
export function wayOf(cell: string, name?: string): Way | undefined {
  const way = WAYS.find(([, words]) => words.test(cell))?.[0];
  if (way || name === undefined) return way;
  if (/^(reverse|-1(\.0)?)$/i.test(cell)) return "backward";
  // Under "direction", N may be north and F forward.
  if (/^direction$/i.test(name) && /^[a-z]$/i.test(cell)) return undefined;
  const isYes = /^(t|true|y|yes|1(\.0)?)$/i.test(cell);
  if (!isYes && !/^(f|false|n|no|0(\.0)?)$/i.test(cell)) return undefined;
  return isYes === TWO_WAY_NAME.test(name) ? "both" : "forward";
}

/** The outermost entries of networkx's `{'weight': 2}`. NumPy 2 writes a number as `np.float64(2.5)`. */
export function attributesOf(dictionary: string): Map<string, string> {
  const tokens = dictionary.match(/'[^']*'|"[^"]*"|[{}:]|[^\s{}:,'"]+/g) ?? [];
  const bare = (token = ""): string => token.replace(/^np\.\w+\(|\)$|['"]/g, "");
  const attributes = new Map<string, string>();
  let depth = 0;
  for (const [at, token] of tokens.entries()) {
    depth += Number(token === "{") - Number(token === "}");
    if (token === ":" && depth === 1) attributes.set(bare(tokens[at - 1]).toLowerCase(), bare(tokens[at + 1]));
  }
  return attributes;
}

/**
 * Turns the cells in the columns `ends` into labels, with "" for a missing one. R writes that as a bare NA, and quotes all
 * words. pandas writes 2 as 2.0 in a column that has a blank. `allRows` is called only if such a cell turns up.
 */
export function labelReader(
  ends: number[],
  allRows: () => Iterable<CsvRow>,
  warn: Warn,
): (cell: string, row: CsvRow) => string {
  const isQuoted = (cell: string, { text }: CsvRow): boolean => text.includes(`"${cell.replaceAll('"', '""')}"`);
  function kindOf(cell: string, row: CsvRow): string {
    if (/^-?\d+([.,]0)?$/.test(cell)) return /[.,]/.test(cell) ? "float" : "integer";
    if (isQuoted(cell, row) || isNumber(cell)) return "other";
    return cell === "" || MISSING.test(cell) ? "missing" : "bare word";
  }
  const kinds = new Set<string>();
  return (cell, row) => {
    const kind = /[.,]0$/.test(cell) || MISSING.test(cell) ? kindOf(cell, row) : "other";
    if (kind !== "float" && kind !== "missing") return labelOf(cell);
    if (kinds.size === 0)
      for (const at of allRows()) for (const end of ends) kinds.add(kindOf(at.cells[end] ?? "", at));
    if (kind === "missing") {
      warn(row.number, `${cell} is taken for ${kinds.has("bare word") ? "a" : "a missing"} vertex`);
      return kinds.has("bare word") ? cell : "";
    }
    if (!kinds.has("integer") || kinds.has("other") || kinds.has("bare word")) return cell;
    warn(row.number, 'vertices such as "2.0" are read as whole numbers, like the others');
    return cell.slice(0, -2);
  };
}
