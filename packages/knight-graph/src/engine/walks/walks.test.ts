import { createHash } from "node:crypto";
import { Random } from "@puzzled/runtime";
import { describe, expect, it } from "vitest";
import { Board, countWalks, matrixCsv, matrixPower, readEdgeList, readMatrix } from "../../index.js";
import { A025599, A025601, A254129 } from "../../test-support/oeis.js";
import {
  csvOf,
  failureOf,
  freeSquares,
  idOf,
  LEAPERS,
  listsOf,
  listsOfCells,
  pick,
  randomCells,
  randomMapBoard,
  slowWalks,
  squaresOf,
  unweighted,
} from "../../test-support/slow.js";
import { Budget } from "../budget.js";
import { binomial } from "./binomials.js";
import { decimalPieces } from "./decimal.js";
import { multiply } from "./polynomials.js";

const chessboard = new Board();
const infinite = new Board({ infinite: true });
const MODULI = [1n, 2n, 1000n, 1_000_000_007n, 2n ** 53n - 111n, 2n ** 64n, 2n ** 127n - 1n];
const remainder = (value: bigint, modulus: bigint) => ((value % modulus) + modulus) % modulus;

describe("published counts", () => {
  it("from A1 on the chessboard", () => {
    expect(A025601.map((_, n) => countWalks(chessboard, "A1", "H8", n))).toEqual(A025601);
    const totals = A025599.map((_, n) => [...matrixPower(chessboard, n)][0].reduce((sum, count) => sum + count));
    expect(totals).toEqual(A025599);
  });

  it("back to the start on the infinite board", () => {
    expect(A254129.map((_, n) => countWalks(infinite, "0,0", "0,0", 2 * n))).toEqual(A254129);
  });
});

describe("against counting move by move", () => {
  it("on maps, for short walks and long, exactly and modulo primes and other numbers", () => {
    const random = new Random(1);
    for (let trial = 0; trial < 200; trial++) {
      const board = randomMapBoard(random, 7, ".......#5", pick(random, LEAPERS.slice(0, 1 + random.below(5))));
      const [source, target] = [0, 1].map(() => pick(random, freeSquares(board)));
      const length = random.below(trial % 2 ? 12 : 1500);
      const modulus = pick(random, MODULI);
      const expected = slowWalks(unweighted(listsOf(board)), idOf(board, source), length)[idOf(board, target)];
      expect(countWalks(board, source, target, length)).toBe(expected);
      expect(countWalks(board, source, target, length, { modulus })).toBe(expected % modulus);
    }
  });

  it("on matrices with loops, repeated edges and negative cells", () => {
    const random = new Random(2);
    for (let trial = 0; trial < 300; trial++) {
      const cells = randomCells(random, 7, trial % 2 ? [0, 0, 0, 1] : [0, 0, 0, 0, 1, 2, 7, -1], trial % 3 === 0);
      const graph = readMatrix(csvOf(cells), { labels: "none" });
      const [source, target, length] = [
        random.below(cells.length),
        random.below(cells.length),
        random.below(trial % 5 ? 900 : 6),
      ];
      const modulus = pick(random, MODULI);
      const row = slowWalks(listsOfCells(cells), source, length);
      const ends = [String(source + 1), String(target + 1)] as const;
      expect(countWalks(graph, ...ends, length)).toBe(row[target]);
      expect(countWalks(graph, ...ends, length, { modulus })).toBe(remainder(row[target], modulus));
      expect([...matrixPower(graph, length)][source]).toEqual(row);
      expect([...matrixPower(graph, length, { modulus })][source]).toEqual(
        row.map((count) => remainder(count, modulus)),
      );
    }
  });

  it.each(LEAPERS)("for the (%i,%i) leaper on the infinite board", (a, b) => {
    const length = a === 1 && b === 2 ? 45 : 9;
    const middle = { x: length * b, y: length * b };
    const roomy = new Board({ width: 2 * middle.x + 1, height: 2 * middle.y + 1, leaper: [a, b] });
    const board = new Board({ infinite: true, leaper: [a, b] });
    const lists = listsOf(roomy);
    const random = new Random(3);
    for (const moves of [length - 1, length]) {
      const counts = slowWalks(lists, idOf(roomy, middle), moves);
      const squares = random.shuffle(squaresOf(roomy)).slice(0, 120);
      for (const modulus of [undefined, 1_000_000_007n, 1000n]) {
        const expected = squares
          .map((square) => counts[idOf(roomy, square)])
          .map((count) => (modulus ? count % modulus : count));
        expect(squares.map((square) => countWalks(board, middle, square, moves, { modulus })).join()).toBe(
          expected.join(),
        );
      }
    }
  });

  it("near the corner of a huge board, and past blocked squares on the infinite one", () => {
    const small = new Board({ width: 60, height: 60, blocked: ["C2"] });
    const huge = new Board({ width: 1e9, height: 1e9, blocked: ["C2"] });
    expect(countWalks(huge, "A1", "H8", 24)).toBe(slowWalks(listsOf(small), 0, 24)[idOf(small, { x: 7, y: 7 })]);
    expect(countWalks(new Board({ infinite: true, blocked: ["1,2", "-2,1"] }), "0,0", "0,0", 2)).toBe(6n);
  });
});

describe("very long walks", () => {
  it("of 100,000 moves have the digits that FLINT and GMP give", () => {
    const digits = [...decimalPieces(countWalks(chessboard, "A1", "H8", 100_000), {})].join("");
    expect(createHash("sha256").update(digits).digest("hex")).toBe(
      "8ff453d1cc5507aefe8f80689a569dfb7db94ff6231785d9f04607fbc21a2a61",
    );
  });

  it("modulo a number agree with a matrix power", () => {
    const board = new Board({ width: 5, height: 4 });
    for (const modulus of [998_244_353n, 10n ** 20n]) {
      const length = 10n ** 30n + 1n;
      expect(countWalks(board, "A1", "E4", length, { modulus })).toBe(
        [...matrixPower(board, length, { modulus })][0][19],
      );
    }
    expect(countWalks(chessboard, "A1", "H8", 1_000_000, { modulus: 10n ** 20n })).toBe(18369899248450507012n);
  });

  it("are counted exactly where the count stays small", () => {
    const length = 10n ** 12n;
    expect(countWalks(chessboard, "A1", "H8", length + 1n)).toBe(0n);
    expect(countWalks(new Board({ width: 3, height: 2 }), "A1", "A1", length)).toBe(1n);
    expect(countWalks(readEdgeList("a a\na b\nb b\n", { directed: true }), "a", "b", length)).toBe(length);
  });

  it.each([
    ["the chessboard", chessboard, undefined, "--max-digits"],
    ["a directed graph", readEdgeList("A1 A1\nA1 H8\nH8 A1\n", { directed: true }), undefined, "--max-digits"],
    ["the infinite board", infinite, undefined, "--max-digits"],
    ["the infinite board with a modulus", infinite, 1_000_000_007n, "--max-work"],
    ["a huge board with a modulus", new Board({ width: 1e9, height: 1e9 }), 1_000_000_007n, "--max-work"],
  ])("on %s are refused with the limit", (_, graph, modulus, limit) => {
    expect(failureOf(() => countWalks(graph, "A1", "H8", 10n ** 12n, { modulus }))).toMatchObject({
      reason: "LIMIT_EXCEEDED",
      facts: { limit },
    });
  });
});

describe("cells", () => {
  it("count once each when they are costs, and must be whole when they are not", () => {
    const text = "0,2.5\n3,0\n";
    expect(countWalks(readMatrix(text, { weighted: true }), "1", "2", 3)).toBe(1n);
    expect(failureOf(() => countWalks(readMatrix(text), "1", "2", 3)).reason).toBe("NOT_WHOLE_NUMBER");
  });

  it("past 2^53 stay exact, so that a written power can be read back", () => {
    const power = readMatrix([...matrixCsv(chessboard, { power: 28 })].join(""));
    expect(countWalks(power, "A1", "H8", 1)).toBe(21450813362014160244n);
    expect(countWalks(power, "A1", "H8", 3)).toBe(countWalks(chessboard, "A1", "H8", 84));
  });
});

describe("long arithmetic", () => {
  it("multiplies polynomials as the school method does, whole or split", () => {
    const random = new Random(4);
    for (const [length, bits] of [
      [1, 40],
      [7, 40],
      [5, 500_000],
      [37, 60_000],
    ]) {
      const [first, second] = [0, 1].map(() =>
        Array.from({ length }, () => (BigInt(random.int32()) << BigInt(bits - 32)) + 1n),
      );
      const expected = new Array<bigint>(2 * length - 1).fill(0n);
      for (const [i, p] of first.entries()) for (const [j, q] of second.entries()) expected[i + j] += p * q;
      expect(multiply(first, second, bits, new Budget()).map((value, degree) => value === expected[degree])).toEqual(
        expected.map(() => true),
      );
    }
  });

  it("gives the binomial coefficients of Pascal's triangle", () => {
    let row = [1n];
    for (let n = 1; n <= 730; n++) row = [...row, 0n].map((value, k) => value + (row[k - 1] ?? 0n));
    expect(row.map((_, k) => binomial([730, k], new Budget()))).toEqual(row);
  });

  it("writes a long number in pieces, keeping the zeros inside it", () => {
    const pieces = [...decimalPieces(-(10n ** 600_000n) - 7n, {})];
    expect(pieces.length).toBeGreaterThan(2);
    expect(pieces.join("") === `-1${"0".repeat(599_999)}7`).toBe(true);
  });
});
