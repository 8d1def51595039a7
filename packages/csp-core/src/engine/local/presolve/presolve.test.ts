import { WorkMeter } from "@puzzled/runtime";
import { expect, test } from "vitest";
import { bruteForce } from "../../../test-support/brute-force.js";
import { randomModel } from "../../../test-support/random-model.js";
import { check } from "../../check/check.js";
import { finish } from "../../finish.js";
import * as models from "../test-support/models.js";
import { defineFunctionalPairs } from "./functional-pairs.js";
import { inferDefinitions } from "./infer-definitions.js";
import { narrowDomains } from "./narrow-domains.js";

test("narrowing keeps exactly the solutions", () => {
  let narrowed = 0;
  for (let seed = 0; seed < 1000; seed++) {
    const model = randomModel(seed, { variables: 4 });
    const result = finish(narrowDomains(model, new WorkMeter()));
    if (result === model) continue;
    narrowed++;
    expect(bruteForce(result), `seed ${seed}`).toEqual(bruteForce(model));
  }
  expect(narrowed).toBeGreaterThan(50);
});

test("narrowing alone fills in an easy sudoku", () => {
  const { min, max } = finish(narrowDomains(models.latinSquare(3, 0.7, true), new WorkMeter()));
  expect(min).toEqual(max);
});

test("inferred definitions keep the least cost, and add no solution", () => {
  let inferred = 0;
  for (let seed = 0; seed < 3000; seed++) {
    const model = randomModel(seed, { kinds: ["linear", "expression"], variables: 4 });
    const result = finish(inferDefinitions(model, new WorkMeter()));
    if (result === model) continue;
    inferred++;
    const { solutions, bestCost } = bruteForce(result);
    expect(bestCost, `seed ${seed}`).toBe(bruteForce(model).bestCost);
    expect(
      solutions.every((values) => check(model, values).feasible),
      `seed ${seed}`,
    ).toBe(true);
  }
  expect(inferred).toBeGreaterThan(50);
});

test("defining one of a functional pair keeps exactly the solutions", () => {
  const listed = (model) => bruteForce(model).solutions.map(String).sort();
  let defined = 0;
  for (let seed = 0; seed < 3000; seed++) {
    const model = randomModel(seed, { kinds: ["table", "expression"], variables: 3 });
    const result = finish(defineFunctionalPairs(model, new WorkMeter()));
    if (result === model) continue;
    defined++;
    expect(listed(result), `seed ${seed}`).toEqual(listed(model));
  }
  expect(defined).toBeGreaterThan(30);
});

test("a total and a makespan become derived, and flags that add up to one do not", () => {
  const definedIn = (model: Parameters<typeof inferDefinitions>[0]) =>
    finish(inferDefinitions(model, new WorkMeter())).definitions;
  expect(definedIn(models.knapsack(10).model)).toMatchObject([{ variable: 10, expression: { op: "sum" } }]);
  expect(definedIn(models.jobShop(3, 3))).toMatchObject([{ variable: 9, expression: { op: "max" } }]);
  expect(definedIn(models.assignment(6, 3))).toEqual([]);
});
