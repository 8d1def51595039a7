import { BACKEND_TOKEN_REFUSED } from "@puzzled/rpc/server";
import type { PuzzledError } from "@puzzled/runtime";
import type { Service } from "../store/record.js";
import type { JobRun } from "./job-run.js";

/** How long a queue rests after one of its jobs came back unfinished, unless the solver named a time. */
const BACK_OFF_MS = 250;
/** While jobs take less than this, a worker would mostly wait for the next claim, so some are claimed ahead. */
const SHORT_JOB_SECONDS = 0.1;
const MAX_CLAIMED_AHEAD = 32;
/** Each job that is claimed ahead is earned by this many short ones. */
const SHORT_JOBS_EACH = 2;
/** Once a job has run for this long, those behind it are no longer about to start. */
const LONG_JOB_SECONDS = 1;

/** This gateway's side of one caller's queue for one service. */
export class LocalQueue {
  /** Jobs whose calls are under way. */
  readonly active = new Set<JobRun>();
  /** Jobs that have been claimed ahead, and wait here for a free worker. */
  readonly ahead: JobRun[] = [];
  claimedAt = 0;
  /** The failure of the latest call, if the replicas refused the gateway's token. */
  tokenRefusal: PuzzledError | undefined;
  private restsUntil = 0;
  private shortJobs = 0;

  constructor(readonly service: Service) {}

  get isResting(): boolean {
    return performance.now() < this.restsUntil;
  }

  /** How many more to claim ahead. They are claimed in bulk, once half have been used. */
  get wantedAhead(): number {
    if ([...this.active].some(({ seconds }) => seconds > SHORT_JOB_SECONDS)) return 0;
    const target = Math.floor(this.shortJobs / SHORT_JOBS_EACH);
    return 2 * this.ahead.length <= target ? target - this.ahead.length : 0;
  }

  /** Gives up the jobs that were claimed ahead if they are stuck, so that priority and other gateways apply again. */
  takeStuck(): JobRun[] {
    if (![...this.active].some(({ seconds }) => seconds > LONG_JOB_SECONDS)) return [];
    this.shortJobs = 0;
    return this.ahead.splice(0);
  }

  ended(run: JobRun, failure: PuzzledError | undefined): void {
    this.active.delete(run);
    this.tokenRefusal = failure?.reason === BACKEND_TOKEN_REFUSED ? failure : undefined;
    const isShort = run.seconds < SHORT_JOB_SECONDS && !this.tokenRefusal;
    this.shortJobs = isShort ? Math.min(this.shortJobs + 1, SHORT_JOBS_EACH * MAX_CLAIMED_AHEAD) : this.shortJobs >> 1;
    if (failure?.code === "UNAVAILABLE" || failure?.facts.retryAfterMs)
      this.restsUntil = performance.now() + (failure.facts.retryAfterMs ?? BACK_OFF_MS);
  }
}
