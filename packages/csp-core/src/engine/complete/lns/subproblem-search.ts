import type { Random } from "@puzzled/runtime";
import type { Outcome } from "../../search.js";
import type { Compiled } from "../compile/compile.js";
import type { Group } from "../compile/groups.js";
import { type Literal, not } from "../kernel/literal.js";
import { DECISION } from "../kernel/store.js";
import type { Term } from "../kernel/term.js";
import { Brancher } from "../search/brancher.js";
import { TreeSearch } from "../search/tree-search.js";
import { Snapshot } from "./snapshot.js";

/**
 * How a subproblem is searched. All but `ordered` turn to the literals of recent conflicts once there are any.
 * - `ordered` and `active` follow the model's branching order.
 * - `guided` prefers the current solution's values.
 * - `greedy` first gives terms of the cost their least values.
 */
export type Style = "ordered" | "active" | "guided" | "greedy";
export const STYLES: readonly Style[] = ["ordered", "active", "guided", "greedy"];

export interface Subproblem {
  /** Sets the bounds that confine the search, through `SubproblemSearch.assume`. */
  confine(): void;
  readonly relaxed: readonly Term[];
  /** The fraction of those, rounded up, that are forced off their values, so that the current solution is not found again. */
  readonly change: number;
  readonly maxCost: number;
  readonly maxFailures: number;
  readonly style: Style;
}

/** After this many solutions in a row, each must gain twice as much as the last. */
const STREAK = 3;
/** Without a solution, a subproblem ends after this many times the ticks of its set-up, plus these for each failure allowed. */
const TICKS_PER_SET_UP = 8;
const TICKS_PER_FAILURE = 10_000;

/** A short branch and bound with clause learning, inside one subproblem after another. */
export class SubproblemSearch extends TreeSearch {
  /** The solution that neighbourhoods are taken around. Each solution of a subproblem replaces it. */
  readonly current: Snapshot;
  /** Whether the last subproblem was searched to its end, and not abandoned at its limit. */
  completed = false;
  /** The solutions found in the last subproblem. */
  solutionCount = 0;
  private subproblem: Subproblem | undefined;
  private stage: "root" | "confining" | "searching" = "root";
  private failureLimit = 0;
  private ticks = 0;
  private tickLimit = 0;
  private allowedTicks = 0;
  private streak = 0;

  /** `costTerms` are parts of the cost, each better when lower. */
  constructor(
    compiled: Compiled,
    random: Random,
    private readonly costTerms: readonly Term[],
  ) {
    super(compiled, random);
    this.current = new Snapshot(this.store);
  }

  get busy(): boolean {
    return this.subproblem !== undefined;
  }

  begin(subproblem: Subproblem): void {
    this.subproblem = subproblem;
    this.stage = "root";
    this.solutionCount = this.streak = this.ticks = 0;
    this.maxCost = subproblem.maxCost;
    this.failureLimit = this.failures + subproblem.maxFailures;
    this.tickLimit = Infinity;
  }

  /** Makes a literal true throughout the subproblem. */
  assume({ view, value }: Literal): void {
    if (!this.store.failed) this.store.set(view, value, DECISION, 0, 0);
  }

  assumeValue(term: Term, value: number): void {
    this.assume(term.atLeast(value));
    this.assume(term.atMost(value));
    this.store.work += 6;
  }

  /** Works on the subproblem. When it is over, `busy` turns false. The outcome is always "paused". */
  override run(workLimit: number, stepLimit: number): Outcome {
    const { subproblem, store } = this;
    if (subproblem === undefined) return "paused";
    const before = store.work;
    const ending = this.advance(subproblem, workLimit, stepLimit);
    this.ticks += store.work - before;
    if (ending === "paused" && this.ticks < this.tickLimit) return "paused";
    this.completed = ending === "exhausted";
    if (store.level > 0) this.engine.leaveSubproblem();
    this.activity.forgetAtoms();
    this.subproblem = undefined;
    return "paused";
  }

  protected choose(): Literal | undefined {
    const { brancher, current, store } = this;
    const style = this.subproblem?.style;
    const cost = this.compiled.cost;
    if (store.level === store.rootLevel && this.streak >= STREAK && !cost.fixed)
      return cost.atMost(cost.max - Math.min(2 ** (this.streak - STREAK), Math.ceil((cost.max - cost.min) / 2)));
    const atom = style === "ordered" ? undefined : this.activity.mostActive();
    if (atom) return current.satisfies(atom) ? atom : not(atom);
    const term = brancher.select();
    if (term === undefined) return undefined;
    const known = current.valueOf(term);
    return style === "guided" && term.has(known) ? brancher.toward(term, known) : brancher.split(term);
  }

  protected recover(): boolean {
    return this.failures < this.failureLimit && this.learn();
  }

  protected override beforeTightening(): void {
    this.backtrack(this.store.rootLevel);
  }

  private advance(subproblem: Subproblem, workLimit: number, stepLimit: number): "paused" | "exhausted" | "abandoned" {
    const { engine, store } = this;
    const cost = this.compiled.cost;
    const before = store.work;
    while (this.stage !== "searching") {
      const state = engine.propagate(workLimit);
      if (state !== "stable") return state === "failed" ? "exhausted" : "paused";
      if (this.stage === "root") {
        engine.enterSubproblem();
        subproblem.confine();
        if (subproblem.maxCost < cost.max) this.assume(cost.atMost(subproblem.maxCost));
        this.stage = "confining";
        continue;
      }
      this.forceChange(subproblem);
      this.brancher = new Brancher(engine, this.openGroups(subproblem.style), this.activity.weights, this.random);
      const setUp = this.ticks + store.work - before;
      this.allowedTicks = TICKS_PER_SET_UP * setUp + TICKS_PER_FAILURE * subproblem.maxFailures;
      this.tickLimit = setUp + this.allowedTicks;
      this.stage = "searching";
    }
    for (;;) {
      const failures = this.failures;
      const outcome = super.run(workLimit, stepLimit);
      if (outcome === "paused") return "paused";
      if (outcome !== "solution") return this.failures < this.failureLimit ? "exhausted" : "abandoned";
      this.current.take(cost.min);
      this.solutionCount++;
      this.failureLimit = this.failures + subproblem.maxFailures;
      this.tickLimit = this.ticks + store.work - before + this.allowedTicks;
      this.streak = this.failures - failures < 3 ? this.streak + 1 : 0;
      this.maxCost = cost.min - 1;
    }
  }

  private forceChange({ relaxed, change }: Subproblem): void {
    const { random, current } = this;
    const open = relaxed.filter((term) => !term.fixed && term.has(current.valueOf(term)));
    for (const term of random.shuffle(open).slice(0, Math.ceil(change * open.length))) {
      const value = current.valueOf(term);
      if (term.directEncoded) this.assume({ view: term.valueLiteral(value) ^ 1, value: 0 });
      else if (value === term.min || (value < term.max && random.below(2) === 0)) this.assume(term.atLeast(value + 1));
      else this.assume(term.atMost(value - 1));
    }
  }

  /** The branching groups without their fixed terms, in a random order where the order of the terms only breaks ties. */
  private openGroups(style: Style): Group[] {
    const { random, store } = this;
    const greedy: Group = {
      terms: style === "greedy" ? this.costTerms : [],
      variableOrder: "weightedDegree",
      valueOrder: "min",
      annotated: false,
      distinguishing: false,
    };
    return [greedy, ...this.compiled.groups].map((group) => {
      store.work += 10 + group.terms.length;
      const terms = group.terms.filter((term) => !term.fixed);
      return { ...group, terms: group.variableOrder === "input" ? terms : random.shuffle(terms) };
    });
  }
}
