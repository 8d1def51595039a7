import { distanceTo } from "../numbers.js";
import type { Invariant, RepairHint } from "./invariant.js";
import type { SearchState } from "./search-state.js";

/** A set of values, and how many inputs may take one of them. */
export interface Quota {
  readonly values: ArrayLike<number>;
  readonly min: number;
  readonly max: number;
}

/** Values that span no more than this find their quota through an array, and the rest through a map. */
const MAX_DENSE_SPAN = 1024;

/** How far the counts of some disjoint sets of values lie outside their quotas, in all. */
export class GlobalCardinality implements Invariant {
  /** How many inputs fall under each quota. A last entry counts those that fall under none, and has no bounds. */
  readonly counts: Int32Array;
  readonly min: Float64Array;
  readonly max: Float64Array;
  private readonly lowest: number;
  private readonly index: Int32Array | Map<number, number>;
  private distance = 0;

  constructor(
    private readonly state: SearchState,
    readonly inputs: Int32Array,
    readonly quotas: readonly Quota[],
  ) {
    this.counts = new Int32Array(quotas.length + 1);
    this.min = Float64Array.from([...quotas.map(({ min }) => min), 0]);
    this.max = Float64Array.from([...quotas.map(({ max }) => max), inputs.length]);
    const entries = quotas.flatMap(({ values }, quota) => Array.from(values, (value) => [value, quota] as const));
    this.lowest = entries.reduce((lowest, [value]) => Math.min(lowest, value), entries[0]?.[0] ?? 0);
    const span = entries.reduce((span, [value]) => Math.max(span, value - this.lowest + 1), 0);
    if (span > MAX_DENSE_SPAN + 4 * entries.length) this.index = new Map(entries);
    else {
      this.index = new Int32Array(span).fill(quotas.length);
      for (const [value, quota] of entries) this.index[value - this.lowest] = quota;
    }
  }

  /** The index in `counts` of the quota that a value falls under. */
  quotaOf(value: number): number {
    const { index } = this;
    if (index instanceof Map) return index.get(value) ?? this.quotas.length;
    const cell = value - this.lowest;
    return cell >= 0 && cell < index.length ? index[cell] : this.quotas.length;
  }

  initialize(): number {
    this.counts.fill(0);
    for (const slot of this.inputs) this.counts[this.quotaOf(this.state.values[slot])]++;
    this.distance = this.counts.reduce(
      (sum, count, quota) => sum + distanceTo(count, this.min[quota], this.max[quota]),
      0,
    );
    return this.distance;
  }

  evaluate(first: number): number {
    const { from, to, next } = this.state.changes;
    const distance = this.distance + this.play(first);
    this.state.meter.steps += 3;
    for (let at = first; at >= 0; at = next[at]) {
      this.counts[this.quotaOf(from[at])]++;
      this.counts[this.quotaOf(to[at])]--;
    }
    return distance;
  }

  commit(first: number): void {
    this.distance += this.play(first);
  }

  /** Asks a holder of a value that is too common to leave it, or another input to take one that is too rare. */
  suggestRepair(_wanted: number, hint: RepairHint): void {
    const { state, inputs, counts, quotas } = this;
    let quota = state.random.below(counts.length);
    for (let tries = 0; tries < counts.length && this.distanceOf(quota) === 0; tries++)
      quota = (quota + 1) % counts.length;
    const lacking = counts[quota] < this.min[quota];
    let position = state.random.below(inputs.length);
    let tries = 0;
    while (++tries < inputs.length && (this.quotaOf(state.values[inputs[position]]) === quota) === lacking) {
      position = (position + 1) % inputs.length;
    }
    state.meter.steps += (tries + counts.length) >> 2;
    const values = lacking ? quotas[quota].values : [];
    hint.set(inputs[position], values.length > 0 ? values[state.random.below(values.length)] : Number.NaN);
  }

  private distanceOf(quota: number): number {
    return distanceTo(this.counts[quota], this.min[quota], this.max[quota]);
  }

  /** Applies changes to the counts, and returns the change in the result. */
  private play(first: number): number {
    const { from, to, next } = this.state.changes;
    const { counts, min, max } = this;
    let change = 0;
    for (let at = first; at >= 0; at = next[at]) {
      const left = this.quotaOf(from[at]);
      const joined = this.quotaOf(to[at]);
      if (left === joined) continue;
      change += distanceTo(counts[left] - 1, min[left], max[left]) - this.distanceOf(left);
      change += distanceTo(counts[joined] + 1, min[joined], max[joined]) - this.distanceOf(joined);
      counts[left]--;
      counts[joined]++;
    }
    return change;
  }
}
