import type { Invariant, RepairHint } from "./invariant.js";
import type { SearchState } from "./search-state.js";

/** A function of one or two inputs that is quick to work out afresh. With one input, it gets that value twice. */
export class Formula implements Invariant {
  constructor(
    private readonly state: SearchState,
    readonly inputs: Int32Array,
    private readonly compute: (left: number, right: number) => number,
  ) {}

  initialize(): number {
    return this.evaluate();
  }

  evaluate(): number {
    const { inputs, state } = this;
    return this.compute(state.values[inputs[0]], state.values[inputs[inputs.length - 1]]);
  }

  commit(): void {}

  suggestRepair(_wanted: number, hint: RepairHint): void {
    const { inputs, state } = this;
    const position = state.random.below(inputs.length);
    hint.set(inputs[state.isFixed(inputs[position]) ? inputs.length - 1 - position : position]);
  }
}
