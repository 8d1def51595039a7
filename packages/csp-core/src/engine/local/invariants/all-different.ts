import type { Work } from "@puzzled/runtime";
import type { ConflictCounter, RepairHint } from "./invariant.js";
import type { SearchState } from "./search-state.js";

/** Keys may spread over this many times as many cells as there are inputs before they are hashed instead. */
const MAX_SPREAD = 16;

/** How many of the keys `inputs[i] + offsets[i]` repeat an earlier one. */
export class AllDifferent implements ConflictCounter {
  /** The least and the greatest key that there can be. */
  readonly lowest: number;
  readonly highest: number;
  /** Two entries for each key: how many inputs have it, and the xor of their positions, which names a lone holder. */
  private cells = new Int32Array(0);
  /** The counts during a construction, which looks at many at random and is quickest when they fit in the cache. */
  private placed = new Uint8ClampedArray(0);
  /** For keys that are spread thinly: the cell of each key in use, and the cells that are not in use. */
  private readonly hashed: Map<number, number> | undefined;
  private spareCells: number[] = [];
  /** Every position that shares its key, and some that no longer do. */
  private suspects: number[] = [];
  private suspected = new Uint8Array(0);
  private repeats = 0;

  constructor(
    private readonly state: SearchState,
    readonly inputs: Int32Array,
    readonly offsets: Int32Array | Float64Array | undefined,
  ) {
    const { low, high } = state;
    let lowest = Infinity;
    let highest = -Infinity;
    for (let position = 0; position < inputs.length; position++) {
      const offset = offsets === undefined ? 0 : offsets[position];
      lowest = Math.min(lowest, low[inputs[position]] + offset);
      highest = Math.max(highest, high[inputs[position]] + offset);
    }
    this.lowest = lowest;
    this.highest = highest;
    this.hashed = highest - lowest > MAX_SPREAD * inputs.length + 1024 ? new Map() : undefined;
  }

  clear(): void {
    this.hashed?.clear();
    if (this.hashed === undefined) this.placed = new Uint8ClampedArray(this.highest - this.lowest + 1);
  }

  conflictsOf(position: number, value: number): number {
    const key = this.keyOf(position, value);
    return this.hashed === undefined ? this.placed[key | 0] : Number(this.hashed.has(key));
  }

  place(position: number, value: number): void {
    const key = this.keyOf(position, value);
    if (this.hashed === undefined) this.placed[key | 0]++;
    else this.hashed.set(key, 0);
  }

  *initialize(): Work<number> {
    this.empty();
    yield* this.state.meter.inRanges(this.inputs.length, (from, to) => {
      for (let position = from; position < to; position++)
        this.enter(position, this.state.values[this.inputs[position]]);
    });
    return this.repeats;
  }

  evaluate(first: number): number {
    const { position, from, to, next } = this.state.changes;
    if (next[first] < 0) {
      const leaves = this.countOf(position[first], from[first]) > 1 ? 1 : 0;
      return this.repeats - leaves + (this.countOf(position[first], to[first]) > 0 ? 1 : 0);
    }
    if (this.hashed) return this.evaluateHashed(first);
    // Changes may meet in a cell, so play them out on the counts and then take them back.
    const { cells } = this;
    let repeats = this.repeats;
    for (let at = first; at >= 0; at = next[at]) {
      if (--cells[this.keyOf(position[at], from[at]) << 1] > 0) repeats--;
      if (cells[this.keyOf(position[at], to[at]) << 1]++ > 0) repeats++;
    }
    for (let at = first; at >= 0; at = next[at]) {
      cells[this.keyOf(position[at], from[at]) << 1]++;
      cells[this.keyOf(position[at], to[at]) << 1]--;
    }
    return repeats;
  }

  commit(first: number): void {
    const { position, from, to, next } = this.state.changes;
    for (let at = first; at >= 0; at = next[at]) {
      const cell = this.cellOf(position[at], from[at]);
      this.cells[cell + 1] ^= position[at];
      if (--this.cells[cell] > 0) this.repeats--;
      else if (this.hashed) this.release(this.keyOf(position[at], from[at]), cell);
      this.enter(position[at], to[at]);
    }
  }

  suggestRepair(_wanted: number, hint: RepairHint): void {
    const { state, inputs, suspects } = this;
    while (suspects.length > 0) {
      const index = state.random.below(suspects.length);
      const position = suspects[index];
      if (!state.isFixed(inputs[position]) && this.countOf(position, state.values[inputs[position]]) > 1) {
        hint.set(inputs[position]);
        return;
      }
      this.suspected[position] = 0;
      suspects[index] = suspects[suspects.length - 1];
      suspects.pop();
    }
    hint.set(inputs[state.random.below(inputs.length)]);
  }

  private empty(): void {
    const { length } = this.inputs;
    if (this.cells.length > 0) {
      this.cells.fill(0);
      this.suspected.fill(0);
    } else {
      const count = this.hashed ? length : this.highest - this.lowest + 1;
      this.state.reserve((this.hashed ? 64 : 9) * count + length);
      this.cells = new Int32Array(2 * count);
      this.suspected = new Uint8Array(length);
    }
    this.hashed?.clear();
    if (this.hashed) this.spareCells = Array.from(this.inputs, (_, position) => 2 * position);
    this.suspects = [];
    this.repeats = 0;
  }

  /** How many inputs have the key that this value would give. */
  private countOf(position: number, value: number): number {
    const key = this.keyOf(position, value);
    const cell = this.hashed === undefined ? key << 1 : this.hashed.get(key);
    return cell === undefined ? 0 : this.cells[cell];
  }

  private keyOf(position: number, value: number): number {
    return (this.offsets === undefined ? value : value + this.offsets[position]) - this.lowest;
  }

  private cellOf(position: number, value: number): number {
    const key = this.keyOf(position, value);
    if (this.hashed === undefined) return key << 1;
    const cell = this.hashed.get(key) ?? this.spareCells.pop() ?? 0;
    this.hashed.set(key, cell);
    return cell;
  }

  private evaluateHashed(first: number): number {
    const { position, from, to, next } = this.state.changes;
    const trial = new Map<number, number>();
    const shift = (at: number, value: number, by: number): number => {
      const key = this.keyOf(position[at], value);
      const count = (trial.get(key) ?? this.countOf(position[at], value)) + by;
      trial.set(key, count);
      return count;
    };
    let repeats = this.repeats;
    for (let at = first; at >= 0; at = next[at]) {
      if (shift(at, from[at], -1) > 0) repeats--;
      if (shift(at, to[at], 1) > 1) repeats++;
    }
    this.state.meter.steps += 4 * trial.size;
    return repeats;
  }

  private release(key: number, cell: number): void {
    this.hashed?.delete(key);
    this.spareCells.push(cell);
  }

  private enter(position: number, value: number): void {
    const cell = this.cellOf(position, value);
    const others = this.cells[cell]++;
    if (others > 0) {
      this.repeats++;
      this.suspect(position);
      if (others === 1) this.suspect(this.cells[cell + 1]);
    }
    this.cells[cell + 1] ^= position;
  }

  private suspect(position: number): void {
    if (this.suspected[position] === 1) return;
    this.suspected[position] = 1;
    this.suspects.push(position);
  }
}
