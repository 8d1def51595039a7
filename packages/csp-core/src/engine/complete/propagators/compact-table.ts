import { ZERO } from "../kernel/literal.js";
import type { Propagator, Triggers } from "../kernel/propagator.js";
import type { Explainer, Store } from "../kernel/store.js";
import type { Term } from "../kernel/term.js";
import { identity } from "./sort-by-key.js";

/** In place of a cell, says that no row is left. */
const NO_ROW = -1;

/** A table's rows by the values they hold. A *cell* is one value of one column. Tables with the same rows share this. */
export interface RowSets {
  readonly rowCount: number;
  /** Column c has the cells from `starts[c]` to `starts[c + 1]`. */
  readonly starts: Int32Array;
  readonly values: Int32Array;
  /** For each cell, a bit for each row that holds it. */
  readonly bits: Int32Array;
}

/** The direct-encoded terms form one of a table's rows. This is the Compact-Table algorithm of Demeulenaere and others (2016). */
export class CompactTable implements Propagator, Explainer {
  readonly costly = false;
  private readonly words: number;
  /** A bit for each row that is still possible. */
  private readonly rows: Int32Array;
  /** The words of `rows`, those that are not zero first. */
  private readonly wordOrder: Int32Array;
  /** Each column's cells, those that were present at the last run first. */
  private readonly cellOrder: Int32Array;
  /** How many cells each column had at the last run, and then how many words are not zero. */
  private readonly counts: Int32Array;
  /** For each cell, the word where it last found a row. */
  private readonly residues: Int32Array;
  private readonly mask: Int32Array;
  private readonly cause: number;

  /**
   * `valueLiterals` has each cell's value literal, or ZERO for a value that is out of reach. The terms have no other
   * values.
   */
  constructor(
    private readonly store: Store,
    private readonly terms: readonly Term[],
    private readonly valueLiterals: Int32Array,
    private readonly table: RowSets,
  ) {
    const { rowCount, starts, values } = table;
    this.words = Math.ceil(rowCount / 32);
    this.counts = new Int32Array(terms.length + 1);
    for (let column = 0; column < terms.length; column++) this.counts[column] = starts[column + 1] - starts[column];
    this.counts[terms.length] = this.words;
    this.rows = new Int32Array(this.words).fill(-1);
    this.rows[this.words - 1] = -1 >>> (32 * this.words - rowCount);
    this.wordOrder = identity(this.words);
    this.cellOrder = identity(values.length);
    this.residues = new Int32Array(values.length);
    this.mask = new Int32Array(this.words);
    this.cause = store.register(this);
  }

  subscribe(on: Triggers): void {
    for (const term of this.terms) on.domain(term);
  }

  propagate(): boolean {
    const { store, counts } = this;
    const arity = this.terms.length;
    let changed = store.level === 0;
    for (let column = 0; column < arity; column++) {
      if (!this.update(column)) continue;
      if (counts[arity] === 0) return store.set(ZERO, 1, this.cause, NO_ROW, NO_ROW);
      changed = true;
    }
    for (let column = 0; changed && column < arity; column++)
      if (counts[column] > 1 && !this.filter(column)) return false;
    return true;
  }

  /** Cites enough lost values of the other columns to rule out every row that holds the cell. */
  explain(_view: number, _value: number, cell: number, ownColumn: number, position: number): void {
    const { store, mask, valueLiterals, words } = this;
    const { starts, bits } = this.table;
    for (let word = 0; word < words; word++) mask[word] = cell === NO_ROW ? -1 : bits[cell * words + word];
    for (let other = 0; other < valueLiterals.length; other++)
      if (store.root[valueLiterals[other] ^ 1] === 0) this.strike(other, 0);
    for (let column = 0; column < this.terms.length; column++) {
      if (column === ownColumn) continue;
      const end = starts[column + 1];
      let chosen = starts[column];
      while (chosen < end && store.lowerBefore(valueLiterals[chosen], position) === 0) chosen++;
      if (chosen < end) {
        if (this.strike(chosen, -1)) store.because(valueLiterals[chosen], 1);
        continue;
      }
      for (let other = starts[column]; other < end; other++) {
        if (store.lowerBefore(valueLiterals[other] ^ 1, position) === 0 && this.strike(other, 0))
          store.because(valueLiterals[other] ^ 1, 0);
      }
    }
    store.work += valueLiterals.length * (4 + (words >> 1));
  }

  /** Clears the cell's rows from the mask, or all others if `flip` is -1. Says whether any was still there. */
  private strike(cell: number, flip: number): boolean {
    const { mask, words } = this;
    const bits = this.table.bits;
    let struck = 0;
    for (let word = 0; word < words; word++) {
      const hit = mask[word] & (bits[cell * words + word] ^ flip);
      struck |= hit;
      mask[word] ^= hit;
    }
    return struck !== 0;
  }

  /** Drops the rows of the values that a column has lost since the last run. Says whether it lost any. */
  private update(column: number): boolean {
    const { store, cellOrder, valueLiterals, counts } = this;
    const lower = store.lower;
    const start = this.table.starts[column];
    const oldEnd = start + counts[column];
    let end = oldEnd;
    for (let at = oldEnd - 1; at >= start; at--) {
      const cell = cellOrder[at];
      if (lower[valueLiterals[cell] ^ 1] < 0) continue;
      cellOrder[at] = cellOrder[--end];
      cellOrder[end] = cell;
    }
    store.work += oldEnd - start;
    if (end === oldEnd) return false;
    store.write(counts, column, end - start);
    if (oldEnd - end < end - start) this.keepRows(end, oldEnd, -1);
    else this.keepRows(start, end, 0);
    return true;
  }

  /** Keeps the rows that hold one of a run of `cellOrder`, or those that hold none if `flip` is -1. */
  private keepRows(from: number, to: number, flip: number): void {
    const { store, rows, wordOrder, cellOrder, counts, words } = this;
    const bits = this.table.bits;
    const arity = this.terms.length;
    let live = counts[arity];
    store.work += live * (2 + to - from);
    for (let i = live - 1; i >= 0; i--) {
      const word = wordOrder[i];
      let union = 0;
      for (let at = from; at < to; at++) union |= bits[cellOrder[at] * words + word];
      const kept = rows[word] & (union ^ flip);
      if (kept === rows[word]) continue;
      store.write(rows, word, kept);
      if (kept !== 0) continue;
      wordOrder[i] = wordOrder[--live];
      wordOrder[live] = word;
    }
    if (live !== counts[arity]) store.write(counts, arity, live);
  }

  /** Removes the column's values that have no row left. */
  private filter(column: number): boolean {
    const { store, rows, wordOrder, cellOrder, residues, counts, words } = this;
    const bits = this.table.bits;
    const live = counts[this.terms.length];
    const start = this.table.starts[column];
    let end = start + counts[column];
    store.work += 2 * counts[column];
    for (let at = end - 1; at >= start; at--) {
      const cell = cellOrder[at];
      const offset = cell * words;
      if ((rows[residues[cell]] & bits[offset + residues[cell]]) !== 0) continue;
      let i = 0;
      while (i < live && (rows[wordOrder[i]] & bits[offset + wordOrder[i]]) === 0) i++;
      store.work += i;
      if (i < live) {
        residues[cell] = wordOrder[i];
        continue;
      }
      if (!store.set(this.valueLiterals[cell] ^ 1, 0, this.cause, cell, column)) return false;
      cellOrder[at] = cellOrder[--end];
      cellOrder[end] = cell;
    }
    if (end - start !== counts[column]) store.write(counts, column, end - start);
    return true;
  }
}
