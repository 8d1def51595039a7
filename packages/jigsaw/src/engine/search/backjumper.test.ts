import { Random } from "@puzzled/runtime";
import { expect, test } from "vitest";
import { Backjumper } from "./backjumper.js";
import { UNLISTED } from "./board.js";
import { takeCensus } from "./census.js";
import { Facts } from "./facts.js";
import { Kinds, kindsIn } from "./kinds.js";
import { SideIndex } from "./side-index.js";
import { evenCodes, plant } from "./test-support/planted.js";
import { Meter } from "./work.js";

function finish(work) {
  for (;;) {
    const { done, value } = work.next();
    if (done) return value;
  }
}

function emptyBoard(puzzle) {
  const meter = new Meter();
  const { copies } = finish(Kinds.of(puzzle.sides, finish(takeCensus(puzzle, meter)).counts, meter));
  const index = new SideIndex(puzzle.sides, puzzle.codeCount, copies.length);
  finish(index.fill(finish(kindsIn(copies, meter)), meter));
  return finish(new Facts(puzzle, copies, index).newBoard());
}

function countByBacktracking(board, position = 0) {
  if (board.vacancies === 0) return 1;
  const cell = board.cellAt(position % board.width, Math.floor(position / board.width));
  const count = board.list(cell);
  let fillings = 0;
  for (const pose of board.candidates.items.slice(0, count)) {
    board.place(cell, pose);
    fillings += countByBacktracking(board, position + 1);
    board.lift(cell);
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
    const board = emptyBoard(plant({ width, height, seed, ...evenCodes(codes) }));
    const expected = countByBacktracking(board);

    const backjumper = new Backjumper(board);
    backjumper.begin({ centre: board.cellAt(0, 0), pieces: board.vacancies, random });
    backjumper.include(board.cellAt(0, 0));
    let fillings = 0;
    while (finish(backjumper.runFor(Number.POSITIVE_INFINITY)) === "filled") {
      fillings++;
      if (!backjumper.reject()) break;
    }
    expect([fillings, board.vacancies], `seed ${seed}`).toEqual([expected, width * height]);
    most = Math.max(most, fillings);
  }
  expect(most).toBeGreaterThan(100);
}, 60_000);

test("a cell that a rare side has opened stays open when the opposite side is a common one", () => {
  const puzzle = plant({ width: 7, height: 7, seed: 1, palindromes: 200, pick: (_, edge) => (edge % 3 ? 199 : edge) });
  const board = emptyBoard(puzzle);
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
      const [cell, near, far] = [0, 1, -1].map((step) => board.cellAt(x + step * dx, y + step * dy));
      board.place(near, puzzle.solution[board.positionOf(near)]);
      const wasOpen = board.list(cell) !== UNLISTED;
      board.place(far, puzzle.solution[board.positionOf(far)]);
      if (wasOpen) expect(board.list(cell)).not.toBe(UNLISTED);
      opened += Number(wasOpen);
      board.lift(near);
      board.lift(far);
    }
  }
  expect(opened).toBeGreaterThan(20);
});
