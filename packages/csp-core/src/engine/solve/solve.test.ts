import { limitExceeded } from "@puzzled/runtime";
import { describe, expect, test } from "vitest";
import { bruteForce } from "../../test-support/brute-force.js";
import { KNAPSACK, mycielski } from "../../test-support/examples.js";
import { randomModel } from "../../test-support/random-model.js";
import { check } from "../check/check.js";
import type { Model } from "../model/types.js";
import { coloring } from "../puzzles/coloring.js";
import { queens } from "../puzzles/queens.js";
import { compileModel } from "../spec/compile.js";
import { allSolutions } from "./enumerate.js";
import { explainConflict } from "./explain.js";
import { verified } from "./incumbent.js";
import { ALGORITHMS, beginRun } from "./options.js";
import { resultOf, solve, solveStream } from "./solve.js";
import { WorkerThreads } from "./worker-threads.js";

describe("on tiny random models, against brute force", () => {
  const cases = Array.from({ length: 150 }, (_, seed) => {
    const model = randomModel(seed);
    return { seed, model, ...bruteForce(model) };
  });

  test("auto settles each one", async () => {
    for (const { seed, model, bestCost } of cases) {
      const { status, verdict, optimization } = await solve(model, { seed, threads: 1 });
      const expected = bestCost === Infinity ? "impossible" : optimization ? "optimal" : "found";
      expect([seed, status, verdict?.cost ?? Infinity]).toEqual([seed, expected, bestCost]);
    }
  });

  test.each(ALGORITHMS)("%s claims nothing false when it is cut short", async (algorithm) => {
    for (const { seed, model, bestCost } of cases) {
      const { status, values, verdict, steps } = await solve(model, { algorithm, seed, steps: 2 });
      expect(steps).toBeLessThanOrEqual(2);
      if (status === "impossible") expect(bestCost).toBe(Infinity);
      else expect(verdict).toEqual({ ...check(model, values), feasible: status !== "not-found" });
      if (status === "optimal") expect(verdict?.cost).toBe(bestCost);
    }
  });

  test("every bound along the way is at most the optimum, and the last meets it", async () => {
    for (const { seed, model, bestCost } of cases) {
      let last = -Infinity;
      for await (const event of solveStream(model, { seed, threads: 1 })) {
        if (event.type === "solution") continue;
        const { costBound = last } = event.type === "result" ? event.result : event;
        expect(costBound, `seed ${seed}`).toBeGreaterThanOrEqual(last);
        expect(costBound, `seed ${seed}`).toBeLessThanOrEqual(bestCost);
        last = costBound;
        if (event.type === "result" && event.result.status === "optimal") expect(last).toBe(bestCost);
      }
    }
  });

  test("the count is exact", async () => {
    for (const { model, solutions } of cases) {
      expect(await resultOf(allSolutions(model))).toMatchObject({ count: solutions.length, exact: true });
    }
  });

  test("a conflict has no solution, and has one with any member left out", async () => {
    const isSolvable = (model: Model, indices: number[]) =>
      bruteForce({ ...model, constraints: indices.map((index) => model.constraints[index]) }).solutions.length > 0;
    for (const { model, solutions } of cases) {
      const { status, constraints, minimal } = await explainConflict(model, { threads: 1 });
      expect([status, minimal]).toEqual(solutions.length > 0 ? ["found", false] : ["impossible", true]);
      const indices = constraints.map((name) => Number(name.split("#")[1]));
      if (minimal) expect(isSolvable(model, indices)).toBe(false);
      for (const i of indices.keys()) expect(isSolvable(model, indices.toSpliced(i, 1))).toBe(true);
    }
  });
});

test.each(ALGORITHMS)("%s repeats itself under one seed and step budget", async (algorithm) => {
  const model = compileModel(queens(40));
  const run = async (seed: number) => ({ ...(await solve(model, { algorithm, seed, steps: 3000 })), seconds: 0 });
  expect(await run(5)).toEqual(await run(5));
  if (algorithm !== "complete") expect((await run(6)).values).not.toEqual((await run(5)).values);
});

test("a stream's solutions get cheaper, and the result is the last of them", async () => {
  const model = compileModel({ ...KNAPSACK, start: { variables: "take", values: [1, 0, 0, 0] } });
  const costs = [];
  for await (const event of solveStream(model, { threads: 1 })) {
    if (event.type === "solution") costs.push(event.verdict.cost);
    if (event.type === "result")
      expect(event.result).toMatchObject({ status: "optimal", verdict: { cost: costs.at(-1) } });
  }
  expect(costs.length).toBeGreaterThan(1);
  expect(costs).toEqual([...new Set(costs)].sort((a, b) => b - a));
});

test("an optimisation that outlasts the delays of all its members still repeats exactly", async () => {
  const model = compileModel({
    variables: [{ name: "x", shape: [30], min: 0, max: 29 }],
    constraints: [{ allDifferent: { variables: ["x"] } }],
    minimize: "sum((x[i] * 7 + x[(i * 11 + 3) % 30] * (i + 5)) % 23 for i in 0..29)",
  });
  const run = async () => ({ ...(await solve(model, { seed: 3, steps: 100_000 })), seconds: 0 });
  expect(await run()).toEqual(await run());
});

test("an equation whose bounds creep across a wide range is solved to the end", async () => {
  const model = compileModel({
    variables: [{ name: "x", shape: [3], min: 0, max: 2_000_000_000 }],
    constraints: [{ expression: "1000*x[0] + 999*x[1] + x[2] == 3000000000007" }],
    minimize: "sum(x)",
  });
  expect(await solve(model, { threads: 1 })).toMatchObject({ status: "optimal", bound: 3_001_001_002 });
});

test("a search that fails its check is a fault, not an answer", () => {
  expect(() => verified(compileModel(queens(4)), Int32Array.of(0, 0, 0, 0))).toThrow(/fails its check: columns/);
});

test("auto carries on with one search when the other cannot have its memory", async () => {
  let refusals = 0;
  const reserve = () => {
    if (refusals++ === 0) throw limitExceeded("maxMemoryBytes", 1, "too much");
  };
  expect((await solve(compileModel(queens(20)), { threads: 1, reserve })).status).toBe("found");
  expect(refusals).toBeGreaterThan(0);
});

describe("worker threads", () => {
  test("find solutions of their own", async () => {
    const model = compileModel(queens(50));
    const helpers = new WorkerThreads(model, beginRun({ threads: 2 }), 2 ** 24);
    try {
      const [values] = await new Promise<(Int32Array | undefined)[]>((resolve) => {
        const poll = (found = helpers.takeSolutions()) =>
          found.length > 0 ? resolve(found) : setTimeout(() => poll(), 10);
        poll();
      });
      expect(verified(model, values).verdict.feasible).toBe(true);
    } finally {
      helpers.close();
    }
  });

  test("prove bounds of their own", async () => {
    const model = compileModel(KNAPSACK);
    const workers = new WorkerThreads(model, beginRun({ threads: 2, algorithm: "complete" }), 2 ** 24);
    try {
      await expect.poll(() => workers.bound, { timeout: 60_000 }).toBe(-90);
    } finally {
      workers.close();
    }
  });

  test("join a search that takes a while, and it ends at its time limit with the nearest miss", async () => {
    let reserved = 0;
    const model = compileModel(coloring(mycielski(7), 6));
    const options = {
      algorithm: "tabu",
      threads: 2,
      timeLimitSeconds: 1,
      reserve: (bytes: number) => (reserved += bytes),
    } as const;
    expect(await solve(model, options)).toMatchObject({
      status: "not-found",
      ending: "time-limit",
      verdict: { violations: [{ name: "edges" }] },
    });
    expect(reserved).toBeGreaterThan(32 * 2 ** 20);
  });
});
