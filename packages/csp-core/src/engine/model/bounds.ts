import { power } from "./evaluate.js";
import { childrenOf, type Expression } from "./expressions.js";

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
  const children = childrenOf(expression).map((child) => boundsOf(child, ranges));
  return boundsFromChildren(expression, children, ranges);
}

/** One step of `boundsOf`, given the bounds of `childrenOf(expression)`. */
export function boundsFromChildren(expression: Expression, children: readonly Bounds[], ranges: Ranges): Bounds {
  const [left, right] = children;
  switch (expression.op) {
    case "constant":
      return { min: expression.value, max: expression.value };
    case "variable":
      return { min: ranges.min[expression.variable], max: ranges.max[expression.variable] };
    case "sum": {
      let min = expression.constant;
      let max = expression.constant;
      children.forEach((child, i) => {
        const coefficient = expression.coefficients[i];
        min += coefficient * (coefficient > 0 ? child.min : child.max);
        max += coefficient * (coefficient > 0 ? child.max : child.min);
      });
      return { min, max };
    }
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
    case "abs":
      return { min: Math.max(0, left.min, -left.max), max: magnitude(left) };
    case "min":
      return children.reduce((a, b) => ({ min: Math.min(a.min, b.min), max: Math.min(a.max, b.max) }));
    case "max":
      return children.reduce((a, b) => ({ min: Math.max(a.min, b.min), max: Math.max(a.max, b.max) }));
    case "if":
    case "element":
      return children.slice(1).reduce((a, b) => ({ min: Math.min(a.min, b.min), max: Math.max(a.max, b.max) }));
    case "lookup":
      return span(expression.values);
    default:
      return { min: 0, max: 1 };
  }
}

/** The greatest absolute value in a range. */
export function magnitude(bounds: Bounds): number {
  return Math.max(Math.abs(bounds.min), Math.abs(bounds.max));
}

function span(values: Iterable<number>): Bounds {
  let min = Infinity;
  let max = -Infinity;
  for (const value of values) {
    if (value < min) min = value;
    if (value > max) max = value;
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
