/** What the two scheduling constraints have in common. */
import { isCondition, type Ranges } from "../bounds.js";
import { MAX_VALUE } from "../domain.js";
import { constant, type Expression } from "../expressions.js";
import { invalidModel, requireOneEach } from "../validate.js";
import type { VariableList } from "./kind.js";

export interface TasksSpec {
  readonly starts: VariableList;
  readonly durations: VariableList;
  /** A condition for each task. A task whose condition is false is absent, and uses nothing. Default: all are present. */
  readonly present?: VariableList;
}

/** The parts of an optional task's duration or demand, if the expression has the form `amount × condition`. */
export function optionalAmount(
  expression: Expression,
  ranges: Ranges,
): { amount: Expression; present: Expression } | undefined {
  if (expression.op === "mul") {
    const { left: amount, right: present } = expression;
    const isAmount = amount.op === "variable" && ranges.min[amount.variable] >= 0;
    return isAmount && isCondition(present, ranges) ? { amount, present } : undefined;
  }
  if (expression.op !== "sum" || expression.operands.length !== 1 || expression.constant !== 0) return undefined;
  const [[present], [factor]] = [expression.operands, expression.coefficients];
  return factor >= 0 && factor <= MAX_VALUE && isCondition(present, ranges)
    ? { amount: constant(factor), present }
    : undefined;
}

/** Requires one variable for each task, none of which can be negative. */
export function validateAmounts(amounts: Int32Array, noun: string, starts: Int32Array, ranges: Ranges): void {
  requireOneEach(amounts, `${noun}s`, starts, "tasks");
  const task = amounts.findIndex((variable) => ranges.min[variable] < 0);
  if (task >= 0) throw invalidModel(`the ${noun} of task ${task} could be negative; it must be 0 or more`);
}

/** How far the load rises above the capacity at its highest. */
export function peakExcess(
  starts: Int32Array,
  durations: Int32Array,
  demandOf: (task: number) => number,
  capacity: number,
  values: Int32Array,
): number {
  const changes = new Map<number, number>();
  starts.forEach((variable, task) => {
    const start = values[variable];
    const end = start + values[durations[task]];
    changes.set(start, (changes.get(start) ?? 0) + demandOf(task));
    changes.set(end, (changes.get(end) ?? 0) - demandOf(task));
  });
  let load = 0;
  let peak = 0;
  for (const [, change] of [...changes].sort(([a], [b]) => a - b)) {
    load += change;
    peak = Math.max(peak, load);
  }
  return Math.max(0, peak - capacity);
}
