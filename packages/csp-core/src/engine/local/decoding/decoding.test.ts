import { Random, WorkMeter } from "@puzzled/runtime";
import { expect, test } from "vitest";
import { randomModel } from "../../../test-support/random-model.js";
import { check } from "../../check/check.js";
import { finish } from "../../finish.js";
import { domainSize, valueAt } from "../../model/domain.js";
import { deriveValues, evaluate } from "../../model/evaluate.js";
import { childrenOf } from "../../model/scope.js";
import type { Expression } from "../../model/types.js";
import { createSequenceSearch } from "../index.js";
import {
  CIRCUIT,
  LABELS,
  LOADS,
  ROUTES,
  routingInstance,
  routingModel,
  TIMES,
} from "../test-support/routing-models.js";
import { newSearch } from "../test-support/run-search.js";
import { MACHINE_CHOICE, randomShop, shopModel, WITH_SETUPS } from "../test-support/scheduling-models.js";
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

/** A side constraint or a cost, made of two of the given terms. */
function randomPart(random: Random, terms: readonly (() => string)[], operators: readonly string[]): string {
  const pick = <T>(options: readonly T[]): T => options[random.below(options.length)];
  return pick(operators)
    .replaceAll("A", pick(terms)())
    .replace("B", pick(terms)())
    .replace("C", String(random.below(60)));
}

const CONDITIONS = [
  "A <= B + C",
  "A != B",
  "A == B or A > C",
  "A % 3 != 1",
  "A / (B - 1) <= C",
  "abs(A - B) >= 2",
  "A >= C",
];
const COSTS = ["A + B", "max(A, B)", "A * B", "C * (A > B)", "A - B", "C / (A - 1)"];

test("whatever is added to routes or a schedule, only true solutions are announced, each cheaper than the last", () => {
  let solved = 0;
  for (let seed = 0; seed < 120; seed++) {
    const random = new Random(seed);
    const entry = (name: string) => () => `${name}[${random.below(6)}]`;
    const isRouting = seed % 2 === 0;
    const terms = isRouting
      ? [entry("next"), entry("load"), entry("time"), entry("vehicle"), () => `time[${entry("next")()}]`]
      : [entry("start"), entry("machine")];
    const base = isRouting ? CIRCUIT : MACHINE_CHOICE;
    const extra = {
      constraints: [
        randomPart(random, terms, CONDITIONS),
        { weight: random.below(2), expression: randomPart(random, terms, CONDITIONS) },
      ],
      minimize: `${base.minimize} + ${random.below(2)} * (${randomPart(random, terms, COSTS)})`,
    };
    const model = isRouting
      ? routingModel(routingInstance(5, 3, seed), seed % 4 === 0 ? CIRCUIT : ROUTES, LOADS, TIMES, LABELS, extra)
      : shopModel(randomShop(3, 2, 2, seed, 40), MACHINE_CHOICE, WITH_SETUPS, extra);
    const search = newSearch(model, { create: createSequenceSearch, seed });
    let cost = Infinity;
    for (let turn = 0; turn < 12; turn++) {
      const outcome = search.run({ work: 5000, steps: Infinity });
      if (outcome === "gave-up") break;
      if (outcome !== "solution") continue;
      const verdict = check(model, search.best() ?? new Int32Array());
      expect([verdict.feasible, verdict.cost < cost], `seed ${seed}`).toEqual([true, true]);
      cost = verdict.cost;
    }
    if (cost < Infinity) solved++;
  }
  expect(solved).toBeGreaterThan(40);
});
