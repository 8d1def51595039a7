import { Random, WorkMeter } from "@puzzled/runtime";
import { describe, expect, test } from "vitest";
import { finish } from "../../finish.js";
import type { Model } from "../../model/types.js";
import { inlineDefinitions } from "../decoding/inlined-model.js";
import { createSequenceSearch } from "../index.js";
import { inferDefinitions } from "../presolve/infer-definitions.js";
import {
  CAPACITY_FORMS,
  CIRCUIT,
  LABELS,
  LOADS,
  ROUTES,
  type RoutingInstance,
  routingInstance,
  routingModel,
  type Statement,
  TIMES,
  WINDOW_FORMS,
} from "../test-support/routing-models.js";
import { newSearch, runSearch } from "../test-support/run-search.js";
import { Exchanges } from "./exchanges.js";
import { measureGeometry } from "./geometry.js";
import { RoutePlan } from "./plan.js";
import { recognizeRouting } from "./problem.js";
import { RuinAndRecreate } from "./ruin-recreate.js";

function problemOf(model: Model) {
  const meter = new WorkMeter();
  const inlined = finish(inlineDefinitions(finish(inferDefinitions(model, meter)), meter, () => {}));
  return inlined && finish(recognizeRouting(inlined, meter, () => {}));
}

/** The least cost over every way to deal the customers out to the vehicles in every order. */
function leastCost({ vehicles, demand }: RoutingInstance, costOf: (routes: number[][]) => number): number {
  const routes = Array.from({ length: vehicles }, (): number[] => []);
  const place = (customer: number): number => {
    if (customer === demand.length) return costOf(routes);
    let least = Infinity;
    for (const route of routes) {
      for (let at = 0; at <= route.length; at++) {
        route.splice(at, 0, customer);
        least = Math.min(least, place(customer + 1));
        route.splice(at, 1);
      }
    }
    return least;
  };
  return place(vehicles);
}

function lengthOf({ distance, demand, capacity, opens, closes }: RoutingInstance, route: number[], hasWindows = false) {
  let [length, time, load, place] = [0, 0, 0, 0];
  for (const next of route) {
    time = Math.max(opens[next], time + distance[place][next]);
    length += distance[place][next];
    load += demand[next];
    place = next;
    if (load > capacity || (hasWindows && time > closes[next])) return Infinity;
  }
  return length + distance[place][0];
}

const total = (numbers: number[]) => numbers.reduce((sum, value) => sum + value);
const solve = (model: Model, target: number) =>
  runSearch(model, { create: createSequenceSearch, target, work: 5_000_000 }).cost;

describe.each([
  ["capacities", CAPACITY_FORMS, false],
  ["time windows", WINDOW_FORMS, true],
] as const)("routes with %s", (_, forms, hasWindows) => {
  test.each(Object.keys(forms))("stated by %s are recognised, and solved as by brute force", (form) => {
    for (let seed = 1; seed <= 2; seed++) {
      const instance = routingInstance(6, 3, seed);
      const model = routingModel(instance, ...forms[form]);
      const problem = problemOf(model);
      expect(problem?.customers).toHaveLength(6);
      const limits = (problem?.dimensions.length ?? 0) + Math.sign(problem?.vehicleBudgets.length ?? 0);
      expect(limits).toBe(hasWindows ? 2 : 1);
      const best = leastCost(instance, (routes) => total(routes.map((route) => lengthOf(instance, route, hasWindows))));
      expect(solve(model, best), `seed ${seed}`).toBe(best);
    }
  });
});

describe("what a model adds to its routes is respected", () => {
  const instance = routingInstance(7, 3, 4);
  const length = (routes: number[][]) => total(routes.map((route) => lengthOf(instance, route)));
  const vehicleOf = (routes: number[][], customer: number) => routes.findIndex((route) => route.includes(customer));
  const when = (holds: (routes: number[][]) => boolean) => (routes: number[][]) =>
    holds(routes) ? length(routes) : Infinity;
  const clock: Statement = { variables: [["time", 99999]], constraints: TIMES.constraints?.slice(1) };
  const lateCost = (customer: number, path: number[]) => {
    const time = total(path.map((place, at) => instance.distance[path[at - 1] ?? 0][place]));
    return [0, 3 * Math.max(0, time - 300), time > 600 ? 400 : 0][customer - 3] ?? 2 * Math.max(0, time - 500);
  };
  const cases: [string, Statement[], (routes: number[][]) => number][] = [
    [
      "customers on different vehicles",
      [LABELS, { constraints: ["i in K..L - 1: vehicle[i] != vehicle[i + 1]"] }],
      when((routes) => [3, 4, 5, 6, 7, 8].every((i) => vehicleOf(routes, i) !== vehicleOf(routes, i + 1))),
    ],
    [
      "a pickup before its delivery",
      [LABELS, clock, { constraints: ["vehicle[3] == vehicle[9] and time[9] <= time[3]"] }],
      when((routes) => routes.some((route) => route.includes(9) && route.indexOf(9) < route.indexOf(3))),
    ],
    [
      "customers that need a certain vehicle",
      [LABELS, { constraints: ["vehicle[3] == 2", "vehicle[5] in [0, 1]", "vehicle[8] != 2"] }],
      when((routes) => vehicleOf(routes, 3) === 2 && vehicleOf(routes, 5) < 2 && vehicleOf(routes, 8) < 2),
    ],
    [
      "a forced arc",
      [{ constraints: ["next[4] == 9"] }],
      when((routes) => routes.some((route) => route.includes(4) && route[route.indexOf(4) + 1] === 9)),
    ],
    [
      "a cost for each vehicle in use",
      [{ minimize: `${CIRCUIT.minimize} + 900 * sum(next[k] >= K for k in 0..K - 1)` }],
      (routes) => length(routes) + 900 * routes.filter((route) => route.length > 0).length,
    ],
    [
      "the longest route as the cost",
      [clock, { minimize: "max(time[i] + d[i][0] * (next[i] < K) for i in K..L)" }],
      (routes) => Math.max(...routes.map((route) => lengthOf(instance, route))),
    ],
    [
      "penalties for being late",
      [
        clock,
        {
          variables: [["late", 99999]],
          constraints: ["late[4] >= time[4] - 300", { weight: 400, expression: "time[5] <= 600" }],
        },
        { minimize: `${CIRCUIT.minimize} + 3 * late[4] + sum(2 * max(0, time[i] - 500) for i in 6..L)` },
      ],
      (routes) =>
        length(routes) +
        total(routes.flatMap((route) => route.map((customer, at) => lateCost(customer, route.slice(0, at + 1))))),
    ],
    [
      "a soft constraint",
      [LABELS, { constraints: [{ weight: 5000, expression: "vehicle[3] == vehicle[9]" }] }],
      (routes) => length(routes) + (vehicleOf(routes, 3) === vehicleOf(routes, 9) ? 0 : 5000),
    ],
  ];
  test.each(cases)("%s", (_, statements, costOf) => {
    const best = leastCost(instance, costOf);
    expect(best).toBeLessThan(Infinity);
    expect(solve(routingModel(instance, ROUTES, LOADS, ...statements), best)).toBe(best);
  });

  test("visits that may be skipped for a price, within a budget of distance", () => {
    const lone = routingInstance(7, 1, 2);
    const model = routingModel(lone, {
      variables: CIRCUIT.variables,
      constraints: [{ subcircuit: { variables: ["next"] } }, "next[0] != 0", `${CIRCUIT.minimize} <= 1800`],
      minimize: "sum(q[i] * (next[i] == i) for i in 0..L)",
    });
    const costOf = ([visited, skipped]: number[][]) =>
      visited.length > 0 && lengthOf(lone, visited) <= 1800
        ? total([0, ...skipped.map((i) => lone.demand[i])])
        : Infinity;
    const shifted = { ...lone, vehicles: 2, demand: [0, ...lone.demand] };
    const best = leastCost(shifted, (routes) => costOf(routes.map((route) => route.map((customer) => customer - 1))));
    expect(problemOf(model)?.arcBudgets).toHaveLength(1);
    expect(solve(model, best)).toBe(best);
  });
});

test("after any moves and rollbacks, a plan's cost and feasibility are those of its routes", () => {
  const instance = routingInstance(25, 5, 1);
  const problem = problemOf(routingModel(instance, CIRCUIT, LOADS, TIMES));
  if (problem === undefined) throw new Error("no routes were found");
  const [meter, random] = [new WorkMeter(), new Random(1)];
  const plan = new RoutePlan(problem, meter);
  const geometry = finish(measureGeometry(problem, meter));
  const ruin = new RuinAndRecreate(plan, geometry, random, meter);
  const exchanges = new Exchanges(plan, geometry, random, meter);
  const seen = new Set<boolean>();
  for (let turn = 0; turn < 2000; turn++) {
    if (turn % 2 === 0) ruin.apply();
    else exchanges.apply(Infinity);
    if (random.below(3) === 0) plan.rollBack();
    plan.commit();
    const routes = plan.routes.map((nodes) => nodes.slice(1, -1));
    const unrouted = [...plan.unrouted.members.subarray(0, plan.unrouted.size)];
    expect([...routes.flat(), ...unrouted].sort((a, b) => a - b).join()).toBe(problem.customers.join());
    const length = unrouted.length > 0 ? Infinity : total(routes.map((route) => lengthOf(instance, route, true)));
    expect(plan.violation === 0 ? plan.cost : Infinity).toBe(length);
    seen.add(plan.violation === 0);
  }
  expect(seen.size).toBe(2);
});

test("the search takes the same way however its steps are sliced", () => {
  const model = routingModel(routingInstance(40, 6, 1), CIRCUIT, LOADS, TIMES);
  const after = (seed: number, work: number) => {
    const search = newSearch(model, { create: createSequenceSearch, seed });
    while (search.steps < 900) search.run({ work, steps: Math.min(work, 900 - search.steps) });
    return search.best();
  };
  expect(after(1, 7)).toEqual(after(1, 1e9));
  expect(after(2, 1e9)).not.toEqual(after(1, 1e9));
});
