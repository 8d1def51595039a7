import type { Propagator, Triggers } from "../kernel/propagator.js";
import type { Store } from "../kernel/store.js";
import type { Term } from "../kernel/term.js";

/** `result = compute(inputs)` for any function. It waits until at most one input is open, and then tries that one's values. */
export class ForwardChecking implements Propagator {
  readonly costly = true;
  private readonly values: Float64Array;

  constructor(
    private readonly store: Store,
    private readonly inputs: readonly Term[],
    private readonly result: Term,
    private readonly compute: (values: Float64Array) => number,
  ) {
    this.values = new Float64Array(inputs.length);
  }

  subscribe(on: Triggers): void {
    on.bounds(this.result);
    for (const input of this.inputs) on.fixed(input);
  }

  propagate(): boolean {
    const { inputs, result, values } = this;
    let open = -1;
    for (let i = 0; i < inputs.length; i++) {
      values[i] = inputs[i].min;
      if (inputs[i].fixed) continue;
      if (open >= 0) return true;
      open = i;
    }
    if (open >= 0) return !inputs[open].directEncoded || this.filter(open);
    const value = this.evaluate();
    this.explain(open);
    return result.setMin(value) && result.setMax(value);
  }

  private filter(open: number): boolean {
    const { result, values } = this;
    const input = this.inputs[open];
    let explained = false;
    for (let value = input.min; value <= input.max; value++) {
      if (!input.has(value)) continue;
      values[open] = value;
      const outcome = this.evaluate();
      if (outcome >= result.min && outcome <= result.max) continue;
      if (!explained) {
        this.explain(open);
        result.becauseBounds();
      }
      explained = true;
      if (!input.remove(value)) return false;
    }
    return true;
  }

  private evaluate(): number {
    this.store.work += 50 + 10 * this.inputs.length;
    return this.compute(this.values);
  }

  private explain(open: number): void {
    this.store.begin();
    for (let i = 0; i < this.inputs.length; i++) if (i !== open) this.inputs[i].becauseBounds();
  }
}
