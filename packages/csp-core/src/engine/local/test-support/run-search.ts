import { Stop } from "@puzzled/runtime";
import { check } from "../../check/check.js";
import type { Model } from "../../model/types.js";
import type { LocalOptions, Outcome, Search } from "../../search.js";
import { createLocalSearch } from "../index.js";

export const ALGORITHMS: readonly LocalOptions["algorithm"][] = ["auto", "min-conflicts", "annealing", "tabu"];

export interface SearchChoice extends Partial<LocalOptions> {
  readonly create?: typeof createLocalSearch;
}

export function newSearch(model: Model, { create = createLocalSearch, ...options }: SearchChoice = {}): Search {
  return create(model, {
    algorithm: "auto",
    seed: 1,
    workerIndex: 0,
    stop: new Stop(),
    reserve: () => {},
    ...options,
  });
}

export interface RunOptions extends SearchChoice {
  /** The run ends once a solution costs this little. */
  readonly target?: number;
  readonly work?: number;
}

/** Runs a search, and throws if it announces anything but a cheaper solution. The cost is Infinity if it found none. */
export function runSearch(
  model: Model,
  { target = -Infinity, work = 50_000_000, ...options }: RunOptions = {},
): { cost: number; outcome: Outcome; search: Search } {
  const search = newSearch(model, options);
  let cost = Infinity;
  let outcome: Outcome = "paused";
  while (
    search.work < work &&
    (cost > target || cost === Infinity) &&
    (outcome === "paused" || outcome === "solution")
  ) {
    outcome = search.run({ work: Math.min(work, 100_000), steps: Infinity });
    const values = outcome === "solution" ? search.best() : undefined;
    if (values === undefined) continue;
    const verdict = check(model, values);
    if (!verdict.feasible || verdict.cost >= cost)
      throw new Error(`announced ${JSON.stringify(verdict)} after ${cost}`);
    cost = verdict.cost;
  }
  return { cost, outcome, search };
}
