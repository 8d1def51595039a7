import { Clauses } from "./clauses.js";
import { Differences } from "./differences.js";
import { DirectEncoding } from "./direct-encoding.js";
import { Linears } from "./linears.js";
import { inChunks, type Spend } from "./lists.js";
import type { Memory } from "./memory.js";
import { PropagationQueue } from "./propagation-queue.js";
import { DECISION, ENTRY, OLD_VALUE, Store, VALUE, VIEW } from "./store.js";
import { Term } from "./term.js";

/** Bits that say which kinds of propagation a change to a view sets off. */
const DIRECT_ENCODED = 1;
const VALUE_LITERAL = 2;
const FALSE_VALUE_LITERAL = 4;
const IN_LINEARS = 8;
const IN_DIFFERENCES = 16;
const WAKES_ON_BOUND = 32;
const WAKES_ON_VALUE = 64;

const MAX_NARROW = 0x7fffffff;
/** Trail slots that one propagation may fill before it is suspected of going round a cycle. */
const CYCLE_CHECK_SLOTS = 512 * ENTRY;
/** Trail slots, beyond two entries for each view, that one level may fill before it is condensed. */
const MAX_LEVEL_SLOTS = (1 << 16) * ENTRY;

export type Propagation = "stable" | "failed" | "paused";

/**
 * The propagation engine: a store of bounds, with the clauses, linear rules and propagators that narrow them. Add
 * variables and rules, `seal` it, then choose, propagate and backtrack. It is *stable* when propagation has reached its
 * fixed point without a failure.
 */
export class Engine {
  readonly store: Store;
  readonly encoding: DirectEncoding;
  readonly clauses: Clauses;
  readonly linears: Linears;
  readonly differences: Differences;
  readonly propagators: PropagationQueue;
  private roles = new Uint8Array(0);
  /** Entries before this position have been shown to the value literals and the clauses. */
  private clauseHead = 0;
  /** Entries before this one, which is never later, have been shown to all the other rules. */
  private ruleHead = 0;
  private stableEnd = 0;
  private patience = CYCLE_CHECK_SLOTS;

  constructor(memory: Memory, explaining: boolean) {
    this.store = new Store(memory, explaining);
    this.encoding = new DirectEncoding(this.store);
    this.clauses = new Clauses(this.store);
    this.linears = new Linears(this.store);
    this.differences = new Differences(this.store);
    this.propagators = new PropagationQueue(this.store);
  }

  /** Returns the new variable's view. */
  addVariable(min: number, max: number): number {
    const store = this.store;
    const before = store.lower;
    if (!store.memory.wide && (min < -MAX_NARROW || max > MAX_NARROW)) {
      store.memory.wide = true;
      store.widen();
    }
    const view = store.addVariable(min, max);
    if (store.lower !== before) {
      this.encoding.fit();
      this.clauses.fit();
    }
    return view;
  }

  term(view: number, offset: number): Term {
    return new Term(this.store, this.encoding, view, offset);
  }

  /** Ends the adding of variables and rules. Pauses between its parts. */
  *seal(spend: Spend): Generator<void> {
    const { store, linears, differences, propagators } = this;
    this.ruleHead = this.stableEnd = store.trailEnd;
    yield linears.seal(spend);
    yield propagators.seal(spend);
    yield differences.seal(spend);
    this.roles = new Uint8Array(store.viewCount);
    inChunks(store.viewCount, 4, spend, (from, to) => this.assignRoles(from, to));
  }

  /** Opens a level with a literal that is neither true nor false. The engine must be stable. */
  choose(view: number, value: number): void {
    this.store.openLevel();
    this.store.set(view, value, DECISION, 0, 0);
  }

  /** Runs the rules, cheapest first, until none has more to say, one fails, or `store.work` reaches the limit. */
  propagate(workLimit: number): Propagation {
    const { store, linears, propagators } = this;
    while (!store.failed) {
      if (store.work >= workLimit) return this.pause();
      if (this.clauseHead < store.trailEnd) this.runClauses(workLimit);
      else if (this.ruleHead < store.trailEnd) this.notifyPropagators(workLimit);
      else if (!linears.queue.empty) linears.propagate(linears.queue.pop());
      else {
        const propagator = propagators.next();
        if (propagator === undefined) return this.settle();
        store.work += 8;
        propagator.propagate();
      }
    }
    return "failed";
  }

  /** Undoes every level above the given one, which must be below the current level. */
  backtrack(level: number): void {
    const { store, roles, linears, ruleHead } = this;
    const { owner, sizes } = this.encoding;
    const trail = store.trail;
    const end = store.startOf(level + 1);
    for (let position = this.clauseHead - ENTRY; position >= end; position -= ENTRY) {
      const view = trail[position + VIEW];
      const role = roles[view];
      if (role & FALSE_VALUE_LITERAL) sizes[owner[view >> 1] >> 1]++;
      if (role & IN_LINEARS && position < ruleHead) {
        linears.boundFell(view, trail[position + VALUE] - trail[position + OLD_VALUE]);
      }
    }
    store.backtrack(level);
    linears.queue.clear();
    this.propagators.clear();
    this.clauseHead = this.ruleHead = this.stableEnd = end;
    this.patience = CYCLE_CHECK_SLOTS;
  }

  /**
   * Confines a stable engine at level 0 to a subproblem. Bounds set at level 1 then count as root bounds and are left
   * out of reasons, which keeps learned clauses short, but makes them true of the subproblem alone. The engine must
   * have learned nothing outside one.
   */
  enterSubproblem(): void {
    this.store.openLevel();
    this.store.rootLevel = 1;
  }

  /** Returns to level 0, and forgets all that was learned in the subproblem. */
  leaveSubproblem(): void {
    this.store.retractAssumptions();
    this.backtrack(0);
    this.store.rootLevel = 0;
    this.clauses.forgetAll();
  }

  private assignRoles(from: number, to: number): void {
    const { roles, propagators } = this;
    const { owner, firstLiteral } = this.encoding;
    const linearUses = this.linears.uses.starts;
    const edges = this.differences.starts;
    for (let view = from; view < to; view++) {
      let role = firstLiteral[view] !== 0 ? DIRECT_ENCODED : 0;
      if (owner[view >> 1] !== 0) role |= VALUE_LITERAL;
      if (owner[view >> 1] !== 0 && (view & 1) === 1)
        role |= FALSE_VALUE_LITERAL | (propagators.hasValueSubscribers(owner[view >> 1]) ? WAKES_ON_VALUE : 0);
      if (linearUses[view] < linearUses[view + 1]) role |= IN_LINEARS;
      if (edges[view] < edges[view + 1]) role |= IN_DIFFERENCES;
      roles[view] = propagators.hasBoundSubscribers(view) ? role | WAKES_ON_BOUND : role;
    }
  }

  private runClauses(workLimit: number): void {
    const { store, roles, encoding, clauses } = this;
    const spans = clauses.watches.spans;
    do {
      const trail = store.trail;
      const position = this.clauseHead;
      const view = trail[position + VIEW];
      const old = trail[position + OLD_VALUE];
      const value = trail[position + VALUE];
      const role = roles[view];
      this.clauseHead = position + ENTRY;
      store.work += 6;
      if (role & VALUE_LITERAL && !encoding.literalFixed(view)) return;
      if (role & DIRECT_ENCODED && !encoding.boundRose(view, old, value)) return;
      if (spans[2 * view] < spans[2 * view + 1] && !clauses.propagate(view, old, value)) return;
    } while (this.clauseHead < store.trailEnd && store.work < workLimit);
  }

  private notifyPropagators(workLimit: number): void {
    const { store, roles, propagators, clauseHead } = this;
    const lower = store.lower;
    const owner = this.encoding.owner;
    let lastOwner = 0;
    do {
      const trail = store.trail;
      const position = this.ruleHead;
      const view = trail[position + VIEW];
      const role = roles[view];
      this.ruleHead = position + ENTRY;
      if (role < IN_LINEARS) continue;
      if (role & IN_LINEARS) this.linears.boundRose(view, trail[position + VALUE] - trail[position + OLD_VALUE]);
      if (role & WAKES_ON_VALUE && owner[view >> 1] !== lastOwner) {
        lastOwner = owner[view >> 1];
        propagators.valueLost(lastOwner);
      }
      // A later entry for the same view will do the rest.
      if (lower[view] !== trail[position + VALUE]) continue;
      if (role & WAKES_ON_BOUND) propagators.boundRose(view);
      if (role & IN_DIFFERENCES && !this.differences.propagate(view)) return;
    } while (this.ruleHead < clauseHead && store.work < workLimit);
    if (store.trailEnd - this.stableEnd > this.patience) {
      this.patience *= 2;
      this.differences.refuteCycle(store.trailEnd - ENTRY);
    }
  }

  private settle(): Propagation {
    const store = this.store;
    if (store.level === 0) store.commit();
    else if (store.level === store.rootLevel) store.assumeFrom(this.stableEnd);
    this.clauseHead = this.ruleHead = this.stableEnd = store.trailEnd;
    this.patience = CYCLE_CHECK_SLOTS;
    return "stable";
  }

  private pause(): Propagation {
    const store = this.store;
    const start = store.level === 0 ? 0 : store.startOf(store.level);
    if (this.ruleHead - start > MAX_LEVEL_SLOTS + 2 * ENTRY * store.viewCount) {
      const freed = store.condense(this.ruleHead);
      this.clauseHead -= freed;
      this.ruleHead -= freed;
      this.stableEnd = start;
      this.patience = CYCLE_CHECK_SLOTS;
    }
    return "paused";
  }
}
