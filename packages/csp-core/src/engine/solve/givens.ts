import { violationOf } from "../check/violation.js";
import type { AllDifferentRule, Model } from "../model/types.js";

/**
 * Whether fixed variables already break a hard all-different among themselves. That is the usual slip in a puzzle's givens,
 * and on a very large model the complete search would be slow to get as far as seeing it.
 */
export function givensClash(model: Model): boolean {
  return model.constraints.some(
    (rule) => rule.kind === "allDifferent" && rule.weight === 0 && violationOf(amongFixed(rule, model), model.min) > 0,
  );
}

function amongFixed({ kind, variables, offsets }: AllDifferentRule, { min, max }: Model): AllDifferentRule {
  const fixed: number[] = [];
  for (let i = 0; i < variables.length; i++) if (min[variables[i]] === max[variables[i]]) fixed.push(i);
  return {
    kind,
    variables: Int32Array.from(fixed, (i) => variables[i]),
    offsets: offsets && Int32Array.from(fixed, (i) => offsets[i]),
  };
}
