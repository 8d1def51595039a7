import type { Work, WorkMeter } from "@puzzled/runtime";
import type { Invariant, RepairHint } from "./invariant.js";
import type { SearchState } from "./search-state.js";

/** For each column of a table, the rows in which each value occurs. Constraints over one table share it. */
export type RowIndex = readonly ReadonlyMap<number, readonly number[]>[];

export function* indexRows(tuples: Int32Array, arity: number, meter: WorkMeter): Work<RowIndex> {
  const columns = Array.from({ length: arity }, () => new Map<number, number[]>());
  for (let cell = 0; cell < tuples.length; cell++) {
    const column = columns[cell % arity];
    const rows = column.get(tuples[cell]) ?? [];
    if (rows.push(Math.floor(cell / arity)) === 1) column.set(tuples[cell], rows);
    if (cell % 4096 === 4095 && meter.spend(8192)) yield;
  }
  return columns;
}

const NO_ROWS: readonly number[] = [];

/**
 * For allowed rows, the fewest inputs that must change to match one. For forbidden rows, 1 if the inputs match one.
 * There is at least one row. A change visits only the rows that hold its old or its new value.
 */
export class Table implements Invariant {
  /** In how many columns each row differs from the inputs. */
  private readonly misses: Int32Array;
  /** How many rows have each number of misses. */
  private readonly histogram: Int32Array;

  constructor(
    private readonly state: SearchState,
    readonly inputs: Int32Array,
    private readonly tuples: Int32Array,
    private readonly index: RowIndex,
    private readonly allowed: boolean,
  ) {
    state.reserve((4 * tuples.length) / inputs.length);
    this.misses = new Int32Array(tuples.length / inputs.length);
    this.histogram = new Int32Array(inputs.length + 1);
  }

  initialize(): number {
    const { inputs, state } = this;
    this.misses.fill(inputs.length);
    this.histogram.fill(0)[inputs.length] = this.misses.length;
    for (let position = 0; position < inputs.length; position++)
      this.shift(position, state.values[inputs[position]], -1);
    return this.result();
  }

  evaluate(first: number): number {
    const { position, from, to, next } = this.state.changes;
    this.commit(first);
    const result = this.result();
    for (let at = first; at >= 0; at = next[at]) {
      this.shift(position[at], to[at], 1);
      this.shift(position[at], from[at], -1);
    }
    return result;
  }

  commit(first: number): void {
    const { position, from, to, next } = this.state.changes;
    for (let at = first; at >= 0; at = next[at]) {
      this.shift(position[at], from[at], 1);
      this.shift(position[at], to[at], -1);
    }
  }

  /** Asks an input to agree with one of the nearest allowed rows. */
  suggestRepair(_wanted: number, hint: RepairHint): void {
    const { state, inputs, misses, tuples } = this;
    let position = state.random.below(inputs.length);
    const nearest = this.result();
    if (!this.allowed || nearest === 0) {
      hint.set(inputs[position]);
      return;
    }
    let row = misses.indexOf(nearest, state.random.below(misses.length));
    if (row < 0) row = misses.indexOf(nearest);
    state.meter.steps += misses.length >> 5;
    const start = row * inputs.length;
    while (tuples[start + position] === state.values[inputs[position]]) position = (position + 1) % inputs.length;
    hint.set(inputs[position], tuples[start + position]);
  }

  private result(): number {
    if (!this.allowed) return this.histogram[0] > 0 ? 1 : 0;
    let fewest = 0;
    while (this.histogram[fewest] === 0) fewest++;
    return fewest;
  }

  private shift(position: number, value: number, by: number): void {
    const { misses, histogram } = this;
    const rows = this.index[position].get(value) ?? NO_ROWS;
    for (let at = 0; at < rows.length; at++) {
      histogram[misses[rows[at]]]--;
      misses[rows[at]] += by;
      histogram[misses[rows[at]]]++;
    }
    this.state.meter.steps += 1 + (rows.length >> 2);
  }
}
