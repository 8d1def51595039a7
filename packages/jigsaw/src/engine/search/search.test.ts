import { describe, expect, test } from "vitest";
import { createSearch } from "./search.js";
import { solve } from "./test-support/judge.js";
import { evenCodes, plant } from "./test-support/planted.js";

const UNIQUE = { status: "complete", uniqueness: "unique" };
const SEVERAL = { status: "complete", uniqueness: "several" };

/** The piece in each cell. A symmetric piece may lie in another rotation than the one it was cut in. */
const piecesOf = (poses) => Array.from(poses, (pose: number) => pose >> 2);

describe("finds the planted assembly, and proves it the only one", () => {
  test.each([
    ["32x32 at q = 2.1n", { width: 32, height: 32, ...evenCodes(67) }],
    ["64x64 at q = 2.1n", { width: 64, height: 64, ...evenCodes(134) }],
    ["150x150 at q = 2.3n", { width: 150, height: 150, ...evenCodes(345) }],
    ["palindromes only", { width: 40, height: 30, palindromes: 100 }],
    ["a wide board", { width: 600, height: 40, ...evenCodes(420) }],
    ["a tall board", { width: 12, height: 300, ...evenCodes(200) }],
    ["distinct codes", { width: 50, height: 40, pairs: 4000, pick: (_, edge) => 2 * edge }],
    ["a few repeats", { width: 200, height: 200, pairs: 80_000, pick: (_, edge) => (edge % 9000 ? 2 * edge : 0) }],
    ["uneven codes", { width: 60, height: 60, pairs: 400, pick: (random) => random.below(1 + random.below(800)) }],
  ])("%s", (_, plan) => {
    const puzzle = plant({ seed: 1, ...plan });
    const { outcome, poses } = solve(puzzle);
    expect(outcome).toEqual(UNIQUE);
    expect(piecesOf(poses)).toEqual(piecesOf(puzzle.solution));
  });

  test.each([
    [30, 30],
    [40, 20],
  ])("%ix%i with no fixed piece", (width, height) => {
    expect(solve(plant({ width, height, seed: 2, palindromes: 90, firstPieceFixed: false })).outcome).toEqual(UNIQUE);
  });
});

describe("finds one of several assemblies", () => {
  const shapes = [
    [200, 200, 1],
    [60, 60, 2],
    [30, 30, 5],
    [60, 60, 9],
    [600, 40, 6],
    [2000, 2, 1],
    [2, 2000, 8],
    [2000, 2, 600],
    [2, 2000, 600],
    [3, 500, 4],
    [1, 5000, 1],
    [1, 5000, 40],
    [5000, 1, 41],
    [100_000, 1, 20_000],
  ];
  test.each(shapes)("%ix%i with %i codes", (width, height, codes) => {
    expect(solve(plant({ width, height, seed: 3, ...evenCodes(codes) })).outcome).toEqual(SEVERAL);
  });

  test("an edge-matching board with four numbers", () => {
    const puzzle = plant({ width: 12, height: 6, seed: 1, palindromes: 4, firstPieceFixed: false });
    expect(solve(puzzle).outcome).toEqual(SEVERAL);
  });

  test("with many identical pieces among distinct ones", () => {
    const pick = (random) => (random.below(4) === 0 ? 0 : 1 + random.below(20_000));
    expect(solve(plant({ width: 80, height: 80, seed: 1, palindromes: 1, pairs: 10_000, pick })).outcome).toEqual(
      SEVERAL,
    );
  });
});

describe("gives out", () => {
  /** Distinct codes, but for two dominoes that have the same outline. */
  function withLikeDominoes() {
    const puzzle = plant({ width: 20, height: 20, seed: 1, pairs: 800, pick: (_, edge) => 2 * edge });
    const { sides, solution } = puzzle;
    const sideAt = (cell, direction) => (solution[cell] & ~3) | ((solution[cell] + direction) & 3);
    const [first, second] = [5 * 20 + 5, 12 * 20 + 9];
    for (const [offset, directions] of [
      [0, [0, 2, 3]],
      [1, [0, 1, 2]],
    ] as const) {
      for (const direction of directions) {
        const code = sides[sideAt(first + offset, direction)];
        sides[sideAt(second + offset, direction)] = code;
        sides[sideAt(second + offset + [-20, 1, 20, -1][direction], direction + 2)] = code ^ 1;
      }
    }
    return { puzzle, doubtful: [first, first + 1, second, second + 1] };
  }

  test("every proved piece before any guessed one", () => {
    const { puzzle, doubtful } = withLikeDominoes();
    const { outcome, order } = solve(puzzle);
    expect(outcome).toEqual(SEVERAL);
    expect(order.slice(-4)).toEqual(doubtful);
  });

  test("only right pieces when it is stopped", () => {
    const puzzle = plant({ width: 150, height: 150, seed: 1, ...evenCodes(345) });
    const { outcome, poses, order } = solve(puzzle, 0, 25);
    expect(outcome).toEqual({ status: "stopped" });
    expect(order.length).toBeGreaterThan(100);
    expect(order.filter((cell) => poses[cell] >> 2 !== puzzle.solution[cell] >> 2)).toEqual([]);
  });

  test("no guess when it is stopped", () => {
    const { outcome, order } = solve(plant({ width: 40, height: 40, seed: 1, ...evenCodes(30) }), 0, 60);
    expect([outcome, order]).toEqual([{ status: "stopped" }, [0]]);
  });

  test("the same pieces for a seed however they are taken, and other guesses for another", () => {
    const puzzle = plant({ width: 20, height: 20, seed: 1, ...evenCodes(4) });
    const { poses, order } = solve(puzzle, 7);
    const search = createSearch(puzzle, 7);
    while (!search.advance());
    const taken = [];
    while (search.waiting > 0) taken.push(...search.take(7).pieces);
    expect(taken).toEqual(order.map((cell) => poses[cell] >> 2));
    expect(solve(puzzle, 8).poses).not.toEqual(poses);
  });
});

test("asks for memory before it guesses, and not otherwise", () => {
  const refuse = () => {
    throw new Error("no memory");
  };
  const finish = (codes) => {
    const search = createSearch(plant({ width: 30, height: 30, seed: 1, ...evenCodes(codes) }), 0, refuse);
    while (!search.advance());
    return search.advance();
  };
  expect(finish(300)).toEqual(UNIQUE);
  expect(() => finish(4)).toThrow("no memory");
});
