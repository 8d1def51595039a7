import { type Literal, ZERO } from "./literal.js";
import type { Memory, Numbers } from "./memory.js";

/** A trail entry takes this many slots. A *position* is the index of its first slot. */
export const ENTRY = 8;
export const VIEW = 0;
export const VALUE = 1;
export const OLD_VALUE = 2;
/** The position of the view's entry before this one, or -1. */
export const PREVIOUS = 3;
/** One of the causes below, or the id of an `Explainer`. */
export const CAUSE = 4;
export const DETAIL_A = 5;
export const DETAIL_B = 6;
export const LEVEL = 7;

/** A decision of the search, which has no explanation. */
export const DECISION = -1;
/** Follows from one literal, whose view and value are the entry's two details. */
export const BY_LITERAL = -2;
/** Follows from the literals in `reasons` between the two details. */
export const BY_REASONS = -3;
/** Follows from all the decisions so far. */
export const BY_DECISIONS = -4;

/** Gives reasons on demand, so that the many deductions which no conflict touches cost nothing to explain. */
export interface Explainer {
  /**
   * Calls `store.because` with literals that held before `position` and together imply `view ≥ value`. The value may be
   * less than the one deduced. `a` and `b` are the details that were passed to `Store.set`.
   */
  explain(view: number, value: number, a: number, b: number, position: number): void;
}

/** The bounds of every variable, with a trail that records each change and its cause. */
export class Store {
  /** Each view's lower bound. The array is replaced only while variables are being added. */
  lower: Numbers = new Int32Array(64);
  /** Lower bounds at the root level, which need no explanation. */
  root: Numbers = new Int32Array(64);
  /** The position of each view's latest entry, or -1. */
  latest: Int32Array = new Int32Array(64);
  viewCount = 0;

  trail: Numbers = new Int32Array(64 * ENTRY);
  trailEnd = 0;
  /** The number of open decisions. */
  level = 0;
  /**
   * The level whose bounds are taken as given, and need no explanation. It is 0, or 1 while the engine is confined to a
   * subproblem.
   */
  rootLevel = 0;

  /** Literals as pairs of view and value. */
  reasons: Numbers = new Int32Array(256);
  reasonsEnd = 0;
  private reasonStart = 0;

  /** Set by a change that would empty a domain. That change is left just past the end of the trail. */
  failed = false;
  /** The bound that the failed change asked for, which may not fit in the trail. */
  failedValue = 0;
  /** Ticks of work, each about one iteration of an inner loop, since the search last read and reset this. */
  work = 0;
  private readonly explainers: Explainer[] = [];

  /** For each level, where the trail, the reasons and the saved cells stood when the next one was opened. */
  private readonly marks: number[] = [];
  private readonly savedArrays: Int32Array[] = [];
  private readonly savedCells: number[] = [];
  private savedCount = 0;

  /** When `explaining` is false no reason is ever read, and propagators may skip giving them. */
  constructor(
    readonly memory: Memory,
    readonly explaining: boolean,
  ) {
    this.addVariable(0, 0);
  }

  /** Returns the new variable's view. */
  addVariable(min: number, max: number): number {
    const view = this.viewCount;
    if (view === this.lower.length) this.resize(2 * view);
    this.viewCount += 2;
    this.lower[view] = this.root[view] = min;
    this.lower[view + 1] = this.root[view + 1] = 0 - max;
    this.latest[view] = this.latest[view + 1] = -1;
    return view;
  }

  /** Moves to the number width that `memory` now gives. */
  widen(): void {
    this.resize(this.lower.length);
    this.trail = this.memory.numbers(this.trail.length, this.trail);
    this.reasons = this.memory.numbers(this.reasons.length, this.reasons);
  }

  /** Returns the cause by which `set` refers to the explainer. */
  register(explainer: Explainer): number {
    return this.explainers.push(explainer) - 1;
  }

  isTrue(literal: Literal): boolean {
    return this.lower[literal.view] >= literal.value;
  }

  isFalse(literal: Literal): boolean {
    return this.lower[literal.view ^ 1] + literal.value > 0;
  }

  /** Makes `view ≥ value` hold. Returns false if it cannot, and the caller must then stop at once. */
  set(view: number, value: number, cause: number, a: number, b: number): boolean {
    const lower = this.lower;
    const old = lower[view];
    if (value <= old) return true;
    const position = this.trailEnd;
    if (position === this.trail.length) this.trail = this.memory.numbers(2 * position, this.trail);
    const trail = this.trail;
    trail[position + VIEW] = view;
    trail[position + CAUSE] = cause;
    trail[position + DETAIL_A] = a;
    trail[position + DETAIL_B] = b;
    if (value + lower[view ^ 1] > 0) {
      this.failed = true;
      this.failedValue = Math.min(value, 1 - this.root[view ^ 1]);
      return false;
    }
    trail[position + VALUE] = value;
    trail[position + OLD_VALUE] = old;
    trail[position + PREVIOUS] = this.latest[view];
    trail[position + LEVEL] = this.level;
    this.latest[view] = position;
    lower[view] = value;
    this.trailEnd = position + ENTRY;
    return true;
  }

  /** Starts a reason. It takes literals from `because`, and serves every `imply` and `fail` until the next `begin`. */
  begin(): void {
    if (!this.explaining) this.reasonsEnd = 0;
    this.reasonStart = this.reasonsEnd;
  }

  /** Adds `view ≥ value`, which must hold, to the reason. */
  because(view: number, value: number): void {
    if (value <= this.root[view]) return;
    const end = this.reasonsEnd;
    if (end === this.reasons.length) this.reasons = this.memory.numbers(2 * end, this.reasons);
    this.reasons[end] = view;
    this.reasons[end + 1] = value;
    this.reasonsEnd = end + 2;
  }

  /** As `set`, for the current reason. */
  imply(view: number, value: number): boolean {
    return this.set(view, value, BY_REASONS, this.reasonStart, this.reasonsEnd);
  }

  /** Declares that the literals of the current reason cannot all hold. Returns false. */
  fail(): boolean {
    return this.imply(ZERO, 1);
  }

  /** Appends to `reasons` why the view of an entry, or of the failed change, is at least `value`. */
  explain(position: number, value: number): void {
    const trail = this.trail;
    const cause = trail[position + CAUSE];
    const a = trail[position + DETAIL_A];
    const b = trail[position + DETAIL_B];
    if (cause === BY_LITERAL) this.because(a, b);
    else if (cause >= 0) this.explainers[cause].explain(trail[position + VIEW], value, a, b, position);
    else if (cause === BY_REASONS) for (let i = a; i < b; i += 2) this.because(this.reasons[i], this.reasons[i + 1]);
    else if (cause === BY_DECISIONS) {
      for (let at = this.startOf(trail[position + LEVEL]); at >= 0; at -= ENTRY) {
        const atCause = trail[at + CAUSE];
        if (atCause === DECISION || atCause === BY_DECISIONS) this.because(trail[at + VIEW], trail[at + VALUE]);
      }
    }
  }

  /** The position of the entry that made a true literal true, or -1 if it holds at the root. */
  positionOf(view: number, value: number): number {
    const trail = this.trail;
    let position = this.latest[view];
    while (position >= 0 && trail[position + OLD_VALUE] >= value) position = trail[position + PREVIOUS];
    return position;
  }

  /** The view's lower bound just before the entry at `position` was made. */
  lowerBefore(view: number, position: number): number {
    const trail = this.trail;
    let value = this.lower[view];
    for (let at = this.latest[view]; at >= position; at = trail[at + PREVIOUS]) value = trail[at + OLD_VALUE];
    return value;
  }

  /** Writes a cell of a propagator's own state, so that backtracking restores it. */
  write(array: Int32Array, index: number, value: number): void {
    if (this.level > 0) {
      const count = this.savedCount++;
      this.savedArrays[count] = array;
      this.savedCells[2 * count] = index;
      this.savedCells[2 * count + 1] = array[index];
    }
    array[index] = value;
  }

  openLevel(): void {
    const at = 3 * this.level++;
    this.marks[at] = this.trailEnd;
    this.marks[at + 1] = this.reasonsEnd;
    this.marks[at + 2] = this.savedCount;
  }

  /** The position of the decision that opened a level above 0. */
  startOf(level: number): number {
    return this.marks[3 * level - 3];
  }

  /** Restores the bound from before an entry, which must be its view's latest. The entry stays until `backtrack` drops it. */
  undoEntry(position: number): void {
    const trail = this.trail;
    const view = trail[position + VIEW];
    this.lower[view] = trail[position + OLD_VALUE];
    this.latest[view] = trail[position + PREVIOUS];
  }

  /** Undoes every level above the given one. */
  backtrack(level: number): void {
    const { trail, lower, latest, marks, savedCells } = this;
    const end = marks[3 * level];
    for (let position = this.trailEnd - ENTRY; position >= end; position -= ENTRY) {
      const view = trail[position + VIEW];
      lower[view] = trail[position + OLD_VALUE];
      latest[view] = trail[position + PREVIOUS];
    }
    const savedCount = marks[3 * level + 2];
    for (let i = this.savedCount - 1; i >= savedCount; i--)
      this.savedArrays[i][savedCells[2 * i]] = savedCells[2 * i + 1];
    this.savedCount = savedCount;
    this.trailEnd = end;
    this.reasonsEnd = marks[3 * level + 1];
    this.level = level;
    this.failed = false;
  }

  /** At level 0, makes the present bounds permanent and empties the trail. */
  commit(): void {
    this.assumeFrom(0);
    this.trailEnd = this.reasonsEnd = 0;
  }

  /**
   * At the root level, makes root bounds of the entries from `start` on. They stay on the trail, so that they can be
   * undone.
   */
  assumeFrom(start: number): void {
    for (let position = start; position < this.trailEnd; position += ENTRY) {
      const view = this.trail[position + VIEW];
      this.root[view] = this.lower[view];
      this.latest[view] = -1;
    }
  }

  /** Undoes `assumeFrom`. Call it just before backtracking to level 0. */
  retractAssumptions(): void {
    const { trail, root } = this;
    for (let position = this.trailEnd - ENTRY; position >= this.startOf(1); position -= ENTRY)
      root[trail[position + VIEW]] = trail[position + OLD_VALUE];
  }

  /**
   * Merges the current level's entries before `end` into one for each view, and returns the number of slots freed. Bounds
   * that creep across a huge range thus take bounded memory, at the price of the level's reasons.
   */
  condense(end: number): number {
    const { trail, latest, trailEnd } = this;
    const start = this.level === 0 ? 0 : this.startOf(this.level) + ENTRY;
    for (let from = trailEnd - ENTRY; from >= start; from -= ENTRY) latest[trail[from + VIEW]] = trail[from + PREVIOUS];
    let to = start;
    for (let from = start; from < trailEnd; from += ENTRY) {
      const view = trail[from + VIEW];
      if (from < end && latest[view] >= start) {
        trail[latest[view] + VALUE] = trail[from + VALUE];
        continue;
      }
      trail.copyWithin(to, from, from + ENTRY);
      trail[to + PREVIOUS] = latest[view];
      trail[to + CAUSE] = BY_DECISIONS;
      latest[view] = to;
      to += ENTRY;
    }
    this.trailEnd = to;
    this.reasonsEnd = this.level === 0 ? 0 : this.marks[3 * this.level - 2];
    return trailEnd - to;
  }

  private resize(views: number): void {
    this.lower = this.memory.numbers(views, this.lower);
    this.root = this.memory.numbers(views, this.root);
    this.latest = this.memory.integers(views, this.latest);
  }
}
