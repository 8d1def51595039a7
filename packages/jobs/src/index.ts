export { JOB_LIMITS, type JobLimits } from "./limits.js";
