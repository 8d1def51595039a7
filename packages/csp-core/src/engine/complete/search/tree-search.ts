import type { Random } from "@puzzled/runtime";
import type { Outcome } from "../../search.js";
import type { Compiled } from "../compile/compile.js";
import { ConflictAnalysis } from "../kernel/conflict-analysis.js";
import type { Engine } from "../kernel/engine.js";
import { type Literal, ZERO } from "../kernel/literal.js";
import { BY_LITERAL, DECISION, type Store, VALUE, VIEW } from "../kernel/store.js";
import { Activity } from "./activity.js";
import { Brancher } from "./brancher.js";

/**
 * What the tree searches share: propagate, then either recover from a failure or choose.
 *
 * A failure is either learned from or answered by *flipping* the last decision, which records its negation one level down.
 * Flips are not implied by the model, only by that part of the tree being done, so nothing may jump back past the level
 * where the latest of them lies.
 */
export abstract class TreeSearch {
  /** Decisions made. */
  steps = 0;
  failures = 0;
  /** The highest cost that is still of interest. */
  maxCost = Number.POSITIVE_INFINITY;
  readonly engine: Engine;
  protected readonly store: Store;
  protected readonly activity: Activity;
  protected brancher: Brancher;
  private analysis: ConflictAnalysis | undefined;
  private flipLevel = 0;
  protected holdsSolution = false;

  constructor(
    readonly compiled: Compiled,
    protected readonly random: Random,
  ) {
    this.engine = compiled.engine;
    this.store = compiled.engine.store;
    this.activity = new Activity(this.engine);
    this.brancher = new Brancher(this.engine, compiled.groups, this.activity.weights, random);
  }

  /** Searches until `store.work` or `steps` reaches its limit. After "solution", the engine holds it until the next call. */
  run(workLimit: number, stepLimit: number): Outcome {
    const { engine, store } = this;
    const cost = this.compiled.cost;
    if (this.holdsSolution && !this.leaveSolution()) return "exhausted";
    this.holdsSolution = false;
    for (;;) {
      if (cost.max > this.maxCost && !store.failed) {
        this.beforeTightening();
        store.set(cost.view ^ 1, cost.offset - this.maxCost, DECISION, 0, 0);
      }
      const state = engine.propagate(workLimit);
      if (state === "paused") return "paused";
      if (state === "failed") {
        this.failures++;
        if (store.level === store.rootLevel || !this.recover()) return "exhausted";
        continue;
      }
      const choice = this.choose();
      this.holdsSolution = choice === undefined;
      if (choice === undefined) return "solution";
      if (this.steps >= stepLimit) return "paused";
      this.steps++;
      engine.choose(choice.view, choice.value);
    }
  }

  /** An open literal, or undefined when the engine holds a solution. */
  protected abstract choose(): Literal | undefined;

  /** Backtracks from a failure above the root level. Returns false if the search is over. */
  protected abstract recover(): boolean;

  /** Called before the search goes on from a solution, which a lower `maxCost` may not rule out. Returns false if it is over. */
  protected leaveSolution(): boolean {
    return true;
  }

  /** Called before the cost bound is imposed, with no reason, at the current level. */
  protected beforeTightening(): void {}

  protected backtrack(level: number): void {
    if (level >= this.store.level) return;
    this.engine.backtrack(level);
    this.activity.backtracked(level);
  }

  /** Recovers from a failure by flipping the last decision. */
  protected backtrackAndFlip(): boolean {
    const { store, activity } = this;
    activity.bumpVariable(store.trail[store.trailEnd + VIEW]);
    activity.bumpVariable(store.trail[store.startOf(store.level) + VIEW]);
    activity.decay();
    return this.flip(store.level);
  }

  /** Declares that all below a level's decision is done. */
  protected flip(level: number): boolean {
    if (level <= this.store.rootLevel) return false;
    const store = this.store;
    const view = store.trail[store.startOf(level) + VIEW];
    const value = store.trail[store.startOf(level) + VALUE];
    this.flipLevel = level - 1;
    this.backtrack(this.flipLevel);
    return store.set(view ^ 1, 1 - value, DECISION, 0, 0);
  }

  /** Recovers from a failure by learning a clause and jumping back to where it applies. The store must be explaining. */
  protected learn(): boolean {
    const floor = Math.max(this.flipLevel, this.store.rootLevel);
    if (this.store.level <= floor) return this.backtrackAndFlip();
    this.analysis ??= new ConflictAnalysis(this.store, this.activity);
    const analysis = this.analysis;
    const level = analysis.analyze(floor);
    if (level <= floor) return this.flip(level);
    this.activity.decay();
    this.backtrack(Math.max(floor, analysis.assertLevel));
    const clause = analysis.clause;
    if (clause.length === 2) this.store.set(clause[0], clause[1], BY_LITERAL, ZERO, 0);
    else this.engine.clauses.learn(clause, analysis.lbd);
    return true;
  }
}
