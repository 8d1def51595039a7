import type { MessagePort } from "node:worker_threads";
import type { PackedError, SharedStop } from "@puzzled/runtime";
import type { SharedReservation } from "../service/memory.js";
import type { TrialBudget } from "./trial.js";

/** One call, as the main thread hands it to a worker. */
export interface Task {
  /** The method's name in its handlers. */
  method: string;
  /** Absent if the requests are a stream. */
  request?: Uint8Array;
  /** Carries the streamed requests, responses or both. Absent for a unary call. */
  port?: MessagePort;
  stop: SharedStop;
  shutdown: SharedStop;
  deadline: number;
  memory: SharedReservation;
  limits: Readonly<Record<string, number>>;
  threads: number;
  /** Makes the task a trial, whose responses all come in its result. */
  trial?: TrialBudget;
}

export interface TaskResult {
  /** The response of a unary call, or those of a trial that stayed within its budget. */
  responses?: Uint8Array[];
  error?: PackedError;
}
