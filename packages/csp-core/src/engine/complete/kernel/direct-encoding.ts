import type { Numbers } from "./memory.js";
import { BY_LITERAL, type Explainer, type Store } from "./store.js";

/** The two deductions that are explained on demand. */
const SKIPPED_HOLES = 0;
const BOUNDS_MET = 1;

/**
 * Domains with holes. A variable is *direct-encoded* by giving it a 0/1 variable, a *value literal*, for each value in its range, which
 * this class keeps in step with its bounds. Other variables are bare ranges and cost the same whatever their size.
 */
export class DirectEncoding implements Explainer {
  /** For each view of a direct-encoded variable, the value literal of its least value. Otherwise 0. */
  firstLiteral: Int32Array = new Int32Array(0);
  /** For each value literal's variable, the view of the variable whose value it stands for. Otherwise 0. */
  owner: Int32Array = new Int32Array(0);
  /** For each direct-encoded variable, how many values it has left. */
  sizes: Int32Array = new Int32Array(0);
  literalCount = 0;
  private firstValue: Numbers = new Int32Array(0);
  private readonly cause: number;

  constructor(private readonly store: Store) {
    this.cause = store.register(this);
    this.fit();
  }

  /** Catches up with the store's capacity and number width. */
  fit(): void {
    const { memory, lower } = this.store;
    this.firstLiteral = memory.integers(lower.length, this.firstLiteral);
    this.firstValue = memory.numbers(lower.length, this.firstValue);
    this.owner = memory.integers(lower.length / 2, this.owner);
    this.sizes = memory.integers(lower.length / 2, this.sizes);
  }

  /** Direct-encodes a variable over its present range. `addLiteral` must return consecutive new variables. */
  encodeValues(view: number, addLiteral: (min: number) => number): void {
    const even = view & ~1;
    const min = this.store.lower[even];
    const size = 1 - this.store.lower[even + 1] - min;
    const first = this.store.viewCount;
    for (let i = 0; i < size; i++) {
      const valueLiteral = addLiteral(size === 1 ? 1 : 0);
      this.owner[valueLiteral >> 1] = even;
    }
    this.firstLiteral[even] = first;
    this.firstValue[even] = min;
    this.firstLiteral[even + 1] = first + 2 * (size - 1);
    this.firstValue[even + 1] = 1 - size - min;
    this.sizes[even >> 1] = size;
    this.literalCount += size;
  }

  /** The view that is 1 when a direct-encoded view equals `value`, which must lie in the range it was direct-encoded over. */
  valueLiteral(view: number, value: number): number {
    return this.firstLiteral[view] + (value - this.firstValue[view]) * (2 - 4 * (view & 1));
  }

  /** The value that a value literal stands for in its owner. */
  valueOfLiteral(valueLiteral: number): number {
    const owner = this.owner[valueLiteral >> 1];
    return this.firstValue[owner] + ((valueLiteral - this.firstLiteral[owner]) >> 1);
  }

  /** The number of values left, counting holes only if the variable is direct-encoded. */
  size(view: number): number {
    const lower = this.store.lower;
    return this.firstLiteral[view] !== 0 ? this.sizes[view >> 1] : 1 - lower[view ^ 1] - lower[view];
  }

  /** Reacts to a direct-encoded view's bound rising from `old` to `value`. */
  boundRose(view: number, old: number, value: number): boolean {
    const store = this.store;
    const lower = store.lower;
    const step = 2 - 4 * (view & 1);
    const from = Math.max(old, this.firstValue[view]);
    let valueLiteral = this.valueLiteral(view, from);
    for (let passed = from; passed < value; passed++, valueLiteral += step) {
      if (lower[valueLiteral ^ 1] < 0 && !store.set(valueLiteral ^ 1, 0, BY_LITERAL, view, passed + 1)) return false;
    }
    if (lower[view] !== value) return true;
    store.work += value - from;
    if (lower[valueLiteral ^ 1] === 0) return this.skipHoles(view, valueLiteral);
    return value + lower[view ^ 1] < 0 || store.set(valueLiteral, 1, this.cause, BOUNDS_MET, 0);
  }

  /** Reacts to a value literal being raised (its even view) or cleared (its odd view). */
  literalFixed(view: number): boolean {
    const store = this.store;
    const owner = this.owner[view >> 1];
    const value = this.valueOfLiteral(view);
    if ((view & 1) === 0) {
      return store.set(owner, value, BY_LITERAL, view, 1) && store.set(owner ^ 1, 0 - value, BY_LITERAL, view, 1);
    }
    this.sizes[owner >> 1]--;
    if (store.lower[owner] === value) return this.skipHoles(owner, view ^ 1);
    return store.lower[owner ^ 1] + value !== 0 || this.skipHoles(owner ^ 1, view ^ 1);
  }

  explain(view: number, value: number, kind: number, from: number): void {
    const store = this.store;
    if (kind === BOUNDS_MET) {
      const owner = this.owner[view >> 1];
      store.because(owner, this.valueOfLiteral(view));
      store.because(owner ^ 1, 0 - this.valueOfLiteral(view));
      return;
    }
    store.because(view, from);
    for (let hole = from; hole < value; hole++) store.because(this.valueLiteral(view, hole) ^ 1, 0);
  }

  /** Moves a bound off the cleared value literal that it rests on. */
  private skipHoles(view: number, cleared: number): boolean {
    const lower = this.store.lower;
    const step = 2 - 4 * (view & 1);
    const from = lower[view];
    const max = 0 - lower[view ^ 1];
    let value = from + 1;
    for (let valueLiteral = cleared + step; value <= max && lower[valueLiteral ^ 1] === 0; valueLiteral += step)
      value++;
    return this.store.set(view, value, this.cause, SKIPPED_HOLES, from);
  }
}
