import { JOB_LIMITS } from "@puzzled/jobs";
import { defineLimits, type LimitValues } from "@puzzled/runtime";

export const GATEWAY_LIMITS = defineLimits({
  maxBatchItems: { default: 100_000, unit: "items", description: "the items of one batch" },
  maxBatchConcurrency: {
    default: 256,
    unit: "items",
    description: "the items of one batch that run at once in each service",
  },
  maxRaceEntrants: { default: 64, unit: "entrants", description: "the searches of one race" },
  maxSpoolBytes: {
    default: 8 * 2 ** 30,
    unit: "bytes",
    description: "the uploads kept on disk to survive a lost replica, all together",
  },
  ...JOB_LIMITS,
});

export type GatewayLimits = LimitValues<typeof GATEWAY_LIMITS>;
