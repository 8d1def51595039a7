import { includesSorted, MAX_VALUE, sortedSet } from "../domain.js";
import type { ConstraintKind, Numbers, VariableList } from "./kind.js";
import { type BoundsSpec, distanceOutside, readBounds } from "./relations.js";

/** The number of variables that take one of the values meets the bounds. */
export interface CountSpec extends BoundsSpec {
  readonly variables: VariableList;
  readonly values: Numbers;
}

/** Between `min` and `max` of the variables take a value in `values` (ascending, without repeats). */
export interface CountRule {
  readonly kind: "count";
  readonly variables: Int32Array;
  readonly values: Int32Array;
  readonly min: number;
  readonly max: number;
}

export const count: ConstraintKind<CountRule, CountSpec> = {
  fields: ["variables", "values", "equalTo", "atLeast", "atMost"],

  read(spec) {
    const variables = spec.variables("variables");
    if (!spec.has("values")) throw spec.mismatch("values", "a list of the values to count");
    const values = sortedSet(spec.integers("values"));
    const bounds = readBounds(spec, { eq: "equalTo", ge: "atLeast", le: "atMost" }, 0, MAX_VALUE);
    const min = bounds.get("eq") ?? bounds.get("ge") ?? 0;
    const max = bounds.get("eq") ?? bounds.get("le") ?? Math.max(min, variables.length);
    return { kind: "count", variables, values, min, max };
  },

  variables: (rule) => rule.variables,
  distinctCount: () => 0,
  validate() {},

  violation(rule, values) {
    const counted = rule.variables.filter((variable) => includesSorted(rule.values, values[variable]));
    return distanceOutside(counted.length, rule.min, rule.max);
  },
};
