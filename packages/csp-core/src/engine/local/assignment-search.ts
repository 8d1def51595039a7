import type { Work } from "@puzzled/runtime";
import { deriveValues } from "../model/evaluate.js";
import type { Model } from "../model/types.js";
import type { Ending, SearchContext } from "./incumbent.js";
import { PartitionSearch } from "./partition/partition-search.js";
import { recognizePartition } from "./partition/problem.js";
import { defineFunctionalPairs } from "./presolve/functional-pairs.js";
import { inferDefinitions } from "./presolve/infer-definitions.js";
import { narrowDomains } from "./presolve/narrow-domains.js";
import { searchInRounds } from "./rounds.js";
import { Trajectory } from "./trajectory.js";

/** Local search by changing the values of variables, which works on any model. */
export function* searchAssignments(
  original: Model,
  { incumbent, meter, random, options }: SearchContext,
): Work<Ending> {
  const { algorithm, reserve } = options;
  const inferred = yield* inferDefinitions(yield* narrowDomains(original, meter), meter);
  const model = yield* defineFunctionalPairs(inferred, meter);
  incumbent.derive = (values) => deriveValues(model, values);
  if (algorithm === "auto" || algorithm === "tabu") {
    const problem = yield* recognizePartition(model, meter, reserve);
    if (problem) return yield* new PartitionSearch(model, problem, incumbent, random, meter, options).run();
  }
  const trajectory = yield* Trajectory.over(model, incumbent, random, meter, reserve);
  return yield* searchInRounds(trajectory, options);
}
