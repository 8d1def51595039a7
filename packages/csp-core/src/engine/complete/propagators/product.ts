import type { Propagator, Triggers } from "../kernel/propagator.js";
import type { Store } from "../kernel/store.js";
import type { Term } from "../kernel/term.js";

export interface Range {
  readonly min: number;
  readonly max: number;
}

export const UNBOUNDED: Range = { min: Number.NEGATIVE_INFINITY, max: Number.POSITIVE_INFINITY };

/** `result = left × right` on bounds, the product being clamped to a range so that it may be of any size. */
export class Product implements Propagator {
  readonly costly = false;

  constructor(
    private readonly store: Store,
    private readonly left: Term,
    private readonly right: Term,
    private readonly result: Term,
    private readonly clamp: Range,
  ) {}

  subscribe(on: Triggers): void {
    on.bounds(this.left);
    on.bounds(this.right);
    on.bounds(this.result);
  }

  propagate(): boolean {
    const { left, right } = this;
    this.store.work += 12;
    if (left.min < 0 || right.min < 0) {
      return this.multiplySigned() && this.divideSigned(left, right) && this.divideSigned(right, left);
    }
    if (left === right) return this.multiply() && this.takeRoots();
    return this.multiply() && this.divide(left, right) && this.divide(right, left);
  }

  /** The bounds that the result puts on the unclamped product. */
  private get least(): number {
    return this.result.min > this.clamp.min ? this.result.min : Number.NEGATIVE_INFINITY;
  }

  private get greatest(): number {
    return this.result.max < this.clamp.max ? this.result.max : Number.POSITIVE_INFINITY;
  }

  private multiply(): boolean {
    const { store, left, right, result, clamp } = this;
    const min = Math.min(left.min * right.min, clamp.max);
    if (min > result.min) {
      store.begin();
      left.becauseMin(left.min);
      right.becauseMin(right.min);
      if (!result.setMin(min)) return false;
    }
    const max = Math.max(left.max * right.max, clamp.min);
    if (max >= result.max) return true;
    this.beginUnsigned();
    if (left.max === 0 || right.max !== 0) left.becauseMax(left.max);
    if (left.max !== 0) right.becauseMax(right.max);
    return result.setMax(max);
  }

  private divide(factor: Term, other: Term): boolean {
    const { least, greatest, result } = this;
    if (other.max > 0 && factor.min * other.max < least) {
      const min = Math.ceil(least / other.max);
      this.beginUnsigned();
      result.becauseMin(Math.max((min - 1) * other.max, this.clamp.min) + 1);
      other.becauseMax(other.max);
      if (!factor.setMin(min)) return false;
    }
    if (other.min === 0 || factor.max * other.min <= greatest) return true;
    this.beginUnsigned();
    result.becauseMax(greatest);
    other.becauseMin(other.min);
    return factor.setMax(Math.floor(greatest / other.min));
  }

  private takeRoots(): boolean {
    const { least, greatest, result, left } = this;
    if (left.min * left.min < least) {
      this.beginUnsigned();
      result.becauseMin(least);
      if (!left.setMin(floorRoot(least - 1) + 1)) return false;
    }
    if (left.max * left.max <= greatest) return true;
    this.beginUnsigned();
    result.becauseMax(greatest);
    return left.setMax(floorRoot(greatest));
  }

  private beginUnsigned(): void {
    this.store.begin();
    this.left.becauseMin(0);
    this.right.becauseMin(0);
  }

  private multiplySigned(): boolean {
    const { store, left, right, result, clamp } = this;
    const range = productRange(left, right);
    const min = Math.min(range.min, clamp.max);
    const max = Math.max(range.max, clamp.min);
    if (min <= result.min && max >= result.max) return true;
    store.begin();
    left.becauseBounds();
    right.becauseBounds();
    return result.setMin(min) && result.setMax(max);
  }

  private divideSigned(factor: Term, other: Term): boolean {
    const { store, least, greatest, result } = this;
    if (factor.fixed && other.fixed) return true;
    const mayBeZero = least <= 0 && greatest >= 0;
    if (mayBeZero && other.min <= 0 && other.max >= 0) return true;
    const range = quotientRange({ min: least, max: greatest }, other);
    const min = Math.ceil(range.min) + 0;
    const max = Math.floor(range.max) + 0;
    const dropsZero = !mayBeZero && (factor.min === 0 || factor.max === 0);
    if (min <= factor.min && max >= factor.max && !dropsZero) return true;
    store.begin();
    result.becauseBounds();
    other.becauseBounds();
    if (min > max) return store.fail();
    return factor.setMin(min) && factor.setMax(max) && (mayBeZero || factor.remove(0));
  }
}

export function productRange(left: Range, right: Range): Range {
  const a = left.min * right.min;
  const b = left.min * right.max;
  const c = left.max * right.min;
  const d = left.max * right.max;
  return { min: Math.min(a, b, c, d) + 0, max: Math.max(a, b, c, d) + 0 };
}

/** The real quotients by the divisors other than 0. Empty, with `min > max`, when there are none. */
export function quotientRange(dividend: Range, divisor: Range): Range {
  const { min: low, max: high } = dividend;
  const first = divisor.min || 1;
  const last = divisor.max || -1;
  if (first > last) return { min: Number.POSITIVE_INFINITY, max: Number.NEGATIVE_INFINITY };
  if (first < 0 && last > 0) return { min: Math.min(low, 0 - high), max: Math.max(high, 0 - low) };
  const a = low / first;
  const b = low / last;
  const c = high / first;
  const d = high / last;
  return { min: Math.min(a, b, c, d), max: Math.max(a, b, c, d) };
}

/** The greatest integer whose square is at most `value`, or -1 if there is none. */
function floorRoot(value: number): number {
  if (value < 0) return -1;
  const root = Math.floor(Math.sqrt(value));
  return root * root > value ? root - 1 : root;
}
