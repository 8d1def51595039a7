/** Validates expressions, and holds the checks and errors that the kinds of constraint share. */
import { InputError } from "@puzzled/runtime";
import { type Bounds, boundsFromChildren, isCondition, magnitude, type Ranges } from "./bounds.js";
import { childrenOf, type Expression } from "./expressions.js";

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

/**
 * Refuses an expression that is too deep or could overflow, and returns its bounds.
 * `mayRound` admits a product or power of any size at the root.
 */
export function validateExpression(expression: Expression, ranges: Ranges, mayRound = false, depth = 1): Bounds {
  if (depth > MAX_DEPTH) throw tooDeep();
  const { op } = expression;
  const compares = op === "eq" || op === "ne" || op === "lt" || op === "le";
  const nodes = childrenOf(expression);
  const children = nodes.map((child) => validateExpression(child, ranges, compares, depth + 1));

  if (compares) requireSafe("a comparison's smaller side", Math.min(...children.map(magnitude)));
  if (op === "not" || op === "and" || op === "or") for (const node of nodes) requireCondition(node, ranges);
  if (op === "if") requireCondition(expression.test, ranges);
  if ((op === "min" || op === "max") && nodes.length === 0) throw invalidModel(`${op} needs at least one operand`);
  if ((op === "element" && nodes.length === 1) || (op === "lookup" && expression.values.length === 0)) {
    throw invalidModel("an empty list cannot be indexed");
  }
  if (op === "sum") {
    const terms = children.map((child, i) => Math.abs(expression.coefficients[i]) * Math.max(1, magnitude(child)));
    requireSafe(
      "a sum",
      terms.reduce((total, term) => total + term, Math.abs(expression.constant)),
    );
  }

  const bounds = boundsFromChildren(expression, children, ranges);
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
