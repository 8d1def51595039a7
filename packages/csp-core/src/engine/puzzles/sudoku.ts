import { InputError, option } from "@puzzled/runtime";
import type { ModelSpec } from "../spec/spec.js";
import { requireWithin } from "./cells.js";

export interface SudokuGrid {
  /** Row by row, with 0 for an empty cell. */
  readonly cells: ArrayLike<number>;
  /** The columns in a box. Default: the squarest box that is at least as wide as it is high. */
  readonly boxWidth?: number;
}

export interface SudokuShape {
  readonly side: number;
  readonly boxWidth: number;
  readonly boxHeight: number;
}

/** The numbers from 1 to the side in `cell[row][column]`, each once in every row, column and box. */
export function sudoku(grid: SudokuGrid): ModelSpec {
  const { side, boxWidth: w, boxHeight: h } = sudokuShape(grid);
  const fixed: Record<string, number> = {};
  for (let i = 0; i < grid.cells.length; i++) {
    const name = `cell[${Math.floor(i / side)}][${i % side}]`;
    requireWithin(name, grid.cells[i], 0, side);
    if (grid.cells[i] !== 0) fixed[name] = grid.cells[i];
  }
  const box = `cell[${h} * r..${h} * r + ${h - 1}][${w} * c..${w} * c + ${w - 1}]`;
  return {
    variables: [{ name: "cell", shape: [side, side], min: 1, max: side }],
    constraints: [
      { name: "row", forEach: [`r in 0..${side - 1}`], allDifferent: { variables: ["cell[r]"] } },
      { name: "column", forEach: [`c in 0..${side - 1}`], allDifferent: { variables: ["cell[*][c]"] } },
      { name: "box", forEach: [`r in 0..${w - 1}`, `c in 0..${h - 1}`], allDifferent: { variables: [box] } },
    ],
    fixed,
  };
}

export function sudokuShape({ cells, boxWidth }: SudokuGrid): SudokuShape {
  const side = Math.sqrt(cells.length);
  if (!Number.isInteger(side) || side === 0) {
    const expected = "a square number, such as 16, 36, 81 or 256";
    throw new InputError("BAD_SUDOKU", `the sudoku has ${cells.length} cells; expected ${expected}`, {
      value: cells.length,
      expected,
    });
  }
  const width = boxWidth ?? squarestWidth(side);
  if (!(Number.isInteger(width) && width > 0 && side % width === 0)) {
    const expected = `a divisor of the side, ${side}`;
    throw new InputError("BAD_SUDOKU", `the box width is ${width}; expected ${expected}`, { value: width, expected });
  }
  return { side, boxWidth: width, boxHeight: side / width };
}

function squarestWidth(side: number): number {
  let width = Math.ceil(Math.sqrt(side));
  while (side % width !== 0) width++;
  if (width < side || side === 1) return width;
  throw new InputError(
    "BAD_SUDOKU",
    `a side of ${side} does not divide into boxes; for a Latin square, give ${option("boxWidth", side)}`,
    { value: side },
  );
}
