import { concatenate } from "../lists.js";
import { requireOneEach } from "../validate.js";
import type { ConstraintKind, VariableList } from "./kind.js";

/** `variables[i] == j` exactly when `inverse[j] == i`. */
export interface InverseSpec {
  readonly variables: VariableList;
  readonly inverse: VariableList;
}

/**
 * Two lists of one length are inverse permutations: `variables[i] - first = j` exactly when `inverse[j] - inverseFirst = i`.
 * A value that names no position breaks it.
 */
export interface InverseRule {
  readonly kind: "inverse";
  readonly variables: Int32Array;
  readonly first: number;
  readonly inverse: Int32Array;
  readonly inverseFirst: number;
}

export const inverse: ConstraintKind<InverseRule, InverseSpec> = {
  fields: ["variables", "inverse"],

  read: (spec) => ({
    kind: "inverse",
    variables: spec.variables("variables"),
    first: 0,
    inverse: spec.variables("inverse"),
    inverseFirst: 0,
  }),

  variables: (rule) => concatenate([rule.variables, rule.inverse]),
  distinctCount: (rule) => rule.variables.length,
  validate: (rule) => requireOneEach(rule.inverse, "inverse variables", rule.variables, "variables"),
  violation: unreturned,
};

/** The positions that do not get back to themselves through the inverse. */
function unreturned({ variables, first, inverse, inverseFirst }: InverseRule, values: Int32Array): number {
  return variables.filter((variable, i) => {
    const j = values[variable] - first;
    return j < 0 || j >= inverse.length || values[inverse[j]] - inverseFirst !== i;
  }).length;
}
