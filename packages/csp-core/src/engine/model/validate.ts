/** Validates expressions, and holds the checks and errors that the kinds of constraint share. */
import { InputError } from "@puzzled/runtime";
import { type Bounds, boundsFromChildren, isCondition, magnitude, type Ranges } from "./bounds.js";
import type { Expression } from "./expressions.js";
import type { CountWork } from "./lists.js";

/** How deep an expression may nest, so that any code can walk one by recursion. */
export const MAX_DEPTH = 200;

export function invalidModel(message: string): InputError {
  return new InputError("INVALID_MODEL", message);
}

export function overflow(what: string, reach: number, limit: number): InputError {
  const amount = Number.isSafeInteger(reach) ? `${reach}` : `about ${reach.toPrecision(3)}`;
  return new InputError(
    "OVERFLOW",
    `${what} could reach ${amount}, but must stay within ±${limit}; narrow the domains or scale the numbers down`,
    { value: amount, expected: `at most ${limit} in magnitude` },
  );
}

export function tooDeep(): InputError {
  return new InputError(
    "LIMIT_EXCEEDED",
    `the expression is nested more than ${MAX_DEPTH} deep; name its parts as derived variables`,
    { expected: `a depth of at most ${MAX_DEPTH}` },
  );
}

/** The variables' ranges, and a way for a long validation to be interrupted. */
export interface ValidationContext extends Ranges {
  readonly countWork?: CountWork;
}

/**
 * Refuses an expression that is too deep or could overflow, and returns its bounds.
 * `mayRound` admits a product or power of any size at the root.
 */
export function validateExpression(
  expression: Expression,
  context: ValidationContext,
  mayRound = false,
  depth = 1,
): Bounds {
  if (depth > MAX_DEPTH) throw tooDeep();
  context.countWork?.(1);
  const { op } = expression;
  if (op === "variable") return { min: context.min[expression.variable], max: context.max[expression.variable] };
  if (op === "not" && expression.operand.op === "variable") {
    requireCondition(expression.operand, context);
    return { min: 0, max: 1 };
  }
  if (op === "if") requireCondition(expression.test, context);
  if ((op === "min" || op === "max") && expression.operands.length === 0)
    throw invalidModel(`${op} needs at least one operand`);
  if ((op === "element" && expression.operands.length === 0) || (op === "lookup" && expression.values.length === 0)) {
    throw invalidModel("an empty list cannot be indexed");
  }

  const compares = op === "eq" || op === "ne" || op === "lt" || op === "le";
  let smallestChild = Infinity;
  let partialSum = op === "sum" ? Math.abs(expression.constant) : 0;
  let position = 0;
  const validateChild = (child: Expression): Bounds => {
    const bounds = validateExpression(child, context, compares, depth + 1);
    if (op === "sum") partialSum += Math.abs(expression.coefficients[position++]) * Math.max(1, magnitude(bounds));
    else if (compares) smallestChild = Math.min(smallestChild, magnitude(bounds));
    else if (op === "not" || op === "and" || op === "or") requireCondition(child, context);
    return bounds;
  };
  const bounds = boundsFromChildren(expression, validateChild, context);
  if (compares) requireSafe("a comparison's smaller side", smallestChild);
  requireSafe("a sum", partialSum);
  if (!(mayRound && (op === "mul" || op === "pow"))) requireSafe("an expression", magnitude(bounds));
  return bounds;
}

export function requireSafe(what: string, reach: number): void {
  if (!(reach <= Number.MAX_SAFE_INTEGER)) throw overflow(what, reach, Number.MAX_SAFE_INTEGER);
}

export function requireOneEach(
  items: { length: number },
  noun: string,
  owners: { length: number },
  ownerNoun: string,
): void {
  if (items.length !== owners.length) {
    throw invalidModel(`there are ${items.length} ${noun} for ${owners.length} ${ownerNoun}; give one for each`);
  }
}

export function requireCondition(expression: Expression, ranges: Ranges): void {
  if (!isCondition(expression, ranges)) {
    throw invalidModel(
      "found a number where a condition is needed; use a comparison, or a variable with the domain 0..1",
    );
  }
}
