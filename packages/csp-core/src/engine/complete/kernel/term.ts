import type { DirectEncoding } from "./direct-encoding.js";
import type { Literal } from "./literal.js";
import type { Store } from "./store.js";

/**
 * `view + offset`: an integer as propagators see it. Methods that narrow it use the store's current reason and return false
 * on failure. Those named `because…` add a true fact to that reason.
 */
export class Term {
  constructor(
    private readonly store: Store,
    private readonly encoding: DirectEncoding,
    readonly view: number,
    readonly offset: number,
  ) {}

  get min(): number {
    return this.store.lower[this.view] + this.offset;
  }

  get max(): number {
    return this.offset - this.store.lower[this.view ^ 1];
  }

  get fixed(): boolean {
    const lower = this.store.lower;
    return lower[this.view] + lower[this.view ^ 1] === 0;
  }

  /** Whether values between the bounds can be removed. See `DirectEncoding`. */
  get directEncoded(): boolean {
    return this.encoding.firstLiteral[this.view] !== 0;
  }

  /** The number of values from `min` to `max`. */
  get span(): number {
    const lower = this.store.lower;
    return 1 - lower[this.view ^ 1] - lower[this.view];
  }

  /** The number of values left, counting holes only if it is direct-encoded. Exact only in a sealed, stable engine or a propagator. */
  get size(): number {
    return this.encoding.size(this.view);
  }

  plus(offset: number): Term {
    return new Term(this.store, this.encoding, this.view, this.offset + offset);
  }

  negated(): Term {
    return new Term(this.store, this.encoding, this.view ^ 1, 0 - this.offset);
  }

  atLeast(value: number): Literal {
    return { view: this.view, value: value - this.offset };
  }

  atMost(value: number): Literal {
    return { view: this.view ^ 1, value: this.offset - value };
  }

  /** The view that is 1 when this direct-encoded term equals a value within its bounds. */
  valueLiteral(value: number): number {
    return this.encoding.valueLiteral(this.view, value - this.offset);
  }

  has(value: number): boolean {
    // This is the hottest method of all, and calls to the getters would treble its cost until V8 inlines them.
    const { view, encoding } = this;
    const lower = this.store.lower;
    const plain = value - this.offset;
    if (plain < lower[view] || plain + lower[view ^ 1] > 0) return false;
    return encoding.firstLiteral[view] === 0 || lower[encoding.valueLiteral(view, plain) ^ 1] < 0;
  }

  setMin(value: number): boolean {
    return this.store.imply(this.view, value - this.offset);
  }

  setMax(value: number): boolean {
    return this.store.imply(this.view ^ 1, this.offset - value);
  }

  /** Unless the term is direct-encoded, this removes only a bound, and adds that bound to the reason. */
  remove(value: number): boolean {
    const { min, max } = this;
    if (value < min || value > max) return true;
    if (this.directEncoded) return this.store.imply(this.valueLiteral(value) ^ 1, 0);
    if (value === min) {
      this.becauseMin(value);
      return this.setMin(value + 1);
    }
    if (value < max) return true;
    this.becauseMax(value);
    return this.setMax(value - 1);
  }

  /** The term is at least `value`. */
  becauseMin(value: number): void {
    this.store.because(this.view, value - this.offset);
  }

  /** The term is at most `value`. */
  becauseMax(value: number): void {
    this.store.because(this.view ^ 1, this.offset - value);
  }

  /** The term lies within its present bounds, or has its present value. */
  becauseBounds(): void {
    const { min, max } = this;
    if (min === max && this.directEncoded && this.store.lower[this.valueLiteral(min)] === 1) {
      this.store.because(this.valueLiteral(min), 1);
      return;
    }
    this.becauseMin(min);
    this.becauseMax(max);
  }

  /** The term lacks `value`. */
  becauseLacks(value: number): void {
    if (value < this.min) this.becauseMin(value + 1);
    else if (value > this.max) this.becauseMax(value - 1);
    else this.store.because(this.valueLiteral(value) ^ 1, 0);
  }
}
