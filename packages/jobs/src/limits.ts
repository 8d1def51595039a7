import { defineLimits, type LimitValues } from "@puzzled/runtime";

export const JOB_LIMITS = defineLimits({
  jobRetentionSeconds: { default: 7 * 86_400, unit: "seconds", description: "how long a job is kept once it is done" },
  jobLeaseSeconds: {
    default: 10,
    unit: "seconds",
    description: "how long a gateway may be silent before another takes over its jobs",
  },
  maxJobAttempts: {
    default: 5,
    unit: "attempts",
    description: "the attempts in a row in which a job may lose its worker before it fails",
  },
  maxStoredBytes: { default: 32 * 2 ** 30, unit: "bytes", description: "the inputs and events of all jobs" },
  maxCallerStoredBytes: {
    default: 16 * 2 ** 30,
    unit: "bytes",
    description: "the inputs and events of one caller's jobs",
  },
  maxCallerJobs: { default: 10_000, unit: "jobs", description: "one caller's jobs that are queued or running" },
  maxCallerRunningJobs: {
    default: 64,
    unit: "jobs",
    description: "one caller's jobs that run at once; more stay queued",
  },
});

export type JobLimits = LimitValues<typeof JOB_LIMITS>;
