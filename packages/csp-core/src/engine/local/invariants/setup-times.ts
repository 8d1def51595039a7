import type { Work } from "@puzzled/runtime";
import { type Setups, setupTime } from "../../model/constraints/disjunctive.js";
import type { Invariant, RepairHint } from "./invariant.js";
import type { SearchState } from "./search-state.js";

/**
 * A disjunctive with set-up times: the sum, over the pairs of tasks, of how far one of the two must move to leave room
 * for the other and the set-up. The inputs are the starts, then the durations. A changed task is compared with each
 * other one.
 */
export class SetupTimes implements Invariant {
  private readonly tasks: number;
  /** The inputs as last committed. */
  private readonly held: Float64Array;
  private total = 0;
  private evaluatedTotal = 0;

  constructor(
    private readonly state: SearchState,
    readonly inputs: Int32Array,
    private readonly setups: Setups,
  ) {
    this.tasks = inputs.length / 2;
    this.held = new Float64Array(inputs.length);
  }

  *initialize(): Work<number> {
    const { inputs, held, state } = this;
    for (let position = 0; position < inputs.length; position++) held[position] = state.values[inputs[position]];
    let twice = 0;
    for (let task = 0; task < this.tasks; task++) {
      twice += this.conflictsOfTask(task);
      if (state.meter.sliceIsOver()) yield;
    }
    this.total = twice / 2;
    return this.total;
  }

  evaluate(first: number): number {
    const { position, from, to, next } = this.state.changes;
    let total = this.total;
    for (let at = first; at >= 0; at = next[at]) {
      const task = position[at] % this.tasks;
      total -= this.conflictsOfTask(task);
      this.held[position[at]] = to[at];
      total += this.conflictsOfTask(task);
    }
    for (let at = first; at >= 0; at = next[at]) this.held[position[at]] = from[at];
    this.evaluatedTotal = total;
    return total;
  }

  commit(first: number): void {
    const { position, to, next } = this.state.changes;
    for (let at = first; at >= 0; at = next[at]) this.held[position[at]] = to[at];
    this.total = this.evaluatedTotal;
  }

  /** Finds a task in conflict. Mostly asks it to follow or precede another task as closely as the set-up allows. */
  suggestRepair(_wanted: number, hint: RepairHint): void {
    const { state, inputs, tasks, held, setups } = this;
    const { random } = state;
    let task = random.below(tasks);
    for (let tries = 1; tries < 32 && this.conflictsOfTask(task) === 0; tries++) task = random.below(tasks);
    if (!state.isFixed(inputs[tasks + task]) && (state.isFixed(inputs[task]) || random.below(4) === 0)) {
      hint.set(inputs[tasks + task]);
      return;
    }
    let other = random.below(tasks);
    if (random.below(2) === 0)
      for (let tries = 1; tries < tasks && this.conflict(task, other) === 0; tries++) other = (other + 1) % tasks;
    const after = held[other] + held[tasks + other] + setupTime(setups, other, task);
    const before = held[other] - held[tasks + task] - setupTime(setups, task, other);
    hint.set(inputs[task], random.below(2) === 0 ? after : before);
  }

  private conflictsOfTask(task: number): number {
    let total = 0;
    for (let other = 0; other < this.tasks; other++) total += this.conflict(task, other);
    this.state.meter.steps += 1 + (this.tasks >> 2);
    return total;
  }

  private conflict(a: number, b: number): number {
    const { held, tasks, setups } = this;
    if (a === b || held[tasks + a] === 0 || held[tasks + b] === 0) return 0;
    const ifAFirst = held[a] + held[tasks + a] + setupTime(setups, a, b) - held[b];
    const ifBFirst = held[b] + held[tasks + b] + setupTime(setups, b, a) - held[a];
    return Math.max(0, Math.min(ifAFirst, ifBFirst));
  }
}
