export { type Jobs, type JobsOptions, startJobs } from "./jobs.js";
export { JOB_LIMITS, type JobLimits } from "./limits.js";
export type { Solvers } from "./run/solvers.js";
export { openStore, type StoreSettings } from "./store/open.js";
export type { JobStore } from "./store/store.js";
export { withSolutionCount } from "./tasks/flatzinc.js";
