/** The kinds of constraint. A kind that is listed here must also be handled by both searches, or the build fails. */
import { allDifferent } from "./all-different.js";
import { binPacking } from "./bin-packing.js";
import { cardinality } from "./cardinality.js";
import { circuit } from "./circuit.js";
import { count } from "./count.js";
import { cumulative } from "./cumulative.js";
import { disjunctive } from "./disjunctive.js";
import { expression } from "./expression.js";
import { userFunction } from "./function.js";
import { inverse } from "./inverse.js";
import type { ConstraintKind, RuleKind } from "./kind.js";
import { linear } from "./linear.js";
import { notEqual } from "./not-equal.js";
import { regular } from "./regular.js";
import { routes } from "./routes.js";
import { subcircuit } from "./subcircuit.js";
import { table } from "./table.js";

/** The kinds that a model's author writes as objects. Each key is the field in a ConstraintSpec, and the rule's `kind`. */
export const CONSTRAINT_KINDS = {
  allDifferent,
  linear,
  notEqual,
  table,
  count,
  cardinality,
  circuit,
  subcircuit,
  routes,
  inverse,
  cumulative,
  disjunctive,
  binPacking,
  regular,
  function: userFunction,
};

export const RULE_KINDS = { ...CONSTRAINT_KINDS, expression };

/** What the author writes for each kind. */
export type ConstraintKindSpecs = {
  readonly [Name in keyof typeof CONSTRAINT_KINDS]: (typeof CONSTRAINT_KINDS)[Name] extends ConstraintKind<
    infer _Rule,
    infer Spec
  >
    ? Spec
    : never;
};

/** Lists of variables may be empty, and may repeat a variable or hold fixed and derived ones, except where stated. */
export type Rule = Parameters<(typeof RULE_KINDS)[keyof typeof RULE_KINDS]["variables"]>[0];

export function kindOf(rule: Rule): RuleKind<Rule> {
  return RULE_KINDS[rule.kind];
}
