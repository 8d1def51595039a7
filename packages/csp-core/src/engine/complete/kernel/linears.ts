import { groupByKey, type Lists, NO_LISTS, type Spend } from "./lists.js";
import { type Literal, ZERO } from "./literal.js";
import type { Numbers } from "./memory.js";
import { Queue } from "./queue.js";
import type { Explainer, Store } from "./store.js";

/** In place of a term, says that the deduction was about the condition. */
const CONDITION = -1;

/**
 * Every rule `condition → Σ coefficient × view ≤ bound`. Each keeps its slack up to date as bounds move, and is visited only
 * when that is small enough to cut some term, so a long sum costs constant time for most changes.
 */
export class Linears implements Explainer {
  queue = new Queue(0);
  /** For each view, the rules it takes part in. */
  uses: Lists = NO_LISTS;
  private useCoefficients: Float64Array = new Float64Array(0);
  /** For each rule, `bound - Σ coefficient × lower[view]`, then the greatest reach among its terms. */
  private slacks: Float64Array = new Float64Array(0);
  private conditions: Numbers = new Int32Array(0);
  private starts: Int32Array = new Int32Array(0);
  private views: Int32Array = new Int32Array(0);
  private coefficients: Float64Array = new Float64Array(0);
  /** How far each term could vary at the start. It descends within a rule. */
  private reaches: Float64Array = new Float64Array(0);
  private scratch: Float64Array = new Float64Array(0);
  private readonly bounds: number[] = [];
  private added: { views: readonly number[]; coefficients: readonly number[]; condition: Literal }[] = [];
  private readonly cause: number;

  constructor(private readonly store: Store) {
    this.cause = store.register(this);
  }

  /** Coefficients are positive, no variable repeats, and the magnitudes of terms and bound add up to at most 2^51. */
  add(views: readonly number[], coefficients: readonly number[], bound: number, condition: Literal): void {
    this.added.push({ views, coefficients, condition });
    this.bounds.push(bound);
  }

  /** Packs the rules and queues them all. */
  seal(spend: Spend): void {
    const { memory, lower, viewCount } = this.store;
    const count = this.added.length;
    const termCount = this.added.reduce((sum, rule) => sum + rule.views.length, 0);
    this.queue = new Queue(count);
    this.slacks = memory.doubles(2 * count);
    this.conditions = memory.numbers(2 * count);
    this.starts = memory.integers(count + 1);
    this.views = memory.integers(termCount);
    this.coefficients = memory.doubles(termCount);
    this.reaches = memory.doubles(termCount);
    const uses: number[] = [];
    const useRules: number[] = [];
    const useCoefficients: number[] = [];
    const use = (view: number, rule: number, coefficient: number): void => {
      uses.push(view, useRules.push(rule) - 1);
      useCoefficients.push(coefficient);
    };
    let term = 0;
    let longest = 0;
    this.added.forEach(({ views, coefficients, condition }, rule) => {
      const reaches = views.map((view, i) => coefficients[i] * (0 - lower[view ^ 1] - lower[view]));
      let slack = this.bounds[rule];
      const order = views.map((_, i) => i).sort((a, b) => reaches[b] - reaches[a]);
      for (let rank = 0; rank < order.length; rank++) {
        const i = order[rank];
        this.views[term] = views[i];
        this.coefficients[term] = coefficients[i];
        this.reaches[term++] = reaches[i];
        slack -= coefficients[i] * lower[views[i]];
        use(views[i], rule, coefficients[i]);
      }
      if (condition.view !== ZERO) use(condition.view, rule, 0);
      this.slacks[2 * rule] = slack;
      this.slacks[2 * rule + 1] = this.reaches[this.starts[rule]];
      this.conditions[2 * rule] = condition.view;
      this.conditions[2 * rule + 1] = condition.value;
      this.starts[rule + 1] = term;
      this.queue.push(rule);
      longest = Math.max(longest, views.length);
      spend(30 * views.length);
    });
    this.uses = groupByKey(memory, viewCount, uses, spend);
    const { items } = this.uses;
    this.useCoefficients = memory.doubles(items.length);
    for (let i = 0; i < items.length; i++) {
      this.useCoefficients[i] = useCoefficients[items[i]];
      items[i] = useRules[items[i]];
    }
    this.scratch = memory.doubles(longest);
    this.added = [];
  }

  /** Takes account of a view's bound rising by `rise`. */
  boundRose(view: number, rise: number): void {
    const { slacks, useCoefficients, conditions } = this;
    const { starts, items } = this.uses;
    const lower = this.store.lower;
    const end = starts[view + 1];
    for (let use = starts[view]; use < end; use++) {
      const at = 2 * items[use];
      const slack = slacks[at] - useCoefficients[use] * rise;
      slacks[at] = slack;
      if (slack >= slacks[at + 1]) continue;
      const conditionView = conditions[at];
      const matters =
        slack < 0 ? lower[conditionView ^ 1] + conditions[at + 1] <= 0 : lower[conditionView] >= conditions[at + 1];
      if (matters) this.queue.push(at >> 1);
    }
    this.store.work += 2 * (end - starts[view]);
  }

  /** Undoes `boundRose`. */
  boundFell(view: number, rise: number): void {
    const { slacks, useCoefficients } = this;
    const { starts, items } = this.uses;
    const end = starts[view + 1];
    for (let use = starts[view]; use < end; use++) slacks[2 * items[use]] += useCoefficients[use] * rise;
  }

  propagate(rule: number): boolean {
    const { store, views, coefficients, reaches } = this;
    const lower = store.lower;
    const slack = this.slacks[2 * rule];
    const conditionView = this.conditions[2 * rule];
    const conditionValue = this.conditions[2 * rule + 1];
    if (slack < 0) return store.set(conditionView ^ 1, 1 - conditionValue, this.cause, rule, CONDITION);
    if (lower[conditionView] < conditionValue) return true;
    const start = this.starts[rule];
    const end = this.starts[rule + 1];
    let term = start;
    for (; term < end && reaches[term] > slack; term++) {
      const view = views[term];
      const min = lower[view];
      if (coefficients[term] * (0 - lower[view ^ 1] - min) <= slack) continue;
      store.set(view ^ 1, 0 - min - Math.floor(slack / coefficients[term]), this.cause, rule, term);
    }
    store.work += 3 + term - start;
    return true;
  }

  /** Cites the other terms' bounds, first dropping and then weakening as many as the excess over the bound allows. */
  explain(_view: number, value: number, rule: number, cut: number, position: number): void {
    const { store, views, coefficients, scratch } = this;
    const root = store.root;
    const start = this.starts[rule];
    const end = this.starts[rule + 1];
    let excess = -1 - this.bounds[rule];
    if (cut !== CONDITION) {
      store.because(this.conditions[2 * rule], this.conditions[2 * rule + 1]);
      excess += coefficients[cut] * (1 - value);
    }
    for (let term = start; term < end; term++) {
      if (term === cut) continue;
      const min = store.lowerBefore(views[term], position);
      scratch[term - start] = min;
      excess += coefficients[term] * min;
    }
    for (let term = end - 1; term >= start && excess > 0; term--) {
      const gain = coefficients[term] * (scratch[term - start] - root[views[term]]);
      if (term === cut || gain > excess) continue;
      excess -= gain;
      scratch[term - start] = root[views[term]];
    }
    for (let term = start; term < end; term++) {
      let min = scratch[term - start];
      if (term === cut || min <= root[views[term]]) continue;
      if (excess >= coefficients[term]) {
        const give = Math.floor(excess / coefficients[term]);
        excess -= give * coefficients[term];
        min -= give;
      }
      store.because(views[term], min);
    }
    store.work += 3 * (end - start);
  }
}
