import { InputError, option, quote } from "@puzzled/runtime";
import type { Weight } from "../engine/network/adjacency.js";
import type { TableOptions } from "./table.js";

const NUMBER = /^[+\-\u2212]?(\d+([.,]\d*)?|[.,]\d+)(e[+\-\u2212]?\d+)?$|^(true|false)$/i;
const GROUPED_BY_COMMAS = /^[+\-\u2212]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/;
const GROUPED_BY_POINTS = /^[+\-\u2212]?[1-9]\d{0,2}(\.\d{3})+(,\d+)?$/;
const GROUPED_BY_SPACES = /^[+\-\u2212]?[1-9]\d{0,2}([\u00a0\u202f']\d{3})+([.,]\d+)?$/;
/** How NumPy, R, pandas and spreadsheets write an infinite or a missing number. */
const NO_EDGE = /^(\+?inf(inity)?|∞|na|nan|<na>|#?n\/a|null|none)$/i;

export function isNumber(cell: string): boolean {
  if (cell === "0" || cell === "1" || NUMBER.test(cell)) return true;
  return GROUPED_BY_COMMAS.test(cell) || GROUPED_BY_POINTS.test(cell) || GROUPED_BY_SPACES.test(cell);
}

/** Whether a cell can stand for an edge or for none. */
export function isValue(cell: string): boolean {
  return cell === "" || isNumber(cell) || NO_EDGE.test(cell);
}

export function notANumber(
  cell: string,
  line: number,
  column: number,
  expected = "a number, or a blank for 0",
): InputError {
  return new InputError("BAD_CELL", `cell ${column} is ${quote(cell)}; expected ${expected}`, {
    line,
    value: cell.slice(0, 60),
    expected,
  });
}

type Mark = "." | ",";

/** The decimal mark that a number shows. "1,000" and "1.000" show none, since either may be a thousand. */
function markOf(cell: string): Mark | undefined {
  if (/^[+\-\u2212]?[1-9]\d{0,2}[.,]\d{3}$/.test(cell)) return undefined;
  if (GROUPED_BY_COMMAS.test(cell)) return ".";
  if (GROUPED_BY_POINTS.test(cell)) return ",";
  return cell.includes(",") ? "," : cell.includes(".") ? "." : undefined;
}

/** Turns one file's cells into edge weights, reading their decimal marks alike. */
export class WeightReader {
  private readonly weighted: boolean;
  private readonly stated: Mark | undefined;
  private shown: Set<Mark | undefined> | undefined;

  /** `allCells` is called only if a number could be read two ways. */
  constructor(
    { weighted = false, decimalMark }: TableOptions,
    private readonly allCells: () => Iterable<string>,
  ) {
    if (decimalMark !== undefined && decimalMark !== "." && decimalMark !== ",") {
      const facts = { field: "decimal_mark", value: decimalMark, expected: '"." or ","' };
      throw new InputError("BAD_DECIMAL_MARK", `the decimal mark is ${quote(decimalMark)}; expected "." or ","`, facts);
    }
    this.weighted = weighted;
    this.stated = decimalMark;
  }

  /** For a cell that is a value. Zero is no edge. */
  read(cell: string, line: number): Weight {
    if (cell === "" || cell === "0") return 0;
    if (cell === "1") return 1;
    if (NO_EDGE.test(cell)) return 0;
    const text = this.plain(cell, line);
    const value = Number(text);
    const refuse = (expected: string): never => {
      throw new InputError("BAD_CELL", `found ${quote(cell)}; expected ${expected}`, {
        line,
        value: cell.slice(0, 60),
        expected,
      });
    };
    if (this.weighted && value < 0) refuse("a cost above 0, or 0 for no edge");
    if (!this.weighted && !Number.isSafeInteger(value) && /^[+-]?\d+$/.test(text)) return BigInt(text);
    if (Math.abs(value) > 1e300 || (value === 0 && /^[^e]*[1-9]/i.test(text))) refuse("a size from 1e-300 to 1e300");
    return Number.isSafeInteger(value) || this.weighted || !Number.isInteger(value) ? value : exactly(text);
  }

  /** In JavaScript's own notation. */
  private plain(cell: string, line: number): string {
    if (/^[tf]/i.test(cell)) return /^t/i.test(cell) ? "1" : "0";
    const text = cell.replaceAll("\u2212", "-").replace(/[\u00a0\u202f']/g, "");
    if (!/[.,]/.test(text)) return text;
    const mark = markOf(cell) ?? this.stated ?? this.markOfFile(cell, line);
    return mark === "." ? text.replaceAll(",", "") : text.replaceAll(".", "").replace(",", ".");
  }

  private markOfFile(cell: string, line: number): Mark {
    if (!this.shown) {
      this.shown = new Set();
      for (const other of this.allCells()) if (other.length > 1 && isNumber(other)) this.shown.add(markOf(other));
    }
    const [point, comma] = [this.shown.has("."), this.shown.has(",")];
    if (point !== comma) return point ? "." : ",";
    if (!comma && cell.includes(".")) return ".";
    const message = `${quote(cell)} may be thousands or a decimal; say which mark is the decimal one with ${option("decimalMark")}`;
    throw new InputError("AMBIGUOUS_FILE", message, { line, value: cell, field: "decimal_mark" });
  }
}

/** A large whole number written with a point or an exponent, such as 1e+30, without rounding it to a double. */
function exactly(text: string): Weight {
  const [, whole, fraction = "", exponent = "0"] = /^([+-]?\d*)(?:\.(\d*))?(?:e(.+))?$/i.exec(text) ?? [];
  const digits = BigInt(whole + fraction);
  const shift = Number(exponent) - fraction.length;
  return shift >= 0 ? digits * 10n ** BigInt(shift) : digits / 10n ** BigInt(-shift);
}
