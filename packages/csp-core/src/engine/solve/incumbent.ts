import { check, isOptimization, type Verdict } from "../check/check.js";
import { boundsOf } from "../model/bounds.js";
import { deriveValues } from "../model/evaluate.js";
import { type Model, UNSET } from "../model/types.js";

/** An assignment with the checker's judgement of it. */
export interface CheckedAssignment {
  readonly values: Int32Array;
  readonly verdict: Verdict;
}

/** Judges what a search calls a solution. A wrong one is a fault of ours, and must never reach a user as an answer. */
export function verified(model: Model, values: Int32Array | undefined): CheckedAssignment {
  const verdict = values && check(model, values);
  if (values !== undefined && verdict?.feasible) return { values, verdict };
  throw new Error(
    `a search gave a solution that fails its check: ${verdict?.violations[0].name ?? "it has no values"}`,
  );
}

/** How good an answer to an optimisation is proved to be. Each field is undefined where it has no meaning. */
export interface Bounds {
  /** No solution has an objective below this when minimising, or above it when maximising. Penalties count against it. */
  readonly bound: number | undefined;
  /** The same bound as a cost, so negated when maximising. */
  readonly costBound: number | undefined;
  /** `(cost - costBound) / max(1, |cost|)` for the best solution: 0.01 says that it is within 1% of the optimum. */
  readonly gap: number | undefined;
}

export const NO_BOUNDS: Bounds = { bound: undefined, costBound: undefined, gap: undefined };

/** The best assignment so far, which is the cheapest solution or failing that the nearest miss, and the best bound. */
export class Incumbent {
  best: CheckedAssignment | undefined;
  /** No solution costs less than this. It is Infinity when there is none. */
  lowerBound: number;
  readonly optimization: boolean;

  constructor(private readonly model: Model) {
    const { objective } = model;
    const { min, max } = objective === undefined ? { min: 0, max: 0 } : boundsOf(objective.expression, model);
    this.lowerBound = objective?.direction === "maximize" ? 0 - max : min;
    this.optimization = isOptimization(model);
  }

  get solution(): CheckedAssignment | undefined {
    return this.best?.verdict.feasible ? this.best : undefined;
  }

  /** Whether the bound has met the best solution, as it does at once when there are no costs, or shows that there is none. */
  get settled(): boolean {
    return this.lowerBound >= (this.solution?.verdict.cost ?? Infinity);
  }

  get bounds(): Bounds {
    const cost = this.solution?.verdict.cost;
    const costBound = this.lowerBound;
    if (!this.optimization || !Number.isFinite(costBound)) return NO_BOUNDS;
    return {
      bound: this.model.objective?.direction === "maximize" ? 0 - costBound : costBound,
      costBound,
      gap: cost === undefined ? undefined : (cost - costBound) / Math.max(1, Math.abs(cost)),
    };
  }

  raiseBound(bound: number): void {
    this.lowerBound = Math.max(this.lowerBound, bound);
    if (this.lowerBound > (this.solution?.verdict.cost ?? Infinity))
      throw new Error(`a search proved the bound ${this.lowerBound}, but a solution costs less`);
  }

  /** Keeps the candidate if it is better, and says whether it was. */
  keep(candidate: CheckedAssignment): boolean {
    const { best } = this;
    const gain =
      best && (best.verdict.conflicts - candidate.verdict.conflicts || best.verdict.cost - candidate.verdict.cost);
    if (gain !== undefined && gain <= 0) return false;
    this.best = candidate;
    return true;
  }

  consider(values: Int32Array): void {
    this.keep({ values, verdict: check(this.model, values) });
  }

  /** Considers the model's start, with each variable that has none at its least value. */
  considerStart(): void {
    const { min, start } = this.model;
    const values = start?.map((value, variable) => (value === UNSET ? min[variable] : value)) ?? min.slice();
    deriveValues(this.model, values);
    this.consider(values);
  }
}
