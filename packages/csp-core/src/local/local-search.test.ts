import { Stop } from "@puzzled/rpc/core";
import { describe, expect, test } from "vitest";
import { check } from "../check/check.js";
import { bruteForce } from "../test-support/brute-force.js";
import { randomModel } from "../test-support/random-model.js";
import { ALGORITHMS, runSearch } from "./test-support/run-search.js";

describe.each(ALGORITHMS)("%s", (algorithm) => {
  test("finds the optimum of tiny random models, and claims nothing false", () => {
    for (let seed = 0; seed < Number(process.env.N ?? 400); seed++) {
      const model = randomModel(seed);
      const { bestCost } = bruteForce(model);
      const run = runSearch(model, {
        algorithm,
        seed,
        target: bestCost,
        work: bestCost === Infinity ? 10_000 : 3_000_000,
      });
      expect(run.cost, `seed ${seed}`).toBe(bestCost);
    }
  }, 100000);
});
