import type { Expression, Model } from "./types.js";

/** The most derived variables between the greatest value and the objective. */
const MAX_LINKS = 8;

/**
 * Recognises an objective such as "use as few colours as possible". Returns the cost as a non-decreasing function of the
 * greatest value that the variables marked in `isVertex` take, or undefined if the cost depends on anything else or the
 * model has other derived variables. `least` is the least value that those variables can take.
 */
export function costOfGreatest(
  model: Model,
  isVertex: Uint8Array,
  least: number,
): ((greatest: number) => number) | undefined {
  const { objective, min, max } = model;
  const definitions = new Map(model.definitions.map(({ variable, expression }) => [variable, expression]));
  const follow = (expression: Expression): ((greatest: number) => number) | undefined => {
    if (expression.op === "max") return greatestOf(expression.operands, isVertex);
    if (expression.op === "sum" && expression.operands.length === 1 && expression.coefficients[0] > 0) {
      const inner = follow(expression.operands[0]);
      return inner && ((greatest) => expression.constant + expression.coefficients[0] * inner(greatest));
    }
    if (expression.op !== "variable") return undefined;
    const { variable } = expression;
    const definition = definitions.get(variable);
    definitions.delete(variable);
    const inner = definition && follow(definition);
    if (inner === undefined || inner(least) < min[variable] || model.setIndex[variable] >= 0) return undefined;
    return (greatest) => (inner(greatest) > max[variable] ? Infinity : inner(greatest));
  };
  if (definitions.size > MAX_LINKS || objective?.direction === "maximize") return undefined;
  const cost = objective ? follow(objective.expression) : () => 0;
  return definitions.size === 0 ? cost : undefined;
}

/** `max` of every vertex, and of any constants. */
function greatestOf(operands: readonly Expression[], isVertex: Uint8Array): ((greatest: number) => number) | undefined {
  const missing = isVertex.slice();
  let floor = -Infinity;
  for (const operand of operands) {
    if (operand.op === "constant") floor = Math.max(floor, operand.value);
    else if (operand.op === "variable" && isVertex[operand.variable] === 1) missing[operand.variable] = 0;
    else return undefined;
  }
  return missing.includes(1) ? undefined : (greatest) => Math.max(floor, greatest);
}
