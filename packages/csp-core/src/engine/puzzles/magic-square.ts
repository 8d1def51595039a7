import type { ConstraintSpec, ModelSpec } from "../spec/spec.js";
import { fixedValues, type GivenCell, requireOnBoard, requireWithin } from "./cells.js";

/** The numbers from 1 to size² in `cell[row][column]`, with one sum along every row and column and both diagonals. */
export function magicSquare(size: number, given: readonly GivenCell[] = []): ModelSpec {
  requireWithin("the size of the square", size, 1, Infinity);
  for (const cell of given) {
    requireOnBoard(cell, size);
    requireWithin("a given value", cell.value, 1, size ** 2);
  }
  const last = size - 1;
  const addsUp = (line: string): ConstraintSpec => ({
    linear: { variables: [line], equalTo: (size * (size ** 2 + 1)) / 2 },
  });
  return {
    variables: [{ name: "cell", shape: [size, size], min: 1, max: size ** 2 }],
    constraints: [
      { name: "each number once", allDifferent: { variables: ["cell"] } },
      { name: "row", forEach: [`r in 0..${last}`], ...addsUp("cell[r]") },
      { name: "column", forEach: [`c in 0..${last}`], ...addsUp("cell[*][c]") },
      { name: "falling diagonal", ...addsUp(`cell[i][i] for i in 0..${last}`) },
      { name: "rising diagonal", ...addsUp(`cell[i][${last} - i] for i in 0..${last}`) },
    ],
    fixed: fixedValues(given.map(({ row, column, value }) => [`cell[${row}][${column}]`, value])),
  };
}
