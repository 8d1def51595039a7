import { expect, test } from "vitest";
import { readFlatZinc } from "../read.js";
import { printed, solutionsIn } from "../test-support/printed.js";

test.each([
  ["0..1", "int_eq_reif(x, 1, b)", 1, "0,0 1,1"],
  ["0..1", "int_ne_reif(0, x, b)", 1, "0,0 1,1"],
  ["0..1", "int_lt_reif(0, x, b)", 1, "0,0 1,1"],
  ["0..1", "int_lin_le_reif([-1], [x], -1, b)", 1, "0,0 1,1"],
  ["0..1", "int_eq_reif(x, 0, b)", 2, "0,1 1,0"],
  ["0..1", "int_le_reif(0, x, b)", 2, "0,1 1,1"],
  ["0..2", "int_eq_reif(x, 1, b)", 2, "0,0 1,1 2,0"],
])("x in %s with %s takes %i variables", async (domain, call, variableCount, solutions) => {
  const program = `var ${domain}: x :: output_var; var bool: b :: output_var; constraint ${call}; solve satisfy;`;
  expect(readFlatZinc(program).model.variableCount).toBe(variableCount);
  const { output } = await printed(program, { allSolutions: true });
  expect(solutionsIn(output).map(String).sort().join(" ")).toBe(solutions);
});
