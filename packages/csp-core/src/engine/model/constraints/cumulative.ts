import { concatenate } from "../lists.js";
import { invalidModel } from "../validate.js";
import type { ConstraintKind, ExpressionText, VariableList } from "./kind.js";
import { peakExcess, type TasksSpec, validateAmounts } from "./tasks.js";

/** The demands of the tasks that run at any one time fit the capacity. */
export interface CumulativeSpec extends TasksSpec {
  readonly demands: VariableList;
  readonly capacity: ExpressionText;
}

/**
 * At every time t, the demands of the tasks with `start ≤ t < start + duration` add up to at most the capacity.
 * All four fields name variables. Durations, demands and the capacity have no negative values.
 * An optional task has a demand of 0 when it is absent.
 */
export interface CumulativeRule {
  readonly kind: "cumulative";
  readonly starts: Int32Array;
  readonly durations: Int32Array;
  readonly demands: Int32Array;
  readonly capacity: number;
}

export const cumulative: ConstraintKind<CumulativeRule, CumulativeSpec> = {
  fields: ["starts", "durations", "demands", "capacity", "present"],

  read: (spec) => ({
    kind: "cumulative",
    starts: spec.variables("starts"),
    durations: spec.variables("durations"),
    demands: spec.variablesOrZero("demands", "present"),
    capacity: spec.variable("capacity"),
  }),

  variables: (rule) => concatenate([rule.starts, rule.durations, rule.demands, Int32Array.of(rule.capacity)]),
  distinctCount: () => 0,

  validate({ starts, durations, demands, capacity }, ranges) {
    validateAmounts(durations, "duration", starts, ranges);
    validateAmounts(demands, "demand", starts, ranges);
    if (ranges.min[capacity] < 0) throw invalidModel("the capacity could be negative; it must be 0 or more");
  },

  violation: ({ starts, durations, demands, capacity }, values) =>
    peakExcess(starts, durations, (task) => values[demands[task]], values[capacity], values),
};
