import { invalidModel } from "../validate.js";
import type { ConstraintKind, Numbers, VariableList } from "./kind.js";

/** The variables' values form one of the tuples, or none of them if they are `forbidden`. */
export interface TableSpec {
  readonly variables: VariableList;
  readonly tuples: Numbers;
  readonly forbidden?: boolean;
}

/** The variables (at least one) form one of the rows of `tuples` if `allowed`, and none of them otherwise. Rows may repeat. */
export interface TableRule {
  readonly kind: "table";
  readonly variables: Int32Array;
  /** Rows end to end, each as long as `variables`. */
  readonly tuples: Int32Array;
  readonly allowed: boolean;
}

export const table: ConstraintKind<TableRule, TableSpec> = {
  fields: ["variables", "tuples", "forbidden"],

  read(spec) {
    const variables = spec.variables("variables");
    spec.requireRowsOf("tuples", variables.length);
    const tuples = spec.integers("tuples");
    const allowed = !spec.boolean("forbidden");
    if (variables.length > 0 || tuples.length > 0) return { kind: "table", variables, tuples, allowed };
    // A table with no columns has either no row or the empty row. One constant column says the same.
    const rows = spec.raw("tuples");
    const hasRow = Array.isArray(rows) && Array.isArray(rows[0]);
    return {
      kind: "table",
      variables: Int32Array.of(spec.constant(0)),
      tuples: new Int32Array(Number(hasRow)),
      allowed,
    };
  },

  variables: (rule) => rule.variables,
  distinctCount: () => 0,

  validate({ variables, tuples }) {
    if (variables.length === 0) throw invalidModel("a table with values needs at least one variable");
    if (tuples.length % variables.length !== 0)
      throw invalidModel(`the table's ${tuples.length} values do not divide into rows of ${variables.length}`);
  },

  violation: (rule, values) => Number(inTable(rule, values) !== rule.allowed),
};

function inTable({ variables, tuples }: TableRule, values: Int32Array): boolean {
  for (let row = 0; row < tuples.length; row += variables.length) {
    let column = 0;
    while (column < variables.length && values[variables[column]] === tuples[row + column]) column++;
    if (column === variables.length) return true;
  }
  return false;
}
