/** Checks that rules and expressions keep the promises of `types.ts`, on which the searches rely without looking. */
import { InputError } from "@puzzled/runtime";
import { type Bounds, boundsFromChildren, isCondition, magnitude, type Ranges } from "./bounds.js";
import { sortedSet } from "./domain.js";
import { childrenOf } from "./scope.js";
import { type Expression, MAX_VALUE, type Rule } from "./types.js";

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

export function validateRule(rule: Rule, ranges: Ranges): void {
  switch (rule.kind) {
    case "allDifferent":
      if (rule.offsets !== undefined) validateOffsets(rule.variables, rule.offsets, ranges);
      break;
    case "linear": {
      requireOneEach(rule.coefficients, "coefficients", rule.variables, "variables");
      let reach = Math.abs(rule.constant);
      rule.variables.forEach((variable, i) => {
        reach += Math.abs(rule.coefficients[i]) * Math.max(1, -ranges.min[variable], ranges.max[variable]);
      });
      requireSafe("the sum", reach);
      break;
    }
    case "notEqual":
      if (rule.pairs.length % 2 !== 0)
        throw invalidModel(`pairs need an even count of entries, not ${rule.pairs.length}`);
      break;
    case "table":
      if (rule.variables.length === 0) throw invalidModel("a table needs at least one variable");
      if (rule.tuples.length % rule.variables.length !== 0) {
        throw invalidModel(
          `the table's ${rule.tuples.length} values do not divide into rows of ${rule.variables.length}`,
        );
      }
      break;
    case "cardinality":
      requireOneEach(rule.min, "lower bounds", rule.values, "values");
      requireOneEach(rule.max, "upper bounds", rule.values, "values");
      if (sortedSet(rule.values).length < rule.values.length) throw invalidModel("a counted value is listed twice");
      break;
    case "inverse":
      requireOneEach(rule.inverse, "inverse variables", rule.variables, "variables");
      break;
    case "cumulative":
      validateAmounts(rule.durations, "duration", rule.starts, ranges);
      validateAmounts(rule.demands, "demand", rule.starts, ranges);
      if (ranges.min[rule.capacity] < 0) throw invalidModel("the capacity could be negative; it must be 0 or more");
      break;
    case "disjunctive":
      validateAmounts(rule.durations, "duration", rule.starts, ranges);
      break;
    case "expression":
      validateExpression(rule.expression, ranges);
      requireCondition(rule.expression, ranges);
      break;
    case "count":
    case "circuit":
    case "function":
      break;
  }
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

function validateOffsets(variables: Int32Array, offsets: Int32Array, ranges: Ranges): void {
  requireOneEach(offsets, "offsets", variables, "variables");
  const { min, max } = ranges;
  for (let i = 0; i < variables.length; i++) {
    const reach = Math.max(max[variables[i]] + offsets[i], -min[variables[i]] - offsets[i]);
    if (reach > MAX_VALUE) throw overflow("a variable plus its offset", reach, MAX_VALUE);
  }
}

function validateAmounts(amounts: Int32Array, noun: string, starts: Int32Array, ranges: Ranges): void {
  requireOneEach(amounts, `${noun}s`, starts, "tasks");
  const task = amounts.findIndex((variable) => ranges.min[variable] < 0);
  if (task >= 0) throw invalidModel(`the ${noun} of task ${task} could be negative; it must be 0 or more`);
}
