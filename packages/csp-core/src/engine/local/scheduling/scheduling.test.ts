import { Random, WorkMeter } from "@puzzled/runtime";
import { describe, expect, test } from "vitest";
import { check } from "../../check/check.js";
import { createCompleteSearch } from "../../complete/index.js";
import { finish } from "../../finish.js";
import { deriveValues } from "../../model/evaluate.js";
import type { Model } from "../../model/types.js";
import { inlineDefinitions } from "../decoding/inlined-model.js";
import { createSequenceSearch } from "../index.js";
import { runSearch } from "../test-support/run-search.js";
import {
  FLEXIBLE_FORMS,
  JOB_SHOP_FORMS,
  JOBS,
  MACHINE_CHOICE,
  MACHINES,
  randomShop,
  type ShopStatement,
  shopModel,
  TWO_AT_A_TIME,
  WITH_SETUPS,
} from "../test-support/scheduling-models.js";
import { CriticalMoves } from "./critical-moves.js";
import { DisjunctiveGraph } from "./disjunctive-graph.js";
import { recognizeScheduling } from "./recognize.js";
import { Schedule } from "./schedule.js";
import { SerialGenerator } from "./serial-generator.js";

const solve = (model: Model, target: number) =>
  runSearch(model, { create: createSequenceSearch, target, work: 3_000_000 }).cost;

function provedOptimum(model: Model): number {
  const { cost, outcome } = runSearch(model, {
    create: (_, options) => createCompleteSearch(model, { ...options, enumerate: false, freeSearch: true }),
  });
  expect(outcome).toBe("exhausted");
  return cost;
}

describe.each([
  ["a job shop", JOB_SHOP_FORMS, 1],
  ["a flexible job shop", FLEXIBLE_FORMS, 2],
] as const)("%s", (_, forms, alternatives) => {
  const shop = randomShop(5, 3, alternatives, 1);
  test.each(Object.keys(forms))("stated by %s reaches the optimum that the complete search proves", (form) => {
    const best = provedOptimum(shopModel(shop, ...Object.values(forms)[0]));
    expect(solve(shopModel(shop, ...forms[form]), best)).toBe(best);
  });
});

describe("other schedules reach the optimum that the complete search proves", () => {
  const shop = randomShop(3, 3, 1, 2);
  const cases: [string, ShopStatement[]][] = [
    ["a shared crew", [JOBS, MACHINES, TWO_AT_A_TIME]],
    [
      "the total of the ends",
      [JOBS, MACHINES, { minimize: "sum(start[t] + takes[t] for t in 0..L where t % M == M - 1)" }],
    ],
    ["weighted tardiness", [JOBS, MACHINES, { minimize: "sum(t * max(0, start[t] + takes[t] - 150) for t in 0..L)" }]],
    ["releases and deadlines", [JOBS, MACHINES, { constraints: ["start[0] >= 40", "start[8] <= 200"] }]],
    ["a task at a fixed time", [JOBS, MACHINES, TWO_AT_A_TIME, { constraints: ["start[3] == 30"] }]],
    ["a limit on waiting", [JOBS, MACHINES, { constraints: ["start[8] - start[6] <= takes[6] + takes[7] + 5"] }]],
    ["no objective", [JOBS, MACHINES, { constraints: ["t in 0..L: start[t] <= 330"], minimize: undefined }]],
  ];
  test.each(cases)("%s", (_, statements) => {
    const model = shopModel(shop, ...statements);
    const best = provedOptimum(model);
    expect(best).toBeLessThan(Infinity);
    expect(solve(model, best)).toBe(best);
  });

  test("set-up times", () => {
    const model = shopModel(randomShop(3, 3, 2, 1, 150), MACHINE_CHOICE, WITH_SETUPS);
    const best = provedOptimum(model);
    expect(solve(model, best)).toBe(best);
  });
});

test("a cost that rewards late starts is left to the other searches", () => {
  const model = shopModel(randomShop(3, 3, 1, 1), JOBS, MACHINES, {
    minimize: "sum(abs(start[t] - 100) for t in 0..L)",
  });
  expect(runSearch(model, { create: createSequenceSearch }).outcome).toBe("gave-up");
});

test("a large job shop has a good schedule before any step", () => {
  const shop = randomShop(50, 20, 1, 1);
  const load = Math.max(...shop.time[0].map((_, machine) => shop.time.reduce((sum, row) => sum + row[machine], 0)));
  expect(solve(shopModel(shop, JOBS, MACHINES), Infinity)).toBeLessThan(1.25 * load);
});

test.each([0, 150])(
  "with set-up times up to %i, moves keep the graph equal to one built afresh, and its schedule true",
  (maxSetup) => {
    const model = shopModel(randomShop(6, 4, 2, 3, maxSetup), MACHINE_CHOICE, WITH_SETUPS);
    const [meter, random] = [new WorkMeter(), new Random(1)];
    const inlined = finish(inlineDefinitions(model, meter, () => {}));
    const problem = inlined && finish(recognizeScheduling(inlined, meter));
    if (problem === undefined) throw new Error("no schedule was found");
    const [graph, fresh] = [new DisjunctiveGraph(problem, meter), new DisjunctiveGraph(problem, meter)];
    const generator = new SerialGenerator(problem, meter);
    const generated = new Schedule(problem);
    const costOf = (schedule: Schedule): number => {
      const values = model.min.slice();
      schedule.store(values);
      deriveValues(model, values);
      const { feasible, cost } = check(model, values);
      return feasible ? cost : Number.NaN;
    };
    finish(generator.greedy(generated));
    graph.load(generated);
    const moves = new CriticalMoves(graph, random, meter);
    for (let turn = 0; turn < 400; turn++) {
      expect(moves.step(0, turn % 2 === 0)).toBe(true);
      fresh.load(graph.schedule);
      expect([graph.heads.join(), graph.tails.join()]).toEqual([fresh.heads.join(), fresh.tails.join()]);
      expect(costOf(graph.schedule)).toBe(graph.length);

      const list = graph.schedule.order();
      generated.copy(graph.schedule);
      finish(generator.generate(generated, list));
      finish(generator.justify(generated, list));
      expect(costOf(generated)).toBeLessThanOrEqual(graph.length);
    }
  },
);
