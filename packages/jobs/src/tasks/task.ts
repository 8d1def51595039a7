import type { Job, Progress } from "@puzzled/api/jobs";
import { PuzzledError } from "@puzzled/runtime";

/** One attempt at a job, as a task sees it. */
export interface Attempt {
  /** The job before this attempt. */
  job: Readonly<Job>;
  /** Whether this gateway or another may yet find a replica of the service. */
  canWaitFor(service: string): boolean;
  /** The solver's responses that earlier attempts stored, from the event at `offset`. */
  history(offset?: number): AsyncIterable<Uint8Array>;
  /** Calls the solver with the stored input, after `rewrite` has changed its first request. */
  call(rewrite?: (request: Uint8Array) => Uint8Array): AsyncIterable<Uint8Array>;
}

/** Responses that are stored together or not at all, such as a solution and the chunks of its values. */
export interface Entry {
  responses: Uint8Array[];
  /** A progress report or a solution gives way to the next, unless it has been stored. The result ends the job. */
  role?: "progress" | "solution" | "result";
  progress?: Partial<Omit<Progress, "$typeName">>;
  /** Whether no later attempt will have to do this work again, which shows that the job is not stuck. */
  advances?: boolean;
}

/**
 * Runs one kind of job. It reads what earlier attempts stored, asks the solver to go on from there,
 * and yields only what is new. The job has succeeded when it returns.
 */
export type Task = (attempt: Attempt) => AsyncGenerator<Entry>;

/** The job is unfinished through no fault of its own, and goes back to the queue. */
export function interrupted(why: string): PuzzledError {
  return new PuzzledError("UNAVAILABLE", "SHUTTING_DOWN", why);
}

export function endedEarly(): PuzzledError {
  return new PuzzledError("UNAVAILABLE", "STREAM_CUT", "the solver's stream ended without a result");
}
