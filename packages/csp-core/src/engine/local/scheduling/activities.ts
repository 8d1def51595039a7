import type { Work, WorkMeter } from "@puzzled/runtime";
import { constant } from "../../model/expressions.js";
import { childrenOf, variablesIn } from "../../model/scope.js";
import type { Expression, Setups } from "../../model/types.js";
import { sumsAtMostZero, termsOf } from "../decoding/analysis.js";
import type { InlinedModel } from "../decoding/inlined-model.js";
import { UnionFind } from "../union-find.js";

/** A hard `disjunctive` or `cumulative` constraint. */
export interface StatedResource {
  readonly capacity: number;
  readonly setups: Setups | undefined;
  readonly tasks: readonly StatedTask[];
}

/** A task starts `offset` after its activity. */
export interface StatedTask {
  readonly activity: number;
  readonly offset: number;
  readonly duration: Expression;
  readonly demand: Expression;
}

/** The points in time that a model decides. Each is an activity, whether or not it uses a resource. */
export interface Activities {
  /**
   * Each activity's start variables: usually one, several if alternatives have their own, and none if it is fixed at 0.
   */
  readonly variables: readonly number[][];
  /** For each variable, the activity that it starts, or -1. */
  readonly activityOf: Int32Array;
  readonly resources: readonly StatedResource[];
}

/**
 * Times are the starts of tasks, the variables that are ordered one way or the other by disjunctions, and whatever is
 * tied to those by precedences. Undefined if some resource has a form that a schedule cannot keep.
 */
export function* findActivities(inlined: InlinedModel, meter: WorkMeter): Work<Activities | undefined> {
  const { model } = inlined;
  const rules = inlined.otherConstraints.flatMap((rule) =>
    rule.weight === 0 && (rule.kind === "disjunctive" || rule.kind === "cumulative") ? [rule] : [],
  );
  const isTime = new Uint8Array(model.variableCount);
  const isAmount = new Uint8Array(model.variableCount);
  const stated: {
    capacity: number;
    setups?: Setups;
    tasks: (Omit<StatedTask, "activity"> & { variable: number })[];
  }[] = [];
  for (const rule of rules) {
    const capacity = rule.kind === "cumulative" ? inlined.expressionOf(rule.capacity) : constant(1);
    if (capacity.op !== "constant") return undefined;
    const tasks = [];
    for (const [task, startVariable] of rule.starts.entries()) {
      const start = asOffsetVariable(inlined.expressionOf(startVariable));
      if (start === undefined) return undefined;
      const duration = inlined.expressionOf(rule.durations[task]);
      const demand = rule.kind === "cumulative" ? inlined.expressionOf(rule.demands[task]) : capacity;
      for (const variable of [...variablesIn(duration), ...variablesIn(demand)]) isAmount[variable] = 1;
      if (start.variable >= 0) isTime[start.variable] = 1;
      tasks.push({ ...start, duration, demand });
      if (meter.spend(60)) yield;
    }
    stated.push({ capacity: capacity.value, setups: rule.kind === "disjunctive" ? rule.setups : undefined, tasks });
  }
  if (isTime.some((flag, variable) => flag + isAmount[variable] === 2)) return undefined;

  const aliases = yield* followOrderings(inlined, isTime, isAmount, meter);
  const activityOf = new Int32Array(model.variableCount).fill(-1);
  const variables: number[][] = [];
  isTime.forEach((flag, variable) => {
    const root = aliases.find(variable);
    if (flag === 0) return;
    if (activityOf[root] < 0) activityOf[root] = variables.push([]) - 1;
    activityOf[variable] = activityOf[root];
    variables[activityOf[root]].push(variable);
  });
  const resources = stated.map(({ capacity, setups, tasks }) => ({
    capacity,
    setups,
    tasks: tasks.map((task) => ({
      ...task,
      activity: task.variable < 0 ? variables.push([]) - 1 : activityOf[task.variable],
    })),
  }));
  return { variables, activityOf, resources };
}

/** `variable + offset`. The variable is -1 for a constant. */
function asOffsetVariable(start: Expression): { variable: number; offset: number } | undefined {
  let variable = -1;
  let offset = 0;
  for (const { coefficient, expression } of termsOf(start)) {
    if (expression.op === "constant") offset += coefficient * expression.value;
    else if (expression.op === "variable" && coefficient === 1 && variable < 0) variable = expression.variable;
    else return undefined;
  }
  return { variable, offset };
}

/**
 * Marks further variables as times. Returns the sets of times that stand for one, as in `chosen -> optionStart ==
 * start`.
 */
function* followOrderings(
  inlined: InlinedModel,
  isTime: Uint8Array,
  isAmount: Uint8Array,
  meter: WorkMeter,
): Work<UnionFind> {
  const { min, max, variableCount } = inlined.model;
  const aliases = new UnionFind(variableCount);
  const isStart = isTime.slice();
  const later = new Map<number, Set<number>>();
  const linked = new Map<number, number[]>();
  const link = (a: number, b: number): void => {
    if (!linked.get(a)?.push(b)) linked.set(a, [b]);
    if (!linked.get(b)?.push(a)) linked.set(b, [a]);
  };
  // In `start + duration ≤ next`, the time on each side is a task's start if there is one, and else the widest variable.
  const claimOf = (variable: number): number =>
    isStart[variable] === 1 ? Infinity : isAmount[variable] === 1 ? 0 : max[variable] - min[variable];
  const visit = (condition: Expression, isGuarded: boolean): void => {
    const [terms] = sumsAtMostZero(condition);
    const [before, after] = [1, -1].map((sign) =>
      (terms ?? []).reduce((best, { coefficient, expression }) => {
        if (expression.op !== "variable" || coefficient !== sign) return best;
        return claimOf(expression.variable) > (best < 0 ? 1 : claimOf(best)) ? expression.variable : best;
      }, -1),
    );
    meter.steps += 20 + 4 * (terms?.length ?? 0);
    if (before < 0 || after < 0) {
      if (["and", "or", "not", "le", "eq"].includes(condition.op))
        for (const part of childrenOf(condition)) visit(part, true);
    } else if (condition.op !== "eq") {
      later.set(before, (later.get(before) ?? new Set<number>()).add(after));
      if (later.get(after)?.has(before)) isTime[before] = isTime[after] = 1;
      else link(before, after);
    } else if (isGuarded && terms.length === 2 && isStart[before] + isStart[after] > 0) {
      isTime[before] = isTime[after] = 1;
      aliases.unite(before, after);
    }
  };
  for (const condition of inlined.conditions) {
    visit(condition, false);
    if (meter.sliceIsOver()) yield;
  }
  const reached = [...isTime.keys()].filter((variable) => isTime[variable] === 1);
  for (const variable of reached) {
    for (const other of linked.get(variable) ?? []) {
      if (isTime[other] === 0) reached.push(other);
      isTime[other] = 1;
    }
    if (meter.spend(4 + (linked.get(variable)?.length ?? 0))) yield;
  }
  return aliases;
}
