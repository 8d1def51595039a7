import type { Work } from "@puzzled/runtime";
import type { Adjacency } from "../adjacency.js";
import { SparseSet } from "../sparse-set.js";
import type { ConflictCounter, RepairHint } from "./invariant.js";
import type { SearchState } from "./search-state.js";

/** The most cells that the table of neighbours' values may have. Without it, an evaluation walks the neighbours. */
const MAX_TABLE = 1 << 22;

/** How many edges of a graph over the inputs join two equal values. */
export class NotEqual implements ConflictCounter {
  /** Each input's value as last committed, or NaN while it is not placed. */
  private readonly held: Float64Array;
  private readonly lowest: number;
  private readonly width: number;
  /** At `position × width + value − lowest`, how many neighbours hold the value. */
  private readonly table: Int32Array | undefined;
  /** Every position that conflicts, and some that no longer do. */
  private readonly suspects: SparseSet;
  private equalPairs = 0;

  constructor(
    private readonly state: SearchState,
    readonly inputs: Int32Array,
    private readonly graph: Adjacency,
  ) {
    this.lowest = inputs.reduce((lowest, slot) => Math.min(lowest, state.low[slot]), Infinity);
    this.width = inputs.reduce((width, slot) => Math.max(width, state.high[slot] - this.lowest + 1), 0);
    const cells = inputs.length * this.width;
    const tabulates = cells <= MAX_TABLE && graph.items.length > 4 * inputs.length;
    state.reserve(16 * inputs.length + (tabulates ? 4 * cells : 0));
    this.table = tabulates ? new Int32Array(cells) : undefined;
    this.held = new Float64Array(inputs.length);
    this.suspects = new SparseSet(inputs.length);
  }

  clear(): void {
    this.held.fill(Number.NaN);
    this.table?.fill(0);
    this.suspects.clear();
    this.equalPairs = 0;
  }

  conflictsOf(position: number, value: number): number {
    return this.table ? this.table[position * this.width + value - this.lowest] : this.countHolders(position, value);
  }

  place(position: number, value: number): void {
    const { table, held, width, suspects } = this;
    const { starts, items } = this.graph;
    const left = held[position];
    for (let at = starts[position]; at < starts[position + 1]; at++) {
      const other = items[at];
      if (held[other] === left) this.equalPairs--;
      if (held[other] === value) {
        this.equalPairs++;
        suspects.add(other);
        suspects.add(position);
      }
      if (table === undefined) continue;
      if (!Number.isNaN(left)) table[other * width + left - this.lowest]--;
      table[other * width + value - this.lowest]++;
    }
    held[position] = value;
    this.state.meter.steps += (starts[position + 1] - starts[position]) >> 2;
  }

  *initialize(): Work<number> {
    const { inputs, state } = this;
    this.clear();
    const placeAll = (from: number, to: number): void => {
      for (let position = from; position < to; position++) this.place(position, state.values[inputs[position]]);
    };
    yield* this.state.meter.inRanges(inputs.length, placeAll, 128);
    return this.equalPairs;
  }

  evaluate(first: number): number {
    const { position, from, to, next } = this.state.changes;
    const { held } = this;
    if (next[first] < 0) {
      return (
        this.equalPairs + this.conflictsOf(position[first], to[first]) - this.conflictsOf(position[first], from[first])
      );
    }
    // The changed inputs may be neighbours, so each must see the changes before it.
    let equalPairs = this.equalPairs;
    for (let at = first; at >= 0; at = next[at]) {
      equalPairs += this.countHolders(position[at], to[at]) - this.countHolders(position[at], from[at]);
      held[position[at]] = to[at];
    }
    for (let at = first; at >= 0; at = next[at]) held[position[at]] = from[at];
    return equalPairs;
  }

  commit(first: number): void {
    const { position, to, next } = this.state.changes;
    for (let at = first; at >= 0; at = next[at]) this.place(position[at], to[at]);
  }

  suggestRepair(_wanted: number, hint: RepairHint): void {
    const { state, inputs, suspects } = this;
    while (suspects.size > 0) {
      const position = suspects.draw(state.random);
      if (!state.isFixed(inputs[position]) && this.conflictsOf(position, this.held[position]) > 0) {
        hint.set(inputs[position]);
        return;
      }
      suspects.delete(position);
    }
    hint.set(inputs[state.random.below(inputs.length)]);
  }

  private countHolders(position: number, value: number): number {
    const { starts, items } = this.graph;
    let holders = 0;
    for (let at = starts[position]; at < starts[position + 1]; at++) if (this.held[items[at]] === value) holders++;
    this.state.meter.steps += (starts[position + 1] - starts[position]) >> 4;
    return holders;
  }
}
