import type { Invariant, RepairHint } from "./invariant.js";
import type { SearchState } from "./search-state.js";

/**
 * The operand that an index selects. Input 0 is the index, which never leaves `first..`, and the operands follow it.
 */
export class Element implements Invariant {
  constructor(
    private readonly state: SearchState,
    readonly inputs: Int32Array,
    private readonly first: number,
  ) {}

  initialize(): number {
    return this.evaluate();
  }

  evaluate(): number {
    return this.state.values[this.selected()];
  }

  commit(): void {}

  /** Asks the selected operand to change, or the index to select one that is nearer to what is wanted. */
  suggestRepair(wanted: number, hint: RepairHint): void {
    const { state, inputs } = this;
    const selected = this.selected();
    if (!state.isFixed(selected) && state.random.below(2) === 0) {
      hint.set(selected, wanted);
      return;
    }
    const count = inputs.length - 1;
    const miss = Math.abs(state.values[selected] - wanted);
    let operand = state.random.below(count);
    let tries = 0;
    while (++tries < count && Math.abs(state.values[inputs[operand + 1]] - wanted) >= miss)
      operand = (operand + 1) % count;
    state.meter.steps += tries >> 2;
    hint.set(inputs[0], this.first + operand);
  }

  private selected(): number {
    return this.inputs[1 + this.state.values[this.inputs[0]] - this.first];
  }
}
