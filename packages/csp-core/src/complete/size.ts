import type { Model, Rule } from "../model/types.js";

/** Up to this size a model is loaded at once. */
const PROMPT_SIZE = 100_000;
const WORK_PER_ITEM = 300;

/**
 * The work that the complete search lets pass before it loads a large model. Other searches on its thread get that long to
 * succeed before any time or memory is spent here. Alone, it loses nothing, since the work is not really done.
 */
export function headStart(model: Model): number {
  const size = model.constraints.reduce((total, rule) => total + weightOf(rule, model), model.variableCount);
  return Math.max(0, size - PROMPT_SIZE) * WORK_PER_ITEM;
}

/** Counts the values of an all-different too, since each may get a flag. Other rules are loaded in short slices. */
function weightOf(rule: Rule, model: Model): number {
  if (rule.kind !== "allDifferent" || rule.variables.length === 0) return 0;
  const span = model.max[rule.variables[0]] - model.min[rule.variables[0]];
  return rule.variables.length * (span < 4096 ? 1 + (span >> 4) : 1);
}
