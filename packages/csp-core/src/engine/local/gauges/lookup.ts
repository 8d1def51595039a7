import type { Board } from "./board.js";
import type { Advice, Gauge } from "./gauge.js";

/** Advice goes mostly to this many of the entries nearest to what is wanted. */
const SHORTLIST = 6;

/** Larger tables are not sorted for advice. */
const MAX_SORTED = 1 << 14;

/** `table[input − first]`, where the one input never leaves the table. */
export class Lookup implements Gauge {
  /** The table's indices by ascending entry, made when advice is first asked for. */
  private ranking: Int32Array | undefined;

  constructor(
    private readonly board: Board,
    readonly inputs: Int32Array,
    private readonly first: number,
    private readonly table: Int32Array,
  ) {}

  recount(): number {
    return this.price();
  }

  price(): number {
    return this.table[this.board.values[this.inputs[0]] - this.first];
  }

  commit(): void {}

  /** Names an index whose entry is close to what is wanted. In a table of distances, that is a near neighbour. */
  advise(wanted: number, advice: Advice): void {
    const { table, board } = this;
    if (table.length > MAX_SORTED) {
      advice.give(this.inputs[0]);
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
    do stray += board.random.below(SHORTLIST);
    while (board.random.below(3) === 0);
    const rank = wanted <= this.price() ? low + stray : low - stray;
    advice.give(this.inputs[0], this.first + ranking[Math.abs(rank) % table.length]);
  }

  private rank(): Int32Array {
    const { table } = this;
    // Sorting plain numbers is several times faster than sorting with a comparison function.
    const keys = new Float64Array(table.length);
    for (let index = 0; index < table.length; index++) keys[index] = (table[index] + 2 ** 31) * MAX_SORTED + index;
    this.ranking = new Int32Array(keys.sort().map((key) => key % MAX_SORTED));
    this.board.work += 4 * table.length;
    return this.ranking;
  }
}
