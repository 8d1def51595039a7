import type { Model } from "../model/types.js";
import type { Budget, ConflictSearch, Outcome, SearchOptions } from "../search.js";
import { CompleteSearch } from "./complete-search.js";

/** The work charged for each trial, and for each constraint it lists, beyond that of its search. */
const TRIAL_WORK = 2000;
const LISTING_WORK = 2;

/**
 * Finds a minimal conflict by trying to do without a block of the suspects. A block that can go is dropped and the next is
 * twice as long. One that cannot is halved, down to a single constraint, which is then known to be needed.
 */
export class BlockDeletion implements ConflictSearch {
  private readonly needed: number[] = [];
  private suspects: number[];
  /** How many of the last suspects the current trial leaves out. 0 for the first trial, which proves the conflict. */
  private block = 0;
  private proved = false;
  private trial: CompleteSearch | undefined;
  private earlierSteps = 0;
  /** The most bytes that any trial has asked for. Each reuses what the one before gave up. */
  private reserved = 0;

  constructor(
    private readonly model: Model,
    private readonly options: SearchOptions,
  ) {
    this.suspects = model.constraints.flatMap((constraint, index) => (constraint.weight === 0 ? [index] : []));
  }

  get steps(): number {
    return this.earlierSteps + (this.trial?.steps ?? 0);
  }

  conflict(): readonly number[] | undefined {
    return this.proved ? [...this.suspects, ...this.needed] : undefined;
  }

  run(budget: Budget): Outcome {
    const stepLimit = this.steps + budget.steps;
    for (let work = budget.work; work > 0; ) {
      this.trial ??= this.newTrial();
      const trial = this.trial;
      const before = trial.work;
      const outcome = trial.run({ work, steps: stepLimit - this.steps });
      if (outcome === "paused" || outcome === "gave-up" || (outcome === "solution" && !this.proved)) return outcome;
      work -= trial.work - before + TRIAL_WORK + LISTING_WORK * this.suspects.length;
      this.earlierSteps += trial.steps;
      this.trial = undefined;
      this.conclude(outcome === "exhausted");
      if (this.suspects.length === 0) return "exhausted";
    }
    return "paused";
  }

  private conclude(stillConflicts: boolean): void {
    const kept = this.suspects.length - this.block;
    if (stillConflicts) {
      this.suspects.length = kept;
      this.block = this.proved ? 2 * this.block : Math.ceil(kept / 2);
      this.proved = true;
    } else if (this.block > 1) this.block >>= 1;
    else this.needed.unshift(...this.suspects.splice(kept));
    this.block = Math.min(this.block, this.suspects.length);
  }

  private newTrial(): CompleteSearch {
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
    return new CompleteSearch(
      { ...model, constraints },
      { ...this.options, reserve, enumerate: false, freeSearch: true },
    );
  }
}
