import type { Literal } from "../kernel/literal.js";
import type { Propagator, Triggers } from "../kernel/propagator.js";
import type { Store } from "../kernel/store.js";
import type { Term } from "../kernel/term.js";

/** `condition → left = right` for the holes of two direct-encoded terms. Redundant beside the rules that tie their bounds. */
export class SameValues implements Propagator {
  readonly costly = false;
  /** A value that both had when last looked at. */
  private shared = 0;

  constructor(
    private readonly store: Store,
    private readonly left: Term,
    private readonly right: Term,
    private readonly condition: Literal,
  ) {}

  subscribe(on: Triggers): void {
    on.literal(this.condition);
    on.domain(this.left);
    on.domain(this.right);
  }

  propagate(): boolean {
    const { store, left, right, condition } = this;
    if (store.isFalse(condition)) return true;
    if (store.isTrue(condition))
      return copyHoles(store, left, right, condition) && copyHoles(store, right, left, condition);
    if (left.has(this.shared) && right.has(this.shared)) return true;
    const shared = sharedValue(store, left, right);
    if (shared === undefined) {
      explainDisjoint(store, left, right);
      return store.imply(condition.view ^ 1, 1 - condition.value);
    }
    this.shared = shared;
    return true;
  }
}

/** Removes from `target` the holes of `source`, to which a true condition makes it equal. Both are direct-encoded. */
export function copyHoles(store: Store, source: Term, target: Term, condition: Literal): boolean {
  const min = Math.max(source.min, target.min);
  const max = Math.min(source.max, target.max);
  store.work += 2 * Math.max(0, max - min);
  for (let value = min; value <= max; value++) {
    if (source.has(value) || !target.has(value)) continue;
    store.begin();
    store.because(condition.view, condition.value);
    source.becauseLacks(value);
    if (!target.remove(value)) return false;
  }
  return true;
}

/** A value that both terms have. */
export function sharedValue(store: Store, left: Term, right: Term): number | undefined {
  const max = Math.min(left.max, right.max);
  for (let value = Math.max(left.min, right.min); value <= max; value++) {
    store.work += 2;
    if (left.has(value) && right.has(value)) return value;
  }
  return undefined;
}

/** Begins a reason that says why two terms share no value. */
export function explainDisjoint(store: Store, left: Term, right: Term): void {
  store.begin();
  if (!store.explaining) return;
  const startsLater = left.min > right.min ? left : right;
  const endsSooner = left.max < right.max ? left : right;
  const { min } = startsLater;
  const { max } = endsSooner;
  if (min > max) {
    const boundary = startsLater.fixed ? min : max + 1;
    startsLater.becauseMin(boundary);
    endsSooner.becauseMax(boundary - 1);
    return;
  }
  if (startsLater === endsSooner) startsLater.becauseBounds();
  else {
    startsLater.becauseMin(min);
    endsSooner.becauseMax(max);
  }
  for (let value = min; value <= max; value++) (left.has(value) ? right : left).becauseLacks(value);
}
