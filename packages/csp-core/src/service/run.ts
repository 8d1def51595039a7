import { Algorithm, type SearchOptions } from "@puzzled/api/csp";
import type { CallContext } from "@puzzled/rpc/service";
import { checkLimit, type Stop } from "@puzzled/runtime";
import type { CspLimits } from "../engine/limits.js";
import { badOption, beginRun, DEFAULT_TIME_LIMIT_SECONDS, defaultThreads, type Run } from "../engine/solve/options.js";
import { ALGORITHM_CODES, nameOf } from "./enums.js";

export type Context = CallContext<CspLimits>;

const LEAST_REPLY_SECONDS = 0.25;
const MOST_REPLY_SECONDS = 1;

/** Starts the clock on a call, with the request's options held to the server's limits. */
export function runFor(options: SearchOptions | undefined, context: Context): Run {
  const { limits, stop } = context;
  const algorithm = nameOf(ALGORITHM_CODES, options?.algorithm || Algorithm.AUTO);
  if (algorithm === undefined) throw badOption("options.algorithm", Number(options?.algorithm), "a value of Algorithm");

  const asked = options?.timeLimitSeconds ?? 0;
  if (!(asked >= 0)) throw badOption("options.timeLimitSeconds", asked, "a number above 0, or 0 for the default");
  checkLimit(limits, "maxTimeLimitSeconds", asked, "the time limit", { field: "options.timeLimitSeconds" });
  const timeLimitSeconds = asked || Math.min(DEFAULT_TIME_LIMIT_SECONDS, limits.maxTimeLimitSeconds);

  const steps = Number(options?.steps ?? 0) || Infinity;
  const threads = Math.min(context.threads, options?.threads || defaultThreads(algorithm, steps, context.threads));
  const reserve = (bytes: number): void => context.reserve(bytes);
  const gap = options?.gap ?? 0;
  if (!(gap >= 0 && gap < Infinity))
    throw badOption("options.gap", gap, "a fraction of at least 0, such as 0.01 for 1%");
  const start = options?.start.length ? options.start : undefined;
  const softStop = softStopFor(context);
  return beginRun({
    algorithm,
    seed: options?.seed,
    threads,
    steps,
    timeLimitSeconds,
    gap,
    start,
    stop,
    softStop,
    reserve,
  });
}

/** Goes off at shutdown, and so long before the deadline that the result can reach the caller: a tenth of what remains. */
function softStopFor({ stop, shutdown = stop, deadline = Infinity }: Context): Stop {
  const seconds = (deadline - Date.now()) / 1000;
  const margin = Math.min(MOST_REPLY_SECONDS, Math.max(LEAST_REPLY_SECONDS, seconds / 10), seconds / 2);
  return deadline === Infinity ? shutdown : shutdown.within(seconds - margin);
}
