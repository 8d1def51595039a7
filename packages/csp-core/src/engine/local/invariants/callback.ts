import type { Invariant, RepairHint } from "./invariant.js";
import type { SearchState } from "./search-state.js";

/** A user's function takes unknown time. Counting it as this much work keeps the stop polled often. */
const CALL_WORK = 20;

/** A constraint given as a plain function, which is called once for each move that touches its variables. */
export class Callback implements Invariant {
  private readonly buffer: Int32Array;

  constructor(
    private readonly state: SearchState,
    readonly inputs: Int32Array,
    private readonly violation: (values: Int32Array) => number,
  ) {
    this.buffer = new Int32Array(inputs.length);
  }

  initialize(): number {
    return this.evaluate();
  }

  evaluate(): number {
    const { state, inputs, buffer } = this;
    for (let position = 0; position < inputs.length; position++) buffer[position] = state.values[inputs[position]];
    state.meter.steps += CALL_WORK + inputs.length;
    return this.violation(buffer);
  }

  commit(): void {}

  suggestRepair(_wanted: number, hint: RepairHint): void {
    hint.set(this.inputs[this.state.random.below(this.inputs.length)]);
  }
}
