import { Stop } from "@puzzled/runtime";
import { describe, expect, test } from "vitest";
import { bruteForce } from "../../test-support/brute-force.js";
import { randomModel } from "../../test-support/random-model.js";
import { check } from "../check/check.js";
import { UNSET } from "../model/types.js";
import { compileModel } from "../spec/compile.js";
import * as models from "./test-support/models.js";
import { ALGORITHMS, newSearch, runSearch } from "./test-support/run-search.js";

/** Points round a circle, listed out of order. The shortest round trip follows the circle. */
function ring(count: number) {
  const point = (i: number) =>
    [1e4 * Math.cos((2 * Math.PI * i) / count), 1e4 * Math.sin((2 * Math.PI * i) / count)] as const;
  return {
    points: Array.from({ length: count }, (_, i) => point(7 * i)),
    length: count * Math.round(2e4 * Math.sin(Math.PI / count)),
  };
}

const hardColoring = models.coloring(80, models.plantedGraph(80, 80, 0.5), 9);

describe.each(ALGORITHMS)("%s", (algorithm) => {
  test("finds the optimum of tiny random models, and claims nothing false", () => {
    for (let seed = 0; seed < 250; seed++) {
      const model = randomModel(seed);
      const { bestCost } = bruteForce(model);
      const work = bestCost === Infinity ? 3000 : 5_000_000;
      expect(runSearch(model, { algorithm, seed, target: bestCost, work }).cost, `seed ${seed}`).toBe(bestCost);
    }
  });

  test.each([
    ["100 queens", models.queens(100)],
    ["a 5×5 magic square", models.magicSquare(5)],
    ["a colouring", models.coloring(60, models.plantedGraph(60, 5, 0.4), 5)],
    ["a sudoku", models.latinSquare(3, 0.3, true)],
    ["a roster", models.roster(8, 14, 0)],
    ["a timetable", models.timetable(6, 10)],
    ["clauses", models.clauses(100, 380)],
    ["a Costas array", models.costasArray(9)],
    ["a circuit with few arcs", models.sparseCircuit(8)],
  ])("solves %s", (_, model) => {
    expect(runSearch(model, { algorithm }).cost).toBe(0);
  });

  test("lowers the number of colours", () => {
    const model = models.coloring(60, models.plantedGraph(60, 5, 0.4), 20, true);
    expect(runSearch(model, { algorithm, target: 5 }).cost).toBe(5);
  });

  test.each([
    ["a roster", models.roster(8, 14, 60)],
    ["a colouring", hardColoring],
  ])("takes the same way through %s however its steps are sliced, and another with another seed", (_, model) => {
    const after = (seed: number, work: number) => {
      const search = newSearch(model, { algorithm, seed });
      const steps = algorithm === "tabu" && model !== hardColoring ? 150 : 4000;
      while (search.steps < steps) search.run({ work, steps: Math.min(work, steps - search.steps) });
      expect(search.steps).toBe(steps);
      return search.best();
    };
    expect(after(1, 7)).toEqual(after(1, 1e9));
    expect(after(2, 1e9)).not.toEqual(after(1, 1e9));
  });

  test.each([
    ["queens", models.queens(30)],
    ["a roster", models.roster(8, 14, 20)],
    ["a round trip", models.roundTrip(ring(20).points, "successors")],
    ["an assignment", models.assignment(20, 4)],
    ["a sudoku", models.latinSquare(3, 0.3, true)],
    ["a colouring", models.coloring(60, models.plantedGraph(60, 5, 0.4), 5)],
  ])("begins %s from a start that is given", (_, model) => {
    const start = runSearch(model, { seed: 9, target: Infinity }).search.best();
    const search = newSearch({ ...model, start }, { algorithm });
    expect(search.run({ work: Infinity, steps: 0 })).toBe("solution");
    expect(search.best()).toEqual(start);
  });
});

describe("auto", () => {
  test.each(["successors", "order"] as const)("finds the shortest round trip, stated by %s", (form) => {
    const { points, length } = ring(30);
    expect(runSearch(models.roundTrip(points, form), { target: length }).cost).toBe(length);
  });

  test("fills a knapsack as well as dynamic programming does", () => {
    const { model, best } = models.knapsack(30);
    expect(runSearch(model, { target: -best }).cost).toBe(-best);
  });

  test.each(["offsets", "derived", "equations"] as const)(
    "needs few steps for 2,000 queens stated with %s",
    (diagonals) => {
      const { cost, search } = runSearch(models.queens(2000, diagonals));
      expect(cost).toBe(0);
      expect(search.steps).toBeLessThan(2000);
    },
  );

  test("improves on an objective of 40,000 terms", () => {
    const model = compileModel({
      variables: [{ name: "x", shape: [40_000], min: 0, max: 1 }],
      minimize: "7 + sum((1 + i % 5) * x[i] for i in 0..39999)",
    });
    expect(runSearch(model, { target: 55_000 }).cost).toBeLessThanOrEqual(55_000);
  });

  test("needs memory in proportion to a list that many elements select from", () => {
    const model = compileModel({
      variables: [{ name: "x", shape: [1500], min: 0, max: 1499 }],
      constraints: [{ forEach: ["i in 0..1499"], expression: "x[x[i]] == i and x[i] != i" }],
    });
    let reserved = 0;
    const search = newSearch(model, { reserve: (bytes) => (reserved += bytes) });
    search.run({ work: Infinity, steps: 50 });
    expect(search.steps).toBe(50);
    expect(reserved).toBeLessThan(4_000_000);
  });

  test("solves a 60×60 magic square", () => {
    expect(runSearch(models.magicSquare(60), { work: 20_000_000 }).cost).toBe(0);
  });

  test.each([1, 2, 3])("solves and improves on worker %i", (workerIndex) => {
    const { points, length } = ring(20);
    expect(runSearch(models.magicSquare(6), { workerIndex }).cost).toBe(0);
    expect(runSearch(models.roundTrip(points, "successors"), { workerIndex, target: length }).cost).toBe(length);
  });

  test("keeps the part of a start that is given", () => {
    const start = new Int32Array(200).fill(UNSET);
    start.set([5, 50, 100]);
    const search = newSearch({ ...models.queens(200), start });
    search.run({ work: Infinity, steps: 0 });
    expect(search.best()?.subarray(0, 3)).toEqual(Int32Array.of(5, 50, 100));
  });

  test("announces only solutions that beat one that was offered", () => {
    const model = models.roundTrip(ring(30).points, "successors");
    const { cost, search: other } = runSearch(model, { target: 1.5 * ring(30).length, work: 10_000 });
    const search = newSearch(model, { seed: 2 });
    search.offer(other.best() ?? new Int32Array(), cost);
    while (search.run({ work: 1000, steps: Infinity }) !== "solution");
    expect(check(model, search.best() ?? new Int32Array()).cost).toBeLessThan(cost);
  });

  test("has its least bad assignment to show when it is stopped", () => {
    const stop = new Stop();
    const search = newSearch(hardColoring, { stop });
    search.run({ work: 200_000, steps: Infinity });
    stop.request();
    const { steps } = search;
    expect(search.run({ work: Infinity, steps: Infinity })).toBe("paused");
    expect(search.steps).toBe(steps);
    const { conflicts } = check(hardColoring, search.best() ?? new Int32Array());
    expect(conflicts).toBeGreaterThan(0);
    expect(conflicts).toBeLessThanOrEqual(search.conflicts ?? 0);
  });

  test("asks for memory before it takes it", () => {
    const reserve = (bytes: number): void => {
      if (bytes > 100_000) throw new RangeError("too much");
    };
    expect(() => runSearch(models.queens(50_000), { reserve })).toThrow("too much");
  });
});
