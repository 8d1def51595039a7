import type { Invariant, RepairHint } from "./invariant.js";
import type { SearchState } from "./search-state.js";

/**
 * The demand beyond a capacity, summed over time. The inputs are the tasks' starts, then their durations, then their
 * demands, and last the capacity. An evaluation sweeps only the stretch of time in which the changed tasks lay or will
 * lie, so its cost does not grow with the horizon.
 */
export class Cumulative implements Invariant {
  private readonly tasks: number;
  /** The inputs as last committed, and as they would be after the changes being evaluated. */
  private readonly held: Float64Array;
  private readonly trial: Float64Array;
  /** The moments at which the load changes within a sweep, in order, and by how much. */
  private readonly times: Float64Array;
  private readonly loads: Float64Array;
  private events = 0;
  /** Whether the result may outgrow exact doubles, where a running total would drift. */
  private readonly mayRound: boolean;
  private overload = 0;
  private trialOverload = 0;

  constructor(
    private readonly state: SearchState,
    readonly inputs: Int32Array,
  ) {
    const tasks = (inputs.length - 1) / 3;
    this.tasks = tasks;
    this.held = new Float64Array(inputs.length);
    this.trial = new Float64Array(inputs.length);
    this.times = new Float64Array(2 * tasks);
    this.loads = new Float64Array(2 * tasks);
    let area = 0;
    for (let task = 0; task < tasks; task++)
      area += state.high[inputs[tasks + task]] * state.high[inputs[2 * tasks + task]];
    this.mayRound = 2 * area > Number.MAX_SAFE_INTEGER;
  }

  initialize(): number {
    this.inputs.forEach((slot, position) => {
      this.held[position] = this.state.values[slot];
    });
    this.trial.set(this.held);
    this.overload = this.sweep(this.held, -Infinity, Infinity);
    return this.overload;
  }

  evaluate(first: number): number {
    const { position, from, to, next } = this.state.changes;
    const { tasks, held, trial } = this;
    let everywhere = this.mayRound;
    let begin = Infinity;
    let end = -Infinity;
    for (let at = first; at >= 0; at = next[at]) trial[position[at]] = to[at];
    for (let at = first; at >= 0; at = next[at]) {
      const task = position[at] % tasks;
      everywhere ||= position[at] === 3 * tasks;
      begin = Math.min(begin, held[task], trial[task]);
      end = Math.max(end, held[task] + held[tasks + task], trial[task] + trial[tasks + task]);
    }
    this.trialOverload = everywhere
      ? this.sweep(trial, -Infinity, Infinity)
      : this.overload + this.sweep(trial, begin, end) - this.sweep(held, begin, end);
    for (let at = first; at >= 0; at = next[at]) trial[position[at]] = from[at];
    return this.trialOverload;
  }

  commit(first: number): void {
    const { position, to, next } = this.state.changes;
    for (let at = first; at >= 0; at = next[at]) this.held[position[at]] = this.trial[position[at]] = to[at];
    this.overload = this.trialOverload;
  }

  /**
   * Finds a task that runs during an overload. Mostly asks it to start as another task ends, or to end as another
   * starts.
   */
  suggestRepair(_wanted: number, hint: RepairHint): void {
    const { state, inputs, tasks, held } = this;
    const { random } = state;
    let task = random.below(tasks);
    for (let tries = 1; tries < 32 && this.sweep(held, held[task], held[task] + held[tasks + task]) === 0; tries++) {
      task = random.below(tasks);
    }
    const size = inputs[Math.min(3 * tasks, task + tasks * (1 + random.below(3)))];
    if (!state.isFixed(size) && (state.isFixed(inputs[task]) || random.below(2) === 0)) {
      hint.set(size);
      return;
    }
    let other = random.below(tasks);
    const overlaps = (): boolean =>
      other !== task && held[other] < held[task] + held[tasks + task] && held[task] < held[other] + held[tasks + other];
    if (random.below(2) === 0) for (let tries = 1; tries < tasks && !overlaps(); tries++) other = (other + 1) % tasks;
    hint.set(inputs[task], held[other] + (random.below(2) === 0 ? held[tasks + other] : -held[tasks + task]));
  }

  /** The overload from `begin` up to `end`, for the given values of the inputs. */
  private sweep(values: Float64Array, begin: number, end: number): number {
    const { tasks, times, loads } = this;
    this.events = 0;
    for (let task = 0; task < tasks; task++) {
      const from = Math.max(begin, values[task]);
      const until = Math.min(end, values[task] + values[tasks + task]);
      if (from >= until) continue;
      times[this.events] = from;
      loads[this.events++] = values[2 * tasks + task];
      times[this.events] = until;
      loads[this.events++] = -values[2 * tasks + task];
    }
    this.sortEvents();
    let overload = 0;
    let beyond = -values[3 * tasks];
    for (let event = 0; event < this.events; event++) {
      if (beyond > 0) overload += beyond * (times[event] - times[event - 1]);
      beyond += loads[event];
    }
    this.state.meter.steps += (tasks >> 3) + this.events;
    return overload;
  }

  /** Shell's sort, which moves the two arrays together and allocates nothing. */
  private sortEvents(): void {
    const { times, loads, events } = this;
    for (let gap = events >> 2; ; gap = (gap / 3) | 0) {
      gap |= 1;
      for (let event = gap; event < events; event++) {
        const time = times[event];
        const load = loads[event];
        let at = event;
        for (; at >= gap && times[at - gap] > time; at -= gap) {
          times[at] = times[at - gap];
          loads[at] = loads[at - gap];
        }
        times[at] = time;
        loads[at] = load;
      }
      if (gap === 1) return;
    }
  }
}
