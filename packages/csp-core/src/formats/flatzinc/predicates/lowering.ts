/** Builds sums and comparisons in normal forms, such as `x < y` for `x - y + 1 ≤ 0`, because the searches match on those. */
import { binary, constant } from "../../../engine/model/expressions.js";
import type { Expression } from "../../../engine/model/types.js";
import { invalidModel, requireSafe } from "../../../engine/model/validate.js";
import { asConstants, fitsInt32 } from "../constants.js";
import type { IntSet } from "../int-set.js";
import type { Term } from "../program.js";
import type { Linear, Lowering } from "./meaning.js";

export interface Sum {
  readonly operands: Expression[];
  readonly coefficients: number[];
  constant: number;
}

/** The left side of a linear constraint minus its right, with constants folded and inner sums opened. */
export function differenceOf({ coefficients, terms, constant }: Linear, at: Lowering): Sum {
  const total: Sum = { operands: [], coefficients: [], constant: 0 - constant };
  for (let i = 0; i < terms.length; i++) addTo(total, coefficients[i], at(terms[i]));
  return total;
}

function addTo(total: Sum, coefficient: number, operand: Expression): void {
  if (coefficient === 0) return;
  if (operand.op === "constant") addConstant(total, coefficient * operand.value);
  else if (operand.op === "sum") {
    addConstant(total, coefficient * operand.constant);
    for (let i = 0; i < operand.operands.length; i++) {
      addTo(total, coefficient * operand.coefficients[i], operand.operands[i]);
    }
  } else {
    total.operands.push(operand);
    total.coefficients.push(coefficient);
  }
}

function addConstant(total: Sum, amount: number): void {
  total.constant += amount;
  requireSafe("a sum", Math.max(Math.abs(amount), Math.abs(total.constant)));
}

export function expressionOf({ operands, coefficients, constant: offset }: Sum): Expression {
  if (operands.length === 0) return constant(offset);
  if (operands.length === 1 && coefficients[0] === 1 && offset === 0) return operands[0];
  return { op: "sum", operands, coefficients, constant: offset };
}

/** The condition `difference relation 0`. */
export function comparison(difference: Sum, relation: Linear["relation"]): Expression {
  const { operands, coefficients, constant: offset } = difference;
  if (operands.length === 1 && coefficients[0] === -1) {
    return relation === "le"
      ? binary("le", constant(offset), operands[0])
      : binary(relation, operands[0], constant(offset));
  }
  if (isPlainDifference(difference) && (offset === 0 || (offset === 1 && relation === "le"))) {
    const left = coefficients[0] === 1 ? 0 : 1;
    return binary(offset === 0 ? relation : "lt", operands[left], operands[1 - left]);
  }
  return binary(relation, expressionOf({ operands, coefficients, constant: 0 }), constant(0 - offset));
}

/** Whether it has the shape `x - y + constant`. */
export function isPlainDifference({ coefficients }: { readonly coefficients: readonly number[] }): boolean {
  return coefficients.length === 2 && Math.abs(coefficients[0]) === 1 && coefficients[0] === -coefficients[1];
}

export function not(operand: Expression): Expression {
  return operand.op === "constant" ? constant(1 - operand.value) : { op: "not", operand };
}

export function membership(operand: Expression, { ranges }: IntSet): Expression {
  if (ranges.every(fitsInt32)) return { op: "in", operand, ranges: Int32Array.from(ranges) };
  const operands: Expression[] = [];
  for (let i = 0; i < ranges.length; i += 2) {
    // No expression goes past the safe integers.
    const min = constant(Math.max(ranges[i], Number.MIN_SAFE_INTEGER));
    const max = constant(Math.min(ranges[i + 1], Number.MAX_SAFE_INTEGER));
    operands.push({ op: "and", operands: [binary("le", min, operand), binary("le", operand, max)] });
  }
  return { op: "or", operands };
}

/** `terms[position]`, counting from 1. */
export function selection(position: Term, terms: readonly Term[], at: Lowering): Expression {
  if (terms.length === 0) throw invalidModel("the array is empty");
  const { base: index, offset } = splitOffset(at(position));
  const first = 1 - offset;
  const values = asConstants(terms);
  return values
    ? { op: "lookup", index, first, values }
    : { op: "element", index, first, operands: operandsOf(terms, at) };
}

/** For each lowering, the lists that it has lowered. Every pick from one named array then shares its operands. */
const loweredLists = new WeakMap<Lowering, Map<readonly Term[], Expression[]>>();

function operandsOf(terms: readonly Term[], at: Lowering): Expression[] {
  const lists = loweredLists.get(at) ?? new Map<readonly Term[], Expression[]>();
  const operands = lists.get(terms) ?? terms.map(at);
  loweredLists.set(at, lists.set(terms, operands));
  return operands;
}

/** Reads an expression as `base + offset`. */
export function splitOffset(expression: Expression): { base: Expression; offset: number } {
  const isShift = expression.op === "sum" && expression.operands.length === 1 && expression.coefficients[0] === 1;
  return isShift && fitsInt32(expression.constant)
    ? { base: expression.operands[0], offset: expression.constant }
    : { base: expression, offset: 0 };
}
