import type { Propagator, Triggers } from "../kernel/propagator.js";
import type { Store } from "../kernel/store.js";
import type { Term } from "../kernel/term.js";
import { copyHoles, explainDisjoint, sharedValue } from "./same-values.js";

const MAX_CHEAP_OPERANDS = 8;
/** Elements that pick from one list share its negation too. */
const negatedLists = new WeakMap<readonly Term[], readonly Term[]>();

/** `result = operands[index]`, for a direct-encoded index within the list. It reasons on holes when the result is direct-encoded. */
export class Element implements Propagator {
  readonly costly: boolean;
  private readonly negatedResult: Term;
  private readonly negatedOperands: readonly Term[];
  /** The range of the index when the rule was posted. */
  private readonly first: number;
  private readonly last: number;
  /** For each operand, a value it last shared with the result. */
  private readonly sharedValues: Float64Array;
  /** For each value of a direct-encoded result, counted from `base`, an operand that last had it. */
  private readonly supports: Int32Array;
  private readonly base: number;

  constructor(
    private readonly store: Store,
    private readonly index: Term,
    private readonly operands: readonly Term[],
    private readonly result: Term,
  ) {
    this.costly = index.span > MAX_CHEAP_OPERANDS;
    this.negatedResult = result.negated();
    this.negatedOperands = negatedLists.get(operands) ?? operands.map((operand) => operand.negated());
    negatedLists.set(operands, this.negatedOperands);
    this.first = index.min;
    this.last = index.max;
    this.sharedValues = new Float64Array(operands.length);
    this.base = result.min;
    this.supports = new Int32Array(result.directEncoded && result.span > 2 ? result.span : 0);
  }

  subscribe(on: Triggers): void {
    const listen = this.supports.length > 0 ? on.domain : on.bounds;
    on.domain(this.index);
    listen(this.result);
    for (let i = this.first; i <= this.last; i++) listen(this.operands[i]);
  }

  propagate(): boolean {
    const { store, index, operands, result } = this;
    if (index.fixed) return this.equate(operands[index.min]);
    let min = Number.POSITIVE_INFINITY;
    let max = Number.NEGATIVE_INFINITY;
    store.work += 4 * index.span;
    for (let i = index.min, last = index.max; i <= last; i++) {
      if (!index.has(i)) continue;
      const operand = operands[i];
      if (this.meetsResult(i)) {
        min = Math.min(min, operand.min);
        max = Math.max(max, operand.max);
        continue;
      }
      explainDisjoint(store, operand, result);
      if (!index.remove(i)) return false;
    }
    // With every index gone, the store fails when it next looks at the index.
    if (min > max) return true;
    if (min > result.min && !this.raise(result, operands, min)) return false;
    if (max < result.max && !this.raise(this.negatedResult, this.negatedOperands, 0 - max)) return false;
    return this.supports.length === 0 || this.removeUnsupported();
  }

  private meetsResult(i: number): boolean {
    const result = this.result;
    const operand = this.operands[i];
    if (this.supports.length === 0) return operand.min <= result.max && operand.max >= result.min;
    if (operand.has(this.sharedValues[i]) && result.has(this.sharedValues[i])) return true;
    const shared = sharedValue(this.store, operand, result);
    this.sharedValues[i] = shared ?? 0;
    return shared !== undefined;
  }

  private raise(result: Term, operands: readonly Term[], min: number): boolean {
    this.beginReason((i) => {
      if (operands[i].min >= min) operands[i].becauseMin(min);
      else this.index.becauseLacks(i);
    });
    return result.setMin(min);
  }

  private removeUnsupported(): boolean {
    const { store, index, operands, result, supports, base } = this;
    const { min, max } = index;
    store.work += 3 * result.span;
    for (let value = result.min, last = result.max; value <= last; value++) {
      let i = supports[value - base];
      if (!result.has(value) || (index.has(i) && operands[i].has(value))) continue;
      for (i = min; i <= max && !(index.has(i) && operands[i].has(value)); ) i++;
      store.work += 2 * (i - min);
      if (i <= max) supports[value - base] = i;
      else if (!this.remove(value)) return false;
    }
    return true;
  }

  private remove(value: number): boolean {
    this.beginReason((i) => {
      if (this.operands[i].has(value)) this.index.becauseLacks(i);
      else this.operands[i].becauseLacks(value);
    });
    return this.result.remove(value);
  }

  /** Cites the bounds of the index, and whatever `cite` adds for each position between them. */
  private beginReason(cite: (position: number) => void): void {
    const { store, index } = this;
    store.begin();
    if (!store.explaining) return;
    index.becauseBounds();
    for (let i = index.min; i <= index.max; i++) cite(i);
    store.work += 3 * index.span;
  }

  private equate(operand: Term): boolean {
    const { store, index, result } = this;
    if (!this.copyBounds(operand, result) || !this.copyBounds(result, operand)) return false;
    if (this.supports.length === 0 || !operand.directEncoded || result.fixed) return true;
    const chosen = { view: index.valueLiteral(index.min), value: 1 };
    return copyHoles(store, operand, result, chosen) && copyHoles(store, result, operand, chosen);
  }

  private copyBounds(source: Term, target: Term): boolean {
    const { store, index } = this;
    const { min, max } = source;
    if (min > target.min) {
      store.begin();
      index.becauseBounds();
      source.becauseMin(min);
      if (!target.setMin(min)) return false;
    }
    if (max >= target.max) return true;
    store.begin();
    index.becauseBounds();
    source.becauseMax(max);
    return target.setMax(max);
  }
}
