import { Random, WorkMeter } from "@puzzled/runtime";
import { expect, test } from "vitest";
import { Backbone } from "./backbone.js";
import { Backjumper } from "./backjumper.js";
import { takeCensus } from "./census.js";
import { Kinds, kindsIn } from "./kinds.js";
import { UNLISTED } from "./search-grid.js";
import { SideIndex } from "./side-index.js";
import { evenCodes, plant } from "./test-support/planted.js";

function finish(work) {
  for (;;) {
    const { done, value } = work.next();
    if (done) return value;
  }
}

function emptyBoard(puzzle) {
  const meter = new WorkMeter();
  const { copies } = finish(Kinds.of(puzzle.sides, finish(takeCensus(puzzle, meter)).counts, meter));
  const index = new SideIndex(puzzle.sides, puzzle.codeCount, copies.length);
  finish(index.fill(finish(kindsIn(copies, meter)), meter));
  return finish(new Backbone(puzzle, copies, index).newGrid());
}

function countByBacktracking(grid, position = 0) {
  if (grid.emptyCells === 0) return 1;
  const cell = grid.cellAt(position % grid.width, Math.floor(position / grid.width));
  const count = grid.list(cell);
  let fillings = 0;
  for (const pose of grid.candidates.items.slice(0, count)) {
    grid.place(cell, pose);
    fillings += countByBacktracking(grid, position + 1);
    grid.lift(cell);
  }
  return fillings;
}

test("jumping back skips no filling that plain backtracking finds", () => {
  let most = 0;
  for (let seed = 0; seed < 150; seed++) {
    const random = new Random(seed);
    const [width, height, codes] = [
      [4, 3, 2],
      [4, 4, 3],
      [5, 4, 5],
      [5, 5, 6],
      [6, 5, 8],
      [9, 2, 4],
    ][seed % 6];
    const grid = emptyBoard(plant({ width, height, seed, ...evenCodes(codes) }));
    const expected = countByBacktracking(grid);

    const backjumper = new Backjumper(grid);
    backjumper.begin({ centre: grid.cellAt(0, 0), pieces: grid.emptyCells, random });
    backjumper.include(grid.cellAt(0, 0));
    let fillings = 0;
    while (finish(backjumper.runFor(Number.POSITIVE_INFINITY)) === "filled") {
      fillings++;
      if (!backjumper.reject()) break;
    }
    expect([fillings, grid.emptyCells], `seed ${seed}`).toEqual([expected, width * height]);
    most = Math.max(most, fillings);
  }
  expect(most).toBeGreaterThan(100);
}, 60_000);

test("a cell that a rare side has opened stays open when the opposite side is a common one", () => {
  const puzzle = plant({ width: 7, height: 7, seed: 1, palindromes: 200, pick: (_, edge) => (edge % 3 ? 199 : edge) });
  const grid = emptyBoard(puzzle);
  let opened = 0;
  for (let position = 0; position < 49; position++) {
    const [x, y] = [position % 7, Math.floor(position / 7)];
    for (const [dx, dy] of [
      [1, 0],
      [-1, 0],
      [0, 1],
      [0, -1],
    ]) {
      if (x === 0 || y === 0 || x === 6 || y === 6) continue;
      const [cell, near, far] = [0, 1, -1].map((step) => grid.cellAt(x + step * dx, y + step * dy));
      grid.place(near, puzzle.solution[grid.positionOf(near)]);
      const wasOpen = grid.list(cell) !== UNLISTED;
      grid.place(far, puzzle.solution[grid.positionOf(far)]);
      if (wasOpen) expect(grid.list(cell)).not.toBe(UNLISTED);
      opened += Number(wasOpen);
      grid.lift(near);
      grid.lift(far);
    }
  }
  expect(opened).toBeGreaterThan(20);
});
