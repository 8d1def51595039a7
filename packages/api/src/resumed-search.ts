// The arithmetic of a search that is made of several calls: one after another, or side by side in a race.
import { Ending, type Result, type SearchOptions, Status } from "./gen/puzzled/csp/v1/csp_pb.js";

export const DEFAULT_TIME_LIMIT_SECONDS = 60;

/** What is proved about the optimum, as results and progress reports give it. */
export type Bound = Pick<Result, "bound" | "costBound">;

/** The step budget for the next call. A budget is for each thread, and `spent` counts all threads. */
export function stepsLeft({ steps, threads }: SearchOptions, spent: bigint): bigint {
  if (steps === 0n) return 0n;
  const left = steps - spent / BigInt(threads || 1);
  return left > 0n ? left : 1n; // Zero would mean no limit.
}

/** A bound holds whichever call proved it. This is the tighter of two, with its gap to a solution's `cost`. */
export function tightest(one: Bound, other: Bound, cost?: bigint): Bound & { gap?: number } {
  const isOtherTighter = other.costBound !== undefined && (one.costBound ?? -Infinity) < other.costBound;
  const { bound, costBound } = isOtherTighter ? other : one;
  if (cost === undefined || costBound === undefined) return { bound, costBound };
  return { bound, costBound, gap: Number(cost - costBound) / Math.max(1, Math.abs(Number(cost))) };
}

/** The fields of `result` that change when it is judged by a bound which another call proved. */
export function judgedBy(result: Result, other: Bound): Partial<Omit<Result, "$typeName">> {
  if (result.status !== Status.FOUND && result.status !== Status.NOT_FOUND) return {};
  const judged = tightest(result, other, result.status === Status.FOUND ? result.verdict?.cost : undefined);
  return judged.gap === 0 ? { ...judged, status: Status.OPTIMAL, ending: Ending.FINISHED } : judged;
}
