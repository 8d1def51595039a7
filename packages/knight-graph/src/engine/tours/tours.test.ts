import { Random, Stop } from "@puzzled/runtime";
import { describe, expect, it } from "vitest";
import { Board, type BoardOptions, findTour, readMatrix, type TourOptions } from "../../index.js";
import {
  costAlong,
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
  slowHasTour,
  squaresAlong,
  squaresOf,
} from "../../test-support/slow.js";
import { Budget } from "../budget.js";
import { Route } from "../route.js";
import { checkBoardTour } from "./check.js";

/** Whether a tour was found. One that was is checked here again, and a search must not have given up. */
function hasTour(board: Board, options: TourOptions = {}): boolean {
  const tour = findTour(board, options);
  if (tour.status !== "found")
    return tour.status === "impossible" ? false : expect.unreachable(`no answer on ${board}`);
  const squares = squaresAlong(tour.route);
  const [first, last] = [squares[0], squares[squares.length - 1]];
  const source = options.source === undefined ? first : board.locate(options.source);
  const free = freeSquares(board).length;
  const isWhole = squares.length === free && new Set(squares.map((square) => idOf(board, square))).size === free;
  const isClosed = board.leaper.isMove(first.x - last.x, first.y - last.y);
  const isRight =
    isWhole &&
    Number.isFinite(costAlong(board, tour.route, source, last)) &&
    tour.closed === isClosed &&
    (isClosed || !options.closed);
  return isRight || expect.unreachable(`a wrong tour of ${board}`);
}

const upTo = (last: number, first = 1) => Array.from({ length: last - first + 1 }, (_, index) => first + index);

describe("on empty rectangles", () => {
  it("finds a tour exactly where the theorems say that there is one", () => {
    for (const [width, height] of upTo(23).flatMap((width) => upTo(23).map((height) => [width, height]))) {
      const [m, n] = [Math.min(width, height), Math.max(width, height)];
      const open = n === 1 || (m > 2 && !["3x3", "3x5", "3x6", "4x4"].includes(`${m}x${n}`));
      const closed = (m * n) % 2 === 0 && ![1, 2, 4].includes(m) && !(m === 3 && n < 10);
      const board = new Board({ width, height });
      expect([hasTour(board), hasTour(board, { closed: true })], `${board}`).toEqual([open, closed]);
    }
  });

  it("starts from every square that colours and outer lines allow", () => {
    const sizes = [
      ...upTo(21, 9).map((n) => [n, 3]),
      ...upTo(14, 5).map((n) => [4, n]),
      [5, 5],
      [7, 13],
      [15, 11],
      [17, 17],
      [6, 7],
    ];
    for (const [width, height] of sizes) {
      const board = new Board({ width, height });
      const allowed = squaresOf(board).map(({ x, y }) =>
        width === 4 ? x % 3 === 0 : (width * height) % 2 === 0 || (x + y) % 2 === 0,
      );
      expect(
        squaresOf(board).map((source, seed) => hasTour(board, { source, seed })),
        `${board}`,
      ).toEqual(allowed);
    }
  });

  it.each([
    [3, 3001],
    [3000, 3],
    [4, 2000],
    [5, 1001],
    [150, 201],
  ])("covers %ix%i", (width, height) => {
    expect(hasTour(new Board({ width, height }))).toBe(true);
  });

  it.each<[BoardOptions, TourOptions, string]>([
    [{ width: 999_999_999, height: 999_999_999 }, { closed: true }, "COLOR_COUNT"],
    [{ width: 999_999_999, height: 999_999_999 }, { source: "B1" }, "START_COLOR"],
    [{ width: 1e9, height: 1e9, blocked: ["A1", "B2"] }, {}, "COLOR_COUNT"],
    [{ width: 4, height: 1e9 }, { closed: true }, "FOUR_ROWS"],
    [{ width: 1e9, height: 4 }, { source: "C2" }, "FOUR_ROWS"],
    [{ width: 1e9, height: 2 }, {}, "NOT_CONNECTED"],
    [{ width: 1e9, height: 1e9, leaper: [1, 3] }, {}, "NOT_CONNECTED"],
    [{ width: 3, height: 8 }, { closed: true }, "SMALL_BOARD"],
    [{ width: 7, height: 3 }, { source: "D2" }, "EXHAUSTED"],
    [{ blocked: ["B3", "B2"] }, { closed: true }, "DEAD_ENDS"],
    [{ leaper: [2, 3] }, {}, "NO_CYCLE_COVER"],
  ])("says why %j has no tour with %j", (board, options, reason) => {
    expect(findTour(new Board(board), options)).toMatchObject({ status: "impossible", reason });
  });

  it("refuses a tour too large to make", () => {
    expect(failureOf(() => findTour(new Board({ width: 1e9, height: 1e9 }))).reason).toBe("LIMIT_EXCEEDED");
  });
});

describe("by search", () => {
  it("agrees with trying every order on small maps", () => {
    const random = new Random(1);
    let found = 0;
    for (let trial = 0; trial < 1200; trial++) {
      const board = randomMapBoard(
        random,
        5,
        trial % 2 ? "." : ".........#",
        pick(random, [...LEAPERS.slice(0, 3), LEAPERS[0]]),
      );
      const free = freeSquares(board);
      if (free.length > 22) continue;
      const [closed, source] = [random.below(2) === 0, random.below(2) ? pick(random, free) : undefined];
      const ids = free.map((square) => idOf(board, square));
      const expected = slowHasTour(listsOf(board), ids, closed, closed ? ids[0] : source && idOf(board, source));
      expect(hasTour(board, { closed, source })).toBe(expected);
      if (expected) found++;
    }
    expect(found).toBeGreaterThan(100);
  });

  it("agrees with trying every order on small matrices", () => {
    const random = new Random(2);
    for (let trial = 0; trial < 1500; trial++) {
      const cells = randomCells(random, 8, [0, 0, 0, 1, 1], trial % 2 === 0);
      const [closed, start] = [random.below(2) === 0, random.below(2) ? random.below(cells.length) : undefined];
      const tour = findTour(readMatrix(csvOf(cells), { labels: "none" }), {
        closed,
        source: start === undefined ? undefined : String(start + 1),
      });
      expect(tour.status).toBe(
        slowHasTour(listsOfCells(cells), [...cells.keys()], closed, start) ? "found" : "impossible",
      );
    }
  });

  it.each<[BoardOptions, TourOptions]>([
    [{ width: 10, height: 10, leaper: [2, 3] }, { closed: true }],
    [
      { width: 10, height: 9, leaper: [1, 4] },
      { closed: true, source: "E5" },
    ],
    [{ width: 41, height: 41, leaper: [2, 3] }, { source: "C3" }],
    [{ width: 100, height: 100, blocked: ["J10", "K10", "T50", "T71"] }, { closed: true }],
    [{ width: 60, height: 60, blocked: ["J10"] }, {}],
    [{ blocked: ["B3", "B2"] }, { source: "A1" }],
  ])("tours %j with %j", (board, options) => expect(hasTour(new Board(board), options)).toBe(true));

  it("repeats itself for a seed, and differs for another", () => {
    const [first, again, other] = [5, 5, 6].map((seed) => {
      const tour = findTour(new Board(), { seed });
      return tour.status === "found" ? String([...tour.route]) : "";
    });
    expect([first === again, first === other]).toEqual([true, false]);
  });

  it("reports that it was stopped, which is not a proof", () => {
    const stop = new Stop();
    stop.request();
    expect(findTour(new Board({ blocked: ["D4"] }), { stop }).status).toBe("stopped");
  });
});

it("the check rejects a route that skips, repeats or misses a square", () => {
  const board = new Board({ width: 3, height: 1, leaper: [0, 1] });
  const check = (x: number[]) => () =>
    checkBoardTour(
      board,
      new Route(x.length, () => [
        board.batchAt(
          x,
          x.map(() => 0),
        ),
      ]),
      undefined,
      new Budget(),
    );
  expect(check([0, 1, 2])()).toBe(false);
  for (const wrong of [
    [0, 2, 1],
    [0, 1, 0],
    [0, 1],
  ])
    expect(check(wrong)).toThrow("wrong");
});
