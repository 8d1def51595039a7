/** Questions about the form of an inlined expression. */
import { childrenOf } from "../../model/scope.js";
import type { Expression } from "../../model/types.js";

export interface Term {
  readonly coefficient: number;
  readonly expression: Expression;
}

/** `scale × expression` as a list of terms, none of which is a sum. Constants are terms too. */
export function termsOf(expression: Expression, scale = 1, terms: Term[] = []): Term[] {
  if (expression.op === "sum") {
    const { operands, coefficients, constant: value } = expression;
    if (value !== 0) terms.push({ coefficient: scale, expression: { op: "constant", value } });
    for (let i = 0; i < operands.length; i++) termsOf(operands[i], scale * coefficients[i], terms);
  } else if (expression.op === "mul" && expression.left.op === "constant") {
    termsOf(expression.right, scale * expression.left.value, terms);
  } else if (expression.op === "mul" && expression.right.op === "constant") {
    termsOf(expression.left, scale * expression.right.value, terms);
  } else terms.push({ coefficient: scale, expression });
  return terms;
}

/** For `left ≤ right`, `left < right` and `left = right`: the lists of terms whose totals must be at most 0. */
export function sumsAtMostZero(condition: Expression): Term[][] {
  if (condition.op !== "le" && condition.op !== "lt" && condition.op !== "eq") return [];
  const difference = (sign: number): Term[] => termsOf(condition.right, -sign, termsOf(condition.left, sign));
  if (condition.op === "eq") return [difference(1), difference(-1)];
  return [termsOf({ op: "constant", value: Number(condition.op === "lt") }, 1, difference(1))];
}

/** The variables that every evaluation may read. For `load[next[i]]` that is `next[i]`, and none of the loads. */
export function directVariables(expression: Expression, found = new Set<number>()): Set<number> {
  if (expression.op === "variable") found.add(expression.variable);
  else if (expression.op === "element") directVariables(expression.index, found);
  else for (const child of childrenOf(expression)) directVariables(child, found);
  return found;
}

/**
 * A condition that depends on one decision variable, its *driver*. With a `value`, it is true whenever the driver has
 * another: `next[3] == 7 -> time[7] >= time[3] + 5` has the driver `next[3]` and the value 7.
 */
export interface DrivenCondition {
  readonly condition: Expression;
  readonly driver: number;
  readonly value: number | undefined;
}

export function asDriven(condition: Expression, isDecision: Uint8Array): DrivenCondition | undefined {
  const guard = guardsOf(condition, true).find(({ driver }) => isDecision[driver] === 1);
  if (guard) return { condition, ...guard };
  const drivers = [...directVariables(condition)].filter((variable) => isDecision[variable] === 1);
  return drivers.length === 1 ? { condition, driver: drivers[0], value: undefined } : undefined;
}

/** The equations `driver = value` whose failure gives a condition the wanted truth. */
function guardsOf(condition: Expression, truth: boolean): { driver: number; value: number }[] {
  if (condition.op === "not") return guardsOf(condition.operand, !truth);
  if (condition.op === (truth ? "or" : "and")) return condition.operands.flatMap((operand) => guardsOf(operand, truth));
  if (condition.op === "le" && truth && condition.left.op === "eq" && isComparisonOrLogic(condition.right))
    return guardsOf(condition.left, false);
  const test = condition.op === (truth ? "ne" : "eq") ? asValueTest(condition) : undefined;
  return test ? [test] : [];
}

/** The parts of `variable = constant` or `variable ≠ constant`. */
function asValueTest(expression: Expression): { driver: number; value: number } | undefined {
  if (expression.op !== "eq" && expression.op !== "ne") return undefined;
  const { left, right } = expression;
  const [named, fixed] = left.op === "constant" ? [right, left] : [left, right];
  return named.op === "variable" && fixed.op === "constant"
    ? { driver: named.variable, value: fixed.value }
    : undefined;
}

/** The constants that an expression compares a variable with, and NaN if it also uses the variable in another way. */
export function testedValues(expression: Expression, variable: number, found = new Set<number>()): Set<number> {
  const test = asValueTest(expression);
  if (test?.driver === variable) found.add(test.value);
  else if (expression.op === "variable" && expression.variable === variable) found.add(Number.NaN);
  else if (expression.op === "element") testedValues(expression.index, variable, found);
  else for (const child of childrenOf(expression)) testedValues(child, variable, found);
  return found;
}

function isComparisonOrLogic({ op }: Expression): boolean {
  return ["eq", "ne", "lt", "le", "in", "not", "and", "or"].includes(op);
}

/** Flags for how an expression may respond when a variable grows. */
export const MAY_RISE = 1;
export const MAY_FALL = 2;

/** For each of `count` variables, the flags that apply to it. */
export function monotonicityOf(root: Expression, count: number): Uint8Array {
  const flags = new Uint8Array(count);
  const seen = new Map<Expression | readonly Expression[], number>();
  const isNew = (part: Expression | readonly Expression[], flag: number): boolean => {
    const before = seen.get(part) ?? 0;
    seen.set(part, before | flag);
    return (before | flag) !== before;
  };
  const both = MAY_RISE | MAY_FALL;
  const visit = (expression: Expression, flag: number): void => {
    const opposite = flag === both ? both : both - flag;
    if (expression.op === "variable") flags[expression.variable] |= flag;
    else if (expression.op === "constant" || !isNew(expression, flag)) return;
    else if (expression.op === "sum" || (expression.op === "mul" && termsOf(expression)[0].expression !== expression)) {
      for (const term of termsOf(expression)) visit(term.expression, term.coefficient >= 0 ? flag : opposite);
    } else if (expression.op === "le" || expression.op === "lt") {
      visit(expression.left, opposite);
      visit(expression.right, flag);
    } else if (expression.op === "element") {
      visit(expression.index, both);
      if (isNew(expression.operands, flag)) for (const operand of expression.operands) visit(operand, flag);
    } else if (expression.op === "if") {
      visit(expression.test, both);
      visit(expression.ifTrue, flag);
      visit(expression.ifFalse, flag);
    } else {
      const keepsOrder = ["min", "max", "and", "or"].includes(expression.op);
      for (const child of childrenOf(expression))
        visit(child, keepsOrder ? flag : expression.op === "not" ? opposite : both);
    }
  };
  visit(root, MAY_RISE);
  return flags;
}
