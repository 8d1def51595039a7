/** Finds a sudoku that stands away from a spreadsheet's corner, among empty rows and columns. */
import { InputError, option } from "@puzzled/runtime";
import type { Row } from "./sudoku-lines.js";

/** A table of one of these widths has no empty columns to lose. */
const USUAL_SIDES = [9, 16, 25, 6, 4];

/**
 * The rows without their margins, or the same array if they have none. A sudoku's own rows and columns may be empty too, so
 * a margin is cut only where the sudoku can stand in just one place.
 */
export function withoutMargins(rows: Row[], width: number, boxWidth: number | undefined): Row[] {
  const cells = rows.flatMap((row) => row.cells);
  if (!cells.includes("") || cells.every((cell) => cell === "")) return rows;
  const usedRows = rows.map((row) => row.cells.some(Boolean));
  const hasGaps = usedRows.slice(usedRows.indexOf(true), usedRows.lastIndexOf(true)).includes(false);
  const usedColumns = Array<boolean>(width).fill(false);
  for (const row of rows) for (const [column, cell] of row.cells.entries()) usedColumns[column] ||= cell !== "";
  for (const side of USUAL_SIDES.includes(width) ? [width] : USUAL_SIDES) {
    const isTooLarge = (cell: string): boolean =>
      Number(cell) > side || (side < 10 && width > side && /^[a-w]$/i.test(cell));
    if (width < side || width >= 2 * side || side % (boxWidth ?? 1) !== 0 || cells.some(isTooLarge)) continue;
    // Stacked grids may have an empty row between them.
    const [tight, spaced] = [rows.length % side, (rows.length + 1) % (side + 1)];
    const spare = (hasGaps ? [spaced, tight] : [tight]).find((count) => offsetsOf(usedRows, count).length > 0);
    if (spare === undefined || rows.length < side) continue;
    const [tops, lefts] = [offsetsOf(usedRows, spare), offsetsOf(usedColumns, width - side)];
    if (tops.length === 1 && lefts.length === 1) {
      // Neither is a margin: one separator at the end of each row, or an empty row between stacked grids.
      if (lefts[0] === 0 && width <= side + 1 && (tight === 0 || spare === 0)) return rows;
      return rows
        .slice(tops[0], tops[0] + rows.length - spare)
        .map((row) => ({ ...row, cells: row.cells.slice(lefts[0], lefts[0] + side + row.cells.length - width) }));
    }
    if (lefts.length > 0 && rows.length === width && width === 10 && boxWidth === undefined) {
      const doubt = "the table may be a 10×10 sudoku, or a 9×9 one beside an empty row and column";
      const advice = `give ${option("boxWidth", "5")} for the first, or remove that row and column`;
      throw new InputError("AMBIGUOUS_SUDOKU", `${doubt}; ${advice}`, { line: rows[0].number });
    }
  }
  return rows;
}

/** The ways to cut `spare` unused places from the two ends, each as the number that is cut from the start. */
function offsetsOf(used: readonly boolean[], spare: number): number[] {
  const [before, after] = [used.indexOf(true), used.length - 1 - used.lastIndexOf(true)];
  return [...Array(spare + 1).keys()].filter((offset) => offset <= before && spare - offset <= after);
}
