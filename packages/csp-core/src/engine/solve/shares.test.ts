import { expect, test } from "vitest";
import type { Model } from "../model/types.js";
import { queens } from "../puzzles/queens.js";
import { compileModel } from "../spec/compile.js";
import { isAdviceOnTrial, sharesFor } from "./shares.js";

function advised(model: Model): Model {
  return { ...model, branching: [{ variables: Int32Array.of(0), variableOrder: "input", valueOrder: "min" }] };
}

test("local search gives way to advice only after its own chance, and not for ever", () => {
  const shares = sharesFor(advised(compileModel(queens(8))));
  expect(isAdviceOnTrial(shares, 1e6, 1e8)).toBe(false);
  expect(isAdviceOnTrial(shares, 1e7, 1e8)).toBe(true);
  expect(isAdviceOnTrial(shares, 1e7, 1e10)).toBe(false);
});

test("it keeps its share on a model with no advice, and for longer on a large one", () => {
  expect(isAdviceOnTrial(sharesFor(compileModel(queens(8))), 1e7, 1e8)).toBe(false);
  expect(isAdviceOnTrial(sharesFor(advised(compileModel(queens(20_000)))), 1e7, 1e8)).toBe(false);
});
