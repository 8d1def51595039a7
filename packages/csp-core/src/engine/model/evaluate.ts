import { type Domains, inRanges } from "./domain.js";
import type { Definition, Expression } from "./expressions.js";

/** The value of an expression under an assignment, or NaN where it is undefined. */
export function evaluate(expression: Expression, values: ArrayLike<number>): number {
  switch (expression.op) {
    case "constant":
      return expression.value;
    case "variable":
      return values[expression.variable];
    case "sum": {
      const { operands, coefficients } = expression;
      let total = expression.constant;
      for (let i = 0; i < operands.length; i++) total += coefficients[i] * evaluate(operands[i], values);
      return total;
    }
    case "mul":
      // Adding zero turns -0 into 0.
      return evaluate(expression.left, values) * evaluate(expression.right, values) + 0;
    case "div":
      return divide(evaluate(expression.left, values), evaluate(expression.right, values));
    case "mod":
      return modulo(evaluate(expression.left, values), evaluate(expression.right, values));
    case "pow":
      return power(evaluate(expression.left, values), evaluate(expression.right, values));
    case "eq":
      return Number(evaluate(expression.left, values) === evaluate(expression.right, values));
    case "ne":
      return Number(Math.abs(evaluate(expression.left, values) - evaluate(expression.right, values)) > 0);
    case "lt":
      return Number(evaluate(expression.left, values) < evaluate(expression.right, values));
    case "le":
      return Number(evaluate(expression.left, values) <= evaluate(expression.right, values));
    case "abs":
      return Math.abs(evaluate(expression.operand, values));
    case "not":
      return 1 - evaluate(expression.operand, values);
    case "min":
      return expression.operands.reduce((least, operand) => Math.min(least, evaluate(operand, values)), Infinity);
    case "max":
      return expression.operands.reduce((most, operand) => Math.max(most, evaluate(operand, values)), -Infinity);
    case "and":
      return Number(expression.operands.every((operand) => evaluate(operand, values) === 1));
    case "or":
      return Number(expression.operands.some((operand) => evaluate(operand, values) === 1));
    case "if":
      return evaluate(evaluate(expression.test, values) === 1 ? expression.ifTrue : expression.ifFalse, values);
    case "element": {
      const position = evaluate(expression.index, values) - expression.first;
      const { operands } = expression;
      return position >= 0 && position < operands.length ? evaluate(operands[position], values) : NaN;
    }
    case "lookup": {
      const position = evaluate(expression.index, values) - expression.first;
      return position >= 0 && position < expression.values.length ? expression.values[position] : NaN;
    }
    case "in":
      return Number(inRanges(expression.ranges, evaluate(expression.operand, values)));
  }
}

/** Division rounded toward zero. NaN for a divisor of 0. */
export function divide(dividend: number, divisor: number): number {
  return (dividend - (dividend % divisor)) / divisor + 0;
}

/** The remainder of `divide`, which has the dividend's sign. NaN for a divisor of 0. */
export function modulo(dividend: number, divisor: number): number {
  return (dividend % divisor) + 0;
}

/** Exact whenever the result is a safe integer, which `Math.pow` does not promise. NaN for 0 to a negative power. */
export function power(base: number, exponent: number): number {
  if (Number.isNaN(base + exponent)) return NaN;
  if (exponent < 0 && Math.abs(base) !== 1) return base === 0 ? NaN : 0;
  let result = 1;
  let square = base;
  for (let rest = Math.abs(exponent); rest > 0; rest = Math.floor(rest / 2)) {
    if (rest % 2 === 1) result *= square;
    square *= square;
  }
  return result + 0;
}

/** Computes the derived variables from the free ones, in place, clamping them as `Definition` describes. */
export function deriveValues(
  model: Pick<Domains, "min" | "max"> & { readonly definitions: readonly Definition[] },
  values: Int32Array,
): void {
  for (const { variable, expression } of model.definitions) {
    const value = evaluate(expression, values);
    values[variable] = value >= model.min[variable] ? Math.min(value, model.max[variable]) : model.min[variable];
  }
}
