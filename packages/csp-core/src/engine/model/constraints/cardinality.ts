import { sortedSet } from "../domain.js";
import { invalidModel, requireOneEach } from "../validate.js";
import type { ConstraintKind, Numbers, VariableList } from "./kind.js";
import { distanceOutside } from "./relations.js";

/** Between `atLeast[i]` and `atMost[i]` of the variables equal `values[i]`. */
export interface CardinalitySpec {
  readonly variables: VariableList;
  readonly values: Numbers;
  readonly atLeast?: Numbers;
  readonly atMost?: Numbers;
}

/** Between `min[i]` and `max[i]` of the variables equal `values[i]` (no repeats, any order). Other values are free. */
export interface CardinalityRule {
  readonly kind: "cardinality";
  readonly variables: Int32Array;
  readonly values: Int32Array;
  readonly min: Int32Array;
  readonly max: Int32Array;
}

export const cardinality: ConstraintKind<CardinalityRule, CardinalitySpec> = {
  fields: ["variables", "values", "atLeast", "atMost"],

  read(spec) {
    const variables = spec.variables("variables");
    if (!spec.has("values")) throw spec.mismatch("values", "a list of the values to count");
    const values = spec.integers("values");
    const [least, most] = [spec.integers("atLeast", 0), spec.integers("atMost", 0)];
    if (values.length > 0 && least.length + most.length === 0)
      throw spec.error("no bound is given; expected atLeast, atMost or both");
    const min = least.length > 0 ? least : new Int32Array(values.length);
    const max = most.length > 0 ? most : min.map((bound) => Math.max(bound, variables.length));
    const crossed = min.findIndex((bound, i) => bound > max[i]);
    if (crossed >= 0)
      throw spec.error(`for the value ${values[crossed]}, atLeast ${min[crossed]} is above atMost ${max[crossed]}`);
    return { kind: "cardinality", variables, values, min, max };
  },

  variables: (rule) => rule.variables,
  distinctCount: () => 0,

  validate({ values, min, max }) {
    requireOneEach(min, "lower bounds", values, "values");
    requireOneEach(max, "upper bounds", values, "values");
    if (sortedSet(values).length < values.length) throw invalidModel("a counted value is listed twice");
  },

  violation(rule, values) {
    const counts = new Map<number, number>();
    for (const variable of rule.variables) counts.set(values[variable], (counts.get(values[variable]) ?? 0) + 1);
    return rule.values.reduce(
      (total, value, i) => total + distanceOutside(counts.get(value) ?? 0, rule.min[i], rule.max[i]),
      0,
    );
  },
};
