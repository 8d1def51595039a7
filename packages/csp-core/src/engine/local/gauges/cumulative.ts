import type { Board } from "./board.js";
import type { Advice, Gauge } from "./gauge.js";

/**
 * The demand beyond a capacity, summed over time. The inputs are the tasks' starts, then their durations, then their
 * demands, and last the capacity. A price sweeps only the stretch of time in which the changed tasks lay or will lie,
 * so its cost does not grow with the horizon.
 */
export class Cumulative implements Gauge {
  private readonly tasks: number;
  /** The inputs as last committed, and as they would be after the changes being priced. */
  private readonly held: Float64Array;
  private readonly trial: Float64Array;
  /** The moments at which the load changes within a sweep, in order, and by how much. */
  private readonly times: Float64Array;
  private readonly loads: Float64Array;
  private events = 0;
  /** Whether the reading may outgrow exact doubles, where a running total would drift. */
  private readonly mayRound: boolean;
  private overload = 0;
  private pricedOverload = 0;

  constructor(
    private readonly board: Board,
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
      area += board.high[inputs[tasks + task]] * board.high[inputs[2 * tasks + task]];
    this.mayRound = 2 * area > Number.MAX_SAFE_INTEGER;
  }

  recount(): number {
    this.inputs.forEach((slot, position) => {
      this.held[position] = this.board.values[slot];
    });
    this.trial.set(this.held);
    this.overload = this.sweep(this.held, -Infinity, Infinity);
    return this.overload;
  }

  price(first: number): number {
    const { position, from, to, next } = this.board.changes;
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
    this.pricedOverload = everywhere
      ? this.sweep(trial, -Infinity, Infinity)
      : this.overload + this.sweep(trial, begin, end) - this.sweep(held, begin, end);
    for (let at = first; at >= 0; at = next[at]) trial[position[at]] = from[at];
    return this.pricedOverload;
  }

  commit(first: number): void {
    const { position, to, next } = this.board.changes;
    for (let at = first; at >= 0; at = next[at]) this.held[position[at]] = this.trial[position[at]] = to[at];
    this.overload = this.pricedOverload;
  }

  /**
   * Finds a task that runs during an overload. Mostly asks it to start as another task ends, or to end as another
   * starts.
   */
  advise(_wanted: number, advice: Advice): void {
    const { board, inputs, tasks, held } = this;
    const { random } = board;
    let task = random.below(tasks);
    for (let tries = 1; tries < 32 && this.sweep(held, held[task], held[task] + held[tasks + task]) === 0; tries++) {
      task = random.below(tasks);
    }
    const size = inputs[Math.min(3 * tasks, task + tasks * (1 + random.below(3)))];
    if (!board.isFixed(size) && (board.isFixed(inputs[task]) || random.below(2) === 0)) {
      advice.give(size);
      return;
    }
    let other = random.below(tasks);
    const overlaps = (): boolean =>
      other !== task && held[other] < held[task] + held[tasks + task] && held[task] < held[other] + held[tasks + other];
    if (random.below(2) === 0) for (let tries = 1; tries < tasks && !overlaps(); tries++) other = (other + 1) % tasks;
    advice.give(inputs[task], held[other] + (random.below(2) === 0 ? held[tasks + other] : -held[tasks + task]));
  }

  /** The overload from `begin` up to `end`, for the given values of the inputs. */
  private sweep(state: Float64Array, begin: number, end: number): number {
    const { tasks, times, loads } = this;
    this.events = 0;
    for (let task = 0; task < tasks; task++) {
      const from = Math.max(begin, state[task]);
      const until = Math.min(end, state[task] + state[tasks + task]);
      if (from >= until) continue;
      times[this.events] = from;
      loads[this.events++] = state[2 * tasks + task];
      times[this.events] = until;
      loads[this.events++] = -state[2 * tasks + task];
    }
    this.sortEvents();
    let overload = 0;
    let beyond = -state[3 * tasks];
    for (let event = 0; event < this.events; event++) {
      if (beyond > 0) overload += beyond * (times[event] - times[event - 1]);
      beyond += loads[event];
    }
    this.board.work += (tasks >> 3) + this.events;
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
