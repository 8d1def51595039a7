import { check, type Verdict } from "../check/check.js";
import { boundsOf } from "../model/bounds.js";
import { deriveValues } from "../model/evaluate.js";
import { type Model, UNSET } from "../model/types.js";

/** An assignment with the checker's judgement of it. */
export interface Judged {
  readonly values: Int32Array;
  readonly verdict: Verdict;
}

/** Judges what a search calls a solution. A wrong one is a fault of ours, and must never reach a user as an answer. */
export function verified(model: Model, values: Int32Array | undefined): Judged {
  const verdict = values && check(model, values);
  if (values !== undefined && verdict?.feasible) return { values, verdict };
  throw new Error(
    `a search gave a solution that fails its check: ${verdict?.violations[0].name ?? "it has no values"}`,
  );
}

/** The best assignment so far: the cheapest solution, or failing that the nearest miss. */
export class Incumbent {
  best: Judged | undefined;
  /** No solution can cost less than this. */
  private readonly floor: number;

  constructor(private readonly model: Model) {
    const { objective } = model;
    const { min, max } = objective === undefined ? { min: 0, max: 0 } : boundsOf(objective.expression, model);
    this.floor = objective?.direction === "maximize" ? -max : min;
  }

  get solution(): Judged | undefined {
    return this.best?.verdict.feasible ? this.best : undefined;
  }

  /** Whether there is a solution that plainly cannot be beaten, as any solution is when there are no costs. */
  get unbeatable(): boolean {
    return this.solution !== undefined && this.solution.verdict.cost <= this.floor;
  }

  /** Keeps the candidate if it is better, and says whether it was. */
  keep(candidate: Judged): boolean {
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
