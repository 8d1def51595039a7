import { childrenOf, variablesOf } from "../model/scope.js";
import type { Expression, Model } from "../model/types.js";

/** How `auto` divides one thread's work between its two searches. */
export interface Shares {
  /** The fraction that goes to the complete search. */
  readonly complete: number;
  /** Work that the complete search does before local search begins. */
  readonly headStart: number;
  /** Until the complete search has done this much work, a fruitless local search gives way even if nothing is solved yet. */
  readonly trial: number;
  /** The number of terms in the model, which is also about the work of checking an assignment. */
  readonly size: number;
}

/** Up to this many terms, propagation is cheap enough to deserve half the time. */
const SMALL_MODEL = 5000;
const LEAST_SHARE = 0.04;
/** The share for models made of logic and arithmetic, which propagate well and give local search little to hold on to. */
const LOGIC_SHARE = 0.6;
const ADVISED_SHARE = 0.75;
const ADVISED_HEAD_START = 10_000_000;
const ADVISED_TRIAL = 600_000_000;
/** The work that local search does at its full share before that trial, which grows with the cost of setting it up. */
const LOCAL_CHANCE = 5_000_000;
const LOCAL_CHANCE_PER_TERM = 200;

export function sharesFor(model: Model): Shares {
  let logic = 0;
  let other = 0;
  for (const { expression } of model.definitions) logic += termsIn(expression);
  for (const constraint of model.constraints) {
    if (constraint.kind === "expression") logic += termsIn(constraint.expression);
    else other += variablesOf(constraint).length;
  }
  if (model.objective !== undefined) other += termsIn(model.objective.expression);
  const size = model.variableCount + logic + other;
  // A modeller who says how to branch expects that search, and the solutions that it finds first.
  if (model.branching.length > 0)
    return { complete: ADVISED_SHARE, headStart: ADVISED_HEAD_START, trial: ADVISED_TRIAL, size };
  const bySize = Math.max(LEAST_SHARE, 0.5 * Math.min(1, SMALL_MODEL / size));
  const complete = Math.max(bySize, (LOGIC_SHARE * logic) / size);
  return { complete, headStart: 0, trial: 0, size };
}

/** With no solution yet, whether local search has had its chance and the model's advice is still to have its own. */
export function isAdviceOnTrial({ trial, size }: Shares, localWork: number, completeWork: number): boolean {
  return localWork > LOCAL_CHANCE + LOCAL_CHANCE_PER_TERM * size && completeWork < trial;
}

function termsIn(expression: Expression): number {
  return childrenOf(expression).reduce((total, child) => total + termsIn(child), 1);
}
