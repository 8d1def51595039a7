import type { Propagator, Triggers } from "../kernel/propagator.js";
import type { Store } from "../kernel/store.js";
import type { Term } from "../kernel/term.js";

const NONE = -1;

/**
 * All-different on whole domains, after Régin (1994). It matches each term to a value of its own, and removes the
 * values that no such matching uses. Redundant beside `ValueElimination`, which must be at its fixed point. Recursion
 * is as deep as the list is long.
 */
export class Matching implements Propagator {
  readonly costly = true;
  /** Values are counted from this one. */
  private readonly base: number;
  private readonly heldBy: Int32Array;
  private readonly holderOf: Int32Array;
  /** Term i leads to term j when i could take j's value. These serve Tarjan's search of that graph. */
  private readonly visitOrder: Int32Array;
  private readonly component: Int32Array;
  private readonly stack: number[] = [];
  private visits = 0;
  /** Whether a path leads from the term to a value that no term holds. */
  private readonly escapes: Uint8Array;
  /** The terms that one augmentation or explanation has reached. */
  private readonly reached: number[] = [];
  private readonly isReached: Uint8Array;

  /** The terms are direct-encoded. */
  constructor(
    private readonly store: Store,
    private readonly terms: readonly Term[],
  ) {
    this.base = Math.min(...terms.map((term) => term.min));
    this.heldBy = new Int32Array(terms.length).fill(NONE);
    this.holderOf = new Int32Array(Math.max(...terms.map((term) => term.max)) - this.base + 1).fill(NONE);
    this.visitOrder = new Int32Array(terms.length);
    this.component = new Int32Array(terms.length);
    this.escapes = new Uint8Array(terms.length);
    this.isReached = new Uint8Array(terms.length);
  }

  subscribe(on: Triggers): void {
    for (const term of this.terms) on.domain(term);
  }

  propagate(): boolean {
    if (!this.match()) return this.store.fail();
    const { terms, visitOrder, component, escapes } = this;
    visitOrder.fill(0);
    component.fill(NONE);
    escapes.fill(0);
    this.visits = 0;
    for (let i = 0; i < terms.length; i++) if (visitOrder[i] === 0 && !terms[i].fixed) this.visit(i);
    for (let i = 0; i < terms.length; i++)
      if (component[i] === i && escapes[i] === 0 && !this.reserveValues(i)) return false;
    return true;
  }

  /** Repairs the matching. If that is impossible, leaves the reason why. */
  private match(): boolean {
    const { terms, heldBy, holderOf } = this;
    for (let i = 0; i < terms.length; i++) {
      if (heldBy[i] === NONE || terms[i].has(this.base + heldBy[i])) continue;
      holderOf[heldBy[i]] = NONE;
      heldBy[i] = NONE;
    }
    this.store.work += 4 * terms.length;
    for (let i = 0; i < terms.length; i++) {
      if (heldBy[i] !== NONE) continue;
      this.clearReached();
      if (this.augment(i)) continue;
      this.explainReached();
      return false;
    }
    return true;
  }

  private augment(i: number): boolean {
    const { holderOf, base } = this;
    const term = this.terms[i];
    const { min, max } = term;
    this.reach(i);
    this.store.work += 2 * (max - min);
    let value = min;
    while (value <= max && !(holderOf[value - base] === NONE && term.has(value))) value++;
    if (value > max) {
      for (value = min; value <= max; value++) {
        if (term.has(value) && this.isReached[holderOf[value - base]] === 0 && this.augment(holderOf[value - base]))
          break;
      }
      if (value > max) return false;
    }
    holderOf[value - base] = i;
    this.heldBy[i] = value - base;
    return true;
  }

  /** Returns the earliest visit that the term leads back to. */
  private visit(i: number): number {
    const { holderOf, visitOrder, component, escapes, stack, base } = this;
    const term = this.terms[i];
    const { min, max } = term;
    const depth = stack.length;
    stack.push(i);
    visitOrder[i] = ++this.visits;
    let earliest = visitOrder[i];
    this.store.work += 2 * (max - min);
    for (let value = min; value <= max; value++) {
      if (!term.has(value)) continue;
      const holder = holderOf[value - base];
      if (holder === NONE) {
        escapes[i] = 1;
        continue;
      }
      if (visitOrder[holder] === 0) earliest = Math.min(earliest, this.visit(holder));
      else if (component[holder] === NONE) earliest = Math.min(earliest, visitOrder[holder]);
      escapes[i] |= escapes[holder];
    }
    if (earliest === visitOrder[i]) {
      for (let at = depth; at < stack.length; at++) {
        component[stack[at]] = i;
        escapes[stack[at]] = escapes[i];
      }
      stack.length = depth;
    }
    return earliest;
  }

  /** Takes the values of a component with no escape from every term outside it. */
  private reserveValues(root: number): boolean {
    const { terms, component } = this;
    let explained = false;
    for (let member = 0; member < terms.length; member++) {
      if (component[member] !== root) continue;
      const value = this.base + this.heldBy[member];
      this.store.work += terms.length;
      for (let other = 0; other < terms.length; other++) {
        if (component[other] === root || !terms[other].has(value)) continue;
        if (!explained) this.explainComponent(root);
        explained = true;
        if (!terms[other].remove(value)) return false;
      }
    }
    return true;
  }

  private explainComponent(root: number): void {
    this.clearReached();
    if (this.store.explaining) this.reach(root);
    for (const i of this.reached) {
      const term = this.terms[i];
      for (let value = term.min; value <= term.max; value++) {
        if (term.has(value)) this.reach(this.holderOf[value - this.base]);
      }
    }
    this.explainReached();
  }

  /** Cites that the reached terms have no values but those they hold among them. */
  private explainReached(): void {
    const { store, terms, reached, holderOf, base } = this;
    store.begin();
    if (!store.explaining) return;
    let min = Number.POSITIVE_INFINITY;
    let max = Number.NEGATIVE_INFINITY;
    for (const i of reached) {
      min = Math.min(min, terms[i].min);
      max = Math.max(max, terms[i].max);
    }
    for (const i of reached) {
      terms[i].becauseMin(min);
      terms[i].becauseMax(max);
    }
    for (let value = min; value <= max; value++) {
      const holder = holderOf[value - base];
      if (holder !== NONE && this.isReached[holder] === 1) continue;
      for (const i of reached) terms[i].becauseLacks(value);
    }
    store.work += reached.length * (max - min);
  }

  private reach(i: number): void {
    if (this.isReached[i] === 0) this.reached.push(i);
    this.isReached[i] = 1;
  }

  private clearReached(): void {
    for (const i of this.reached) this.isReached[i] = 0;
    this.reached.length = 0;
  }
}
