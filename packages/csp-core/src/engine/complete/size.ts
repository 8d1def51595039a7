import type { Model, Rule } from "../model/types.js";

/** Up to this size a model is loaded at once. */
const PROMPT_SIZE = 100_000;
const WORK_PER_ITEM = 300;
const MAX_PERMUTATION = 100_000;

/** Whether even a search that never backtracks would be far too slow, since fixing each of n rivals visits all the others. */
export function isTooLarge(model: Model): boolean {
  return model.constraints.some(
    (rule) =>
      (rule.kind === "allDifferent" || rule.kind === "circuit" || rule.kind === "inverse") &&
      rule.variables.length > MAX_PERMUTATION,
  );
}

/**
 * The work that the complete search lets pass before it loads a large model that gives it no advice. Other searches on its thread get that long to
 * succeed before any time or memory is spent here. Alone, it loses nothing, since the work is not really done.
 */
export function loadDelay(model: Model): number {
  if (model.branching.length > 0) return 0;
  const size = model.constraints.reduce((total, rule) => total + weightOf(rule, model), model.variableCount);
  return Math.max(0, size - PROMPT_SIZE) * WORK_PER_ITEM;
}

/** Counts the values of an all-different too, since each may get a value literal. Other rules are loaded in short slices. */
function weightOf(rule: Rule, model: Model): number {
  if (rule.kind !== "allDifferent" || rule.variables.length === 0) return 0;
  const span = model.max[rule.variables[0]] - model.min[rule.variables[0]];
  return rule.variables.length * (span < 4096 ? 1 + (span >> 4) : 1);
}
