import { kindOf, type Rule } from "./constraints/index.js";

export { childrenOf, variablesIn } from "./expressions.js";
export { concatenate } from "./lists.js";

/** The variables that a rule mentions, perhaps with repeats. The list may be the rule's own, so it must not be changed. */
export function variablesOf(rule: Rule): Int32Array {
  return kindOf(rule).variables(rule);
}
