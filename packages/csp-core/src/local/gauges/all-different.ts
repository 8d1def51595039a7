import { inStrides, type Task } from "../task.js";
import type { Board } from "./board.js";
import type { Advice, ClashGauge } from "./gauge.js";

/** Keys may spread over this many times as many cells as there are inputs before they are hashed instead. */
const MAX_SPREAD = 16;

/** How many of the keys `inputs[i] + offsets[i]` repeat an earlier one. */
export class AllDifferent implements ClashGauge {
  /** The least and the greatest key that there can be. */
  readonly lowest: number;
  readonly highest: number;
  /** How many inputs each cell holds. A cell stands for one key. */
  private counts = new Int32Array(0);
  /** The xor of the positions in each cell, which names the holder when there is just one. */
  private holders = new Int32Array(0);
  /** For keys that are spread thinly: the cell of each key in use, and the cells that are not in use. */
  private readonly hashed: Map<number, number> | undefined;
  private spareCells: number[] = [];
  /** Every position that shares its key, and some that no longer do. */
  private suspects: number[] = [];
  private suspected = new Uint8Array(0);
  private repeats = 0;

  constructor(
    private readonly board: Board,
    readonly inputs: Int32Array,
    readonly offsets: Int32Array | Float64Array | undefined,
  ) {
    let [lowest, highest] = [Infinity, -Infinity];
    for (let position = 0; position < inputs.length; position++) {
      const offset = offsets === undefined ? 0 : offsets[position];
      lowest = Math.min(lowest, board.low[inputs[position]] + offset);
      highest = Math.max(highest, board.high[inputs[position]] + offset);
    }
    this.lowest = lowest;
    this.highest = highest;
    this.hashed = highest - lowest > MAX_SPREAD * inputs.length + 1024 ? new Map() : undefined;
  }

  clear(): void {
    const { length } = this.inputs;
    if (this.counts.length > 0) {
      this.counts.fill(0);
      this.holders.fill(0);
      this.suspected.fill(0);
    } else {
      const cells = this.hashed ? length : this.highest - this.lowest + 1;
      this.board.reserve((this.hashed ? 64 : 8) * cells + length);
      this.counts = new Int32Array(cells);
      this.holders = new Int32Array(cells);
      this.suspected = new Uint8Array(length);
    }
    this.hashed?.clear();
    if (this.hashed) this.spareCells = Array.from(this.counts.keys());
    this.suspects = [];
    this.repeats = 0;
  }

  clashes(position: number, value: number): number {
    const key = this.keyOf(position, value);
    if (this.hashed === undefined) return this.counts[key | 0];
    const cell = this.hashed.get(key);
    return cell === undefined ? 0 : this.counts[cell];
  }

  place(position: number, value: number): void {
    this.counts[this.cellOf(position, value)]++;
  }

  *recount(): Task<number> {
    this.clear();
    yield* inStrides(this.inputs.length, (from, to) => {
      for (let position = from; position < to; position++)
        this.enter(position, this.board.values[this.inputs[position]]);
    });
    return this.repeats;
  }

  price(first: number): number {
    const { position, from, to, next } = this.board.changes;
    if (next[first] < 0) {
      const leaves = this.clashes(position[first], from[first]) > 1 ? 1 : 0;
      return this.repeats - leaves + (this.clashes(position[first], to[first]) > 0 ? 1 : 0);
    }
    if (this.hashed) return this.priceHashed(first);
    // Changes may meet in a cell, so play them out on the counts and then take them back.
    const { counts } = this;
    let repeats = this.repeats;
    for (let at = first; at >= 0; at = next[at]) {
      if (--counts[this.keyOf(position[at], from[at]) | 0] > 0) repeats--;
      if (counts[this.keyOf(position[at], to[at]) | 0]++ > 0) repeats++;
    }
    for (let at = first; at >= 0; at = next[at]) {
      counts[this.keyOf(position[at], from[at]) | 0]++;
      counts[this.keyOf(position[at], to[at]) | 0]--;
    }
    return repeats;
  }

  commit(first: number): void {
    const { position, from, to, next } = this.board.changes;
    for (let at = first; at >= 0; at = next[at]) {
      const cell = this.cellOf(position[at], from[at]);
      this.holders[cell] ^= position[at];
      if (--this.counts[cell] > 0) this.repeats--;
      else if (this.hashed) this.release(this.keyOf(position[at], from[at]), cell);
      this.enter(position[at], to[at]);
    }
  }

  advise(_wanted: number, advice: Advice): void {
    const { board, inputs, suspects } = this;
    while (suspects.length > 0) {
      const index = board.random.below(suspects.length);
      const position = suspects[index];
      if (!board.isFixed(inputs[position]) && this.clashes(position, board.values[inputs[position]]) > 1) {
        advice.give(inputs[position]);
        return;
      }
      this.suspected[position] = 0;
      suspects[index] = suspects[suspects.length - 1];
      suspects.pop();
    }
    advice.give(inputs[board.random.below(inputs.length)]);
  }

  private keyOf(position: number, value: number): number {
    return (this.offsets === undefined ? value : value + this.offsets[position]) - this.lowest;
  }

  private cellOf(position: number, value: number): number {
    const key = this.keyOf(position, value);
    if (this.hashed === undefined) return key | 0;
    const cell = this.hashed.get(key) ?? this.spareCells.pop() ?? 0;
    this.hashed.set(key, cell);
    return cell;
  }

  private priceHashed(first: number): number {
    const { position, from, to, next } = this.board.changes;
    const trial = new Map<number, number>();
    const shift = (at: number, value: number, by: number): number => {
      const key = this.keyOf(position[at], value);
      const count = (trial.get(key) ?? this.clashes(position[at], value)) + by;
      trial.set(key, count);
      return count;
    };
    let repeats = this.repeats;
    for (let at = first; at >= 0; at = next[at]) {
      if (shift(at, from[at], -1) > 0) repeats--;
      if (shift(at, to[at], 1) > 1) repeats++;
    }
    this.board.work += 4 * trial.size;
    return repeats;
  }

  private release(key: number, cell: number): void {
    this.hashed?.delete(key);
    this.spareCells.push(cell);
  }

  private enter(position: number, value: number): void {
    const cell = this.cellOf(position, value);
    const others = this.counts[cell]++;
    if (others > 0) {
      this.repeats++;
      this.suspect(position);
      if (others === 1) this.suspect(this.holders[cell]);
    }
    this.holders[cell] ^= position;
  }

  private suspect(position: number): void {
    if (this.suspected[position] === 1) return;
    this.suspected[position] = 1;
    this.suspects.push(position);
  }
}
