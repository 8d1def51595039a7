import type { Propagator, Triggers } from "../kernel/propagator.js";
import type { Store } from "../kernel/store.js";
import type { Term } from "../kernel/term.js";

/**
 * `operands[index] = value`, for an index within the list. It moves only the index's bounds, and listens to nothing else,
 * so it takes constant memory where `Element` takes some for each operand.
 */
export class PicksValue implements Propagator {
  readonly costly = false;

  constructor(
    private readonly store: Store,
    private readonly index: Term,
    private readonly operands: readonly Term[],
    private readonly value: number,
  ) {}

  subscribe(on: Triggers): void {
    on.bounds(this.index);
  }

  propagate(): boolean {
    const { store, index, operands, value } = this;
    if (!this.raise(index, 1) || !this.raise(index.negated(), -1)) return false;
    if (!index.fixed) return true;
    store.begin();
    index.becauseBounds();
    return operands[index.min].setMin(value) && operands[index.min].setMax(value);
  }

  /** Moves the minimum of `sign × index` past the operands that lack the value. */
  private raise(signed: Term, sign: number): boolean {
    const { store, operands, value } = this;
    const { min, max } = signed;
    if (operands[sign * min + 0].has(value)) return true;
    store.begin();
    signed.becauseMin(min);
    let next = min;
    for (; next <= max && !operands[sign * next + 0].has(value); next++) operands[sign * next + 0].becauseLacks(value);
    store.work += 4 * (next - min);
    return signed.setMin(next);
  }
}
