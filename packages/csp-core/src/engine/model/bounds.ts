import { power } from "./evaluate.js";
import { type Arithmetic, childrenOf, type Expression } from "./expressions.js";

/** An inclusive range that holds every defined value of an expression. It need not be the tightest. */
export interface Bounds {
  readonly min: number;
  readonly max: number;
}

/** Each variable's least and greatest value. */
export interface Ranges {
  readonly min: ArrayLike<number>;
  readonly max: ArrayLike<number>;
}

export function boundsOf(expression: Expression, ranges: Ranges): Bounds {
  return boundsFromChildren(expression, (child) => boundsOf(child, ranges), ranges);
}

/** One step of `boundsOf`. It calls `boundsOfChild` once for each of `childrenOf(expression)`, in that order. */
export function boundsFromChildren(
  expression: Expression,
  boundsOfChild: (child: Expression) => Bounds,
  ranges: Ranges,
): Bounds {
  switch (expression.op) {
    case "constant":
      return { min: expression.value, max: expression.value };
    case "variable":
      return { min: ranges.min[expression.variable], max: ranges.max[expression.variable] };
    case "sum": {
      const { operands, coefficients } = expression;
      let min = expression.constant;
      let max = expression.constant;
      for (let i = 0; i < operands.length; i++) {
        const child = boundsOfChild(operands[i]);
        min += coefficients[i] * (coefficients[i] > 0 ? child.min : child.max);
        max += coefficients[i] * (coefficients[i] > 0 ? child.max : child.min);
      }
      return { min, max };
    }
    case "mul":
    case "div":
    case "mod":
    case "pow":
      return boundsOfArithmetic(expression.op, boundsOfChild(expression.left), boundsOfChild(expression.right));
    case "abs": {
      const operand = boundsOfChild(expression.operand);
      return { min: Math.max(0, operand.min, -operand.max), max: magnitude(operand) };
    }
    case "min":
    case "max":
      return combineBounds(expression.operands, boundsOfChild, Math[expression.op], Math[expression.op]);
    case "if":
      boundsOfChild(expression.test);
      return combineBounds([expression.ifTrue, expression.ifFalse], boundsOfChild, Math.min, Math.max);
    case "element":
      boundsOfChild(expression.index);
      return combineBounds(expression.operands, boundsOfChild, Math.min, Math.max);
    case "lookup":
      boundsOfChild(expression.index);
      return boundsOfTable(expression.values);
    default:
      for (const child of childrenOf(expression)) boundsOfChild(child);
      return { min: 0, max: 1 };
  }
}

type Choice = (a: number, b: number) => number;

function combineBounds(
  operands: readonly Expression[],
  boundsOfChild: (child: Expression) => Bounds,
  chooseMin: Choice,
  chooseMax: Choice,
): Bounds {
  let { min, max } = boundsOfChild(operands[0]);
  for (let i = 1; i < operands.length; i++) {
    const child = boundsOfChild(operands[i]);
    min = chooseMin(min, child.min);
    max = chooseMax(max, child.max);
  }
  return { min, max };
}

export function boundsOfArithmetic(op: Arithmetic, left: Bounds, right: Bounds): Bounds {
  switch (op) {
    case "mul":
      return span([left.min * right.min, left.min * right.max, left.max * right.min, left.max * right.max]);
    case "div": {
      // A quotient is extreme at an end of the divisor's range, or where the divisor is nearest zero.
      const divisors = [right.min, right.max, -1, 1].filter((d) => d !== 0 && d >= right.min && d <= right.max);
      if (divisors.length === 0) return { min: 0, max: 0 };
      return span(divisors.flatMap((divisor) => [Math.trunc(left.min / divisor), Math.trunc(left.max / divisor)]));
    }
    case "mod": {
      const limit = Math.max(0, magnitude(right) - 1);
      return span([0, Math.max(Math.min(left.min, 0), -limit), Math.min(Math.max(left.max, 0), limit)]);
    }
    case "pow": {
      const max = Math.max(1, power(magnitude(left), Math.max(0, right.max)));
      const even = right.min === right.max && right.min % 2 === 0;
      return { min: left.min >= 0 || even ? 0 : -max, max };
    }
  }
}

/** The greatest absolute value in a range. */
export function magnitude(bounds: Bounds): number {
  return Math.max(Math.abs(bounds.min), Math.abs(bounds.max));
}

/** Many lookups may share one long table, such as a distance matrix. */
const tableBounds = new WeakMap<Int32Array, Bounds>();
const MIN_REMEMBERED_TABLE = 256;

function boundsOfTable(values: Int32Array): Bounds {
  if (values.length < MIN_REMEMBERED_TABLE) return span(values);
  const bounds = tableBounds.get(values) ?? span(values);
  tableBounds.set(values, bounds);
  return bounds;
}

function span(values: ArrayLike<number>): Bounds {
  let min = Infinity;
  let max = -Infinity;
  for (let i = 0; i < values.length; i++) {
    if (values[i] < min) min = values[i];
    if (values[i] > max) max = values[i];
  }
  // Adding zero turns -0 into 0.
  return { min: min + 0, max: max + 0 };
}

/** False only if the expression has a value under every assignment. */
export function mayBeUndefined(expression: Expression, ranges: Ranges): boolean {
  if (isCondition(expression, ranges)) return false;
  if (childrenOf(expression).some((child) => mayBeUndefined(child, ranges))) return true;
  const mayBeZero = ({ min, max }: Bounds): boolean => min <= 0 && max >= 0;
  switch (expression.op) {
    case "div":
    case "mod":
      return mayBeZero(boundsOf(expression.right, ranges));
    case "pow":
      return mayBeZero(boundsOf(expression.left, ranges)) && boundsOf(expression.right, ranges).min < 0;
    case "element":
    case "lookup": {
      const { min, max } = boundsOf(expression.index, ranges);
      const { length } = expression.op === "element" ? expression.operands : expression.values;
      return min < expression.first || max >= expression.first + length;
    }
    default:
      return false;
  }
}

/** Whether an expression is a condition, as `Expression` defines it. */
export function isCondition(expression: Expression, ranges: Ranges): boolean {
  switch (expression.op) {
    case "constant":
      return expression.value === 0 || expression.value === 1;
    case "variable":
      return ranges.min[expression.variable] >= 0 && ranges.max[expression.variable] <= 1;
    case "eq":
    case "ne":
    case "lt":
    case "le":
    case "in":
    case "not":
    case "and":
    case "or":
      return true;
    default:
      return false;
  }
}
