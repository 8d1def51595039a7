import type { Comparison, Expression, Rule } from "../model/types.js";
import { flatSum } from "./fold.js";

/**
 * The rule that says a condition is true. A condition that is really a not-equal, a linear or a counting constraint becomes
 * one, so that writing it as an expression costs no speed.
 */
export function ruleFor(expression: Expression): Rule {
  const { op } = expression;
  const special =
    op === "eq" || op === "ne" || op === "lt" || op === "le"
      ? compareToZero(flatSum([expression.left, expression.right], [1, -1]), op)
      : undefined;
  return special ?? { kind: "expression", expression };
}

function compareToZero(difference: Expression, op: Comparison): Rule | undefined {
  if (difference.op !== "sum") return undefined;
  const { operands, coefficients } = difference;
  const relation = op === "lt" ? "le" : op;
  const bound = 0 - difference.constant - Number(op === "lt");

  if (operands.every((operand) => operand.op === "variable")) {
    const variables = Int32Array.from(operands, (operand) => operand.variable);
    const isPair = variables.length === 2 && coefficients[0] === -coefficients[1] && coefficients[0] !== 0;
    if (isPair && relation === "ne" && bound === 0) return { kind: "notEqual", pairs: variables };
    return { kind: "linear", variables, coefficients: Float64Array.from(coefficients), relation, constant: bound };
  }

  const tests = operands.map(equalityTest);
  const [sign] = coefficients;
  if (relation === "ne" || Math.abs(sign) !== 1 || coefficients.some((coefficient) => coefficient !== sign))
    return undefined;
  if (!tests.every((test) => test !== undefined) || tests.some(({ value }) => value !== tests[0].value))
    return undefined;
  const limit = sign * bound + 0;
  const min = relation === "eq" || sign < 0 ? Math.max(0, limit) : 0;
  const max = relation === "eq" || sign > 0 ? Math.min(tests.length, limit) : tests.length;
  if (min > max) return undefined;
  return {
    kind: "count",
    variables: Int32Array.from(tests, ({ variable }) => variable),
    values: Int32Array.of(tests[0].value),
    min,
    max,
  };
}

/** The parts of `variable == value`, if the expression has that form. */
function equalityTest(expression: Expression): { variable: number; value: number } | undefined {
  if (expression.op !== "eq" || expression.left.op !== "variable" || expression.right.op !== "constant")
    return undefined;
  const { value } = expression.right;
  return value === (value | 0) ? { variable: expression.left.variable, value } : undefined;
}
