import { createCompleteSearch } from "../complete/index.js";
import type { Model } from "../model/types.js";
import { type CheckedAssignment, verified } from "./incumbent.js";
import { beginCompleteRun, type Ending, limitReached, requireBudget, type SolveOptions } from "./options.js";
import { Pacer } from "./pacer.js";

export interface EnumerateOptions extends SolveOptions {
  /** Stop at this many. Default: no limit. */
  readonly maxSolutions?: number;
}

/** How many solutions were found. */
export interface Tally {
  readonly count: number;
  /** Whether these are all. If not, the count is a lower bound. */
  readonly exact: boolean;
  readonly ending: Ending;
  readonly seed: number;
  readonly steps: number;
  readonly seconds: number;
}

export type EnumerateEvent =
  ({ readonly type: "solution" } & CheckedAssignment) | { readonly type: "result"; readonly result: Tally };

/** Yields each solution once, whatever its cost, after the checker has accepted it. The last event is the count. */
export async function* allSolutions(model: Model, options: EnumerateOptions = {}): AsyncGenerator<EnumerateEvent> {
  const run = beginCompleteRun(options, "find every solution");
  const { maxSolutions = Infinity } = options;
  requireBudget("maxSolutions", maxSolutions);
  const { seed, stop, reserve, freeSearch } = run;
  const search = createCompleteSearch(model, { seed, stop, workerIndex: 0, reserve, freeSearch, enumerate: true });
  const pacer = new Pacer();
  let count = 0;
  let ending = limitReached(run, 0);
  while (ending === undefined) {
    const outcome = search.run({ work: pacer.nextSlice(), steps: run.steps - search.steps });
    if (outcome === "solution") {
      count++;
      yield { type: "solution", ...verified(model, search.best()) };
    }
    if (pacer.due) await pacer.pause();
    if (outcome === "exhausted") ending = "finished";
    else if (outcome === "gave-up") ending = "gave-up";
    else ending = count >= maxSolutions ? "solution-limit" : limitReached(run, search.steps);
  }
  yield {
    type: "result",
    result: { count, exact: ending === "finished", ending, seed, steps: search.steps, seconds: run.elapsed() },
  };
}
