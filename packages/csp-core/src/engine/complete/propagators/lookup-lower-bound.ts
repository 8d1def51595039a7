import type { Propagator, Triggers } from "../kernel/propagator.js";
import type { Store } from "../kernel/store.js";
import type { Term } from "../kernel/term.js";

/**
 * Ties the minimum of `result` to the entry that a direct-encoded index selects, for results too wide to direct-encode. Post it with
 * the result and the entries negated too, for the maximum.
 */
export class LookupLowerBound implements Propagator {
  readonly costly = false;
  /** The value literal and entry of each position, by ascending entry. */
  private readonly valueLiterals: Int32Array;
  private readonly entries: Float64Array;
  /** One cell: how many of the lowest entries are known to be ruled out. */
  private readonly passed = new Int32Array(1);

  constructor(
    private readonly store: Store,
    private readonly index: Term,
    entryAt: (position: number) => number,
    private readonly result: Term,
  ) {
    const positions: number[] = [];
    for (let position = index.min; position <= index.max; position++) if (index.has(position)) positions.push(position);
    positions.sort((a, b) => entryAt(a) - entryAt(b));
    this.valueLiterals = Int32Array.from(positions, (position) => index.valueLiteral(position));
    this.entries = Float64Array.from(positions, entryAt);
  }

  subscribe(on: Triggers): void {
    on.domain(this.index);
    on.min(this.result);
  }

  propagate(): boolean {
    const { store, valueLiterals, entries, result } = this;
    const lower = store.lower;
    const min = result.min;
    let at = this.passed[0];
    for (; at < valueLiterals.length && entries[at] < min; at++) {
      if (lower[valueLiterals[at] ^ 1] === 0) continue;
      store.begin();
      result.becauseMin(entries[at] + 1);
      if (!store.imply(valueLiterals[at] ^ 1, 0)) return false;
    }
    const firstHigh = at;
    while (at < valueLiterals.length && lower[valueLiterals[at] ^ 1] === 0) at++;
    store.work += at - this.passed[0];
    if (at !== this.passed[0]) store.write(this.passed, 0, at);
    // With every position gone, the store fails when it next looks at the index.
    if (at === valueLiterals.length || entries[at] === min) return true;
    store.begin();
    if (lower[valueLiterals[at]] === 1) store.because(valueLiterals[at], 1);
    else if (store.explaining) {
      let from = firstHigh;
      while (from > 0 && entries[from - 1] >= min) from--;
      if (from > 0) result.becauseMin(entries[from - 1] + 1);
      for (let i = from; entries[i] < entries[at]; i++) store.because(valueLiterals[i] ^ 1, 0);
    }
    return result.setMin(entries[at]);
  }
}
