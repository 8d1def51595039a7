// Reads placements of tiles from CSV, with the columns piece, x, y, turns and, if wanted, confidence and id.
import { checkLimit, InputError, quote } from "@puzzled/runtime";
import {
  csvRows,
  decodeText,
  type EncodingOption,
  isComment,
  isFence,
  type Separator,
  textLines,
  withoutFormulaGuard,
} from "@puzzled/text";
import { type Bounds, limitsOf } from "../../engine/limits.js";
import type { LayoutToScore } from "../../engine/tiles/judge/score.js";

const REQUIRED = ["piece", "x", "y", "turns"] as const;
const SEPARATORS: Separator[] = [",", ";", "\t", " "];
/** Room for the longest id, and for columns that are not ours. */
const BYTES_PER_TILE = 1024;

/** The first line that names the required columns. Lines above it are titles. */
function findHeader(text: string): { names: string[]; separator: Separator; line: number } {
  for (const { text: line, number } of textLines(text)) {
    if (!/turns/i.test(line)) continue;
    for (const separator of SEPARATORS) {
      const [{ cells }] = csvRows(line, separator);
      const names = cells.map((cell) => cell.toLowerCase());
      if (REQUIRED.every((name) => names.includes(name))) return { names, separator, line: number };
    }
  }
  const expected = `a header with the columns ${REQUIRED.join(",")}`;
  throw new InputError("BAD_HEADER", `the file has no header; expected ${expected}`, { expected });
}

export function readTilePlacements(file: Uint8Array | string, options: Bounds & EncodingOption = {}): LayoutToScore {
  const limits = limitsOf(options);
  const text = decodeText(file, { ...options, maxBytes: BYTES_PER_TILE * limits.maxTiles, limitName: null });
  const { names, separator, line: headerLine } = findHeader(text);
  const columns: Record<(typeof REQUIRED)[number] | "confidence" | "line", number[]> = {
    piece: [],
    x: [],
    y: [],
    turns: [],
    confidence: [],
    line: [],
  };
  const id: string[] = [];
  for (const { number: line, text: row, cells } of csvRows(text, separator)) {
    if (line <= headerLine || !cells.some(Boolean) || isFence(row)) continue;
    if (isComment(row) && !/^\d/.test(cells[names.indexOf("x")] ?? "")) continue;
    if (cells.slice(names.length).some(Boolean)) {
      const message = `the row has ${cells.length} cells, and the header has ${names.length}`;
      throw new InputError("BAD_PLACEMENT", message, { line, value: cells.length, expected: names.length });
    }
    const cellOf = (name: string): string => cells[names.indexOf(name)] ?? "";
    const numberOf = (name: string, pattern: RegExp, expected: string): number => {
      const value = cellOf(name);
      if (pattern.test(value)) return Number(value.replace(",", "."));
      throw new InputError("BAD_PLACEMENT", `${name} is ${quote(value)}; expected ${expected}`, {
        line,
        value,
        expected,
      });
    };
    for (const name of REQUIRED) columns[name].push(numberOf(name, /^[+-]?\d+([.,]0{1,2})?$/, "a whole number"));
    const isGiven = cellOf("confidence") !== "";
    columns.confidence.push(isGiven ? numberOf("confidence", /^\d*[.,]?\d+(e[+-]?\d+)?$/i, "a number from 0 to 1") : 0);
    id.push(withoutFormulaGuard(cellOf("id")));
    checkLimit(limits, "maxTiles", columns.line.push(line), "the number of placements so far", { line });
  }
  return { ...columns, id: id.some(Boolean) ? id : undefined };
}
