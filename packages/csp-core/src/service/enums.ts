/** The engine's names for things, which the command line uses too, and their numbers on the wire. */
import * as wire from "@puzzled/api/csp";
import type { Algorithm } from "../engine/search.js";
import type { Ending } from "../engine/solve/options.js";
import type { Status } from "../engine/solve/solve.js";

export const ALGORITHM_CODES: Record<Algorithm, wire.Algorithm> = {
  auto: wire.Algorithm.AUTO,
  "min-conflicts": wire.Algorithm.MIN_CONFLICTS,
  annealing: wire.Algorithm.ANNEALING,
  tabu: wire.Algorithm.TABU,
  complete: wire.Algorithm.COMPLETE,
};

export const STATUS_CODES: Record<Status, wire.Status> = {
  found: wire.Status.FOUND,
  optimal: wire.Status.OPTIMAL,
  impossible: wire.Status.IMPOSSIBLE,
  "not-found": wire.Status.NOT_FOUND,
};

export const ENDING_CODES: Record<Ending, wire.Ending> = {
  finished: wire.Ending.FINISHED,
  "time-limit": wire.Ending.TIME_LIMIT,
  "step-limit": wire.Ending.STEP_LIMIT,
  "solution-limit": wire.Ending.SOLUTION_LIMIT,
  "gap-limit": wire.Ending.GAP_LIMIT,
  stopped: wire.Ending.STOPPED,
  "gave-up": wire.Ending.GAVE_UP,
};

/** Undefined for a number that this release does not know. */
export function nameOf<Name extends string>(codes: Record<Name, number>, code: number): Name | undefined {
  return (Object.keys(codes) as Name[]).find((name) => codes[name] === code);
}
