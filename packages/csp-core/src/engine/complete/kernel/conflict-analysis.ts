import { BY_DECISIONS, CAUSE, DECISION, ENTRY, LEVEL, type Store, VIEW } from "./store.js";

/** A trail entry's state in one analysis: in the conflict (marked), implied by marked ones (redundant), or neither. */
const UNSEEN = 0;
const MARKED = 1;
const REDUNDANT = 2;
const NEEDED = 3;

const MAX_MINIMIZE_DEPTH = 12;

/** Is told of each literal that took part in a conflict, so that branching can favour it. */
export interface ConflictListener {
  bump(view: number, value: number): void;
}

/**
 * Turns a failure into a clause that prevents it, by resolving back to the first unique implication point and then dropping
 * literals that the others imply. This is the lazy clause generation of Ohrimenko, Stuckey and Codish, on bounds.
 */
export class ConflictAnalysis {
  /** The result of `analyze`, laid out for `Clauses.learn`. It may have a single literal. */
  readonly clause: number[] = [];
  /** The lowest level at which the clause forces its first literal. */
  assertLevel = 0;
  /** The literal block distance: the number of levels that the clause spans. */
  lbd = 0;

  /** For each entry, its state, and how much of its bound the conflict relies on. */
  private states = new Uint8Array(0);
  private needs: Float64Array = new Float64Array(0);
  private readonly touched: number[] = [];
  /** Marked entries below the conflict's level. */
  private readonly earlier: number[] = [];
  private pending = 0;
  private readonly levelStamps: number[] = [];
  private readonly strongest: Int32Array;
  private stamp = 0;

  constructor(
    private readonly store: Store,
    private readonly listener: ConflictListener,
  ) {
    this.strongest = store.memory.integers(store.viewCount);
  }

  /**
   * Returns the level that the store's failure belongs to. If that is above `floor`, it builds a clause, and leaves the
   * bounds partly undone, so the caller must backtrack below that level next.
   */
  analyze(floor: number): number {
    const store = this.store;
    const base = store.reasonsEnd;
    const view = store.trail[store.trailEnd + VIEW];
    store.because(view ^ 1, 1 - store.failedValue);
    store.explain(store.trailEnd, store.failedValue);
    let level = 0;
    for (let i = base; i < store.reasonsEnd; i += 2) {
      const position = store.positionOf(store.reasons[i], store.reasons[i + 1]);
      if (position >= 0) level = Math.max(level, store.trail[position + LEVEL]);
    }
    if (level <= floor) return level;

    this.prepare();
    let position = store.trailEnd;
    for (;;) {
      this.markReasons(base, level);
      do {
        position -= ENTRY;
        // Otherwise each look-up would walk past all later changes of its view, which is quadratic where bounds creep.
        store.undoEntry(position);
      } while (this.states[position / ENTRY] === UNSEEN);
      const need = this.needs[position / ENTRY];
      this.listener.bump(store.trail[position + VIEW], need);
      if (--this.pending === 0) break;
      store.explain(position, need);
    }
    this.buildClause(position);
    store.work += 12 * this.touched.length;
    for (const entry of this.touched) this.states[entry] = UNSEEN;
    return level;
  }

  private prepare(): void {
    const { trail, memory, level } = this.store;
    if (this.states.length < trail.length / ENTRY) {
      this.states = new Uint8Array(trail.length / ENTRY);
      this.needs = memory.doubles(trail.length / ENTRY, this.needs);
    }
    while (this.levelStamps.length <= level) this.levelStamps.push(0);
    this.touched.length = this.earlier.length = this.clause.length = 0;
  }

  /** Marks the trail entries behind the reasons from `base` on, and takes those reasons off the store. */
  private markReasons(base: number, level: number): void {
    const { store, states, needs } = this;
    const { reasons, reasonsEnd, trail } = store;
    for (let i = base; i < reasonsEnd; i += 2) {
      const value = reasons[i + 1];
      const position = store.positionOf(reasons[i], value);
      if (position < 0) continue;
      const entry = position / ENTRY;
      if (states[entry] === MARKED) {
        if (value > needs[entry]) needs[entry] = value;
        continue;
      }
      states[entry] = MARKED;
      needs[entry] = value;
      this.touched.push(entry);
      if (trail[position + LEVEL] === level) this.pending++;
      else this.earlier.push(position);
    }
    store.work += 4 + reasonsEnd - base;
    store.reasonsEnd = base;
  }

  private buildClause(pivot: number): void {
    const { clause, earlier, needs, levelStamps, strongest } = this;
    const trail = this.store.trail;
    let stamp = ++this.stamp;
    for (const position of earlier) levelStamps[trail[position + LEVEL]] = stamp;
    let kept = 0;
    for (const position of earlier) {
      this.listener.bump(trail[position + VIEW], needs[position / ENTRY]);
      if (!this.followsFromRest(position, needs[position / ENTRY], 0)) earlier[kept++] = position;
    }
    earlier.length = kept;

    // Of several bounds on one view only the latest counts.
    stamp = ++this.stamp;
    earlier.push(pivot);
    for (const position of earlier) strongest[trail[position + VIEW]] = -1;
    for (const position of earlier) {
      const view = trail[position + VIEW];
      if (position > strongest[view]) strongest[view] = position;
    }
    earlier.pop();
    clause.push(trail[pivot + VIEW] ^ 1, 1 - needs[pivot / ENTRY]);
    this.assertLevel = 0;
    this.lbd = 1;
    for (const position of earlier) {
      const view = trail[position + VIEW];
      if (strongest[view] !== position) continue;
      const level = trail[position + LEVEL];
      if (levelStamps[level] !== stamp) this.lbd++;
      levelStamps[level] = stamp;
      const value = 1 - needs[position / ENTRY];
      if (level > this.assertLevel && clause.length > 2) {
        clause.push(clause[2], clause[3]);
        clause[2] = view ^ 1;
        clause[3] = value;
      } else clause.push(view ^ 1, value);
      this.assertLevel = Math.max(this.assertLevel, level);
    }
  }

  /** Whether marked entries before this one imply that its view is at least `value`. */
  private followsFromRest(position: number, value: number, depth: number): boolean {
    const { store, states, needs } = this;
    const trail = store.trail;
    const cause = trail[position + CAUSE];
    if (cause === DECISION || cause === BY_DECISIONS || depth > MAX_MINIMIZE_DEPTH) return false;
    const base = store.reasonsEnd;
    store.explain(position, value);
    const end = store.reasonsEnd;
    store.work += 6 + end - base;
    let follows = true;
    for (let i = base; i < end && follows; i += 2) {
      const need = store.reasons[i + 1];
      const at = store.positionOf(store.reasons[i], need);
      if (at < 0) continue;
      const entry = at / ENTRY;
      if (states[entry] !== UNSEEN) {
        follows = states[entry] !== NEEDED && needs[entry] >= need;
        continue;
      }
      follows = this.levelStamps[trail[at + LEVEL]] === this.stamp && this.followsFromRest(at, need, depth + 1);
      states[entry] = follows ? REDUNDANT : NEEDED;
      needs[entry] = need;
      this.touched.push(entry);
    }
    store.reasonsEnd = base;
    return follows;
  }
}
