/** Shorthand for the expression nodes that are tedious to write out. */
import type { Arithmetic, Comparison, Expression } from "./types.js";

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
