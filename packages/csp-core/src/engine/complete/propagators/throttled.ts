import type { Propagator, Triggers } from "../kernel/propagator.js";
import type { Store } from "../kernel/store.js";

/** Fruitless runs that are forgiven before any call is skipped. */
const FREE_MISSES = 8;
const MAX_SKIPS = 128;
/** Once the reasons on the trail fill this many slots, no redundant rule adds to them. */
const MAX_REASONS = 1 << 23;

/** Runs a redundant propagator less often the less it finds, so that strong reasoning costs little where it does not help. */
export class ThrottledPropagator implements Propagator {
  readonly costly = true;
  private misses = 0;
  private skips = 0;

  constructor(
    private readonly store: Store,
    private readonly inner: Propagator,
  ) {}

  subscribe(on: Triggers): void {
    this.inner.subscribe(on);
  }

  propagate(): boolean {
    const store = this.store;
    if (store.reasonsEnd > MAX_REASONS) return true;
    if (this.skips > 0 && store.level > 0) {
      this.skips--;
      return true;
    }
    const before = store.trailEnd;
    const consistent = this.inner.propagate();
    if (consistent && store.trailEnd === before) this.misses = Math.min(this.misses + 1, FREE_MISSES * MAX_SKIPS);
    else this.misses = Math.max(0, this.misses - FREE_MISSES - (this.misses >> 4));
    this.skips = Math.floor(this.misses / FREE_MISSES);
    return consistent;
  }
}
