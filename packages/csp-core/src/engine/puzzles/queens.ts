import type { ModelSpec } from "../spec/spec.js";
import { type Cell, fixedValues, requireOnBoard, requireWithin } from "./cells.js";

/** Queens on a square board, no two in a line. `queen[r]` is the column of the one in row r. */
export function queens(size: number, placed: readonly Cell[] = []): ModelSpec {
  requireWithin("the number of queens", size, 1, Infinity);
  for (const cell of placed) requireOnBoard(cell, size);
  return {
    variables: [{ name: "queen", shape: [size], min: 0, max: size - 1 }],
    constraints: [
      { name: "columns", allDifferent: { variables: ["queen"] } },
      { name: "rising diagonals", allDifferent: { variables: ["queen"], offsetStep: 1 } },
      { name: "falling diagonals", allDifferent: { variables: ["queen"], offsetStep: -1 } },
    ],
    fixed: fixedValues(placed.map(({ row, column }) => [`queen[${row}]`, column])),
  };
}
