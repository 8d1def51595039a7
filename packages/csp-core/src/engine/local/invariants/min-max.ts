import type { Invariant, RepairHint } from "./invariant.js";
import type { SearchState } from "./search-state.js";

/**
 * The greatest of its inputs when `sign` is 1, and the least when it is -1. It rescans only when every holder has left.
 */
export class MinMax implements Invariant {
  /** The greatest `sign × input`, and how many inputs hold it. */
  private peak = 0;
  private holders = 0;
  private trialPeak = 0;
  private trialHolders = 0;

  constructor(
    private readonly state: SearchState,
    readonly inputs: Int32Array,
    readonly sign: 1 | -1,
  ) {}

  initialize(): number {
    this.scan();
    this.commit();
    return this.sign * this.peak + 0;
  }

  evaluate(first: number): number {
    const { from, to, next } = this.state.changes;
    this.trialPeak = this.peak;
    this.trialHolders = this.holders;
    for (let at = first; at >= 0; at = next[at]) if (this.sign * from[at] === this.peak) this.trialHolders--;
    for (let at = first; at >= 0; at = next[at]) this.include(to[at]);
    if (this.trialHolders === 0) this.scan();
    return this.sign * this.trialPeak + 0;
  }

  commit(): void {
    this.peak = this.trialPeak;
    this.holders = this.trialHolders;
  }

  /** Any input can push the extreme further out, but only one that is past `wanted` can let it come back. */
  suggestRepair(wanted: number, hint: RepairHint): void {
    const { state, inputs, sign } = this;
    let position = state.random.below(inputs.length);
    if (sign * wanted < this.peak) {
      while (sign * state.values[inputs[position]] <= sign * wanted) position = (position + 1) % inputs.length;
      state.meter.steps += inputs.length >> 3;
    }
    hint.set(inputs[position], wanted);
  }

  private include(value: number): void {
    const height = this.sign * value;
    if (height === this.trialPeak) this.trialHolders++;
    else if (height > this.trialPeak) {
      this.trialPeak = height;
      this.trialHolders = 1;
    }
  }

  private scan(): void {
    const { state, inputs } = this;
    this.trialPeak = this.sign * state.values[inputs[0]];
    this.trialHolders = 1;
    for (let position = 1; position < inputs.length; position++) this.include(state.values[inputs[position]]);
    state.meter.steps += inputs.length >> 2;
  }
}
