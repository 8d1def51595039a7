import { Random } from "@puzzled/runtime";
import { expect, test } from "vitest";
import { check } from "../../check/check.js";
import type { Model } from "../../model/types.js";
import { compileModel } from "../../spec/compile.js";
import { createCompleteSearch, createNeighbourhoodSearch } from "../index.js";
import { leastCost, optionsWith } from "../test-support/drive.js";

/** The costs of the solutions that neighbourhood search finds, from the first of the complete search down to `target`. */
function improve(model: Model, target: number): number[] {
  const first = createCompleteSearch({ ...model, objective: undefined }, optionsWith());
  while (first.run({ work: 1e5, steps: Infinity }) === "paused");
  const start = first.best() as Int32Array;
  const costs = [check(model, start).cost];
  const search = createNeighbourhoodSearch(model, optionsWith());
  search.offer(start, costs[0]);
  while (search.work < 3e7 && costs[costs.length - 1] > target) {
    // Odd little slices, so that subproblems are paused in every stage.
    const outcome = search.run({ work: 777, steps: 50 });
    expect(["paused", "solution"]).toContain(outcome);
    if (outcome !== "solution") continue;
    const verdict = check(model, search.best() as Int32Array);
    expect(verdict.feasible).toBe(true);
    expect(verdict.cost).toBeLessThan(costs[costs.length - 1]);
    costs.push(verdict.cost);
  }
  return costs;
}

const numbers = (count: number, limit: number, random: Random) =>
  Array.from({ length: count }, () => 1 + random.below(limit));

const FAMILIES: Record<string, (random: Random) => Parameters<typeof compileModel>[0]> = {
  tours: (random) => ({
    constants: [{ name: "d", shape: [9, 9], values: numbers(81, 100, random) }],
    variables: [{ name: "next", shape: [9], min: 0, max: 8 }],
    constraints: [{ circuit: { variables: ["next"] } }],
    minimize: "sum(d[i][next[i]] for i in 0..8)",
  }),
  projects: (random) => ({
    constants: [
      { name: "time", values: numbers(8, 9, random) },
      { name: "need", values: numbers(8, 4, random) },
    ],
    variables: [{ name: "start", shape: [8], min: 0, max: 80 }],
    constraints: [
      { cumulative: { starts: ["start"], durations: ["time"], demands: ["need"], capacity: 5 } },
      { expression: "start[0] + 4 <= start[1] or start[1] + 2 <= start[0]" },
    ],
    minimize: "sum(need[t] * abs(start[t] - 10) for t in 0..7)",
  }),
  knapsacks: (random) => ({
    constants: [
      { name: "size", values: numbers(18, 50, random) },
      { name: "worth", values: numbers(18, 50, random) },
    ],
    variables: [{ name: "take", shape: [18], min: 0, max: 1 }],
    constraints: [
      { expression: "sum(size[i] * take[i] for i in 0..17) <= 150" },
      { expression: "take[0] == take[1]", weight: 9 },
    ],
    maximize: "sum(worth[i] * take[i] for i in 0..17)",
  }),
};

test.each(Object.keys(FAMILIES))("neighbourhood search alone reaches the proved optimum of small %s", (family) => {
  for (let seed = 0; seed < 5; seed++) {
    const model = compileModel(FAMILIES[family](new Random(seed)));
    const optimum = leastCost(model);
    const costs = improve(model, optimum);
    expect([seed, costs.at(-1)]).toEqual([seed, optimum]);
  }
});
