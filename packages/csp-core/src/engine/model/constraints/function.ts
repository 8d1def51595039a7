import { MAX_VALUE } from "../domain.js";
import type { ConstraintKind, RuleFields, VariableList } from "./kind.js";

/**
 * A rule as code. It cannot be sent to a server, and keeps the search on the calling thread. The function receives the
 * variables' values in a buffer that is reused. Its answer must depend on nothing else.
 */
export type FunctionSpec =
  | {
      readonly variables: VariableList;
      readonly holds: (values: Int32Array) => boolean;
      readonly violation?: undefined;
    }
  | {
      readonly variables: VariableList;
      /** 0 when the rule holds, and otherwise how far off it is, which guides a local search better than a yes or no. */
      readonly violation: (values: Int32Array) => number;
      readonly holds?: undefined;
    };

/**
 * `violation` returns 0 when the rule holds, and otherwise a positive integer that says how far off it is. It receives the
 * values of `variables` in order, in a buffer that the caller may reuse.
 */
export interface FunctionRule {
  readonly kind: "function";
  readonly variables: Int32Array;
  readonly violation: (values: Int32Array) => number;
}

type Fields = RuleFields<keyof FunctionSpec>;

export const userFunction: ConstraintKind<FunctionRule, FunctionSpec> = {
  fields: ["variables", "holds", "violation"],

  read(spec) {
    if (spec.has("holds") && spec.has("violation")) throw spec.error("give either holds or violation, not both");
    const violation = spec.has("violation") ? checkedViolation(spec) : checkedTest(spec);
    return { kind: "function", variables: spec.variables("variables"), violation };
  },

  variables: (rule) => rule.variables,
  distinctCount: () => 0,
  validate() {},
  violation: (rule, values) => rule.violation(rule.variables.map((variable) => values[variable])),
};

function callable(spec: Fields, name: "holds" | "violation"): (values: Int32Array) => unknown {
  const value = spec.raw(name);
  if (typeof value !== "function") throw spec.mismatch(name, "a function, which only the library can take");
  return value as (values: Int32Array) => unknown;
}

function checkedTest(spec: Fields): FunctionRule["violation"] {
  const holds = callable(spec, "holds");
  return (values) => {
    const answer = holds(values);
    if (typeof answer !== "boolean")
      throw spec.error(`the function returned ${String(answer)}; expected true or false`, "holds");
    return answer ? 0 : 1;
  };
}

function checkedViolation(spec: Fields): FunctionRule["violation"] {
  const violation = callable(spec, "violation");
  return (values) => {
    const amount = violation(values);
    if (typeof amount !== "number" || !(amount >= 0))
      throw spec.error(`the function returned ${String(amount)}; expected a number that is 0 or more`, "violation");
    return Math.min(Math.ceil(amount), MAX_VALUE);
  };
}
