/** What passes between a solve and the threads that help it. */
import type { SharedStop } from "@puzzled/runtime";
import type { Model } from "../model/types.js";
import type { LocalOptions } from "../search.js";

export interface HelperTask extends Pick<LocalOptions, "algorithm" | "seed" | "workerIndex"> {
  readonly model: Model;
  readonly steps: number;
  readonly stop: SharedStop;
  /** Shared memory, in which the helper keeps its count of steps at index `worker index`. */
  readonly stepCounts: BigInt64Array;
}

/** To a helper: a solution to beat. */
export interface Offer {
  readonly values: Int32Array;
  readonly cost: number;
}

/** From a helper: a better solution, or as its last word its best assignment. */
export interface Report {
  readonly values: Int32Array | undefined;
  readonly last: boolean;
}
