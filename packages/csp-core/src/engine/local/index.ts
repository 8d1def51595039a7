import type { Model } from "../model/types.js";
import type { LocalOptions, Search } from "../search.js";
import { searchAssignments } from "./assignment-search.js";
import { LocalSearch } from "./local-search.js";
import { searchSequences } from "./sequence-search.js";

/**
 * A local search over any model. It proves nothing, except that a solution which meets the cost's lower bound is the
 * best.
 */
export function createLocalSearch(model: Model, options: LocalOptions): Search {
  return new LocalSearch(options, (context) => searchAssignments(model, context));
}

/** A local search over the order of visits or of tasks. It gives up if the model has neither routes nor a schedule. */
export function createSequenceSearch(model: Model, options: LocalOptions): Search {
  return new LocalSearch(options, (context) => searchSequences(model, context));
}
