import { flagOf, limitExceeded, PuzzledError } from "@puzzled/runtime";
import type { JobLimits } from "../limits.js";
import type { RecordStore } from "../store/store.js";

const RETRY_AFTER_MS = 1000;
/** A burst of submissions shares one reading of the store for this long. */
const READING_MS = 200;

/** Running totals of what this gateway has let in, and of how much of that it has finished storing. */
class Counter {
  admitted = 0;
  stored = 0;

  /** Call before reading the store. The function that it returns gives the amount which that reading may lack. */
  sinceNow(): () => number {
    const { stored } = this;
    return () => this.admitted - stored;
  }

  settle(amount: number, isStored: boolean): void {
    if (isStored) this.stored += amount;
    else this.admitted -= amount;
  }
}

/** What the store held when it was read, plus what this gateway has let in since. */
interface Reading {
  jobs(): number;
  bytes(): number;
  allBytes(): number;
  staleAt: number;
}

interface CallerState {
  bytes: Counter;
  jobs: Counter;
  recent?: Reading;
}

/** Room that one writer has taken in the quotas. */
export interface Allowance {
  /** Throws if this many more bytes would pass a quota. */
  take(bytes: number): void;
  /** Call once, when the bytes have been stored or given up. */
  settle(isStored: boolean): void;
}

function overQuota(name: keyof JobLimits, limit: number, found: string, retryAfterMs?: number): PuzzledError {
  const flag = flagOf(name);
  const advice = retryAfterMs ? "try again when some have ended" : "delete some jobs, or wait for them to expire";
  const message = `${found}, and the quota is ${limit} (${flag}); ${advice}`;
  const facts = { limit: flag, expected: `at most ${limit}`, retryAfterMs };
  return new PuzzledError("RESOURCE_EXHAUSTED", "QUOTA_EXCEEDED", message, facts);
}

/**
 * Holds callers to their quotas. It counts what is stored and what this gateway is storing, so
 * several gateways together can pass a quota only by the writes that each has under way.
 */
export class Quotas {
  private readonly allBytes = new Counter();
  private readonly callers = new Map<string, CallerState>();

  constructor(
    private readonly records: RecordStore,
    private readonly limits: JobLimits,
  ) {}

  /** Call when room has been freed. */
  forgetReadings(): void {
    for (const own of this.callers.values()) own.recent = undefined;
  }

  /** `newJobs` is 1 for a submission, and 0 for a running job's events. */
  async allow(caller: string, newJobs: 0 | 1): Promise<Allowance> {
    const { limits, allBytes } = this;
    const own: CallerState = this.callers.get(caller) ?? { bytes: new Counter(), jobs: new Counter() };
    this.callers.set(caller, own);
    const reading = own.recent && performance.now() < own.recent.staleAt ? own.recent : await this.read(caller, own);
    const jobs = reading.jobs();
    if (newJobs && jobs >= limits.maxCallerJobs)
      throw overQuota("maxCallerJobs", limits.maxCallerJobs, `you have ${jobs} jobs queued or running`, RETRY_AFTER_MS);
    own.jobs.admitted += newJobs;
    // An older reading errs on the high side, which matters only near the quota.
    own.recent = 2 * (jobs + 1) < limits.maxCallerJobs ? reading : undefined;

    let taken = 0;
    function check(name: "maxStoredBytes" | "maxCallerStoredBytes", used: number, bytes: number, whose: string): void {
      // No waiting would make room for an input that is larger than the whole quota.
      if (newJobs && taken + bytes > limits[name])
        throw limitExceeded(name, limits[name], `the job's input has at least ${taken + bytes} bytes`);
      if (used + bytes > limits[name]) throw overQuota(name, limits[name], `${whose} would take ${used + bytes} bytes`);
    }
    return {
      take(bytes) {
        check("maxCallerStoredBytes", reading.bytes(), bytes, "your jobs");
        check("maxStoredBytes", reading.allBytes(), bytes, "all callers' jobs");
        taken += bytes;
        own.bytes.admitted += bytes;
        allBytes.admitted += bytes;
      },
      settle(isStored) {
        own.jobs.settle(newJobs, isStored);
        own.bytes.settle(taken, isStored);
        allBytes.settle(taken, isStored);
      },
    };
  }

  private async read(caller: string, own: CallerState): Promise<Reading> {
    const [jobs, bytes, allBytes] = [own.jobs, own.bytes, this.allBytes].map((counter) => counter.sinceNow());
    const [usage, queues] = await Promise.all([this.records.usage(), this.records.queues(caller)]);
    return {
      jobs: () => queues.reduce((sum, { waiting, held }) => sum + waiting + held, jobs()),
      bytes: () => (usage.get(caller) ?? 0) + bytes(),
      allBytes: () => [...usage.values()].reduce((sum, each) => sum + each, allBytes()),
      staleAt: performance.now() + READING_MS,
    };
  }
}
