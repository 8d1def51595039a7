import { Random } from "@puzzled/runtime";
import { describe, expect, test } from "vitest";
import { turned } from "./pose.js";
import { solve } from "./test-support/judge.js";
import { evenCodes, plant } from "./test-support/planted.js";

const SIDE = 24;
const PIECES = SIDE * SIDE;
const SEEDS = [1, 2, 3, 4, 5, 6, 7, 8];
const DISTINCT = { pairs: 2 * PIECES, pick: (_, edge) => 2 * edge };

/** A puzzle with codes to spare, and an inner cell of it to damage. */
function victim(codes, seed) {
  const planted = plant({ width: SIDE, height: SIDE, seed, ...codes });
  const random = new Random(seed);
  const cell = (2 + random.below(SIDE - 4)) * SIDE + 2 + random.below(SIDE - 4);
  const puzzle = { ...planted, codeCount: planted.codeCount + 20 };
  return { puzzle, cell, pose: puzzle.solution[cell], novelCode: planted.codeCount, random };
}

function autopsy(puzzle) {
  const { outcome, poses, order } = solve(puzzle);
  if (outcome.status !== "no-assembly") throw new Error(`it is ${outcome.status}`);
  const misplaced = order.filter((cell) => poses[cell] >> 2 !== puzzle.solution[cell] >> 2).length;
  return { ...outcome.failure, missing: poses.length - order.length, misplaced };
}

describe.each([
  ["repeated codes", evenCodes(96)],
  ["distinct codes", DISTINCT],
])("with %s", (_, codes) => {
  test.each(SEEDS)("a side that fits nothing costs one piece (seed %i)", (seed) => {
    const { puzzle, cell, pose, novelCode } = victim(codes, seed);
    puzzle.sides[pose] = novelCode;
    const found = autopsy(puzzle);
    expect(found).toMatchObject({ cause: "unmatched-side", missing: 1, misplaced: 0 });
    // With distinct codes, nothing tells the damaged side from the one that it faces.
    const pieces = codes === DISTINCT ? [pose >> 2, puzzle.solution[cell - SIDE] >> 2] : [pose >> 2];
    expect(found.suspects.toSorted()).toEqual(pieces.toSorted());
    expect(puzzle.solution[found.cell] >> 2).toBe(found.suspects[0]);
  });

  test.each(SEEDS)("a side that took another's code costs one piece (seed %i)", (seed) => {
    const { puzzle, cell, pose } = victim(codes, seed);
    puzzle.sides[pose] = puzzle.sides[pose] === 10 ? 20 : 10;
    const found = autopsy(puzzle);
    expect(found).toMatchObject({ missing: 1, misplaced: 0 });
    expect(found.suspects).toContain(pose >> 2);
    expect([cell, cell - SIDE]).toContain(found.cell);
  });

  test.each(SEEDS)("a piece with every side wrong is alone to blame (seed %i)", (seed) => {
    const { puzzle, cell, pose, novelCode } = victim(codes, seed);
    for (let rank = 0; rank < 4; rank++) puzzle.sides[turned(pose, rank)] = novelCode + 2 * rank;
    expect(autopsy(puzzle)).toMatchObject({ cell, suspects: [pose >> 2], missing: 1, misplaced: 0 });
  });

  test("a flat side that is no longer flat is to blame", () => {
    const { puzzle, novelCode } = victim(codes, 1);
    puzzle.sides[puzzle.solution[5]] = novelCode;
    const suspects = [puzzle.solution[5] >> 2];
    expect(autopsy(puzzle)).toEqual({ cause: "shapes", cell: 5, suspects, missing: 1, misplaced: 0 });
  });

  test.each(SEEDS)("an inner side that became flat costs one piece (seed %i)", (seed) => {
    const { puzzle, cell, pose } = victim(codes, seed);
    puzzle.sides[pose] = 0;
    expect(autopsy(puzzle)).toEqual({ cause: "shapes", cell, suspects: [pose >> 2], missing: 1, misplaced: 0 });
  });

  test("several damaged pieces cost one each", () => {
    const { puzzle, novelCode } = victim(codes, 1);
    const poses = [100, 230, 400].map((cell) => puzzle.solution[cell]);
    for (const [at, pose] of poses.entries()) puzzle.sides[pose] = novelCode + 2 * at;
    const found = autopsy(puzzle);
    expect(found).toMatchObject({ missing: 3, misplaced: 0 });
    expect(found.suspects).toEqual(expect.arrayContaining(poses.map((pose) => pose >> 2)));
  });
});

test.each(SEEDS)("a piece with two sides exchanged is found though the codes balance (seed %i)", (seed) => {
  const { puzzle, pose } = victim(DISTINCT, seed);
  const [a, b] = [turned(pose, seed), turned(pose, seed + 1)];
  [puzzle.sides[a], puzzle.sides[b]] = [puzzle.sides[b], puzzle.sides[a]];
  const found = autopsy(puzzle);
  expect(found).toMatchObject({ cause: "dead-end", misplaced: 0 });
  expect(found.suspects[0]).toBe(pose >> 2);
  expect(found.missing).toBeLessThanOrEqual(2);
});

test("a first piece that is no corner is to blame", () => {
  const { puzzle, pose } = victim(DISTINCT, 1);
  const first = puzzle.sides.slice(0, 4);
  puzzle.sides.copyWithin(0, pose & ~3, (pose & ~3) + 4).set(first, pose & ~3);
  expect(autopsy(puzzle)).toMatchObject({ cause: "dead-end", cell: 0, suspects: [0], missing: PIECES });
});

test("a damaged strip keeps both its ends", () => {
  const puzzle = plant({ width: 1, height: 300, seed: 1, pairs: 400, pick: (_, edge) => 2 * edge });
  puzzle.sides[puzzle.solution[100]] = 790;
  expect(autopsy(puzzle)).toMatchObject({ missing: 1, misplaced: 0 });
});

test("pieces that have nothing to do with each other are not laid", () => {
  const { puzzle, random } = victim(DISTINCT, 1);
  puzzle.sides.set(puzzle.sides.map((code) => code && 2 + 2 * random.below(PIECES)));
  expect(autopsy(puzzle).missing).toBeGreaterThanOrEqual(PIECES - 1);
});

test("damage is reported though the rest is too hard to rebuild", () => {
  const { puzzle, pose, novelCode } = victim(evenCodes(24), 1);
  puzzle.sides[pose] = novelCode;
  expect(solve(puzzle, 0, 20).outcome).toMatchObject({ status: "no-assembly", failure: { suspects: [pose >> 2] } });
});
