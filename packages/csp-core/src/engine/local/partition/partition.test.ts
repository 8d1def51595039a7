import { Random, WorkMeter } from "@puzzled/runtime";
import { describe, expect, test } from "vitest";
import { bruteForce } from "../../../test-support/brute-force.js";
import { randomModel } from "../../../test-support/random-model.js";
import { finish } from "../../finish.js";
import * as models from "../test-support/models.js";
import { runSearch } from "../test-support/run-search.js";
import { crossOver, similarity } from "./crossover.js";
import { PartitionTabu } from "./partition-tabu.js";
import { recognizePartition } from "./problem.js";

const pairs = models.plantedGraph(50, 50, 0.4);

function recognize(model: Parameters<typeof recognizePartition>[0]) {
  return finish(recognizePartition(model, new WorkMeter(), () => {}));
}

function clashesIn(classes: Int32Array): number {
  return pairs.filter((vertex, end) => end % 2 === 0 && classes[vertex] === classes[pairs[end + 1]]).length;
}

describe("tabu search over partitions", () => {
  function start(isWeighted: boolean) {
    const problem = recognize(models.coloring(50, pairs, 4));
    if (!problem) throw new Error("not recognised");
    const tabu = new PartitionTabu(problem, 4, new Random(1), isWeighted);
    finish(tabu.load(new Int32Array(50), new WorkMeter()));
    return tabu;
  }

  test.each([false, true])("counts conflicts as a initialize does (weighted: %s)", (isWeighted) => {
    const tabu = start(isWeighted);
    for (let round = 0; round < 200; round++) {
      for (let step = 0; step < 50; step++) tabu.step();
      expect([tabu.conflicts, tabu.fewest]).toEqual([clashesIn(tabu.classes), clashesIn(tabu.best)]);
    }
  });

  test("never passes over a move that would give a new best", () => {
    const tabu = start(false);
    for (let step = 0; step < 60; step++) {
      const { classes, fewest } = tabu;
      const reachable = Array.from({ length: 200 }, (_, cell) => clashesIn(classes.with(cell >> 2, cell & 3)));
      tabu.step();
      expect(tabu.fewest).toBe(Math.min(fewest, ...reachable));
    }
  });
});

test("a partition crossed with a renaming of itself is the same partition", () => {
  const random = new Random(1);
  const classes = new Int32Array(100).map(() => random.below(7));
  const renamed = classes.map((index) => (index + 3) % 7);
  expect(similarity(crossOver(classes, renamed, 7, random), classes, 7)).toBe(1);
  expect(similarity(classes.toReversed(), classes, 7)).toBeLessThan(0.5);
});

test("only models of differences alone are partitions", () => {
  expect(recognize(models.coloring(50, pairs, 9, true))?.costOf(3)).toBe(4);
  expect(recognize(models.latinSquare(2, 0, false))).toMatchObject({ forbidden: undefined });
  expect(recognize(models.latinSquare(3, 0.3, true))?.forbidden).toContain(1);
  expect(recognize(models.queens(8))).toBeUndefined();
  expect(recognize(models.magicSquare(3))).toBeUndefined();
});

test("tiny models of differences come out as by brute force", () => {
  for (let seed = 0; seed < 500; seed++) {
    const model = randomModel(seed, { kinds: ["notEqual", "allDifferent"], derived: false, costs: false });
    expect(runSearch(model, { seed, work: 4000 }).cost, `seed ${seed}`).toBe(bruteForce(model).bestCost);
  }
});

test("the fewest colours are found for a graph with ten hidden classes", () => {
  expect(runSearch(models.coloring(200, models.plantedGraph(200, 10, 0.4), 40, true), { target: 10 }).cost).toBe(10);
});

test("a large grid gets two colours with no search", () => {
  const grid = Array.from(models.range(10_000)).flatMap((v) => [
    ...(v % 100 ? [v, v - 1] : []),
    ...(v < 100 ? [] : [v, v - 100]),
  ]);
  const { cost, search } = runSearch(models.coloring(10_000, Int32Array.from(grid), 2));
  expect([cost, search.steps]).toEqual([0, 0]);
});
