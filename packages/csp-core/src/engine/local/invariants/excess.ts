import type { Invariant, RepairHint } from "./invariant.js";
import type { SearchState } from "./search-state.js";

/** `Σ max(0, sign × input − limit)`: by how much the inputs, together, pass a limit that the search moves. */
export class Excess implements Invariant {
  /** Call `initialize` after changing it. */
  limit = Infinity;
  private excess = 0;
  private trialExcess = 0;

  constructor(
    private readonly state: SearchState,
    readonly inputs: Int32Array,
    private readonly sign: 1 | -1,
    readonly unit: number,
  ) {}

  initialize(): number {
    this.excess = 0;
    for (const slot of this.inputs) this.excess += this.over(this.state.values[slot]);
    this.state.meter.steps += this.inputs.length >> 2;
    return this.excess;
  }

  evaluate(first: number): number {
    const { from, to, next } = this.state.changes;
    let excess = this.excess;
    for (let at = first; at >= 0; at = next[at]) excess = excess - this.over(from[at]) + this.over(to[at]);
    this.trialExcess = excess;
    return excess;
  }

  commit(): void {
    this.excess = this.trialExcess;
  }

  suggestRepair(_wanted: number, hint: RepairHint): void {
    const { state, inputs } = this;
    let position = state.random.below(inputs.length);
    let tries = 0;
    while (++tries < inputs.length && this.over(state.values[inputs[position]]) === 0) {
      position = (position + 1) % inputs.length;
    }
    state.meter.steps += tries >> 2;
    hint.set(inputs[position], this.sign * this.limit);
  }

  private over(value: number): number {
    return Math.max(0, this.sign * value - this.limit);
  }
}
