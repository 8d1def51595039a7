import type { Model } from "../model/types.js";
import type { CompleteOptions, Search, SearchOptions } from "../search.js";
import { CompleteSearch } from "./complete-search.js";
import { NeighbourhoodSearch } from "./lns/neighbourhood-search.js";

/** A search that, given time, finds the best solution or every solution, and proves that there are no more. */
export function createCompleteSearch(model: Model, options: CompleteOptions): Search {
  return new CompleteSearch(model, options);
}

/** Large-neighbourhood search, which improves the solutions that it is offered. It proves nothing. */
export function createNeighbourhoodSearch(model: Model, options: SearchOptions): Search {
  return new NeighbourhoodSearch(model, options);
}
