import { InputError, option, quote } from "@puzzled/runtime";
import type { Weight } from "../engine/network/adjacency.js";
import { badLine } from "./source.js";
import { badOption, type TableOptions } from "./table.js";

const NUMBER = /^[+\-\u2212]?(\d+([.,]\d*)?|[.,]\d+)(e[+\-\u2212]?\d+)?$|^(true|false)$/i;
const GROUPED_BY_COMMAS = /^[+\-\u2212]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/;
const GROUPED_BY_POINTS = /^[+\-\u2212]?[1-9]\d{0,2}(\.\d{3})+(,\d+)?$/;
const GROUPED_BY_SPACES = /^[+\-\u2212]?[1-9]\d{0,2}([\u00a0\u202f']\d{3})+([.,]\d+)?$/;
/** How NumPy, R, pandas, spreadsheets and people write a missing value. */
export const MISSING = /^(na|nan|<na>|#?n\/a|null|none|[-–—])$/i;
const NO_EDGE = new RegExp(`^(\\+?inf(inity)?|∞)$|${MISSING.source}`, "i");

export function isNumber(cell: string): boolean {
  if (cell === "0" || cell === "1" || NUMBER.test(cell)) return true;
  return GROUPED_BY_COMMAS.test(cell) || GROUPED_BY_POINTS.test(cell) || GROUPED_BY_SPACES.test(cell);
}

/** Whether a cell can stand for an edge or for none. */
export function isValue(cell: string): boolean {
  return cell === "" || isNumber(cell) || NO_EDGE.test(cell);
}

type Mark = "." | ",";

/** The decimal mark that a number shows. "1,000" and "1.000" show none, since either may be a thousand. */
function markOf(cell: string): Mark | undefined {
  if (/^[+\-\u2212]?[1-9]\d{0,2}[.,]\d{3}$/.test(cell)) return undefined;
  if (GROUPED_BY_COMMAS.test(cell)) return ".";
  if (GROUPED_BY_POINTS.test(cell)) return ",";
  return cell.includes(",") ? "," : cell.includes(".") ? "." : undefined;
}

/**
 * Turns the values of one file into edge weights, with 0 for no edge. `allCells` is called only if a number could be read
 * two ways, to see which decimal mark the others show.
 */
export function weightReader(
  { weighted, decimalMark }: TableOptions,
  allCells: () => Iterable<string>,
): (cell: string, line: number) => Weight {
  const field = "decimal_mark";
  if (decimalMark !== undefined && decimalMark !== "." && decimalMark !== ",")
    throw badOption("BAD_DECIMAL_MARK", field, decimalMark, '"." or ","');
  const shown = new Set<Mark | undefined>();
  function markOfFile(cell: string, line: number): Mark {
    if (shown.size === 0)
      for (const other of allCells()) shown.add(other.length > 1 && isNumber(other) ? markOf(other) : undefined);
    if (shown.has(".") !== shown.has(",")) return shown.has(".") ? "." : ",";
    if (!shown.has(",") && cell.includes(".")) return ".";
    const message = `${quote(cell)} may be thousands or a decimal; say which mark is the decimal one with ${option("decimalMark")}`;
    throw new InputError("AMBIGUOUS_FILE", message, { line, value: cell, field });
  }
  return (cell, line) => {
    if (cell === "" || cell === "0") return 0;
    if (cell === "1" || /^t/i.test(cell)) return 1;
    if (/^f/i.test(cell) || NO_EDGE.test(cell)) return 0;
    const bare = cell.replaceAll("\u2212", "-").replace(/[\u00a0\u202f']/g, "");
    const mark = /[.,]/.test(bare) ? (markOf(cell) ?? decimalMark ?? markOfFile(cell, line)) : ".";
    const text = mark === "." ? bare.replaceAll(",", "") : bare.replaceAll(".", "").replace(",", ".");
    const value = Number(text);
    const refusal = (expected: string): InputError => badLine("BAD_CELL", line, `found ${quote(cell)}`, cell, expected);
    if (weighted && value < 0) throw refusal("a cost above 0, or 0 for no edge");
    if (!weighted && !Number.isSafeInteger(value) && /^[+-]?\d+$/.test(text)) return BigInt(text);
    if (Math.abs(value) > 1e300 || (value === 0 && /^[^e]*[1-9]/i.test(text)))
      throw refusal("a size from 1e-300 to 1e300");
    return Number.isSafeInteger(value) || weighted || !Number.isInteger(value) ? value : exactly(text);
  };
}

/** A large whole number written with a point or an exponent, such as 1e+30, without rounding it to a double. */
function exactly(text: string): Weight {
  const [, whole, fraction = "", exponent = "0"] = /^([+-]?\d*)(?:\.(\d*))?(?:e(.+))?$/i.exec(text) ?? [];
  const digits = BigInt(whole + fraction);
  const shift = Number(exponent) - fraction.length;
  return shift >= 0 ? digits * 10n ** BigInt(shift) : digits / 10n ** BigInt(-shift);
}
