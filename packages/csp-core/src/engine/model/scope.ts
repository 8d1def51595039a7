import type { Expression, Rule } from "./types.js";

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
      return [expression.index, ...expression.operands];
    case "lookup":
      return [expression.index];
    default:
      return [expression.left, expression.right];
  }
}

/** The variables that an expression mentions, each once, in order of appearance. */
export function variablesIn(expression: Expression): Int32Array {
  const found = new Set<number>();
  const visit = (node: Expression): void => {
    if (node.op === "variable") found.add(node.variable);
    else for (const child of childrenOf(node)) visit(child);
  };
  visit(expression);
  return Int32Array.from(found);
}

/** The variables that a rule mentions, perhaps with repeats. The list may be the rule's own, so it must not be changed. */
export function variablesOf(rule: Rule): Int32Array {
  switch (rule.kind) {
    case "notEqual":
      return rule.pairs;
    case "inverse":
      return concatenate([rule.variables, rule.inverse]);
    case "cumulative":
      return concatenate([rule.starts, rule.durations, rule.demands, Int32Array.of(rule.capacity)]);
    case "disjunctive":
      return concatenate([rule.starts, rule.durations]);
    case "expression":
      return variablesIn(rule.expression);
    default:
      return rule.variables;
  }
}

export function concatenate(lists: readonly Int32Array[]): Int32Array {
  if (lists.length === 1) return lists[0];
  const whole = new Int32Array(lists.reduce((length, list) => length + list.length, 0));
  let offset = 0;
  for (const list of lists) {
    whole.set(list, offset);
    offset += list.length;
  }
  return whole;
}
