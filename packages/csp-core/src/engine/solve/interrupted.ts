/** Reading a problem counts against the time limit. These are the answers for when that runs out first. */
import type { Work } from "@puzzled/runtime";
import type { CspLimits } from "../limits.js";
import { Interrupted, MemoryAccount } from "../spec/memory-account.js";
import type { Tally } from "./enumerate.js";
import type { Explanation } from "./explain.js";
import { NO_BOUNDS } from "./incumbent.js";
import type { Ending, Run } from "./options.js";
import { Pacer } from "./pacer.js";
import type { Result } from "./solve.js";

/** What `read` gives, or undefined if the run's stop goes off meanwhile. It lets the event loop through as a search does. */
export async function readInTime<T>(
  run: Run,
  limits: Partial<CspLimits> | undefined,
  read: (memory: MemoryAccount) => Work<T>,
): Promise<T | undefined> {
  const pacer = new Pacer();
  try {
    const reading = read(new MemoryAccount({ limits, stop: run.stop, reserve: run.reserve }));
    for (let step = reading.next(); ; step = reading.next()) {
      if (pacer.due) await pacer.pause();
      if (step.done) return step.value;
    }
  } catch (error) {
    if (error instanceof Interrupted) return undefined;
    throw error;
  }
}

function endingOf(run: Run): Ending {
  return run.stop.cancelled ? "stopped" : "time-limit";
}

export function unsolved(run: Run): Result {
  const { algorithm, seed } = run;
  const nothing = { values: new Int32Array(0), verdict: undefined, optimization: false, steps: 0 };
  return {
    status: "not-found",
    ...nothing,
    ...NO_BOUNDS,
    ending: endingOf(run),
    algorithm,
    seed,
    seconds: run.elapsed(),
  };
}

export function uncounted(run: Run): Tally {
  return { count: 0, exact: false, ending: endingOf(run), seed: run.seed, steps: 0, seconds: run.elapsed() };
}

export function unexplained(run: Run): Explanation {
  return { status: "not-found", constraints: [], minimal: false, ending: endingOf(run) };
}
