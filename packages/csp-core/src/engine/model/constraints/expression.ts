import { evaluate } from "../evaluate.js";
import { type Expression, variablesIn } from "../expressions.js";
import { requireCondition, validateExpression } from "../validate.js";
import type { RuleKind } from "./kind.js";

/** A condition is true. Element constraints, clauses and reified constraints all take this form. */
export interface ExpressionRule {
  readonly kind: "expression";
  readonly expression: Expression;
}

export const expression: RuleKind<ExpressionRule> = {
  variables: (rule) => variablesIn(rule.expression),
  distinctCount: () => 0,

  validate(rule, ranges) {
    validateExpression(rule.expression, ranges);
    requireCondition(rule.expression, ranges);
  },

  violation: (rule, values) => Number(evaluate(rule.expression, values) !== 1),
};
