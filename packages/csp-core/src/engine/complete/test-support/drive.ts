import { Stop } from "@puzzled/runtime";
import { check } from "../../check/check.js";
import type { Model } from "../../model/types.js";
import type { CompleteOptions, Search } from "../../search.js";
import { type Compiled, compile } from "../compile/compile.js";
import { createCompleteSearch } from "../index.js";
import { Engine } from "../kernel/engine.js";
import { Memory } from "../kernel/memory.js";

export function optionsWith(overrides: Partial<CompleteOptions> = {}): CompleteOptions {
  return {
    seed: 1,
    stop: new Stop(),
    workerIndex: 0,
    reserve: () => {},
    enumerate: false,
    freeSearch: true,
    ...overrides,
  };
}

/** Every solution that a search announces until it is exhausted. Throws on a wrong one, or when `maxWork` is not enough. */
export function drain(model: Model, search: Search, maxWork = 2e8): Int32Array[] {
  const solutions: Int32Array[] = [];
  while (search.work < maxWork) {
    const outcome = search.run({ work: 5000, steps: Infinity });
    if (outcome === "exhausted") return solutions;
    if (outcome !== "solution") continue;
    const values = search.best();
    if (!values || !check(model, values).feasible) throw new Error(`announced ${values}, which is no solution`);
    solutions.push(values);
  }
  throw new Error("the search did not finish");
}

export function allSolutions(model: Model, maxWork?: number): Int32Array[] {
  return drain(model, createCompleteSearch(model, optionsWith({ enumerate: true })), maxWork);
}

/** The proved least cost, or Infinity when there is no solution. */
export function leastCost(model: Model, overrides: Partial<CompleteOptions> = {}, maxWork?: number): number {
  const best = drain(model, createCompleteSearch(model, optionsWith(overrides)), maxWork).at(-1);
  return best ? check(model, best).cost : Infinity;
}

export function compileAtOnce(model: Model, explaining: boolean, enumerating = false): Compiled | undefined {
  const steps = compile(model, new Engine(new Memory(() => {}), explaining), enumerating, () => {});
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}
