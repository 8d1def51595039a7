import type { Model } from "../model/types.js";
import type { Budget, Outcome } from "../search.js";
import type { PortfolioOptions } from "./members.js";
import { Portfolio } from "./portfolio.js";
import { withStart } from "./start.js";

/**
 * Shrinks the hard constraints of a model that has no solution to a set that still has none, but would with any one member
 * left out. Domains and definitions always apply.
 *
 * Each trial solves the model without a block of the suspects. A block that can go is dropped, and the next is twice as long.
 * One that cannot is halved, down to a single constraint, which is then known to be needed. A proof that names its
 * constraints, as a counting argument does, clears all the other suspects at once.
 */
export class ConflictSearch {
  /** Indices into `Model.constraints`. */
  private readonly needed: number[] = [];
  private suspects: number[];
  /** How many of the last suspects the current trial leaves out. 0 for the first trial, which proves the conflict. */
  private block = 0;
  private proved = false;
  private trial: Portfolio | undefined;
  private earlierSteps = 0;
  /** The most bytes that any trial has asked for. Each reuses what the one before gave up. */
  private reserved = 0;

  constructor(
    private model: Model,
    private readonly options: PortfolioOptions,
  ) {
    this.suspects = model.constraints.flatMap((constraint, index) => (constraint.weight === 0 ? [index] : []));
  }

  get steps(): number {
    return this.earlierSteps + (this.trial?.steps ?? 0);
  }

  /** The smallest set proved to conflict so far, as ascending indices into `Model.constraints`. Undefined before any proof. */
  conflict(): readonly number[] | undefined {
    return this.proved ? [...this.suspects, ...this.needed] : undefined;
  }

  /** As `Search.run`. `solution` says that the model has one after all, and `exhausted` that `conflict` is minimal. */
  run(budget: Budget): Outcome {
    this.trial ??= this.newTrial();
    const trial = this.trial;
    const outcome = trial.run(budget);
    if (outcome === "paused" || outcome === "gave-up" || (outcome === "solution" && !this.proved)) return outcome;
    this.earlierSteps += trial.steps;
    this.trial = undefined;
    const solution = trial.best();
    // The next trial differs by a few constraints, so this solution is a near miss of it.
    if (solution !== undefined) this.model = withStart(this.model, solution);
    if (outcome === "exhausted") this.dropBlock(trial.conflict);
    else this.keepBlock();
    this.block = Math.min(this.block, this.suspects.length);
    return this.suspects.length === 0 ? "exhausted" : "paused";
  }

  /** `cited` are positions in the trial's constraints, which begin with the suspects. */
  private dropBlock(cited: readonly number[] | undefined): void {
    const kept = this.suspects.slice(0, this.suspects.length - this.block);
    this.suspects = cited?.filter((position) => position < kept.length).map((position) => kept[position]) ?? kept;
    this.block = cited ? 1 : this.proved ? 2 * this.block : Math.ceil(kept.length / 2);
    this.proved = true;
  }

  private keepBlock(): void {
    if (this.block > 1) this.block >>= 1;
    else this.needed.unshift(...this.suspects.splice(-1));
  }

  private newTrial(): Portfolio {
    const { model, suspects } = this;
    const constraints = [...suspects.slice(0, suspects.length - this.block), ...this.needed].map(
      (index) => model.constraints[index],
    );
    let used = 0;
    const reserve = (bytes: number): void => {
      used += bytes;
      if (used > this.reserved) this.options.reserve(used - this.reserved);
      this.reserved = Math.max(this.reserved, used);
    };
    return new Portfolio({ ...model, constraints }, { ...this.options, reserve, freeSearch: true });
  }
}
