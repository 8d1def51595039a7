import { Random } from "@puzzled/runtime";
import { expect, test } from "vitest";
import { solve } from "../../solve/solve.js";
import { compileModel } from "../../spec/compile.js";

const COMPLETE = { algorithm: "complete", threads: 1 } as const;

test("the optimum is the same with a clause for each position and, in a model too large for that, without", async () => {
  const random = new Random(4);
  // 520 picks from 520 entries pass the budget, and are easy to satisfy.
  const ballast = { forEach: ["i in 0..519"], expression: "y[y[i]] == 0" };
  for (let round = 0; round < 8; round++) {
    const size = 5 + random.below(3);
    const costs = Array.from({ length: size }, () => Array.from({ length: size }, () => random.below(50)));
    const pairing = {
      forEach: [`i in 0..${size - 1}`],
      expression: round % 2 ? "x[x[i]] == i" : "x[x[i]] == i and x[i] != i",
    };
    const spec = {
      data: { costs },
      variables: [
        { name: "x", shape: [size], min: 0, max: size - 1 },
        { name: "y", shape: [520], min: 0, max: 519 },
      ],
      minimize: `sum(costs[i][x[i]] for i in 0..${size - 1})`,
    };
    const linked = await solve(compileModel({ ...spec, constraints: [pairing] }), COMPLETE);
    const light = await solve(compileModel({ ...spec, constraints: [pairing, ballast] }), COMPLETE);
    expect([light.status, light.verdict?.cost]).toEqual([linked.status, linked.verdict?.cost]);
  }
});

test("a pairing of 1,000 takes memory in proportion to its variables", async () => {
  const model = compileModel({
    variables: [{ name: "x", shape: [1000], min: 0, max: 999 }],
    constraints: [{ forEach: ["i in 0..999"], expression: "x[x[i]] == i and x[i] != i" }],
  });
  let reserved = 0;
  const reserve = (bytes) => {
    reserved += bytes;
  };
  expect((await solve(model, { ...COMPLETE, reserve })).status).toBe("found");
  expect(reserved).toBeLessThan(30e6);
});
