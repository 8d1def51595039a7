import type { Propagator, Triggers } from "../kernel/propagator.js";
import type { Store } from "../kernel/store.js";
import type { Term } from "../kernel/term.js";

/** `before + gap ≤ after`. */
export interface Precedence {
  readonly before: Term;
  readonly gap: number;
  readonly after: Term;
}

/**
 * Precedences that hold in the present subproblem alone. They are taken as given there, so they appear in no reason.
 */
export class TemporaryPrecedences implements Propagator {
  readonly costly = false;
  /** In topological order, so that one pass each way reaches the fixed point. */
  precedences: readonly Precedence[] = [];

  /** The precedences may be between any of these terms. */
  constructor(
    private readonly store: Store,
    private readonly terms: readonly Term[],
  ) {}

  subscribe(on: Triggers): void {
    for (const term of this.terms) on.bounds(term);
  }

  propagate(): boolean {
    const { store, precedences } = this;
    store.work += 2 * precedences.length;
    for (const { before, gap, after } of precedences) {
      if (before.min + gap <= after.min) continue;
      store.begin();
      before.becauseMin(before.min);
      if (!after.setMin(before.min + gap)) return false;
    }
    for (let i = precedences.length - 1; i >= 0; i--) {
      const { before, gap, after } = precedences[i];
      if (after.max - gap >= before.max) continue;
      store.begin();
      after.becauseMax(after.max);
      if (!before.setMax(after.max - gap)) return false;
    }
    return true;
  }
}
