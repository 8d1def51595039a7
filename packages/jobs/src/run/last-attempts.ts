import { setTimeout as sleep } from "node:timers/promises";
import type { PuzzledError } from "@puzzled/runtime";
import { type JobRun, STEADY_SECONDS } from "./job-run.js";

/** By then a running job's losses have been forgiven. The margin is for its call to reach a replica. */
const TURN_MS = 1000 * (STEADY_SECONDS + 5);

/**
 * Runs jobs' last attempts one at a time. A job that kills its replica costs every job on that replica an attempt, so they
 * all reach their last one together. When those run apart, only the job at fault fails.
 */
export class LastAttempts {
  private nextTurn: Promise<unknown> = Promise.resolve();

  solve(run: JobRun): Promise<PuzzledError | undefined> {
    const solved = run.solve(this.nextTurn);
    this.nextTurn = this.nextTurn.then(() => Promise.race([solved, sleep(TURN_MS, undefined, { ref: false })]));
    return solved;
  }
}
