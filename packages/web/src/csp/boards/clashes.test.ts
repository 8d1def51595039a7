import fc from "fast-check";
import { expect, test } from "vitest";
import { attackedQueens, magicGaps, repeatedCells } from "./clashes.js";

const numbers = (length, min, max) => fc.array(fc.integer({ min, max }), { minLength: length, maxLength: length });
const clashing = (values, clash) =>
  new Set([...values.keys()].filter((a) => values.some((_, b) => a !== b && clash(a, b))));

test("attacked queens are those that a look at every pair finds", () => {
  const property = fc.property(numbers(7, 0, 6), (columns) => {
    const attacks = (a, b) => [0, Math.abs(a - b)].includes(Math.abs(columns[a] - columns[b]));
    expect(attackedQueens(columns)).toEqual(clashing(columns, attacks));
  });
  fc.assert(property, { seed: 1 });
});

test("repeated cells are those that a look at every pair finds", () => {
  const property = fc.property(numbers(36, 1, 20), fc.constantFrom(2, 3, 6), (cells, boxWidth) => {
    const groups = (at) => [
      Math.floor(at / 6),
      at % 6,
      `${Math.floor((at % 6) / boxWidth)} ${Math.floor(Math.floor(at / 6) / (6 / boxWidth))}`,
    ];
    const repeats = (a, b) => cells[a] === cells[b] && groups(a).some((group, kind) => group === groups(b)[kind]);
    expect(repeatedCells(cells, boxWidth)).toEqual(clashing(cells, repeats));
  });
  fc.assert(property, { seed: 1 });
});

test("a swap in a magic square spoils the lines through it", () => {
  expect(magicGaps([7, 2, 6, 9, 5, 1, 4, 3, 8])).toEqual({ rows: [0, 0, 0], columns: [5, -5, 0], diagonals: [5, 0] });
});
