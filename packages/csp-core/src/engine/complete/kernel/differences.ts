import { groupByKey, inChunks, type Spend } from "./lists.js";
import { type Literal, ZERO } from "./literal.js";
import type { Numbers } from "./memory.js";
import { CAUSE, DETAIL_A, DETAIL_B, type Explainer, PREVIOUS, type Store } from "./store.js";

/** An edge takes this many slots. */
const EDGE = 5;
const SOURCE = 0;
const TARGET = 1;
const GAP = 2;
const CONDITION_VIEW = 3;
const CONDITION_VALUE = 4;

/** The two deductions. */
const PUSHED = 0;
const DISABLED = 1;

/** Every rule `condition → target ≥ source + gap`, as edges that are followed straight from the trail, with no queue. */
export class Differences implements Explainer {
  /** For each view, where the edges that it triggers begin, counted in edges. */
  starts: Int32Array = new Int32Array(0);
  private edges: Numbers = new Int32Array(0);
  private added: number[] = [];
  private readonly cause: number;

  constructor(private readonly store: Store) {
    this.cause = store.register(this);
  }

  /** The gap fits in 32 bits. */
  add(source: number, target: number, gap: number, condition: Literal): void {
    this.added.push(source, target, gap, condition.view, condition.value);
    this.added.push(target ^ 1, source ^ 1, gap, condition.view, condition.value);
  }

  /** Before `seal`, visits each rule that has a condition. */
  forEachConditional(visit: (source: number, target: number, condition: Literal) => void): void {
    const added = this.added;
    for (let edge = 0; edge < added.length; edge += 2 * EDGE) {
      const view = added[edge + CONDITION_VIEW];
      if (view !== ZERO)
        visit(added[edge + SOURCE], added[edge + TARGET], { view, value: added[edge + CONDITION_VALUE] });
    }
  }

  /** Packs the edges and follows each once. */
  seal(spend: Spend): void {
    const { added, store } = this;
    const triggers: number[] = [];
    for (let edge = 0; edge < added.length; edge += EDGE) {
      triggers.push(added[edge + SOURCE], edge);
      if (added[edge + CONDITION_VIEW] !== ZERO) triggers.push(added[edge + CONDITION_VIEW], edge);
      spend(4);
    }
    const { starts, items } = groupByKey(store.memory, store.viewCount, triggers, spend);
    this.starts = starts;
    this.edges = store.memory.numbers(EDGE * items.length);
    for (let i = 0; i < items.length; i++) {
      for (let slot = 0; slot < EDGE; slot++) this.edges[EDGE * i + slot] = added[items[i] + slot];
      spend(EDGE);
    }
    this.added = [];
    inChunks(items.length > 0 ? store.viewCount : 0, 2, spend, (from, to) => {
      for (let view = from; view < to && !store.failed; view++) this.propagate(view);
    });
  }

  /** Follows the edges whose source or condition is the view. */
  propagate(view: number): boolean {
    const { store, edges } = this;
    const lower = store.lower;
    const end = EDGE * this.starts[view + 1];
    store.work += this.starts[view + 1] - this.starts[view];
    for (let edge = EDGE * this.starts[view]; edge < end; edge += EDGE) {
      const target = edges[edge + TARGET];
      const least = lower[edges[edge + SOURCE]] + edges[edge + GAP];
      if (least <= lower[target]) continue;
      const conditionView = edges[edge + CONDITION_VIEW];
      const conditionValue = edges[edge + CONDITION_VALUE];
      if (lower[conditionView] >= conditionValue) {
        if (!store.set(target, least, this.cause, edge, PUSHED)) return false;
      } else if (least + lower[target ^ 1] > 0) {
        store.set(conditionView ^ 1, 1 - conditionValue, this.cause, edge, DISABLED);
      }
    }
    return true;
  }

  explain(_view: number, value: number, edge: number, kind: number, position: number): void {
    const { store, edges } = this;
    if (kind === PUSHED) {
      store.because(edges[edge + SOURCE], value - edges[edge + GAP]);
      store.because(edges[edge + CONDITION_VIEW], edges[edge + CONDITION_VALUE]);
      return;
    }
    const opposite = edges[edge + TARGET] ^ 1;
    const bound = store.lowerBefore(opposite, position);
    store.because(opposite, bound);
    store.because(edges[edge + SOURCE], 1 - bound - edges[edge + GAP]);
  }

  /**
   * Fails if the pushes that led to the entry at `position` go round a cycle, such as x < y < x, which would otherwise creep
   * across the whole range of its variables.
   */
  refuteCycle(position: number): boolean {
    const { store, edges } = this;
    const trail = store.trail;
    const path: number[] = [];
    const reachedAt = new Map<number, number>();
    for (let at = position; at >= 0 && trail[at + CAUSE] === this.cause && trail[at + DETAIL_B] === PUSHED; ) {
      const edge = trail[at + DETAIL_A];
      reachedAt.set(edges[edge + TARGET], path.push(edge) - 1);
      const first = reachedAt.get(edges[edge + SOURCE]);
      if (first !== undefined) return this.refute(path.slice(first));
      const pushed = at;
      for (at = store.latest[edges[edge + SOURCE]]; at > pushed; ) at = trail[at + PREVIOUS];
    }
    return true;
  }

  private refute(cycle: readonly number[]): boolean {
    const { store, edges } = this;
    if (cycle.reduce((sum, edge) => sum + edges[edge + GAP], 0) <= 0) return true;
    store.begin();
    for (const edge of cycle) store.because(edges[edge + CONDITION_VIEW], edges[edge + CONDITION_VALUE]);
    return store.fail();
  }
}
