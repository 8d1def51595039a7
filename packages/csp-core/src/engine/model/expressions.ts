/** The expression trees of the flat model, with shorthand to build and walk them. */

/**
 * An integer expression. True is 1 and false is 0. Nodes may be shared.
 *
 * A *condition* is a comparison, `in`, `not`, `and`, `or`, or a variable or constant whose values lie in 0..1. It is always
 * defined. Operands of `not`, `and` and `or`, the test of `if` and the root of an ExpressionRule are conditions.
 *
 * Division by zero, an index out of range and the like are *undefined*. That spreads upward to the nearest comparison or
 * `in`, which is then false (`ne` too), as in MiniZinc. `if` and `element` depend only on the operand they select.
 *
 * Doubles evaluate every node exactly: validation bounds each value and partial sum by 2^53 - 1. The one exception is a
 * `mul` or `pow` that is the root of a definition, or one side of a comparison whose other side is safe. It may be any size,
 * since rounding it cannot change the outcome.
 */
export type Expression =
  | { readonly op: "constant"; readonly value: number }
  | { readonly op: "variable"; readonly variable: number }
  /** `constant + Σ coefficients[i] × operands[i]`, which also serves for subtraction and negation. */
  | {
      readonly op: "sum";
      readonly operands: readonly Expression[];
      readonly coefficients: readonly number[];
      readonly constant: number;
    }
  | {
      readonly op: Arithmetic | Comparison;
      readonly left: Expression;
      readonly right: Expression;
    }
  | { readonly op: "abs" | "not"; readonly operand: Expression }
  /** `min` and `max` have at least one operand. An empty `and` is true, and an empty `or` is false. */
  | {
      readonly op: "min" | "max" | "and" | "or";
      readonly operands: readonly Expression[];
    }
  | {
      readonly op: "if";
      readonly test: Expression;
      readonly ifTrue: Expression;
      readonly ifFalse: Expression;
    }
  /** `operands[index - first]`. There is at least one operand. */
  | {
      readonly op: "element";
      readonly index: Expression;
      readonly first: number;
      readonly operands: readonly Expression[];
    }
  /** `values[index - first]`. There is at least one value. */
  | {
      readonly op: "lookup";
      readonly index: Expression;
      readonly first: number;
      readonly values: Int32Array;
    }
  /** Whether the operand lies in one of the inclusive ranges `ranges[2i]..ranges[2i + 1]`, which ascend and are disjoint. */
  | {
      readonly op: "in";
      readonly operand: Expression;
      readonly ranges: Int32Array;
    };

/**
 * `div` rounds toward zero and `mod` takes the sign of the left operand; both are undefined for a right operand of 0.
 * `pow(0, 0)` is 1, and a negative exponent gives `1 div pow(left, -right)`.
 */
export type Arithmetic = "mul" | "div" | "mod" | "pow";

/** Greater-than is written by swapping the operands. On conditions, `eq` is "exactly when", `ne` is xor and `le` is "implies". */
export type Comparison = "eq" | "ne" | "lt" | "le";

/**
 * `variable = expression`, as a hard rule: an assignment is no solution where the expression is undefined or falls outside
 * the variable's domain. In such an assignment the variable holds the result clamped to `min..max` (`min` if undefined).
 */
export interface Definition {
  readonly variable: number;
  readonly expression: Expression;
}

export function constant(value: number): Expression {
  return { op: "constant", value };
}

export function variable(id: number): Expression {
  return { op: "variable", variable: id };
}

export function binary(op: Arithmetic | Comparison, left: Expression, right: Expression): Expression {
  return { op, left, right };
}

/** `offset + Σ coefficients[i] × operands[i]`. The coefficients default to 1. */
export function sum(operands: readonly Expression[], coefficients?: readonly number[], offset = 0): Expression {
  return { op: "sum", operands, coefficients: coefficients ?? operands.map(() => 1), constant: offset };
}

export function childrenOf(expression: Expression): readonly Expression[] {
  switch (expression.op) {
    case "constant":
    case "variable":
      return [];
    case "sum":
    case "min":
    case "max":
    case "and":
    case "or":
      return expression.operands;
    case "abs":
    case "not":
    case "in":
      return [expression.operand];
    case "if":
      return [expression.test, expression.ifTrue, expression.ifFalse];
    case "element":
      return [expression.index].concat(expression.operands);
    case "lookup":
      return [expression.index];
    default:
      return [expression.left, expression.right];
  }
}

/** The variables that an expression mentions, each once, in order of appearance. */
export function variablesIn(expression: Expression): Int32Array {
  const found = new Set<number>();
  forEachVariable(expression, (id) => found.add(id));
  return Int32Array.from(found);
}

/** Visits each mention of a variable, in order. */
export function forEachVariable(expression: Expression, visit: (variable: number) => void): void {
  if (expression.op === "variable") visit(expression.variable);
  else for (const child of childrenOf(expression)) forEachVariable(child, visit);
}
