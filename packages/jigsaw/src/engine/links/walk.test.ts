import { Random } from "@puzzled/runtime";
import { expect, it } from "vitest";
import { createPuzzle } from "../../index.js";
import { cutPuzzle, randomWord } from "../../test-support/plain-puzzle.js";
import { CheckedBoard } from "../puzzle/checked-board.js";
import { findLinks } from "./links.js";

function finish(work) {
  for (;;) {
    const { done, value } = work.next();
    if (done) return value;
  }
}

/** The rule of the kernel's sweep, with every piece laid by `place`. */
function sweepSlowly(board, mates, [left, top, right, bottom]) {
  const follow = (fromX, fromY, direction, x, y) => {
    const { piece, turns } = board.occupant(fromX, fromY);
    const mate = piece < 0 ? -1 : mates[4 * piece + ((direction - turns) & 3)] - 1;
    return mate >= 0 && board.place(mate >> 2, x, y, (direction + 2 - mate) & 3) === undefined;
  };
  for (let y = top; y < bottom; y++) {
    for (let x = left; x < right; x++) {
      if (!(y > 0 && follow(x, y - 1, 2, x, y)) && x > 0) follow(x - 1, y, 1, x, y);
    }
  }
}

it("sweeps as piece-by-piece checks would, though links lie and cells are already filled", () => {
  let partial = 0;
  for (let seed = 0; seed < 200; seed++) {
    const random = new Random(seed);
    const [width, height] = [1 + random.below(12), 2 + random.below(10)];
    const puzzle = createPuzzle(cutPuzzle(width, height, seed, () => randomWord(3 + (seed % 3) * 15, random)));
    const { region } = finish(findLinks(puzzle));
    const [fast, slow] = [new CheckedBoard(puzzle), new CheckedBoard(puzzle)];
    const mates = puzzle.arena.int32(region);
    const sideCount = 4 * puzzle.pieceCount;
    for (let lies = random.below(sideCount >> 2); lies > 0; lies--)
      mates[random.below(sideCount)] = 1 + random.below(sideCount);
    const early = [1 + random.below(puzzle.pieceCount - 1), random.below(width), 1 + random.below(height - 1), 0];
    for (const board of [fast, slow]) {
      [0, 1, 2, 3].some((turns) => !board.place(0, 0, 0, turns));
      if (seed % 2) board.place(...early);
    }

    fast.kernel.useLinks(region.at, 0);
    const middle = 1 + random.below(width);
    for (const area of [
      [0, 0, middle, height],
      [0, 0, width, height],
    ]) {
      fast.kernel.sweep(...area, fast.scratch);
      sweepSlowly(slow, mates, area);
    }
    expect(fast.placements(0, fast.placed), `seed ${seed}`).toEqual(slow.placements(0, slow.placed));
    if (fast.placed > 20 && !fast.isFull) partial++;
  }
  expect(partial).toBeGreaterThan(10);
});
