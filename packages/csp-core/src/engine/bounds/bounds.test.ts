import { Random, WorkMeter } from "@puzzled/runtime";
import { describe, expect, test } from "vitest";
import { bruteForce } from "../../test-support/brute-force.js";
import { randomModel } from "../../test-support/random-model.js";
import { check } from "../check/check.js";
import { leastCost, optionsWith } from "../complete/test-support/drive.js";
import { finish as finishWork } from "../finish.js";
import type { Model } from "../model/types.js";
import type { Search } from "../search.js";
import { explainConflict } from "../solve/explain.js";
import { solve } from "../solve/solve.js";
import { compileModel } from "../spec/compile.js";
import { LinearBound, TourBound } from "./index.js";
import { resourceLoads } from "./resource-load.js";

/** Runs a search to its end. Every solution that it announces must be one. */
function finish<S extends Search>(model: Model, search: S): S {
  for (let outcome = "paused"; outcome !== "gave-up" && outcome !== "exhausted"; ) {
    outcome = search.run({ work: 20_000, steps: Infinity });
    if (outcome === "solution") expect(check(model, search.best() as Int32Array).feasible).toBe(true);
  }
  return search;
}

const linearBound = (model: Model) => finish(model, new LinearBound(model, optionsWith()));
const tourBound = (model: Model) => finish(model, new TourBound(model, optionsWith()));
const matrix = (rows: number, columns: number, cell: (i: number, j: number) => number) =>
  Array.from({ length: rows }, (_, i) => Array.from({ length: columns }, (_, j) => cell(i, j)));

function distances(count: number, random: Random, asymmetry = 0): number[][] {
  const points = matrix(count, 2, () => random.below(1000));
  return matrix(count, count, (i, j) => {
    const length = Math.round(Math.hypot(points[i][0] - points[j][0], points[i][1] - points[j][1]));
    return length + random.below(asymmetry);
  });
}

describe("the linear bound", () => {
  test("is never above the optimum of a random model, and a conflict that it names is one", () => {
    let [tight, refuted] = [0, 0];
    for (let seed = 0; seed < 600; seed++) {
      const model = randomModel(seed);
      const { bestCost } = bruteForce(model);
      const { bound, conflict } = linearBound(model);
      expect(bound, `seed ${seed}`).toBeLessThanOrEqual(bestCost);
      if (bound === bestCost && bound !== 0 && bound < Infinity) tight++;
      if (conflict === undefined) continue;
      refuted++;
      const cited = { ...model, constraints: conflict.map((index) => model.constraints[index]) };
      expect(bruteForce(cited).bestCost, `seed ${seed}`).toBe(Infinity);
    }
    expect(Math.min(tight, refuted)).toBeGreaterThan(10);
  });

  test("meets the optimum of an assignment problem", () => {
    const random = new Random(1);
    const model = compileModel({
      constants: [{ name: "c", values: matrix(8, 8, () => random.below(100)) }],
      variables: [{ name: "x", shape: [8], min: 0, max: 7 }],
      constraints: [{ allDifferent: { variables: ["x"] } }],
      minimize: "sum(c[i][x[i]] for i in 0..7)",
    });
    expect(linearBound(model).bound).toBe(leastCost(model));
  });

  test.each([false, true])(
    "is sound on job shops, and at least the busiest machine's load (flexible: %s)",
    (flexible) => {
      for (let seed = 0; seed < 8; seed++) {
        const random = new Random(seed);
        const time = matrix(8, 2, () => 1 + random.below(9)).map(([a, b]) => [a, flexible ? b : a]);
        const machines = Array.from({ length: 4 }, () => random.shuffle([0, 1])).flat();
        const model = compileModel({
          constants: [
            { name: "time", values: time },
            { name: "fixedTime", values: matrix(8, 2, (t, m) => (machines[t] === m ? time[t][m] : 0)) },
          ],
          variables: [
            { name: "start", shape: [8], min: 0, max: 80 },
            { name: "machine", shape: [8], min: 0, max: 1 },
          ],
          fixed: flexible ? {} : Object.fromEntries(machines.map((machine, t) => [`machine[${t}]`, machine])),
          constraints: [
            { forEach: ["j in 0..3"], expression: "start[2*j] + time[2*j][machine[2*j]] <= start[2*j + 1]" },
            {
              forEach: ["m in 0..1"],
              disjunctive: flexible
                ? { starts: ["start"], durations: ["time[*][m]"], present: ["machine[t] == m for t in 0..7"] }
                : { starts: ["start"], durations: ["fixedTime[*][m]"] },
            },
          ],
          minimize: "max(start[t] + time[t][machine[t]] for t in 0..7)",
        });
        const loads = [0, 1].map((m) => machines.reduce((load, own, t) => load + (own === m ? time[t][m] : 0), 0));
        const { bound } = linearBound(model);
        expect(bound).toBeLessThanOrEqual(leastCost(model));
        if (!flexible) expect(bound).toBeGreaterThanOrEqual(Math.max(...loads));
        const shortest = time.reduce((total, times) => total + Math.min(...times), 0);
        // The last task's tail is known only to within the spread of its durations, which is at most 8.
        expect(finishWork(resourceLoads(model, new WorkMeter())).bound).toBeGreaterThanOrEqual(shortest / 2 - 8);
      }
    },
  );

  const roster = (each: string) =>
    compileModel({
      variables: [{ name: "shift", shape: [30, 28], min: 0, max: 3 }],
      constraints: [
        {
          name: "cover",
          forEach: ["d in 0..27"],
          cardinality: { variables: ["shift[*][d]"], values: [1, 2, 3], atLeast: [9, 8, 5] },
        },
        { name: "rest", forEach: ["n in 0..29", "d in 0..26"], expression: "shift[n][d] == 3 -> shift[n][d + 1] != 1" },
        { name: "hours", forEach: ["n in 0..29"], expression: each },
      ],
    });

  test.each(["count(shift[n], 0) >= 8", "sum(shift[n][d] > 0 for d in 0..27) <= 20"])(
    "refutes a roster that needs 616 shifts from 600, as %s",
    async (hours) => {
      expect(await solve(roster(hours), { threads: 1, steps: 1e6 })).toMatchObject({ status: "impossible" });
    },
  );

  test("explains that roster by its cover and its hours alone", async () => {
    const { constraints, minimal } = await explainConflict(roster("count(shift[n], 0) >= 8"), { threads: 1 });
    const count = (name: string) => constraints.filter((constraint) => constraint.startsWith(name)).length;
    // With two nurses' limits gone, 28 × 20 + 2 × 28 = 616 shifts would just do.
    expect([minimal, count("cover"), count("hours"), count("rest")]).toEqual([true, 28, 29, 0]);
  });
});

describe("the tour bound", () => {
  const forms = {
    successors: { rule: { circuit: { variables: ["x"] } }, cost: "sum(d[i][x[i]] for i in 0..6)" },
    order: { rule: { allDifferent: { variables: ["x"] } }, cost: "sum(d[x[i]][x[(i + 1) % 7]] for i in 0..6)" },
    path: { rule: { allDifferent: { variables: ["x"] } }, cost: "sum(d[x[i]][x[i + 1]] for i in 0..5)" },
  };

  test.each(Object.entries(forms))("finds and proves the optimum of a tour given by its %s", (_, { rule, cost }) => {
    for (let seed = 0; seed < 8; seed++) {
      const model = compileModel({
        constants: [{ name: "d", values: distances(7, new Random(seed), seed % 2 === 0 ? 0 : 300) }],
        variables: [{ name: "x", shape: [7], min: 0, max: 6 }],
        fixed: seed % 3 === 0 ? { "x[0]": 3 } : {},
        constraints: [rule],
        minimize: `2 * ${cost} - 500`,
      });
      const search = tourBound(model);
      const optimum = leastCost(model);
      expect([seed, search.bound, check(model, search.best() as Int32Array).cost]).toEqual([seed, optimum, optimum]);
    }
  });

  test("stays below the optimum of routes with other constraints and costs", () => {
    for (let seed = 0; seed < 30; seed++) {
      const random = new Random(seed);
      const model = compileModel({
        constants: [{ name: "d", values: distances(7, random, seed % 2 === 0 ? 0 : 300) }],
        variables: [{ name: "x", shape: [7], min: 0, max: 6 }],
        constraints: [
          { routes: { variables: ["x"], depots: 1 + (seed % 3) } },
          { expression: `x[3] + x[4] != ${random.below(12)}` },
          { expression: "x[5] < x[6]", weight: 100 },
        ],
        [seed % 5 === 0 ? "maximize" : "minimize"]: "sum(d[i][x[i]] for i in 0..6) - x[1] * x[2] * x[3]",
      });
      const { bound } = tourBound(model);
      expect(bound, `seed ${seed}`).toBeLessThanOrEqual(leastCost(model));
      expect(bound).toBeGreaterThan(-Infinity);
    }
  });

  test("lets auto prove a tour of 50 cities", async () => {
    const model = compileModel({
      constants: [{ name: "d", values: distances(50, new Random(1)) }],
      variables: [{ name: "x", shape: [50], min: 0, max: 49 }],
      constraints: [forms.successors.rule],
      minimize: "sum(d[i][x[i]] for i in 0..49)",
    });
    const { status, verdict, bound, gap } = await solve(model, { threads: 1 });
    expect([status, bound, gap]).toEqual(["optimal", verdict?.cost, 0]);
  });
});
