import type { Work, WorkMeter } from "@puzzled/runtime";
import type { Bounds } from "../model/bounds.js";
import { domainSize, valueAt } from "../model/domain.js";
import type { Model } from "../model/types.js";

/**
 * Minimise row 0 subject to every other row being at most 0, where row r is `constants[r] + Σ coefficient × column`.
 * The columns come in blocks, one for each variable: a column, or *share*, is the indicator of `variable = value`
 * relaxed to a fraction. The shares of a block are at least 0 and add up to 1.
 */
export interface LinearProgram {
  readonly constants: Float64Array;
  /** For each row, the constraint of the model that it comes from, or a negative number. */
  readonly sources: Int32Array;
  /** Block b is the columns from `blockStarts[b]` to `blockStarts[b + 1]`. */
  readonly blockStarts: Int32Array;
  /** Column c is the entries from `columnStarts[c]` to `columnStarts[c + 1]`. */
  readonly columnStarts: Int32Array;
  readonly rows: Int32Array;
  readonly coefficients: Float64Array;
}

export const OBJECTIVE_ROW = 0;

/** Past this, the program is too large to be of use in time. */
const MAX_PACKED_ENTRIES = 1_500_000;
const BYTES_PER_ENTRY = 64;
const ENTRIES_PER_RESERVATION = 1 << 14;

/** What the rows say of one variable. */
interface Block {
  /** Pairs of row and coefficient. */
  readonly linear: number[];
  /** For each of its values by rank, likewise. Empty if it appears only linearly, and then its two extremes are enough. */
  readonly byRank: (number[] | undefined)[];
}

export class ProgramBuilder {
  entryCount = 0;
  private readonly constants: number[] = [0];
  private readonly sources: number[] = [-1];
  private readonly blocks = new Map<number, Block>();
  /** The ranges of the variables that follow the model's own. */
  private readonly extras: Bounds[] = [];
  /** False once a number has been too large to be exact. */
  private exact = true;

  constructor(
    private readonly model: Model,
    private readonly reserve: (bytes: number) => void,
  ) {}

  /** Adds the row `0 ≤ max`, to whose left side terms are then added. */
  addRow(max: number, source: number): number {
    this.sources.push(source);
    this.count();
    return this.constants.push(0 - max) - 1;
  }

  addVariable(range: Bounds): number {
    return this.model.variableCount + this.extras.push(range) - 1;
  }

  addConstant(row: number, constant: number): void {
    this.constants[row] += constant;
    this.exact &&= Number.isSafeInteger(constant) && Number.isSafeInteger(this.constants[row]);
  }

  addLinear(row: number, variable: number, coefficient: number): void {
    this.blockOf(variable).linear.push(row, coefficient);
    this.count();
  }

  /** Adds the coefficient to the row where the variable takes the value of this rank in its domain. */
  addIndicator(row: number, variable: number, rank: number, coefficient: number): void {
    if (coefficient === 0) return;
    const { byRank } = this.blockOf(variable);
    byRank[rank] ??= [];
    byRank[rank].push(row, coefficient);
    this.count();
  }

  /** Undefined if the program is too large, or its numbers are. */
  *build(meter: WorkMeter): Work<LinearProgram | undefined> {
    const blockStarts = [0];
    const columnStarts = [0];
    const rows: number[] = [];
    const coefficients: number[] = [];
    const add = (row: number, coefficient: number): void => {
      this.exact &&= Number.isSafeInteger(coefficient);
      if (coefficient === 0) return;
      rows.push(row);
      coefficients.push(coefficient);
      this.count();
    };
    for (const [variable, { linear, byRank }] of this.blocks) {
      const values = this.valuesOf(variable, byRank.length > 0);
      // Measuring from the least value keeps the coefficients small.
      for (let i = 0; i < linear.length; i += 2) this.addConstant(linear[i], linear[i + 1] * values[0]);
      for (const [rank, value] of values.entries()) {
        const own = byRank[rank] ?? [];
        for (let i = 0; i < linear.length; i += 2) add(linear[i], linear[i + 1] * (value - values[0]));
        for (let i = 0; i < own.length; i += 2) add(own[i], own[i + 1]);
        columnStarts.push(rows.length);
        if (meter.spend(10 + 2 * (linear.length + own.length))) yield;
        if (rows.length + columnStarts.length > MAX_PACKED_ENTRIES) return undefined;
      }
      blockStarts.push(columnStarts.length - 1);
    }
    if (!this.exact) return undefined;
    return {
      constants: new Float64Array(this.constants),
      sources: new Int32Array(this.sources),
      blockStarts: new Int32Array(blockStarts),
      columnStarts: new Int32Array(columnStarts),
      rows: new Int32Array(rows),
      coefficients: new Float64Array(coefficients),
    };
  }

  private valuesOf(variable: number, all: boolean): number[] {
    const { model } = this;
    if (all) return Array.from({ length: domainSize(model, variable) }, (_, rank) => valueAt(model, variable, rank));
    const { min, max } = this.extras[variable - model.variableCount] ?? {
      min: model.min[variable],
      max: model.max[variable],
    };
    return min === max ? [min] : [min, max];
  }

  private blockOf(variable: number): Block {
    const block = this.blocks.get(variable) ?? { linear: [], byRank: [] };
    this.blocks.set(variable, block);
    return block;
  }

  private count(): void {
    if (++this.entryCount % ENTRIES_PER_RESERVATION === 0) this.reserve(BYTES_PER_ENTRY * ENTRIES_PER_RESERVATION);
  }
}
