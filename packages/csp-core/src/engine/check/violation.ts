import { kindOf, type Rule } from "../model/constraints/index.js";

/** How far an assignment is from keeping a rule: 0 exactly when the rule holds. Each kind's definition works it out. */
export function violationOf(rule: Rule, values: Int32Array): number {
  return kindOf(rule).violation(rule, values);
}
