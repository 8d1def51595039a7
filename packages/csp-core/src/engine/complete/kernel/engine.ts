import { Agenda } from "./agenda.js";
import { Clauses } from "./clauses.js";
import { Differences } from "./differences.js";
import { Linears } from "./linears.js";
import { inChunks, type Spend } from "./lists.js";
import type { Memory } from "./memory.js";
import { CHOSEN, ENTRY, OLD_VALUE, Store, VALUE, VIEW } from "./store.js";
import { Term } from "./term.js";
import { Values } from "./values.js";

/** Who must hear of a change to a view. */
const SPELLED = 1;
const FLAG = 2;
const CLEARED_FLAG = 4;
const IN_LINEARS = 8;
const IN_DIFFERENCES = 16;
const WAKES_ON_BOUND = 32;
const WAKES_ON_VALUE = 64;

const MAX_NARROW = 0x7fffffff;
/** Trail slots that one propagation may fill before it is suspected of going round a cycle. */
const CYCLE_PATIENCE = 512 * ENTRY;
/** Trail slots, beyond two entries for each view, that one level may fill before it is condensed. */
const LEVEL_ALLOWANCE = (1 << 16) * ENTRY;

export type Propagation = "stable" | "failed" | "paused";

/** A store with all its rules. Add variables and rules, `seal` it, then choose, propagate and backtrack. */
export class Engine {
  readonly store: Store;
  readonly values: Values;
  readonly clauses: Clauses;
  readonly linears: Linears;
  readonly differences: Differences;
  readonly agenda: Agenda;
  private roles = new Uint8Array(0);
  /** Entries before this position have been shown to the value flags and the clauses. */
  private clauseHead = 0;
  /** Entries before this one, which is never later, have been shown to all the other rules. */
  private ruleHead = 0;
  private stableEnd = 0;
  private patience = CYCLE_PATIENCE;

  constructor(memory: Memory, explaining: boolean) {
    this.store = new Store(memory, explaining);
    this.values = new Values(this.store);
    this.clauses = new Clauses(this.store);
    this.linears = new Linears(this.store);
    this.differences = new Differences(this.store);
    this.agenda = new Agenda(this.store);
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
      this.values.fit();
      this.clauses.fit();
    }
    return view;
  }

  term(view: number, offset: number): Term {
    return new Term(this.store, this.values, view, offset);
  }

  /** Ends the adding of variables and rules. */
  seal(spend: Spend): void {
    const { store, linears, differences, agenda } = this;
    this.ruleHead = this.stableEnd = store.trailEnd;
    linears.seal(spend);
    agenda.seal(spend);
    differences.seal(spend);
    this.roles = new Uint8Array(store.viewCount);
    inChunks(store.viewCount, 4, spend, (from, to) => {
      for (let view = from; view < to; view++) this.roles[view] = this.roleOf(view);
    });
  }

  /** Opens a level with a literal that is neither true nor false. The engine must be stable. */
  choose(view: number, value: number): void {
    this.store.openLevel();
    this.store.set(view, value, CHOSEN, 0, 0);
  }

  /** Runs the rules, cheapest first, until none has more to say, one fails, or `store.work` reaches the limit. */
  propagate(workLimit: number): Propagation {
    const { store, linears, agenda } = this;
    while (!store.failed) {
      if (store.work >= workLimit) return this.pause();
      if (this.clauseHead < store.trailEnd) this.runClauses(workLimit);
      else if (this.ruleHead < store.trailEnd) this.alertRules(workLimit);
      else if (!linears.queue.empty) linears.propagate(linears.queue.pop());
      else {
        const propagator = agenda.next();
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
    const { owner, sizes } = this.values;
    const trail = store.trail;
    const end = store.startOf(level + 1);
    for (let position = this.clauseHead - ENTRY; position >= end; position -= ENTRY) {
      const view = trail[position + VIEW];
      const role = roles[view];
      if (role & CLEARED_FLAG) sizes[owner[view >> 1] >> 1]++;
      if (role & IN_LINEARS && position < ruleHead) {
        linears.boundFell(view, trail[position + VALUE] - trail[position + OLD_VALUE]);
      }
    }
    store.backtrack(level);
    linears.queue.clear();
    this.agenda.clear();
    this.clauseHead = this.ruleHead = this.stableEnd = end;
    this.patience = CYCLE_PATIENCE;
  }

  private roleOf(view: number): number {
    const { values, linears, differences, agenda } = this;
    const owner = values.owner[view >> 1];
    const cleared = owner !== 0 && (view & 1) === 1;
    return (
      (values.firstFlag[view] !== 0 ? SPELLED : 0) |
      (owner !== 0 ? FLAG : 0) |
      (cleared ? CLEARED_FLAG : 0) |
      (linears.uses.starts[view] < linears.uses.starts[view + 1] ? IN_LINEARS : 0) |
      (differences.starts[view] < differences.starts[view + 1] ? IN_DIFFERENCES : 0) |
      (agenda.heedsBound(view) ? WAKES_ON_BOUND : 0) |
      (cleared && agenda.heedsValues(owner) ? WAKES_ON_VALUE : 0)
    );
  }

  private runClauses(workLimit: number): void {
    const { store, roles, values, clauses } = this;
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
      if (role & FLAG && !values.flagFixed(view)) return;
      if (role & SPELLED && !values.boundRose(view, old, value)) return;
      if (spans[2 * view] < spans[2 * view + 1] && !clauses.propagate(view, old, value)) return;
    } while (this.clauseHead < store.trailEnd && store.work < workLimit);
  }

  private alertRules(workLimit: number): void {
    const { store, roles, agenda, clauseHead } = this;
    const lower = store.lower;
    const owner = this.values.owner;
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
        agenda.valueLost(lastOwner);
      }
      // A later entry for the same view will do the rest.
      if (lower[view] !== trail[position + VALUE]) continue;
      if (role & WAKES_ON_BOUND) agenda.boundRose(view);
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
    this.clauseHead = this.ruleHead = this.stableEnd = store.trailEnd;
    this.patience = CYCLE_PATIENCE;
    return "stable";
  }

  private pause(): Propagation {
    const store = this.store;
    const start = store.level === 0 ? 0 : store.startOf(store.level);
    if (this.ruleHead - start > LEVEL_ALLOWANCE + 2 * ENTRY * store.viewCount) {
      const freed = store.condense(this.ruleHead);
      this.clauseHead -= freed;
      this.ruleHead -= freed;
      this.stableEnd = start;
      this.patience = CYCLE_PATIENCE;
    }
    return "paused";
  }
}
