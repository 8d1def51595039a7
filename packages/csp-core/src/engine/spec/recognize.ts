import type { CountWork } from "../model/lists.js";
import type { Comparison, Expression, Rule } from "../model/types.js";
import { flatSum } from "./fold.js";

/**
 * The rule that says a condition is true. A condition that is really a not-equal, a linear or a counting constraint becomes
 * one, so that writing it as an expression costs no speed.
 */
export function ruleFor(expression: Expression, countWork: CountWork): Rule {
  const { op } = expression;
  const special =
    op === "eq" || op === "ne" || op === "lt" || op === "le"
      ? compareToZero(flatSum([expression.left, expression.right], [1, -1], countWork), op, countWork)
      : undefined;
  return special ?? { kind: "expression", expression };
}

function compareToZero(difference: Expression, op: Comparison, countWork: CountWork): Rule | undefined {
  if (difference.op !== "sum") return undefined;
  const { operands, coefficients } = difference;
  const relation = op === "lt" ? "le" : op;
  const bound = 0 - difference.constant - Number(op === "lt");

  const variables = new Int32Array(operands.length);
  /** Whether `variableOf` finds a variable in every operand. They are left in `variables`. */
  const findsAll = (variableOf: (operand: Expression) => number | undefined): boolean =>
    operands.every((operand, i) => {
      countWork(1);
      const variable = variableOf(operand);
      variables[i] = variable ?? 0;
      return variable !== undefined;
    });

  if (findsAll((operand) => (operand.op === "variable" ? operand.variable : undefined))) {
    const isPair = variables.length === 2 && coefficients[0] === -coefficients[1] && coefficients[0] !== 0;
    if (isPair && relation === "ne" && bound === 0) return { kind: "notEqual", pairs: variables };
    return { kind: "linear", variables, coefficients: new Float64Array(coefficients), relation, constant: bound };
  }

  const [sign] = coefficients;
  if (relation === "ne" || Math.abs(sign) !== 1 || coefficients.some((coefficient) => coefficient !== sign))
    return undefined;
  const value = equalityTest(operands[0])?.value;
  const testedVariable = (operand: Expression): number | undefined => {
    const test = equalityTest(operand);
    return test?.value === value ? test?.variable : undefined;
  };
  if (value === undefined || !findsAll(testedVariable)) return undefined;
  const limit = sign * bound + 0;
  const min = relation === "eq" || sign < 0 ? Math.max(0, limit) : 0;
  const max = relation === "eq" || sign > 0 ? Math.min(operands.length, limit) : operands.length;
  if (min > max) return undefined;
  return { kind: "count", variables, values: Int32Array.of(value), min, max };
}

/** The parts of `variable == value`, if the expression has that form. */
function equalityTest(expression: Expression): { variable: number; value: number } | undefined {
  if (expression.op !== "eq" || expression.left.op !== "variable" || expression.right.op !== "constant")
    return undefined;
  const { value } = expression.right;
  return value === (value | 0) ? { variable: expression.left.variable, value } : undefined;
}
