import { lowerBound, sortedSet } from "../../model/domain.js";
import { type Literal, not, ZERO } from "../kernel/literal.js";
import type { Term } from "../kernel/term.js";
import { CompactTable, type RowSets } from "../propagators/compact-table.js";
import type { Encoder } from "./encoder.js";
import type { Selections } from "./selections.js";

/** A column that spans more values than this, and many more than it holds, is direct-encoded by rank instead. */
const MAX_SPARSE_SPAN = 512;
const MAX_BIT_WORDS = 1 << 23;
/** From this many rows on, a table is examined for fixed columns and for a key before it is indexed. */
const MIN_LARGE_TABLE = 1024;
/** A table of pairs with at most this many rows becomes a clause for each value. */
const MAX_CLAUSAL_PAIRS = 512;

/** Posts tables of allowed rows, indexing each list of rows once however many constraints use it. */
export class Tables {
  private readonly indexed = new Map<Int32Array, RowSets>();

  constructor(
    private readonly encoder: Encoder,
    private readonly selections: Selections,
  ) {}

  post(terms: readonly Term[], tuples: Int32Array): void {
    const encoder = this.encoder;
    const arity = terms.length;
    const rowCount = tuples.length / arity;
    if (rowCount >= MIN_LARGE_TABLE && terms.some((term) => term.fixed) && !terms.every((term) => term.fixed)) {
      this.post(
        terms.filter((term) => !term.fixed),
        this.rowsMatchingFixed(terms, tuples),
      );
      return;
    }
    const known = this.indexed.get(tuples);
    const shared = known?.rowCount === rowCount ? known : undefined;
    const columns = terms.map((_, column) =>
      shared
        ? shared.values.subarray(shared.starts[column], shared.starts[column + 1])
        : this.valuesIn(tuples, arity, column),
    );
    terms.forEach((term, column) => {
      encoder.restrictTo(term, columns[column]);
    });
    if (arity === 1 || encoder.store.failed) return;
    const isKey = (values: Int32Array, column: number): boolean =>
      values.length === rowCount && terms[column].span <= 2 * rowCount;
    const key = rowCount >= MIN_LARGE_TABLE ? columns.findIndex(isKey) : -1;
    if (key >= 0) {
      this.postByKey(terms, tuples, key, columns[key]);
      return;
    }
    if (columns.reduce((cells, values) => cells + values.length, 0) * Math.ceil(rowCount / 32) > MAX_BIT_WORDS) {
      const row = encoder.newTerm(0, rowCount - 1);
      this.postByRow(terms, tuples, row);
      return;
    }
    const valueLiterals = terms.map((term, column) => this.valueLiteralsFor(term, columns[column]));
    if (arity === 2 && rowCount <= MAX_CLAUSAL_PAIRS) {
      this.postSupports(tuples, columns, valueLiterals, 0);
      this.postSupports(tuples, columns, valueLiterals, 1);
      return;
    }
    const table = shared ?? this.index(tuples, columns);
    this.indexed.set(tuples, table);
    encoder.spend(20 * table.values.length + rowCount);
    const cells = Int32Array.from(valueLiterals.flatMap(({ valueLiterals }) => valueLiterals));
    encoder.add(
      new CompactTable(
        encoder.store,
        valueLiterals.map(({ term }) => term),
        cells,
        table,
      ),
    );
  }

  /** The rows that agree with the fixed terms, without those terms' columns. */
  private rowsMatchingFixed(terms: readonly Term[], tuples: Int32Array): Int32Array {
    const kept: number[] = [];
    for (let at = 0; at < tuples.length; at += terms.length) {
      this.encoder.spend(terms.length);
      if (terms.some((term, column) => term.fixed && term.min !== tuples[at + column])) continue;
      for (let column = 0; column < terms.length; column++) if (!terms[column].fixed) kept.push(tuples[at + column]);
    }
    return new Int32Array(kept);
  }

  /** For a table in which no two rows share a value of the column `key`: each other column is a lookup by that value. */
  private postByKey(terms: readonly Term[], tuples: Int32Array, key: number, keyValues: Int32Array): void {
    const { encoder } = this;
    const rowStarts = new Map<number, number>();
    for (let at = 0; at < tuples.length; at += terms.length) {
      encoder.spend(20);
      rowStarts.set(tuples[at + key], at);
    }
    encoder.encodeValues(terms[key], Number.POSITIVE_INFINITY);
    encoder.restrictTo(terms[key], keyValues);
    terms.forEach((term, column) => {
      if (column !== key)
        this.selections.postLookup(terms[key], (value) => tuples[(rowStarts.get(value) ?? 0) + column], term);
    });
  }

  /** For a table with too many different values for bit sets: a variable names the row, which is the first of its kind. */
  private postByRow(terms: readonly Term[], tuples: Int32Array, row: Term): void {
    const { encoder } = this;
    const arity = terms.length;
    terms.forEach((term, column) => {
      this.selections.postLookup(row, (position) => tuples[position * arity + column], term);
    });
    encoder.encodeValues(row, Number.POSITIVE_INFINITY);
    const seen = new Set<string>();
    for (let position = 0; position * arity < tuples.length; position++) {
      const key = tuples.subarray(position * arity, (position + 1) * arity).join();
      if (seen.has(key)) encoder.require(not(encoder.equals(row, position)));
      seen.add(key);
      encoder.spend(50 * arity);
    }
  }

  private valuesIn(tuples: Int32Array, arity: number, column: number): Int32Array {
    const values = new Set<number>();
    for (let at = column; at < tuples.length; at += arity) {
      values.add(tuples[at]);
      this.encoder.spend(4);
    }
    return sortedSet([...values]);
  }

  /** A direct-encoded term that stands for the column, and its value literal for each of the column's values, or ZERO if it lacks that one. */
  private valueLiteralsFor(term: Term, values: Int32Array): Column {
    const encoder = this.encoder;
    if (term.directEncoded || term.span <= Math.max(MAX_SPARSE_SPAN, 2 * values.length)) {
      encoder.encodeValues(term, Number.POSITIVE_INFINITY);
      encoder.restrictTo(term, values);
      return {
        term,
        valueLiterals: Array.from(values, (value) => (term.has(value) ? term.valueLiteral(value) : ZERO)),
      };
    }
    const rank = encoder.newTerm(0, values.length - 1);
    encoder.encodeValues(rank, Number.POSITIVE_INFINITY);
    this.selections.postLookup(rank, (position) => values[position], term);
    return { term: rank, valueLiterals: Array.from(values, (_, position) => rank.valueLiteral(position)) };
  }

  /** Each value of one column of pairs needs one of its partners in the other. */
  private postSupports(
    tuples: Int32Array,
    columns: readonly Int32Array[],
    valueLiterals: readonly Column[],
    column: number,
  ): void {
    const other = 1 - column;
    const clauses: Literal[][] = valueLiterals[column].valueLiterals.map((view) => [not({ view, value: 1 })]);
    for (let at = 0; at < tuples.length; at += 2) {
      const partner = valueLiterals[other].valueLiterals[lowerBound(columns[other], tuples[at + other])];
      clauses[lowerBound(columns[column], tuples[at + column])].push({ view: partner, value: 1 });
    }
    for (const clause of clauses) this.encoder.clause(clause);
  }

  private index(tuples: Int32Array, columns: readonly Int32Array[]): RowSets {
    const arity = columns.length;
    const rowCount = tuples.length / arity;
    const words = Math.ceil(rowCount / 32);
    const starts = new Int32Array(arity + 1);
    for (let column = 0; column < arity; column++) starts[column + 1] = starts[column] + columns[column].length;
    const values = new Int32Array(starts[arity]);
    const bits = this.encoder.store.memory.integers(values.length * words);
    for (let column = 0; column < arity; column++) {
      values.set(columns[column], starts[column]);
      for (let row = 0; row < rowCount; row++) {
        const cell = starts[column] + lowerBound(columns[column], tuples[row * arity + column]);
        bits[cell * words + (row >> 5)] |= 1 << (row & 31);
        this.encoder.spend(6);
      }
    }
    return { rowCount, starts, values, bits };
  }
}

interface Column {
  readonly term: Term;
  readonly valueLiterals: readonly number[];
}

/** For each row, the literals that say the terms take its values. */
export function* rowLiterals(encoder: Encoder, terms: readonly Term[], tuples: Int32Array): Generator<Literal[]> {
  for (let at = 0; at < tuples.length; at += terms.length)
    yield terms.map((term, column) => encoder.equals(term, tuples[at + column]));
}
