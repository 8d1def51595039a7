/** The messages between a solve and its worker threads. */
import type { SharedStop } from "@puzzled/runtime";
import type { Model } from "../model/types.js";
import type { PortfolioOptions } from "./members.js";

export interface WorkerTask extends Omit<PortfolioOptions, "stop" | "reserve"> {
  readonly model: Model;
  readonly steps: number;
  readonly stop: SharedStop;
  /** The memory that has been reserved for the worker's searches. */
  readonly bytes: number;
  /** Shared memory, in which the worker keeps its count of steps at `workerIndex`. */
  readonly stepCounts: BigInt64Array;
}

/** To a worker: the best solution, if it is new, and the best bound. */
export interface Update {
  readonly solution: { readonly values: Int32Array; readonly cost: number } | undefined;
  readonly bound: number;
}

/** From a worker: a better solution or bound. Its `last` report holds its best assignments, solutions or not. */
export interface Report {
  readonly assignments: readonly Int32Array[];
  readonly bound: number;
  readonly last: boolean;
}
