import type { Model } from "../model/types.js";
import type { LocalOptions, Search } from "../search.js";
import { LocalSearch } from "./local-search.js";

/**
 * A local search over any model. It proves nothing, except that a solution which meets the cost's lower bound is the
 * best.
 */
export function createLocalSearch(model: Model, options: LocalOptions): Search {
  return new LocalSearch(model, options);
}
