import { invalidModel } from "../validate.js";
import type { ConstraintKind, Numbers, VariableList } from "./kind.js";

/** Each pair of positions in `variables` names two that differ. */
export interface NotEqualSpec {
  readonly variables: VariableList;
  readonly pairs: Numbers;
}

/** Variables `pairs[2i]` and `pairs[2i + 1]` differ, for every i. */
export interface NotEqualRule {
  readonly kind: "notEqual";
  readonly pairs: Int32Array;
}

export const notEqual: ConstraintKind<NotEqualRule, NotEqualSpec> = {
  fields: ["variables", "pairs"],

  read(spec) {
    const variables = spec.variables("variables");
    spec.requireRowsOf("pairs", 2);
    const positions = spec.integers("pairs", 0, variables.length - 1);
    return { kind: "notEqual", pairs: positions.map((position) => variables[position]) };
  },

  variables: (rule) => rule.pairs,
  distinctCount: () => 0,

  validate({ pairs }) {
    if (pairs.length % 2 !== 0) throw invalidModel(`pairs need an even count of entries, not ${pairs.length}`);
  },

  violation({ pairs }, values) {
    let count = 0;
    for (let i = 0; i < pairs.length; i += 2) if (values[pairs[i]] === values[pairs[i + 1]]) count++;
    return count;
  },
};
