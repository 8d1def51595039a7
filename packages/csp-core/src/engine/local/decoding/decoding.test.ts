import { Random, WorkMeter } from "@puzzled/runtime";
import { expect, test } from "vitest";
import { randomModel } from "../../../test-support/random-model.js";
import { check } from "../../check/check.js";
import { domainSize, valueAt } from "../../model/domain.js";
import { deriveValues, evaluate } from "../../model/evaluate.js";
import { childrenOf } from "../../model/scope.js";
import type { Expression } from "../../model/types.js";
import { finish } from "../test-support/run-search.js";
import { inlineDefinitions } from "./inlined-model.js";
import { Linearizer } from "./linearizer.js";
import { PartialEvaluator } from "./partial-evaluator.js";

function isDefinedThroughout(expression: Expression, values: Int32Array): boolean {
  return (
    !Number.isNaN(evaluate(expression, values)) &&
    childrenOf(expression).every((child) => isDefinedThroughout(child, values))
  );
}

test("a solution keeps the inlined conditions, and whatever keeps a condition keeps the inequalities that it implies", () => {
  let inequalities = 0;
  for (let seed = 0; seed < 1000; seed++) {
    const model = randomModel(seed, { kinds: ["expression", "linear"], constraints: 2 });
    const conditions = finish(inlineDefinitions(model, new WorkMeter(), () => {}))?.conditions ?? [];
    const random = new Random(seed);
    const evaluator = new PartialEvaluator(model);
    for (let turn = 0; turn < 6; turn++) {
      const values = model.min.map((_, variable) =>
        valueAt(model, variable, random.below(domainSize(model, variable))),
      );
      deriveValues(model, values);
      const kept = conditions.filter((condition) => evaluate(condition, values) === 1);
      if (check(model, values).feasible) expect(kept.length, `seed ${seed}`).toBe(conditions.length);
      evaluator.retract();
      for (const [variable, value] of values.entries()) if (random.below(2) === 0) evaluator.assume(variable, value);
      for (const condition of kept.filter((condition) => isDefinedThroughout(condition, values))) {
        new Linearizer(evaluator).imply(condition, ({ variables, coefficients, size, constant }) => {
          const left = variables
            .slice(0, size)
            .reduce((sum, variable, i) => sum + coefficients[i] * values[variable], constant);
          if (left > 0) throw new Error(`an implied inequality is violated with seed ${seed}`);
          inequalities++;
        });
      }
    }
  }
  expect(inequalities).toBeGreaterThan(1000);
});
