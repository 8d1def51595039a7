import { requireOneEach, requireSafe } from "../validate.js";
import type { ConstraintKind, ExpressionText, Numbers, VariableList } from "./kind.js";
import { type BoundsSpec, distanceOutside, type Relation, readBounds } from "./relations.js";

/** The sum of `coefficients[i] * variables[i]` meets the bounds. The coefficients default to 1. */
export interface LinearSpec extends BoundsSpec {
  readonly variables: VariableList;
  readonly coefficients?: Numbers;
  readonly notEqualTo?: ExpressionText;
}

/**
 * `Σ coefficients[i] × variables[i]  relation  constant`. No variable repeats and no coefficient is zero. The magnitudes of
 * the terms and the constant add up to a safe integer.
 */
export interface LinearRule {
  readonly kind: "linear";
  readonly variables: Int32Array;
  readonly coefficients: Float64Array;
  readonly relation: Relation;
  readonly constant: number;
}

const MAX_SAFE = Number.MAX_SAFE_INTEGER;

export const linear: ConstraintKind<LinearRule, LinearSpec> = {
  fields: ["variables", "coefficients", "equalTo", "notEqualTo", "atLeast", "atMost"],

  read(spec) {
    const variables = spec.variables("variables");
    const listed = spec.safeIntegers("coefficients");
    spec.reserve(variables.length * Float64Array.BYTES_PER_ELEMENT);
    const coefficients = listed.length > 0 ? listed : new Float64Array(variables.length).fill(1);
    const bounds = readBounds(
      spec,
      { eq: "equalTo", ne: "notEqualTo", ge: "atLeast", le: "atMost" },
      -MAX_SAFE,
      MAX_SAFE,
    );
    return [...bounds].map(([relation, constant]) => ({ kind: "linear", variables, coefficients, relation, constant }));
  },

  variables: (rule) => rule.variables,
  distinctCount: () => 0,

  validate({ variables, coefficients, constant }, { min, max }) {
    requireOneEach(coefficients, "coefficients", variables, "variables");
    let reach = Math.abs(constant);
    for (let i = 0; i < variables.length; i++)
      reach += Math.abs(coefficients[i]) * Math.max(1, -min[variables[i]], max[variables[i]]);
    requireSafe("the sum", reach);
  },

  violation({ variables, coefficients, relation, constant }, values) {
    let total = 0;
    for (let i = 0; i < variables.length; i++) total += coefficients[i] * values[variables[i]];
    if (relation === "ne") return Number(total === constant);
    return distanceOutside(total, relation === "le" ? -Infinity : constant, relation === "ge" ? Infinity : constant);
  },
};
