import type { Memory, Numbers } from "./memory.js";

/** A watch takes this many slots. */
export const WATCH = 4;
/** The bound at which the watched literal turns false. */
export const THRESHOLD = 0;
/** Another literal of the clause. While it is true, the clause need not be read. */
export const BLOCKER_VIEW = 1;
export const BLOCKER_VALUE = 2;
/** The clause, or BINARY when the blocker is all the rest of it. */
export const CLAUSE = 3;
export const BINARY = -1;

/** A growing list of watches for each view, all in one pool. */
export class Watches {
  pool: Numbers = new Int32Array(256);
  /** For each view, where its list starts and ends in the pool. */
  spans: Int32Array = new Int32Array(0);
  private limits: Int32Array = new Int32Array(0);
  private poolEnd = 0;

  constructor(private readonly memory: Memory) {}

  /** Catches up with the store's capacity and number width. */
  fit(views: number): void {
    this.spans = this.memory.integers(2 * views, this.spans);
    this.limits = this.memory.integers(views, this.limits);
    if (this.memory.wide) this.pool = this.memory.numbers(this.pool.length, this.pool);
  }

  /** Watches for `view ≥ value` turning false. May replace `pool`, but moves no other list. */
  add(view: number, value: number, blockerView: number, blockerValue: number, clause: number): void {
    const list = view ^ 1;
    if (this.spans[2 * list + 1] === this.limits[list]) this.relocate(list);
    const at = this.spans[2 * list + 1];
    const pool = this.pool;
    pool[at + THRESHOLD] = 1 - value;
    pool[at + BLOCKER_VIEW] = blockerView;
    pool[at + BLOCKER_VALUE] = blockerValue;
    pool[at + CLAUSE] = clause;
    this.spans[2 * list + 1] = at + WATCH;
  }

  /** Renames every clause from `first` on, dropping the watches of those for which `rename` gives undefined. */
  renameClauses(first: number, rename: (clause: number) => number | undefined): void {
    for (let view = 0; view < this.limits.length; view++) this.renameClausesOn(view, first, rename);
  }

  /** As `renameClauses`, for the watches of literals on one view. */
  renameClausesOn(view: number, first: number, rename: (clause: number) => number | undefined): void {
    const { pool, spans } = this;
    const list = 2 * (view ^ 1);
    let to = spans[list];
    for (let from = to; from < spans[list + 1]; from += WATCH) {
      const clause = pool[from + CLAUSE] < first ? pool[from + CLAUSE] : rename(pool[from + CLAUSE]);
      if (clause === undefined) continue;
      for (let slot = 0; slot < CLAUSE; slot++) pool[to + slot] = pool[from + slot];
      pool[to + CLAUSE] = clause;
      to += WATCH;
    }
    spans[list + 1] = to;
  }

  private relocate(list: number): void {
    const start = this.spans[2 * list];
    const length = this.spans[2 * list + 1] - start;
    const to = this.poolEnd;
    this.poolEnd += Math.max(2 * WATCH, 2 * length);
    if (this.poolEnd > this.pool.length) this.pool = this.memory.numbers(2 * this.poolEnd, this.pool);
    const pool = this.pool;
    for (let i = 0; i < length; i++) pool[to + i] = pool[start + i];
    this.spans[2 * list] = to;
    this.spans[2 * list + 1] = to + length;
    this.limits[list] = this.poolEnd;
  }
}
