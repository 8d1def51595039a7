import { childrenOf, variablesOf } from "../model/scope.js";
import type { Expression, Model } from "../model/types.js";

/** What the portfolio knows of a model before any search has run. */
export interface ModelProfile {
  /** The number of terms in the model, which is also about the work of checking an assignment. */
  readonly size: number;
  /** The fraction of a thread that the complete search deserves against local search, from 0 to 1. */
  readonly completeShare: number;
  /** Whether the model has search annotations. */
  readonly annotated: boolean;
}

/** Up to this many terms, propagation is cheap enough to deserve half the time. */
const SMALL_MODEL = 5000;
const LEAST_SHARE = 0.04;
/** The share for models made of logic and arithmetic, which propagate well and give local search little to hold on to. */
const LOGIC_SHARE = 0.6;
/** A modeller who says how to branch expects that search, and the solutions that it finds first. */
const ANNOTATED_SHARE = 0.75;

export function profileOf(model: Model): ModelProfile {
  let logic = 0;
  let other = 0;
  for (const { expression } of model.definitions) logic += termsIn(expression);
  for (const constraint of model.constraints) {
    if (constraint.kind === "expression") logic += termsIn(constraint.expression);
    else other += variablesOf(constraint).length;
  }
  if (model.objective !== undefined) other += termsIn(model.objective.expression);
  const size = Math.max(1, model.variableCount + logic + other);
  const annotated = model.branching.length > 0;
  const bySize = Math.max(LEAST_SHARE, 0.5 * Math.min(1, SMALL_MODEL / size));
  const completeShare = annotated ? ANNOTATED_SHARE : Math.max(bySize, (LOGIC_SHARE * logic) / size);
  return { size, completeShare, annotated };
}

function termsIn(expression: Expression): number {
  if (expression.op === "variable" || expression.op === "constant") return 1;
  // Many elements may share one long list, whose entries are nearly always plain variables.
  if (expression.op === "element") return 1 + termsIn(expression.index) + expression.operands.length;
  const children = childrenOf(expression);
  let total = 1;
  for (let i = 0; i < children.length; i++) total += termsIn(children[i]);
  return total;
}
