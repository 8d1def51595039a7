import type { Literal } from "../kernel/literal.js";
import type { Propagator, Triggers } from "../kernel/propagator.js";
import type { Store } from "../kernel/store.js";
import type { Term } from "../kernel/term.js";

/** `condition → Σ coefficient × term ≤ bound` with positive coefficients, for sums too large for doubles to add exactly. */
export class ExactLinear implements Propagator {
  readonly costly = false;

  constructor(
    private readonly store: Store,
    private readonly terms: readonly Term[],
    private readonly coefficients: readonly bigint[],
    private readonly bound: bigint,
    private readonly condition: Literal,
  ) {}

  subscribe(on: Triggers): void {
    on.literal(this.condition);
    for (const term of this.terms) on.min(term);
  }

  propagate(): boolean {
    const { store, terms, coefficients, condition } = this;
    if (store.isFalse(condition)) return true;
    store.work += 40 * terms.length;
    const slack = terms.reduce((rest, term, i) => rest - coefficients[i] * BigInt(term.min), this.bound);
    if (slack < 0n) {
      this.explain(-1);
      return store.imply(condition.view ^ 1, 1 - condition.value);
    }
    if (!store.isTrue(condition)) return true;
    for (let i = 0; i < terms.length; i++) {
      const max = BigInt(terms[i].min) + slack / coefficients[i];
      if (max >= terms[i].max) continue;
      this.explain(i);
      store.because(condition.view, condition.value);
      if (!terms[i].setMax(Number(max))) return false;
    }
    return true;
  }

  private explain(cut: number): void {
    const { store, terms } = this;
    store.begin();
    for (let i = 0; i < terms.length; i++) if (i !== cut) terms[i].becauseMin(terms[i].min);
  }
}
