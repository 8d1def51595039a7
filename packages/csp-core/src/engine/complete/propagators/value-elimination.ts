import type { Propagator, Triggers } from "../kernel/propagator.js";
import type { Store } from "../kernel/store.js";
import type { Term } from "../kernel/term.js";

/** Once `term` is fixed, none of `others` has its value. The list may hold `term` itself, so that a group can share it. */
export class ValueElimination implements Propagator {
  readonly costly = false;

  constructor(
    private readonly store: Store,
    private readonly term: Term,
    private readonly others: readonly Term[],
  ) {}

  subscribe(on: Triggers): void {
    on.fixed(this.term);
  }

  propagate(): boolean {
    const { store, term, others } = this;
    if (!term.fixed) return true;
    const value = term.min;
    store.work += 2 * others.length;
    let reasonReady = false;
    for (let i = 0; i < others.length; i++) {
      const other = others[i];
      if (other === term || !other.has(value)) continue;
      if (!reasonReady || !other.directEncoded) {
        store.begin();
        term.becauseBounds();
      }
      reasonReady = other.directEncoded;
      if (!other.remove(value)) return false;
    }
    return true;
  }
}
