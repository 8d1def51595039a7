/** Makes expression nodes, working out whatever is constant and flattening sums, so that indices become numbers. */
import { evaluate } from "../model/evaluate.js";
import { binary, constant, sum } from "../model/expressions.js";
import type { CountWork } from "../model/lists.js";
import { childrenOf } from "../model/scope.js";
import type { Expression } from "../model/types.js";
import { requireSafe } from "../model/validate.js";

/** An expression that never has a value. */
export const UNDEFINED: Expression = binary("div", constant(0), constant(0));

/** The node's value if all its operands are constant and it has one, and otherwise the node. */
export function fold(node: Expression): Expression {
  if (node.op === "variable" || !childrenOf(node).every((child) => child.op === "constant")) return node;
  const value = evaluate(node, []);
  if (Number.isNaN(value)) return node;
  requireSafe("an expression", Math.abs(value));
  return constant(value);
}

/** `Σ coefficients[i] × terms[i]`, with no sum or constant among the operands of the result. */
export function flatSum(
  terms: readonly Expression[],
  coefficients?: readonly number[],
  countWork?: CountWork,
): Expression {
  const operands: Expression[] = [];
  const factors: number[] = [];
  let offset = 0;
  const addConstant = (value: number): void => {
    requireSafe("a sum", Math.max(Math.abs(value), Math.abs(offset + value)));
    offset += value;
  };
  const add = (term: Expression, factor: number): void => {
    countWork?.(1);
    if (term.op === "constant") {
      addConstant(factor * term.value);
    } else if (term.op === "sum") {
      addConstant(factor * term.constant);
      for (let i = 0; i < term.operands.length; i++) add(term.operands[i], factor * term.coefficients[i]);
    } else {
      operands.push(term);
      factors.push(factor + 0);
    }
  };
  for (let i = 0; i < terms.length; i++) add(terms[i], coefficients?.[i] ?? 1);
  if (operands.length === 0) return constant(offset);
  return operands.length === 1 && factors[0] === 1 && offset === 0 ? operands[0] : sum(operands, factors, offset);
}

export function product(left: Expression, right: Expression, countWork?: CountWork): Expression {
  if (left.op === "constant") return flatSum([right], [left.value], countWork);
  return right.op === "constant" ? flatSum([left], [right.value], countWork) : binary("mul", left, right);
}

/** An `element` or `lookup` that lacks only its index. */
export type Selection = Omit<Expression & { op: "element" }, "index"> | Omit<Expression & { op: "lookup" }, "index">;

/** Selects from items, counting from 0, as a lookup if they are all small constants. */
export function selectionOf(items: readonly Expression[], countWork: CountWork): Selection {
  const values = new Int32Array(items.length);
  for (const [i, item] of items.entries()) {
    countWork(1);
    if (item.op !== "constant" || item.value !== (item.value | 0)) return { op: "element", first: 0, operands: items };
    values[i] = item.value;
  }
  return { op: "lookup", first: 0, values };
}

/** A selection with its index. Nodes are built field by field, so that all of one kind have the same layout in V8. */
export function select(selection: Selection, index: Expression): Expression {
  return selection.op === "element"
    ? { op: "element", index, first: 0, operands: selection.operands }
    : { op: "lookup", index, first: 0, values: selection.values };
}
