import type { Invariant, RepairHint } from "./invariant.js";
import type { SearchState } from "./search-state.js";

/**
 * The operand that an index selects. Input 0 is the index, which never leaves `first..`, and the operands follow it.
 */
export class Element implements Invariant {
  private readonly operands: Int32Array;

  constructor(
    private readonly state: SearchState,
    readonly inputs: Int32Array,
    private readonly first: number,
  ) {
    this.operands = inputs.subarray(1);
  }

  initialize(): number {
    return this.evaluate();
  }

  evaluate(): number {
    const { values } = this.state;
    return values[this.inputs[1 + values[this.inputs[0]] - this.first]];
  }

  commit(): void {}

  suggestRepair(wanted: number, hint: RepairHint): void {
    suggestSelection(this.state, this.inputs[0], this.first, this.operands, wanted, hint);
  }
}

/** Asks the selected operand to change, or the index to select one that is nearer to what is wanted. */
export function suggestSelection(
  state: SearchState,
  index: number,
  first: number,
  operands: Int32Array,
  wanted: number,
  hint: RepairHint,
): void {
  const { values, random } = state;
  const selected = operands[values[index] - first];
  if (!state.isFixed(selected) && random.below(2) === 0) {
    hint.set(selected, wanted);
    return;
  }
  const miss = Math.abs(values[selected] - wanted);
  let operand = random.below(operands.length);
  let tries = 0;
  while (++tries < operands.length && Math.abs(values[operands[operand]] - wanted) >= miss)
    operand = (operand + 1) % operands.length;
  state.meter.steps += tries >> 2;
  hint.set(index, first + operand);
}
