import type { Decisions } from "../decoding/completion.js";
import type { Mode, SchedulingProblem } from "./problem.js";

/** A start for each activity, and a mode for each choice. */
export class Schedule {
  readonly starts: Float64Array;
  readonly modes: Int32Array;

  constructor(readonly problem: SchedulingProblem) {
    this.starts = new Float64Array(problem.activities.length);
    this.modes = new Int32Array(problem.choices.length);
  }

  modeIndexOf(activity: number): number {
    return this.modes[this.problem.activities[activity].choice];
  }

  modeOf(activity: number): Mode {
    const { modes, choice } = this.problem.activities[activity];
    return modes[this.modes[choice]];
  }

  get makespan(): number {
    let makespan = -Infinity;
    for (let activity = 0; activity < this.starts.length; activity++)
      makespan = Math.max(makespan, this.starts[activity] + this.modeOf(activity).tail);
    return makespan;
  }

  /** By how much the activities start after their deadlines, in all. */
  get lateness(): number {
    let lateness = 0;
    for (let activity = 0; activity < this.starts.length; activity++)
      lateness += Math.max(0, this.starts[activity] - this.modeOf(activity).deadline);
    return lateness;
  }

  copy(other: Schedule): void {
    this.starts.set(other.starts);
    this.modes.set(other.modes);
  }

  store(values: Int32Array): void {
    const { activities, choices } = this.problem;
    for (let activity = 0; activity < activities.length; activity++)
      for (const variable of activities[activity].variables) values[variable] = this.starts[activity];
    for (let choice = 0; choice < choices.length; choice++) {
      const { variables, modes } = choices[choice];
      for (let i = 0; i < variables.length; i++) values[variables[i]] = modes[this.modes[choice]][i];
    }
  }

  load(values: Int32Array): void {
    const { activities, choices } = this.problem;
    activities.forEach(({ variables }, activity) => {
      this.starts[activity] = variables.length > 0 ? values[variables[0]] : 0;
    });
    choices.forEach(({ variables, modes }, choice) => {
      this.modes[choice] = Math.max(
        0,
        modes.findIndex((mode) => mode.every((value, i) => values[variables[i]] === value)),
      );
    });
  }

  /** The activities by start, each after its predecessors even if the starts say otherwise. */
  order(): number[] {
    const { activities, topologicalOrder } = this.problem;
    const keys = this.starts.slice();
    for (const activity of topologicalOrder)
      for (const { to } of activities[activity].successors) keys[to] = Math.max(keys[to], keys[activity]);
    return topologicalOrder.toSorted((a, b) => keys[a] - keys[b]);
  }
}

export function scheduleDecisions({ activities, choices }: SchedulingProblem): Decisions {
  return {
    variables: [...activities, ...choices].flatMap(({ variables }) => variables),
    nodeOf: undefined,
    orderOf: () => [],
  };
}
