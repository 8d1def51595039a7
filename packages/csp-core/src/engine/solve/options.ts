import { availableParallelism } from "node:os";
import { InputError, now, quote, Stop } from "@puzzled/runtime";
import type { Algorithm } from "../search.js";

export const ALGORITHMS: readonly Algorithm[] = ["auto", "min-conflicts", "annealing", "tabu", "complete"];

export const DEFAULT_TIME_LIMIT_SECONDS = 60;

/** More threads than this rarely pay for their memory, so they must be asked for. */
const MAX_DEFAULT_THREADS = 8;

/** The same model, algorithm, seed and steps on one thread give the same result. */
export interface SearchSettings {
  /** Default: auto. Counting, listing and explaining accept only auto and complete. */
  readonly algorithm?: Algorithm;
  /** An unsigned 32-bit integer. Default: 0. */
  readonly seed?: number;
  /** The most threads to use. Default: up to 8 cores for auto without a step budget, and otherwise 1. */
  readonly threads?: number;
  /** The most moves and branches to try on each thread. Default: no limit. */
  readonly steps?: number;
  /** When to return the best so far. Default: 60. It may be Infinity. */
  readonly timeLimitSeconds?: number;
  /** End an optimisation once its gap is at most this fraction: 0.01 is 1%. Default: 0, which asks for a proof. */
  readonly gap?: number;
  /** Values to start from, in the order of a result's. If they are a solution, the result is no worse. Default: the model's. */
  readonly start?: ArrayLike<number>;
}

export interface SolveOptions extends SearchSettings {
  /** Ends the search early, with its best so far. */
  readonly stop?: Stop;
  /** Like `stop`, but it ends only an optimisation that has a solution. It goes off at shutdown, or just before a deadline. */
  readonly softStop?: Stop;
  /** The complete search may depart from `Model.branching`. Default: false. */
  readonly freeSearch?: boolean;
  /** The model was written for a solver that propagates, so the complete search gets a head start. Default: false. */
  readonly completeFirst?: boolean;
  /** Called before each large allocation. It may throw. */
  readonly reserve?: (bytes: number) => void;
}

/** Why a search ended. `finished` means that the question is settled. */
export type Ending = "finished" | "time-limit" | "step-limit" | "solution-limit" | "gap-limit" | "stopped" | "gave-up";

/** Options with their defaults filled in. The clock has started, and the stop includes the time limit. */
export interface Run
  extends Required<Omit<SolveOptions, "timeLimitSeconds" | "start" | "softStop" | "completeFirst">>,
    Pick<SolveOptions, "start" | "softStop" | "completeFirst"> {
  /** Seconds since the start. */
  elapsed(): number;
}

/** Checks the options and starts the clock. A Run passes through as it is, so that reading a model can count against its time. */
export function beginRun(options: SolveOptions | Run): Run {
  if ("elapsed" in options) return options;
  const { algorithm = "auto", seed = 0, steps = Infinity, timeLimitSeconds = DEFAULT_TIME_LIMIT_SECONDS } = options;
  const {
    threads = defaultThreads(algorithm, steps, availableParallelism()),
    gap = 0,
    freeSearch = false,
    reserve = () => {},
  } = options;
  if (!ALGORITHMS.includes(algorithm))
    throw badOption("algorithm", quote(String(algorithm)), `one of ${ALGORITHMS.join(", ")}`);
  if (seed !== seed >>> 0) throw badOption("seed", seed, "an integer from 0 to 4294967295");
  if (!(Number.isInteger(threads) && threads >= 1)) throw badOption("threads", threads, "an integer of at least 1");
  requireBudget("steps", steps);
  if (!(timeLimitSeconds > 0)) throw badOption("timeLimitSeconds", timeLimitSeconds, "a number above 0");
  if (!(gap >= 0 && gap < Infinity)) throw badOption("gap", gap, "a fraction of at least 0, such as 0.01 for 1%");
  const stop = (options.stop ?? new Stop()).within(timeLimitSeconds);
  const startedAt = now();
  return {
    algorithm,
    seed,
    threads,
    steps,
    gap,
    start: options.start,
    stop,
    softStop: options.softStop,
    freeSearch,
    completeFirst: options.completeFirst,
    reserve,
    elapsed: () => (now() - startedAt) / 1000,
  };
}

/** As `beginRun`, for a task that local search cannot do. */
export function beginCompleteRun(options: SolveOptions, task: string): Run {
  const run = beginRun(options);
  if (run.algorithm === "auto" || run.algorithm === "complete") return run;
  throw badOption("algorithm", run.algorithm, `auto or complete, since a local search cannot ${task}`);
}

export function defaultThreads(algorithm: Algorithm, steps: number, available: number): number {
  return algorithm === "auto" && steps === Infinity ? Math.min(available, MAX_DEFAULT_THREADS) : 1;
}

/** The limit that a run has reached after so many steps, if any. */
export function limitReached(run: Run, steps: number): Ending | undefined {
  if (steps >= run.steps) return "step-limit";
  if (run.stop.cancelled) return "stopped";
  return run.stop.expired ? "time-limit" : undefined;
}

export function requireBudget(name: string, count: number): void {
  if (!(count >= 1 && Math.floor(count) === count)) throw badOption(name, count, "an integer of at least 1");
}

export function badOption(field: string, value: string | number, expected: string): InputError {
  return new InputError("BAD_OPTION", `${field} is ${value}; expected ${expected}`, { field, value, expected });
}
