import { sum } from "../model/expressions.js";
import { constraintName } from "../model/names.js";
import type { Model } from "../model/types.js";
import { ConflictSearch } from "./conflict-search.js";
import { beginCompleteRun, type Ending, limitReached, type SolveOptions } from "./options.js";
import { Pacer } from "./pacer.js";
import { solve } from "./solve.js";

export interface Explanation {
  /** `impossible` when there is a conflict, and `found` when the model has a solution. */
  readonly status: "impossible" | "found" | "not-found";
  /** The names of hard constraints that cannot all hold, given the domains, fixed values and derived variables. */
  readonly constraints: readonly string[];
  /** Whether it is proved that the rest can hold with any one of them left out. */
  readonly minimal: boolean;
  readonly ending: Ending;
}

/** Finds out whether a model has a solution, and if it has none, which constraints are to blame. */
export async function explainConflict(model: Model, options: SolveOptions = {}): Promise<Explanation> {
  const run = beginCompleteRun(options, "prove a conflict");
  const hard = model.constraints.flatMap(({ weight }, index) => (weight === 0 ? [index] : []));

  // Most models have a solution, which all the threads together find soonest.
  const first = await solve(withoutCosts(model), run);
  if (first.status !== "impossible") {
    return {
      status: first.status === "not-found" ? "not-found" : "found",
      constraints: [],
      minimal: false,
      ending: first.ending,
    };
  }

  const search = new ConflictSearch(withoutCosts(model), { ...run, workerIndex: 0 });
  const pacer = new Pacer();
  let ending = limitReached(run, first.steps);
  while (ending === undefined) {
    const outcome = search.run({ work: pacer.nextSlice(), steps: run.steps - first.steps - search.steps });
    if (outcome === "solution") throw new Error("two searches disagree on whether the model has a solution");
    if (pacer.due) await pacer.pause();
    if (outcome === "paused") ending = limitReached(run, first.steps + search.steps);
    else ending = outcome === "exhausted" ? "finished" : "gave-up";
  }
  const constraints = (search.conflict()?.map((position) => hard[position]) ?? hard).map((index) =>
    constraintName(model, index),
  );
  return { status: "impossible", constraints, minimal: ending === "finished", ending };
}

/**
 * The model with no costs, and its hard constraints alone. The objective stays, multiplied by zero, since a solution must
 * still give it a value.
 */
function withoutCosts(model: Model): Model {
  const constraints = model.constraints.filter(({ weight }) => weight === 0);
  const objective = model.objective && {
    direction: model.objective.direction,
    expression: sum([model.objective.expression], [0]),
  };
  return { ...model, constraints, objective };
}
