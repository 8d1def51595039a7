import { kindOf } from "../model/constraints/index.js";
import { childrenOf } from "../model/expressions.js";
import type { Expression, Model, Rule } from "../model/types.js";

/** A model up to this size is compiled at once. */
const PROMPT_SIZE = 100_000;
const WORK_PER_ITEM = 300;
const MAX_DISTINCT_VARIABLES = 100_000;

/** Whether even a search that never backtracks would be far too slow. Fixing one of n variables that differ visits all n. */
export function isTooLarge(model: Model): boolean {
  return model.constraints.some((rule) => kindOf(rule).distinctCount(rule) > MAX_DISTINCT_VARIABLES);
}

/**
 * How much work the complete search reports as done before it compiles a large model without search annotations. In a
 * portfolio, local search gets that much work first, and may finish before compiling takes any time or memory. When the
 * complete search runs alone, the delay takes no time, since the work is only counted.
 */
export function loadDelay(model: Model): number {
  if (model.branching.length > 0) return 0;
  const size = model.constraints.reduce((total, rule) => total + encodingSize(rule, model), model.variableCount);
  return Math.max(0, size - PROMPT_SIZE) * WORK_PER_ITEM;
}

/** Counts, at a sixteenth each, the literals for the values of variables that must differ and for the positions of an element. */
function encodingSize(rule: Rule, model: Model): number {
  if (rule.kind === "expression") return Math.floor(positionCount(rule.expression) / 16);
  const kind = kindOf(rule);
  const count = kind.distinctCount(rule);
  if (count === 0) return 0;
  const [variable] = kind.variables(rule);
  const span = model.max[variable] - model.min[variable];
  return count * (span < 4096 ? 1 + (span >> 4) : 1);
}

function positionCount(expression: Expression): number {
  if (expression.op === "element") return expression.operands.length + positionCount(expression.index);
  return childrenOf(expression).reduce((total, child) => total + positionCount(child), 0);
}
