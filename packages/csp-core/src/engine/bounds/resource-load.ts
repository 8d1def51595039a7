import type { Work, WorkMeter } from "@puzzled/runtime";
import { domainSize, valueAt } from "../model/domain.js";
import { linearFormOf, objectiveForm } from "../model/linear-form.js";
import type { Expression, Model } from "../model/types.js";
import { Dependencies, MAX_TABULATED } from "./dependencies.js";
import { headsAndTails } from "./precedence-graph.js";

/** What the machines' loads say of a makespan: a machine cannot finish before it has done all its work. */
export interface ResourceLoads {
  /** A lower bound on the cost, from the tasks that each machine is sure to run, and from those that the machines share. */
  readonly bound: number;
  /** Expressions that are at most 0 in every solution. They also cover tasks that may choose their machine. */
  readonly inequalities: readonly Expression[];
}

interface Task {
  /** The least time before it starts, and after it ends. */
  readonly head: number;
  readonly tail: number;
  /** Its duration times its demand is at least `factor × variable`. */
  readonly factor: number;
  readonly variable: number;
}

/** Machines whose loads are open, taken together as one resource. */
interface Pool {
  capacity: number;
  /** The sum of each machine's capacity times the least time before its first task and after its last. */
  idle: number;
  readonly tasks: Task[][];
}

const NONE: ResourceLoads = { bound: -Infinity, inequalities: [] };

/** Applies to a model that minimises one time, such as the latest end, under `disjunctive` or `cumulative` constraints. */
export function* resourceLoads(model: Model, meter: WorkMeter): Work<ResourceLoads> {
  const { min, max } = model;
  const resources = model.constraints.flatMap((rule) =>
    rule.weight === 0 && (rule.kind === "cumulative" || rule.kind === "disjunctive") ? [rule] : [],
  );
  if (resources.length === 0) return NONE;
  const dependencies = new Dependencies(model);
  const { definitions } = dependencies;
  const objective = objectiveForm(model, definitions);
  if (objective.terms.length !== 1 || objective.terms[0].coefficient < 0) return NONE;
  const [{ coefficient, part: makespan }] = objective.terms;
  const { heads, tails } = yield* headsAndTails(model, definitions, makespan, meter);

  let longest = -Infinity;
  const inequalities: Expression[] = [];
  const pool: Pool = { capacity: 0, idle: 0, tasks: [] };
  for (const rule of resources) {
    const capacity = rule.kind === "cumulative" ? max[rule.capacity] : 1;
    const tasks: Task[] = [];
    for (const [i, duration] of rule.durations.entries()) {
      if (meter.spend(100)) yield;
      const { terms, constant } = linearFormOf({ op: "variable", variable: rule.starts[i] }, 1, definitions);
      const start = terms.length === 1 && terms[0].coefficient === 1 ? terms[0].part : undefined;
      if (start?.op !== "variable" || tails[start.variable] === -Infinity) continue;
      const demand = rule.kind === "cumulative" ? rule.demands[i] : undefined;
      const energy =
        demand !== undefined && min[duration] === max[duration]
          ? { factor: min[duration], variable: demand }
          : { factor: demand === undefined ? 1 : min[demand], variable: duration };
      const tail = tails[start.variable] - constant - max[duration];
      if (energy.factor * max[energy.variable] > 0)
        tasks.push({ head: heads[start.variable] + constant, tail, ...energy });
    }
    const total = tasks.reduce((sum, { factor, variable }) => sum + factor * max[variable], 0);
    if (tasks.length === 0 || capacity === 0 || total > Number.MAX_SAFE_INTEGER) continue;
    for (const key of ["head", "tail"] as const) longest = Math.max(longest, longestSpan(tasks, key, capacity, min));
    const least = (key: "head" | "tail"): number => tasks.reduce((value, task) => Math.min(value, task[key]), Infinity);
    const idle = capacity * (least("head") + least("tail"));
    if (tasks.some(({ variable }) => min[variable] < max[variable])) {
      pool.capacity += capacity;
      pool.idle += idle;
      pool.tasks.push(tasks);
    }
    inequalities.push({
      op: "sum",
      operands: [makespan, ...tasks.map(({ variable }): Expression => ({ op: "variable", variable }))],
      coefficients: [-capacity, ...tasks.map(({ factor }) => factor)],
      constant: idle,
    });
  }
  const pooled = pool.idle + (yield* leastEnergy(pool.tasks.flat(), model, dependencies, meter));
  if (pool.capacity > 0 && Number.isSafeInteger(pooled)) longest = Math.max(longest, Math.ceil(pooled / pool.capacity));
  const bound = objective.constant + coefficient * longest;
  return { bound: Number.isSafeInteger(bound) ? bound : -Infinity, inequalities };
}

/** The greatest of least head + load + least tail, over the sets of tasks whose head (or tail) is at least some value. */
function longestSpan(tasks: readonly Task[], key: "head" | "tail", capacity: number, min: Int32Array): number {
  let [longest, head, tail, energy] = [-Infinity, Infinity, Infinity, 0];
  for (const task of tasks.toSorted((a, b) => b[key] - a[key])) {
    if (min[task.variable] === 0) continue;
    head = Math.min(head, task.head);
    tail = Math.min(tail, task.tail);
    energy += task.factor * min[task.variable];
    longest = Math.max(longest, head + Math.ceil(energy / capacity) + tail);
  }
  return longest;
}

/**
 * The least energy that the tasks take in all. In a flexible job shop, an operation is an optional task on each of its
 * machines, and one variable picks among them. Each of those tasks may take nothing, but together they take the shortest.
 */
function* leastEnergy(
  tasks: readonly Task[],
  model: Model,
  dependencies: Dependencies,
  meter: WorkMeter,
): Work<number> {
  let total = 0;
  /** For each variable that picks among tasks, their energy at each of its values. */
  const energies = new Map<number, Float64Array>();
  for (const { factor, variable } of tasks) {
    const formula = dependencies.functionOf({ op: "variable", variable });
    const [choice] = formula?.inputs ?? [];
    if (formula?.inputs.length === 1 && domainSize(model, choice) <= MAX_TABULATED) {
      const byRank = energies.get(choice) ?? new Float64Array(domainSize(model, choice));
      energies.set(choice, byRank);
      for (let rank = 0; rank < byRank.length; rank++)
        byRank[rank] += factor * formula.at(valueAt(model, choice, rank));
      meter.steps += formula.work * byRank.length;
    } else total += factor * model.min[variable];
    if (meter.spend(50)) yield;
  }
  // NaN marks a value that is part of no solution.
  for (const byRank of energies.values()) total += Math.min(...byRank.filter((energy) => !Number.isNaN(energy)));
  return total;
}
