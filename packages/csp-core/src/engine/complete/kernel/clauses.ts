import { FALSE } from "./literal.js";
import type { Numbers } from "./memory.js";
import { BY_LITERAL, CAUSE, DETAIL_A, ENTRY, type Explainer, type Store } from "./store.js";
import { BINARY, BLOCKER_VALUE, BLOCKER_VIEW, CLAUSE, THRESHOLD, WATCH, Watches } from "./watches.js";

/** A clause's header: its length in slots, with the header. */
const LENGTH = 0;
/** Where the last search for a new watch ended. */
const CURSOR = 1;
/** For a learned clause, the number of levels it spanned. Fewer is better. */
const LBD = 2;
/** How many clauses had been learned when this one last explained something. */
const LAST_USE = 3;
/** The two watched literals come first, as pairs of view and value. */
const FIRST = 4;
const SECOND = 6;
const REST = 8;

const FIRST_QUOTA = 1500;
const QUOTA_GROWTH = 150;
const MAX_QUOTA = 30_000;
const MAX_LEARNED_SLOTS = 1 << 23;
/** A clause whose LBD is at most this ages more slowly. */
const LOW_LBD = 4;

/** Disjunctions of literals, given or learned, each propagated by watching two of its literals. */
export class Clauses implements Explainer {
  readonly watches: Watches;
  private arena: Numbers = new Int32Array(256);
  private arenaEnd = 0;
  private firstLearned = -1;
  private learnedEver = 0;
  private learnedKept = 0;
  private quota = FIRST_QUOTA;
  private readonly cause: number;

  constructor(private readonly store: Store) {
    this.cause = store.register(this);
    this.watches = new Watches(store.memory);
    this.fit();
  }

  /** Catches up with the store's capacity and number width. */
  fit(): void {
    const { memory, lower } = this.store;
    this.watches.fit(lower.length);
    if (memory.wide) this.arena = memory.numbers(this.arena.length, this.arena);
  }

  /** Adds two or more literals, as pairs of view and value, no two on one view. Returns the clause, or BINARY. */
  add(literals: readonly number[]): number {
    const clause = literals.length === 4 ? BINARY : this.allocate(literals);
    this.watches.add(literals[0], literals[1], literals[2], literals[3], clause);
    this.watches.add(literals[2], literals[3], literals[0], literals[1], clause);
    return clause;
  }

  /** Adds a clause whose literals are all false but the first, the second being the latest, and makes the first true. */
  learn(literals: readonly number[], lbd: number): void {
    if (this.firstLearned < 0) this.firstLearned = this.arenaEnd;
    if (this.learnedKept >= this.quota || this.arenaEnd - this.firstLearned > MAX_LEARNED_SLOTS) {
      this.forget();
      this.quota = Math.max(Math.min(this.quota + QUOTA_GROWTH, MAX_QUOTA), this.learnedKept + FIRST_QUOTA / 2);
    }
    // A binary clause lives in the watches alone, where `forgetAll` could not find it, so a false literal pads it out.
    const temporary = this.store.rootLevel > 0 && literals.length === 4;
    const clause = this.add(temporary ? [...literals, FALSE.view, FALSE.value] : literals);
    if (clause === BINARY) {
      this.store.set(literals[0], literals[1], BY_LITERAL, literals[2] ^ 1, 1 - literals[3]);
      return;
    }
    this.arena[clause + LBD] = lbd;
    this.learnedEver = (this.learnedEver + 1) | 0;
    this.arena[clause + LAST_USE] = this.learnedEver;
    this.learnedKept++;
    this.store.set(literals[0], literals[1], this.cause, clause, 0);
  }

  /** Visits the clauses that watch a literal made false by the view's bound rising from `old` to `value`. */
  propagate(view: number, old: number, value: number): boolean {
    const { store, arena, watches } = this;
    const lower = store.lower;
    let pool = watches.pool;
    let at = watches.spans[2 * view];
    let end = watches.spans[2 * view + 1];
    let work = (end - at) >> 3;
    let consistent = true;
    while (at < end && consistent) {
      const threshold = pool[at + THRESHOLD];
      if (threshold <= old || threshold > value || lower[pool[at + BLOCKER_VIEW]] >= pool[at + BLOCKER_VALUE]) {
        at += WATCH;
        continue;
      }
      const clause = pool[at + CLAUSE];
      if (clause === BINARY) {
        consistent = store.set(pool[at + BLOCKER_VIEW], pool[at + BLOCKER_VALUE], BY_LITERAL, view, threshold);
        at += WATCH;
        continue;
      }
      work += 6;
      if (arena[clause + FIRST] === (view ^ 1)) {
        arena[clause + FIRST] = arena[clause + SECOND];
        arena[clause + FIRST + 1] = arena[clause + SECOND + 1];
        arena[clause + SECOND] = view ^ 1;
        arena[clause + SECOND + 1] = 1 - threshold;
      }
      const firstView = arena[clause + FIRST];
      const firstValue = arena[clause + FIRST + 1];
      const open = lower[firstView] >= firstValue ? -1 : this.findOpen(clause);
      if (open < 0) {
        pool[at + BLOCKER_VIEW] = firstView;
        pool[at + BLOCKER_VALUE] = firstValue;
        consistent = store.set(firstView, firstValue, this.cause, clause, 0);
        at += WATCH;
        continue;
      }
      arena[clause + SECOND] = arena[open];
      arena[clause + SECOND + 1] = arena[open + 1];
      watches.add(arena[open], arena[open + 1], firstView, firstValue, clause);
      arena[open] = view ^ 1;
      arena[open + 1] = 1 - threshold;
      pool = watches.pool;
      end -= WATCH;
      pool[at + THRESHOLD] = pool[end + THRESHOLD];
      pool[at + BLOCKER_VIEW] = pool[end + BLOCKER_VIEW];
      pool[at + BLOCKER_VALUE] = pool[end + BLOCKER_VALUE];
      pool[at + CLAUSE] = pool[end + CLAUSE];
    }
    watches.spans[2 * view + 1] = end;
    store.work += work;
    return consistent;
  }

  explain(_view: number, _value: number, clause: number): void {
    const { arena, store } = this;
    arena[clause + LAST_USE] = this.learnedEver;
    const end = clause + arena[clause + LENGTH];
    for (let at = clause + SECOND; at < end; at += 2) store.because(arena[at] ^ 1, 1 - arena[at + 1]);
  }

  /** The slot of an unwatched literal that is not false, or -1. Searching in a circle keeps long clauses linear. */
  private findOpen(clause: number): number {
    const arena = this.arena;
    const lower = this.store.lower;
    const end = clause + arena[clause + LENGTH];
    const start = clause + arena[clause + CURSOR];
    let at = start;
    do {
      if (lower[arena[at] ^ 1] + arena[at + 1] <= 0) {
        arena[clause + CURSOR] = at - clause;
        return at;
      }
      at += 2;
      if (at === end) at = clause + REST;
    } while (at !== start);
    this.store.work += (end - clause) >> 2;
    return -1;
  }

  private allocate(literals: readonly number[]): number {
    const clause = this.arenaEnd;
    this.arenaEnd += FIRST + literals.length;
    if (this.arenaEnd > this.arena.length) this.arena = this.store.memory.numbers(2 * this.arenaEnd, this.arena);
    const arena = this.arena;
    arena[clause + LENGTH] = FIRST + literals.length;
    arena[clause + CURSOR] = REST;
    for (let i = 0; i < literals.length; i++) arena[clause + FIRST + i] = literals[i];
    return clause;
  }

  /** Drops the staler half of the learned clauses, except those that the trail cites. */
  forget(): void {
    if (this.learnedKept === 0) return;
    const { arena, firstLearned } = this;
    const { trail, trailEnd } = this.store;
    const citing: number[] = [];
    for (let position = 0; position < trailEnd; position += ENTRY) {
      if (trail[position + CAUSE] === this.cause && trail[position + DETAIL_A] >= firstLearned) citing.push(position);
    }
    const cited = new Set(citing.map((position) => trail[position + DETAIL_A]));
    const learned: number[] = [];
    for (let clause = firstLearned; clause < this.arenaEnd; clause += arena[clause + LENGTH]) learned.push(clause);
    const staleness = Float64Array.from(learned, (clause) => this.staleness(clause));
    const median = staleness.slice().sort()[learned.length >> 1];

    const moved = new Map<number, number>();
    this.arenaEnd = firstLearned;
    learned.forEach((clause, i) => {
      if (staleness[i] >= median && !cited.has(clause)) return;
      const length = arena[clause + LENGTH];
      arena.copyWithin(this.arenaEnd, clause, clause + length);
      moved.set(clause, this.arenaEnd);
      this.arenaEnd += length;
    });
    for (const position of citing) trail[position + DETAIL_A] = moved.get(trail[position + DETAIL_A]) ?? BINARY;
    this.watches.renameClauses(firstLearned, (clause) => moved.get(clause));
    this.learnedKept = moved.size;
    this.store.work += 40 * learned.length + this.store.viewCount;
  }

  /** Drops every learned clause but the binary ones. The trail must cite none. */
  forgetAll(): void {
    const { arena, firstLearned, watches } = this;
    if (this.learnedKept === 0) return;
    const watched = new Set<number>();
    for (let clause = firstLearned; clause < this.arenaEnd; clause += arena[clause + LENGTH])
      watched.add(arena[clause + FIRST]).add(arena[clause + SECOND]);
    for (const view of watched) watches.renameClausesOn(view, firstLearned, () => undefined);
    this.store.work += 30 * watched.size;
    this.arenaEnd = firstLearned;
    this.learnedKept = 0;
  }

  private staleness(clause: number): number {
    const age = ((this.learnedEver - this.arena[clause + LAST_USE]) >>> 0) + 100;
    const lbd = this.arena[clause + LBD];
    return age * lbd * (lbd <= LOW_LBD ? lbd / (2 * LOW_LBD) : 1);
  }
}
