import type { Propagator, Triggers } from "../kernel/propagator.js";
import type { Store } from "../kernel/store.js";
import type { Term } from "../kernel/term.js";

/** Some operand is at least `result`. With `result ≥ operand` posted for each, that makes it their maximum. */
export class Maximum implements Propagator {
  readonly costly = false;

  constructor(
    private readonly store: Store,
    private readonly result: Term,
    private readonly operands: readonly Term[],
  ) {}

  subscribe(on: Triggers): void {
    on.min(this.result);
    for (const operand of this.operands) on.max(operand);
  }

  propagate(): boolean {
    const { store, result, operands } = this;
    const { min, max } = result;
    let highest = min - 1;
    let candidates = 0;
    let candidate = result;
    for (let i = 0; i < operands.length && (candidates < 2 || highest < max); i++) {
      const reach = operands[i].max;
      store.work += 2;
      if (reach < min) continue;
      candidates++;
      candidate = operands[i];
      highest = Math.max(highest, reach);
    }
    if (highest < max) {
      store.begin();
      for (const operand of operands) operand.becauseMax(highest);
      if (!result.setMax(highest)) return false;
    }
    if (candidates > 1 || candidate.min >= min) return true;
    store.begin();
    result.becauseMin(min);
    for (const operand of operands) if (operand !== candidate) operand.becauseMax(min - 1);
    return candidate.setMin(min);
  }
}
