import { Random, Stop } from "@puzzled/runtime";
import { describe, expect, it } from "vitest";
import {
  allShortestPaths,
  Board,
  countShortestPaths,
  diameter,
  distance,
  distanceMap,
  distances,
  readEdgeList,
  readMap,
  readMatrix,
  shortestPath,
} from "../../index.js";
import { A232007 } from "../../test-support/oeis.js";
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
  slowDistances,
  slowPathCounts,
  slowPaths,
  squaresAlong,
  squaresOf,
} from "../../test-support/slow.js";

/** With no room for a grid, a board is treated as if it were huge. */
const AS_IF_HUGE = { limits: { maxSquares: 0 } };
const BILLION = 1_000_000_000;

function randomListedBoard(random: Random): Board {
  const shape = {
    width: 1 + random.below(14),
    height: 1 + random.below(14),
    leaper: pick(random, LEAPERS.slice(0, 1 + random.below(9))),
  };
  const some = () => random.shuffle(squaresOf(new Board(shape)).slice(1)).slice(0, Math.max(0, random.below(12) - 4));
  return new Board({ ...shape, blocked: some(), costs: some().map((square) => [square, 1 + random.below(5)]) });
}

describe.each([
  ["maps", (random: Random) => randomMapBoard(random, 9, "......##239", pick(random, LEAPERS.slice(0, 5))), {}],
  ["maps with squares that cost nothing", (random: Random) => randomMapBoard(random, 6, "....#0002"), {}],
  ["boards with listed squares", randomListedBoard, {}],
  ["boards too large to search whole", randomListedBoard, AS_IF_HUGE],
])("on %s", (_, boardOf, options) => {
  it("distance, path, count and list all agree with a slow search", () => {
    const random = new Random(1);
    for (let trial = 0; trial < 300; trial++) {
      const board = boardOf(random);
      const [source, target] = [0, 1].map(() => pick(random, freeSquares(board)));
      const lists = listsOf(board);
      const expected = slowDistances(lists, idOf(board, source))[idOf(board, target)];
      const path = shortestPath(board, source, target, options);
      const paths = slowPaths(lists, idOf(board, source), idOf(board, target)).map(String);
      const listed = [...allShortestPaths(board, source, target, options)];
      expect(distance(board, source, target, options)).toBe(expected);
      expect(path ? [path.distance, costAlong(board, path.route, source, target)] : [Infinity, Infinity]).toEqual([
        expected,
        expected,
      ]);
      expect(countShortestPaths(board, source, target, options)).toEqual({
        count: BigInt(paths.length),
        distance: expected,
      });
      expect(
        listed.map(({ route }) => String(squaresAlong(route).map((square) => idOf(board, square)))).sort(),
      ).toEqual(paths.sort());
    }
  });

  it("a batch, a map of distances and the diameter agree with it too", () => {
    const random = new Random(2);
    for (let trial = 0; trial < 60; trial++) {
      const board = boardOf(random);
      const [free, lists] = [freeSquares(board), listsOf(board)];
      const table = squaresOf(board).map((_, id) => slowDistances(lists, id));
      const few = [pick(random, free), pick(random, free)];
      const pairs = Array.from({ length: 9 }, () =>
        trial % 2
          ? ([pick(random, few), pick(random, free)] as const)
          : ([pick(random, free), pick(random, few)] as const),
      );
      expect(distances(board, pairs, options)).toEqual(pairs.map(([p, q]) => table[idOf(board, p)][idOf(board, q)]));
      const map = distanceMap(board, few[0]);
      const row = table[idOf(board, few[0])];
      expect(row.map((_, id) => map.at(id))).toEqual(
        squaresOf(board).map(({ x, y }, id) => (board.costAt(x, y) === Infinity ? Number.NaN : row[id])),
      );
      for (const reachableOnly of [false, true]) {
        const all = free.flatMap((p) => free.map((q) => table[idOf(board, p)][idOf(board, q)]));
        const greatest = all.reduce(
          (most, value) => (reachableOnly && value === Infinity ? most : Math.max(most, value)),
          0,
        );
        const found = diameter(board, { reachableOnly });
        expect([found.diameter, distance(board, found.source, found.target), found.proved]).toEqual([
          greatest,
          greatest,
          true,
        ]);
      }
    }
  });
});

describe("on matrices", () => {
  it("every answer agrees with a slow search, directed or not and with costs or without", () => {
    const random = new Random(3);
    for (let trial = 0; trial < 300; trial++) {
      const weighted = trial % 2 === 0;
      const cells = randomCells(random, 9, [0, 0, 0, 0, 0, 1, 2, 3], trial % 3 === 0);
      const graph = readMatrix(csvOf(cells), { weighted, labels: "none" });
      const lists = listsOfCells(weighted ? cells : cells.map((row) => row.map(Math.sign)));
      const table = cells.map((_, id) => slowDistances(lists, id));
      const [source, target] = [random.below(cells.length), random.below(cells.length)];
      const ends = [String(source + 1), String(target + 1)] as const;
      const paths = slowPaths(lists, source, target).map((ids) => String(ids.map((id) => id + 1)));
      expect(distance(graph, ...ends)).toBe(table[source][target]);
      expect([...allShortestPaths(graph, ...ends)].map(({ route }) => String([...route])).sort()).toEqual(paths.sort());
      expect(countShortestPaths(graph, ...ends).count).toBe(BigInt(paths.length));
      expect(paths.length > 0 ? paths : [""]).toContain(String([...(shortestPath(graph, ...ends)?.route ?? [])]));
      expect(diameter(graph).diameter).toBe(Math.max(...table.flat()));
      expect(diameter(graph, { reachableOnly: true }).diameter).toBe(Math.max(...table.flat().filter(Number.isFinite)));
    }
  });

  it("adds decimal costs exactly, so that equal paths tie", () => {
    const graph = readEdgeList("a,b,0.1\nb,c,0.2\na,c,0.3\n", { weighted: true });
    expect(countShortestPaths(graph, "a", "c")).toEqual({ count: 2n, distance: 0.3 });
  });
});

describe("far apart", () => {
  it("has 108 shortest paths from A1 to H8", () => {
    expect(countShortestPaths(new Board(), "A1", "H8")).toEqual({ count: 108n, distance: 6 });
  });

  it.each([
    [{ width: 170, height: 175 }, "0,0", "169,174"],
    [{ width: 200, height: 150, blocked: ["2,1", "196,147"] }, "0,0", "199,149"],
    [{ width: 400, height: 5 }, "0,0", "399,3"],
    [{ width: 230, height: 240 }, "3,120", "226,131"],
    [{ width: 330, height: 300, leaper: [2, 3] as const }, "1,0", "329,297"],
  ])("counts paths by formula as a slow search does on %j", (options, source, target) => {
    const board = new Board(options);
    const expected = slowPathCounts(listsOf(board), idOf(board, board.locate(source)))[
      idOf(board, board.locate(target))
    ];
    expect(countShortestPaths(board, source, target, AS_IF_HUGE).count).toBe(expected);
  });

  it("streams the start of a path of hundreds of millions of moves, and refuses to count them", () => {
    const board = new Board({ width: BILLION, height: BILLION });
    const corner = { x: BILLION - 1, y: BILLION - 1 };
    const path = shortestPath(board, "A1", corner);
    const [first] = path?.route.batches(3) ?? [];
    expect([path?.distance, path?.route.length, first.names()]).toEqual([666_666_666, 666_666_667, ["A1", "C2", "E3"]]);
    expect(failureOf(() => countShortestPaths(board, "A1", corner)).reason).toBe("LIMIT_EXCEEDED");
  });

  it("maps a window of the infinite board as single questions would", () => {
    const board = new Board({
      infinite: true,
      leaper: [2, 3],
      blocked: ["2,3", "3,2", "-2,3", "90,90"],
      costs: [["3,-2", 9]],
    });
    for (const window of [
      { x: -4, y: -3, width: 9, height: 7 },
      { x: 1_000_000, y: 5000, width: 2, height: 2 },
    ]) {
      const map = distanceMap(board, "0,0", { window });
      const free = Array.from({ length: map.size }, (_, index) => index).filter(
        (index) => !Number.isNaN(map.at(index)),
      );
      expect(free.map(map.at)).toEqual(free.map((index) => distance(board, "0,0", map.nameAt(index))));
    }
    expect(failureOf(() => distanceMap(board, "0,0")).reason).toBe("BAD_WINDOW");
  });
});

describe("diameters", () => {
  it("are the published ones", () => {
    const found = A232007.map((_, index) => diameter(new Board({ width: index + 1, height: index + 1 })).diameter);
    expect(found).toEqual(A232007.map((value) => (value < 0 ? Infinity : value)));
  });

  it("of a shrunken board are those of the whole", () => {
    const random = new Random(4);
    for (let trial = 0; trial < 40; trial++) {
      const [width, height] = random.shuffle([80 + random.below(60), 1 + random.below(trial % 4 ? 10 : 90)]);
      const leaper = pick(random, LEAPERS.slice(0, 5));
      const whole = new Board({ leaper, map: readMap(`${".".repeat(width)}\n`.repeat(height)) });
      const found = diameter(new Board({ width, height, leaper }), { reachableOnly: true });
      const expected = diameter(whole, { reachableOnly: true }).diameter;
      expect([found.diameter, distance(whole, found.source, found.target)]).toEqual([expected, expected]);
    }
  });

  it("follow the published rule of two thirds of the side on the largest board", () => {
    expect(diameter(new Board({ width: BILLION, height: BILLION })).diameter).toBe(Math.ceil((2 * BILLION) / 3));
  });
});

it("stops when asked", () => {
  const stop = new Stop();
  stop.request();
  const board = new Board({ blocked: ["B3"] });
  expect(failureOf(() => distance(board, "A1", "H8", { stop }))).toMatchObject({
    code: "CANCELLED",
    reason: "STOPPED",
  });
  expect(diameter(readEdgeList("a b\nb c\n"), { stop }).proved).toBe(false);
});
