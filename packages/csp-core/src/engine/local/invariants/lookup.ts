import type { Invariant, RepairHint } from "./invariant.js";
import type { SearchState } from "./search-state.js";

/** A repair hint goes mostly to this many of the entries nearest to what is wanted. */
const SHORTLIST = 6;

/** Larger tables are not sorted for repair hints. */
const MAX_SORTED = 1 << 14;

/** `table[input − first]`, where the one input never leaves the table. */
export class Lookup implements Invariant {
  /** The table's indices by ascending entry, made when a repair hint is first asked for. */
  private ranking: Int32Array | undefined;

  constructor(
    private readonly state: SearchState,
    readonly inputs: Int32Array,
    private readonly first: number,
    private readonly table: Int32Array,
  ) {}

  initialize(): number {
    return this.evaluate();
  }

  evaluate(): number {
    return this.table[this.state.values[this.inputs[0]] - this.first];
  }

  commit(): void {}

  /** Names an index whose entry is close to what is wanted. In a table of distances, that is a near neighbour. */
  suggestRepair(wanted: number, hint: RepairHint): void {
    const { table, state } = this;
    if (table.length > MAX_SORTED) {
      hint.set(this.inputs[0]);
      return;
    }
    const ranking = this.ranking ?? this.rank();
    let low = 0;
    for (let high = table.length - 1; low < high; ) {
      const middle = (low + high) >> 1;
      if (table[ranking[middle]] < wanted) low = middle + 1;
      else high = middle;
    }
    let stray = 0;
    do stray += state.random.below(SHORTLIST);
    while (state.random.below(3) === 0);
    const rank = wanted <= this.evaluate() ? low + stray : low - stray;
    hint.set(this.inputs[0], this.first + ranking[Math.abs(rank) % table.length]);
  }

  private rank(): Int32Array {
    const { table } = this;
    // Sorting plain numbers is several times faster than sorting with a comparison function.
    const keys = new Float64Array(table.length);
    for (let index = 0; index < table.length; index++) keys[index] = (table[index] + 2 ** 31) * MAX_SORTED + index;
    this.ranking = new Int32Array(keys.sort().map((key) => key % MAX_SORTED));
    this.state.meter.steps += 4 * table.length;
    return this.ranking;
  }
}
