import type { Literal } from "../kernel/literal.js";
import type { Propagator, Triggers } from "../kernel/propagator.js";
import type { Store } from "../kernel/store.js";
import type { Term } from "../kernel/term.js";

/** `condition → Σ coefficient × term ≠ forbidden`. */
export class LinearNotEqual implements Propagator {
  readonly costly = false;

  constructor(
    private readonly store: Store,
    private readonly terms: readonly Term[],
    private readonly coefficients: readonly number[],
    private readonly forbidden: number,
    private readonly condition: Literal,
  ) {}

  subscribe(on: Triggers): void {
    on.literal(this.condition);
    for (const term of this.terms) {
      if (term.directEncoded) on.fixed(term);
      else on.bounds(term);
    }
  }

  propagate(): boolean {
    const { store, terms, coefficients, condition } = this;
    if (store.isFalse(condition)) return true;
    let rest = this.forbidden;
    let open = -1;
    for (let i = 0; i < terms.length; i++) {
      if (terms[i].fixed) rest -= coefficients[i] * terms[i].min;
      else if (open >= 0) return true;
      else open = i;
    }
    store.work += 2 * terms.length;
    if (open < 0) {
      if (rest !== 0) return true;
      this.explain(open);
      return store.imply(condition.view ^ 1, 1 - condition.value);
    }
    if (!store.isTrue(condition) || rest % coefficients[open] !== 0) return true;
    const value = rest / coefficients[open];
    if (!terms[open].has(value)) return true;
    this.explain(open);
    store.because(condition.view, condition.value);
    return terms[open].remove(value);
  }

  private explain(open: number): void {
    this.store.begin();
    for (let i = 0; i < this.terms.length; i++) if (i !== open) this.terms[i].becauseBounds();
  }
}
