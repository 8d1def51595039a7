import type { Invariant, RepairHint } from "./invariant.js";
import type { SearchState } from "./search-state.js";

/**
 * The loads beyond the bins' capacities, added up, plus the size and one more for each item that is in no bin. The
 * inputs are the items' bins, then the capacities. A change takes constant time.
 */
export class BinPacking implements Invariant {
  readonly unit: number;
  /** Each bin's load less its capacity. A last entry is for the items in no bin. */
  private readonly overloads: Float64Array;
  private readonly binCount: number;
  private total = 0;

  constructor(
    private readonly state: SearchState,
    readonly inputs: Int32Array,
    private readonly first: number,
    private readonly sizes: Int32Array,
  ) {
    this.binCount = inputs.length - sizes.length;
    this.overloads = new Float64Array(this.binCount + 1);
    this.unit = Math.max(1, sizes.reduce((sum, size) => sum + size, 0) / Math.max(1, 2 * sizes.length));
  }

  initialize(): number {
    this.overloads.fill(0);
    this.total = 0;
    this.inputs.forEach((slot, position) => {
      this.total += this.count(position, this.state.values[slot], 1);
    });
    return this.total;
  }

  evaluate(first: number): number {
    const { from, to } = this.state.changes;
    const total = this.total + this.apply(first, from, to);
    this.apply(first, to, from);
    return total;
  }

  commit(first: number): void {
    const { from, to } = this.state.changes;
    this.total += this.apply(first, from, to);
  }

  /** Asks an item of an overfull bin to move, to a bin with room if there is one, or asks the capacity to rise. */
  suggestRepair(_wanted: number, hint: RepairHint): void {
    const { state, inputs, overloads, sizes, binCount } = this;
    const bin = this.findAtRandom(binCount + 1, (each) => overloads[each] > 0);
    const item = this.findAtRandom(sizes.length, (each) => this.binOf(state.values[inputs[each]]) === bin);
    const capacity = bin >= 0 && bin < binCount ? inputs[sizes.length + bin] : undefined;
    if (capacity !== undefined && (item < 0 || (!state.isFixed(capacity) && state.random.below(4) === 0))) {
      hint.set(capacity, state.values[capacity] + overloads[bin]);
    } else if (item < 0) hint.set(inputs[state.random.below(inputs.length)]);
    else {
      const target = this.findAtRandom(binCount, (each) => overloads[each] + sizes[item] <= 0);
      hint.set(inputs[item], target < 0 ? Number.NaN : this.first + target);
    }
  }

  /** An index below `count` that passes the test, looking from a random one on, or -1. */
  private findAtRandom(count: number, passes: (index: number) => boolean): number {
    const start = this.state.random.below(count);
    let tries = 0;
    while (tries < count && !passes((start + tries) % count)) tries++;
    this.state.meter.steps += tries >> 2;
    return tries < count ? (start + tries) % count : -1;
  }

  private binOf(value: number): number {
    const bin = value - this.first;
    return bin >= 0 && bin < this.binCount ? bin : this.binCount;
  }

  /** Takes each changed input from one value to the other, and returns the change in the result. */
  private apply(first: number, before: Float64Array, after: Float64Array): number {
    const { position, next } = this.state.changes;
    let change = 0;
    for (let at = first; at >= 0; at = next[at])
      change += this.count(position[at], before[at], -1) + this.count(position[at], after[at], 1);
    return change;
  }

  /** Adds or removes one input's value, and returns the change in the result. */
  private count(position: number, value: number, sign: 1 | -1): number {
    const { overloads, sizes } = this;
    const isItem = position < sizes.length;
    const bin = isItem ? this.binOf(value) : position - sizes.length;
    const before = Math.max(0, overloads[bin]);
    overloads[bin] += sign * (isItem ? sizes[position] + Number(bin === this.binCount) : -value);
    return Math.max(0, overloads[bin]) - before;
  }
}
