import { Random } from "@puzzled/runtime";
import { describe, expect, it } from "vitest";
import { A018837, A018842 } from "../../test-support/oeis.js";
import {
  costAlong,
  idOf,
  LEAPERS,
  listsOf,
  pick,
  slowDistances,
  squaresAlong,
  squaresOf,
} from "../../test-support/slow.js";
import { Board } from "../board/board.js";
import { Leaper } from "../board/leaper.js";
import type { Square } from "../board/square.js";
import { Budget } from "../budget.js";
import { distance } from "../paths/distance.js";
import { shortestPath } from "../paths/shortest-path.js";
import { detour } from "./detour.js";
import { runsByShrinking } from "./empty-board.js";
import { knightDistance } from "./knight-distance.js";
import { knightPlaneDistance, planeDistanceOf } from "./plane-distance.js";
import { routeAlong } from "./runs.js";
import { sparsePath } from "./sparse-path.js";

const BILLION = 1_000_000_000;

/** Most often near an edge, where the exceptions are. */
function squareOn({ width, height }: Board, random: Random): Square {
  const along = (side: number) =>
    pick(random, [random.below(side), random.below(Math.min(side, 4)), side - 1 - random.below(Math.min(side, 4))]);
  return { x: along(width), y: along(height) };
}

describe("the knight's formula", () => {
  it("agrees with search for every pair on every board up to 12x12, and on long narrow ones", () => {
    const sides = Array.from({ length: 12 }, (_, index) => index + 1);
    const sizes = [
      ...sides.flatMap((width) => sides.map((height) => [width, height])),
      ...[2, 3, 4, 5].flatMap((side) => [
        [33, side],
        [side, 30],
      ]),
    ];
    for (const [width, height] of sizes) {
      const board = new Board({ width, height });
      const [squares, lists] = [squaresOf(board), listsOf(board)];
      const byFormula = squares.map((p) => squares.map((q) => knightDistance(board, p.x, p.y, q.x, q.y)));
      expect(byFormula.join(), `${board}`).toBe(squares.map((_, id) => slowDistances(lists, id)).join());
    }
  });

  it("gives the published values", () => {
    expect(A018837.map((_, n) => knightPlaneDistance(n, 0))).toEqual(A018837);
    const all = squaresOf(new Board({ width: 81, height: 81 })).map(({ x, y }) => knightPlaneDistance(x - 40, y - 40));
    expect(A018842.map((_, n) => all.filter((moves) => moves === n).length)).toEqual(A018842);
  });
});

describe("any leaper", () => {
  it.each([...LEAPERS, [2, 5], [3, 5], [1, 6]])("(%i,%i) has the distances of search on the infinite board", (a, b) => {
    const board = new Board({ width: 101, height: 101, leaper: [a, b] });
    const searched = slowDistances(listsOf(board), idOf(board, { x: 50, y: 50 }));
    const onPlane = planeDistanceOf(board.leaper);
    const inner = squaresOf(board).filter(({ x, y }) => Math.max(Math.abs(x - 50), Math.abs(y - 50)) <= 35);
    expect(inner.map(({ x, y }) => onPlane(x - 50, y - 50)).join()).toBe(
      inner.map((square) => searched[idOf(board, square)]).join(),
    );
  });

  it("is one move further than its nearest neighbour, however far out", () => {
    const random = new Random(1);
    for (const [a, b] of [
      [1, 2],
      [2, 3],
      [7, 12],
      [1, 1000],
      [999, 1000],
      [12_345, 1_000_000 - 2],
    ]) {
      const leaper = new Leaper(a, b);
      const onPlane = planeDistanceOf(leaper);
      for (let trial = 0; trial < 20; trial++) {
        const [x, y] = [0, 1].map(() => Math.floor(random.fraction() * 10 ** (9 + random.below(7))));
        const around = leaper.moves.map(({ dx, dy }) => onPlane(x + dx, y + dy) - onPlane(x, y));
        expect([Math.min(...around), around.every((change) => Math.abs(change) === 1)]).toEqual([-1, true]);
      }
    }
  });

  it("has the same shortest paths on a shrunken board as on the whole", () => {
    const random = new Random(2);
    for (let trial = 0; trial < 120; trial++) {
      const leaper = pick(random, LEAPERS);
      const sides = [100 + random.below(150), 1 + random.below(trial % 8 === 0 ? 120 : 12)];
      const [width, height] = random.shuffle(sides);
      const board = new Board({ width, height, leaper });
      const [source, target] = [squareOn(board, random), squareOn(board, random)];
      const runs = runsByShrinking(board, source, target, new Budget());
      const cost = runs ? costAlong(board, routeAlong(board, source, runs), source, target) : Infinity;
      expect(cost, `${leaper} on ${board}`).toBe(
        slowDistances(listsOf(board), idOf(board, source))[idOf(board, target)],
      );
    }
  });
});

describe("detours", () => {
  it("are as short as search finds, when obstacles are put in the way again and again", () => {
    const random = new Random(3);
    let longer = 0;
    for (let trial = 0; trial < 200; trial++) {
      const shape = {
        width: 12 + random.below(30),
        height: 3 + random.below(trial % 2 ? 5 : 25),
        leaper: trial % 3 ? LEAPERS[0] : pick(random, LEAPERS),
      };
      const empty = new Board(shape);
      const [source, target] = [squareOn(empty, random), squareOn(empty, random)];
      const [blocked, costs]: [Square[], [Square, number][]] = [[], []];
      let board = empty;
      for (let rounds = 1 + random.below(10); rounds > 0; rounds--) {
        const path = shortestPath(board, source, target);
        if (!path || path.route.length < 3) break;
        const square = pick(random, squaresAlong(path.route).slice(1, -1));
        if (random.below(4) > 0) blocked.push(square);
        else costs.push([square, 2 + random.below(4)]);
        board = new Board({ ...shape, blocked, costs });
      }
      if (board === empty) continue;
      const expected = slowDistances(listsOf(board), idOf(board, source))[idOf(board, target)];
      const compact = detour(board, source, target, new Budget());
      const walked = compact && costAlong(board, routeAlong(board, source, compact.runs), source, target);
      expect([compact?.cost ?? Infinity, walked ?? Infinity]).toEqual([expected, expected]);
      expect(sparsePath(board, source, target, new Budget())?.cost ?? Infinity).toBe(expected);
      if (expected > distance(empty, source, target)) longer++;
    }
    expect(longer).toBeGreaterThan(30);
  });

  it("may swing far out for a long leaper on a narrow board", () => {
    for (const [width, height, a, b] of [
      [20, 7, 3, 4],
      [24, 7, 2, 5],
      [14, 5, 1, 4],
    ]) {
      const random = new Random(width);
      const shape = { width, height, leaper: [a, b] as const };
      for (let trial = 0; trial < 60; trial++) {
        const empty = new Board(shape);
        const [source, target] = random.shuffle(squaresOf(empty));
        const on = squaresAlong(shortestPath(empty, source, target)?.route ?? expect.unreachable()).slice(1, -1);
        const board = new Board({ ...shape, blocked: random.shuffle(on).slice(0, 1) });
        expect(detour(board, source, target, new Budget())?.cost ?? Infinity).toBe(distance(board, source, target));
      }
    }
  });

  it("cost two moves when the only straight line across a billion squares is blocked halfway", () => {
    const far = { x: 800_000_000, y: 400_000_000 };
    const sized = { width: BILLION, height: BILLION };
    expect(distance(new Board(sized), "A1", far)).toBe(400_000_000);
    expect(distance(new Board({ ...sized, blocked: ["400000000,200000000"] }), "A1", far)).toBe(400_000_002);
    expect(distance(new Board({ ...sized, costs: [["400000000,200000000", 2]] }), "A1", far)).toBe(400_000_001);
  });

  it("get round a long wall beside either end of a long journey", () => {
    const wall = Array.from({ length: 200 }, (_, index) => ({ x: 5 + (index % 2), y: index >> 1 }));
    const sized = { width: 3000, height: 200, blocked: wall };
    const expected = distance(new Board(sized), "A1", "2999,3");
    const asIfHuge = { limits: { maxSquares: 0 } };
    expect([
      distance(new Board(sized), "A1", "2999,3", asIfHuge),
      distance(new Board(sized), "2999,3", "A1", asIfHuge),
    ]).toEqual([expected, expected]);
  });

  it("take no shortcut to a dear square that is already within cheaper reach", () => {
    const random = new Random(4);
    for (let trial = 0; trial < 400; trial++) {
      const shape = { width: 25, height: 3, leaper: [0, 1] as const };
      const squares = random.shuffle(squaresOf(new Board(shape)));
      const board = new Board({ ...shape, costs: squares.slice(0, 25).map((square) => [square, 2 + random.below(5)]) });
      expect(sparsePath(board, squares[0], squares[1], new Budget())?.cost).toBe(
        distance(board, squares[0], squares[1]),
      );
    }
  });

  it("end when either square is walled in, or a narrow board is cut in two", () => {
    const ring = new Leaper(1, 2).moves.map(({ dx, dy }) => ({ x: dx, y: dy }));
    const walled = new Board({ infinite: true, blocked: ring });
    expect([distance(walled, "0,0", "1000000000,7"), distance(walled, "5,5", "0,0")]).toEqual([Infinity, Infinity]);
    const wall = [0, 1, 2].flatMap((y) => [500_000_000, 500_000_001].map((x) => ({ x, y })));
    expect(distance(new Board({ width: BILLION, height: 3, blocked: wall }), "A1", "999999999,2")).toBe(Infinity);
    expect(
      distance(new Board({ width: BILLION, height: 3, blocked: wall.slice(1) }), "A1", "999999999,2"),
    ).toBeLessThan(500_000_010);
  });
});
