import type { Adjacency } from "../adjacency.js";
import { SparseSet } from "../sparse-set.js";
import { inStrides, type Task } from "../task.js";
import type { Board } from "./board.js";
import type { Advice, ClashGauge } from "./gauge.js";

/** The most cells that the table of neighbours' values may have. Without it, a price walks the neighbours. */
const MAX_TABLE = 1 << 22;

/** How many edges of a graph over the inputs join two equal values. */
export class NotEqual implements ClashGauge {
  /** Each input's value as last committed, or NaN while it is not placed. */
  private readonly held: Float64Array;
  private readonly lowest: number;
  private readonly width: number;
  /** At `position × width + value − lowest`, how many neighbours hold the value. */
  private readonly table: Int32Array | undefined;
  /** Every position that clashes, and some that no longer do. */
  private readonly suspects: SparseSet;
  private equalPairs = 0;

  constructor(
    private readonly board: Board,
    readonly inputs: Int32Array,
    private readonly graph: Adjacency,
  ) {
    this.lowest = inputs.reduce((lowest, slot) => Math.min(lowest, board.low[slot]), Infinity);
    this.width = inputs.reduce((width, slot) => Math.max(width, board.high[slot] - this.lowest + 1), 0);
    const cells = inputs.length * this.width;
    const tabulates = cells <= MAX_TABLE && graph.items.length > 4 * inputs.length;
    board.reserve(16 * inputs.length + (tabulates ? 4 * cells : 0));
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

  clashes(position: number, value: number): number {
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
    this.board.work += (starts[position + 1] - starts[position]) >> 2;
  }

  *recount(): Task<number> {
    const { inputs, board } = this;
    this.clear();
    const placeAll = (from: number, to: number): void => {
      for (let position = from; position < to; position++) this.place(position, board.values[inputs[position]]);
    };
    yield* inStrides(inputs.length, placeAll, 256);
    return this.equalPairs;
  }

  price(first: number): number {
    const { position, from, to, next } = this.board.changes;
    const { held } = this;
    if (next[first] < 0) {
      return this.equalPairs + this.clashes(position[first], to[first]) - this.clashes(position[first], from[first]);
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
    const { position, to, next } = this.board.changes;
    for (let at = first; at >= 0; at = next[at]) this.place(position[at], to[at]);
  }

  advise(_wanted: number, advice: Advice): void {
    const { board, inputs, suspects } = this;
    while (suspects.size > 0) {
      const position = suspects.draw(board.random);
      if (!board.isFixed(inputs[position]) && this.clashes(position, this.held[position]) > 0) {
        advice.give(inputs[position]);
        return;
      }
      suspects.delete(position);
    }
    advice.give(inputs[board.random.below(inputs.length)]);
  }

  private countHolders(position: number, value: number): number {
    const { starts, items } = this.graph;
    let holders = 0;
    for (let at = starts[position]; at < starts[position + 1]; at++) if (this.held[items[at]] === value) holders++;
    this.board.work += (starts[position + 1] - starts[position]) >> 4;
    return holders;
  }
}
