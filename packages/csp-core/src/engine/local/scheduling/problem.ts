import type { Setups } from "../../model/types.js";
import type { Choice } from "./choices.js";

/** The part of a model that is scheduling. The model may have more constraints. */
export interface SchedulingProblem {
  readonly activities: readonly Activity[];
  readonly choices: readonly Choice[];
  readonly resources: readonly Resource[];
  /** The activities, each after its predecessors. */
  readonly topologicalOrder: readonly number[];
  /** If the cost is a constant plus a multiple of the makespan, the greatest `start + tail`: that multiple. Otherwise 0. */
  readonly makespanWeight: number;
}

export interface Activity {
  /** The variables that take its start. */
  readonly variables: readonly number[];
  /** Its index in `choices`. `modes` follows that choice's modes. */
  readonly choice: number;
  readonly modes: readonly Mode[];
  readonly predecessors: Precedence[];
  readonly successors: Precedence[];
}

export interface Mode {
  /** The earliest and the latest start. */
  release: number;
  deadline: number;
  /** The makespan is at least the start plus this, which is -Infinity if the makespan does not mention the activity. */
  tail: number;
  readonly uses: Use[];
}

/**
 * The activity takes `demand` of a resource for `duration`, from `offset` after its start. Both amounts are positive.
 */
export interface Use {
  readonly resource: number;
  readonly offset: number;
  readonly duration: number;
  readonly demand: number;
  /** Its row and column in the resource's set-up times. */
  readonly family: number;
}

export interface Resource {
  readonly capacity: number;
  /** Only a resource of capacity 1 has set-up times. */
  readonly setups: SetupTimes | undefined;
}

export interface SetupTimes extends Pick<Setups, "familyCount" | "times"> {
  readonly longest: number;
}

/** `start[to] ≥ start[from] + lag`. No lag is negative. */
export interface Precedence {
  readonly from: number;
  readonly to: number;
  /** A row for each mode of `from`, with an entry for each mode of `to`. */
  readonly lags: Float64Array;
  readonly rowLength: number;
}

export function lagOf({ lags, rowLength }: Precedence, fromMode: number, toMode: number): number {
  return lags[fromMode * rowLength + toMode];
}

export function setupTimes(familyCount: number, times: Int32Array): SetupTimes | undefined {
  const longest = times.reduce((most, time) => Math.max(most, time), 0);
  return longest > 0 ? { familyCount, times, longest } : undefined;
}
