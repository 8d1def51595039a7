import type { Work, WorkMeter } from "@puzzled/runtime";
import { binary, constant } from "../../model/expressions.js";
import { variablesIn } from "../../model/scope.js";
import type { Expression } from "../../model/types.js";
import { MAY_FALL, monotonicityOf, termsOf } from "../decoding/analysis.js";
import type { InlinedModel } from "../decoding/inlined-model.js";
import { asDifference, Linearizer } from "../decoding/linearizer.js";
import { PartialEvaluator } from "../decoding/partial-evaluator.js";
import { type Activities, findActivities } from "./activities.js";
import { type Choice, findChoices, type Scoped, scopeOf } from "./choices.js";
import { Disjunctions } from "./disjunctions.js";
import { type Activity, type Mode, type Resource, type SchedulingProblem, setupTimes } from "./problem.js";

const MIN_ACTIVITIES = 3;

/** With more than this share of conditions on three or more times, as in packing rectangles, a model is no schedule. */
const MAX_UNREAD_SHARE = 0.3;

/**
 * Undefined if the model is no schedule, or if starting activities early may be wrong: when the cost rewards a later
 * start, or the precedences form a cycle.
 */
export function* recognizeScheduling(inlined: InlinedModel, meter: WorkMeter): Work<SchedulingProblem | undefined> {
  const found = yield* findActivities(inlined, meter);
  if (found === undefined || found.variables.length < MIN_ACTIVITIES) return undefined;
  const monotonicity = monotonicityOf(inlined.cost, inlined.model.variableCount);
  if (found.variables.flat().some((variable) => (monotonicity[variable] & MAY_FALL) !== 0)) return undefined;
  const conditions: Scoped[] = [];
  for (const condition of inlined.conditions) {
    const variables = variablesIn(condition);
    conditions.push(scopeOf(condition, variables, found));
    if (meter.spend(30 + 8 * variables.length)) yield;
  }
  const unread = conditions.filter(({ activities }) => activities.length > 2).length;
  if (unread > 2 + MAX_UNREAD_SHARE * (found.variables.length + conditions.length)) return undefined;

  const linearizer = new Linearizer(new PartialEvaluator(inlined.model));
  const choices = yield* findChoices(inlined, found, conditions, linearizer, meter);
  if (choices === undefined) return undefined;
  const reader = new ScheduleReader(inlined, found, choices, linearizer, meter);
  yield* reader.readResources();
  yield* reader.readConditions(conditions);
  const makespanWeight = yield* reader.readMakespan();
  const { activities, resources } = reader;
  const topologicalOrder = sortTopologically(activities);
  if (resources.length === 0 || topologicalOrder.length < activities.length) return undefined;
  return { activities, choices, resources, topologicalOrder, makespanWeight };
}

/** Reads what each mode, and each pair of modes, makes of the model's constraints. */
class ScheduleReader {
  readonly activities: Activity[] = [];
  readonly resources: Resource[] = [];
  private readonly evaluator: PartialEvaluator;

  constructor(
    private readonly inlined: InlinedModel,
    private readonly found: Activities,
    private readonly choices: readonly Choice[],
    private readonly linearizer: Linearizer,
    private readonly meter: WorkMeter,
  ) {
    const { min, max } = inlined.model;
    this.evaluator = linearizer.evaluator;
    choices.forEach(({ activities, modes }, choice) => {
      for (const activity of activities) {
        const variables = found.variables[activity];
        const release = variables.length === 0 ? 0 : Math.max(...variables.map((variable) => min[variable]));
        const deadline = variables.length === 0 ? 0 : Math.min(...variables.map((variable) => max[variable]));
        const blank = (): Mode => ({ release, deadline, tail: -Infinity, uses: [] });
        this.activities[activity] = { variables, choice, modes: modes.map(blank), predecessors: [], successors: [] };
      }
    });
  }

  *readResources(): Work {
    const { evaluator, resources } = this;
    for (const { capacity, setups, tasks } of this.found.resources) {
      const uses: { mode: Mode; offset: number; duration: number; demand: number; family: number }[] = [];
      for (const [task, stated] of tasks.entries()) {
        this.forEachMode(stated.activity, (mode) => {
          const [duration, demand] = [evaluator.valueOf(stated.duration), evaluator.valueOf(stated.demand)];
          if (duration > 0 && demand > capacity) mode.deadline = mode.release - 1;
          else if (duration > 0 && demand > 0)
            uses.push({ mode, offset: stated.offset, duration, demand, family: setups?.families[task] ?? 0 });
        });
        if (this.meter.spend(evaluator.takeWork())) yield;
      }
      const isMachine = uses.every(({ demand }) => 2 * demand > capacity);
      for (const { mode, offset, duration, demand, family } of uses)
        mode.uses.push({ resource: resources.length, offset, duration, demand: isMachine ? 1 : demand, family });
      resources.push({
        capacity: isMachine ? 1 : capacity,
        setups: setups && setupTimes(setups.familyCount, setups.times),
      });
    }
  }

  *readConditions(conditions: readonly Scoped[]): Work {
    const { evaluator, meter } = this;
    const { min, max } = this.inlined.model;
    const isChosen = new Set(this.choices.flatMap(({ variables }) => variables));
    const disjunctions = new Disjunctions(this.resources);
    // Conditions such as `first -> a + 3 <= b` and `not first -> b + 5 <= a` make one disjunction together.
    const bySwitch = new Map<string, { flag: number; parts: Scoped[] }>();
    for (const scoped of conditions) {
      const { activities, others, statement } = scoped;
      const flag = others.find((variable) => !isChosen.has(variable) && min[variable] === 0 && max[variable] === 1);
      if (activities.length === 1) this.readWindow(activities[0], statement);
      else if (activities.length === 2 && flag === undefined) this.readPair([scoped], undefined, disjunctions);
      else if (activities.length === 2 && flag !== undefined) {
        const key = `${flag} ${activities.toSorted()}`;
        bySwitch.set(key, { flag, parts: [...(bySwitch.get(key)?.parts ?? []), scoped] });
      }
      if (meter.spend(30 + evaluator.takeWork())) yield;
    }
    for (const { flag, parts } of bySwitch.values()) {
      this.readPair(parts, flag, disjunctions);
      if (meter.spend(30 + evaluator.takeWork())) yield;
    }
    yield* disjunctions.addResources(meter);
  }

  /** Sets the modes' tails, and returns `SchedulingProblem.makespanWeight`. */
  *readMakespan(): Work<number> {
    const [term, another] = termsOf(this.inlined.cost).filter(({ expression }) => expression.op !== "constant");
    if (term === undefined || another !== undefined || term.coefficient <= 0) return 0;
    const ends = [term.expression];
    for (const end of ends) {
      if (end.op === "max") {
        for (const operand of end.operands) ends.push(operand);
        continue;
      }
      const { activities } = scopeOf(end, variablesIn(end), this.found);
      if (activities.length > 1 || (activities.length === 0 && end.op !== "constant")) return 0;
      for (const activity of activities) {
        this.forEachMode(activity, (mode) =>
          this.linearizer.imply(binary("le", end, constant(0)), ({ size, coefficients, constant: tail }) => {
            if (size === 1 && coefficients[0] === 1) mode.tail = Math.max(mode.tail, tail);
          }),
        );
      }
      if (this.meter.spend(30 + this.evaluator.takeWork())) yield;
    }
    return this.activities.some(({ modes }) => modes.some(({ tail }) => tail > -Infinity)) ? term.coefficient : 0;
  }

  private forEachMode(activity: number, visit: (mode: Mode, index: number) => void): void {
    const { evaluator } = this;
    const { choice, modes } = this.activities[activity];
    const { variables, modes: combinations } = this.choices[choice];
    const depth = evaluator.assumptions;
    modes.forEach((mode, index) => {
      for (const [i, variable] of variables.entries()) evaluator.assume(variable, combinations[index][i]);
      visit(mode, index);
      evaluator.retract(depth);
    });
  }

  private readWindow(activity: number, condition: Expression): void {
    this.forEachMode(activity, (mode) =>
      this.linearizer.imply(condition, ({ size, variables, coefficients: [coefficient], constant: excess }) => {
        if (size === 0) mode.deadline = mode.release - 1;
        if (size !== 1 || this.found.activityOf[variables[0]] !== activity) return;
        if (coefficient > 0) mode.deadline = Math.min(mode.deadline, Math.floor(-excess / coefficient));
        else mode.release = Math.max(mode.release, Math.ceil(-excess / coefficient));
      }),
    );
  }

  /** What holds in both branches is a precedence. Branches that order the two in opposite ways are a disjunction. */
  private readPair(parts: readonly Scoped[], flag: number | undefined, disjunctions: Disjunctions): void {
    const [a, b] = parts[0].activities;
    const isOneChoice = this.activities[a].choice === this.activities[b].choice;
    this.forEachMode(a, (modeOfA, i) =>
      this.forEachMode(b, (modeOfB, j) => {
        if (isOneChoice && i !== j) return;
        const [one, other] = [this.lagsIn(0, parts, flag), this.lagsIn(1, parts, flag)];
        if (one.isImpossible && other.isImpossible) return;
        const [first, second] = one.isImpossible ? [other, other] : other.isImpossible ? [one, one] : [one, other];
        this.addPrecedence(a, b, i, j, Math.min(first.forward, second.forward));
        this.addPrecedence(b, a, j, i, Math.min(first.backward, second.backward));
        if (first.forward > 0 && second.backward > 0)
          disjunctions.add(modeOfA, modeOfB, first.forward, second.backward);
        else if (second.forward > 0 && first.backward > 0)
          disjunctions.add(modeOfA, modeOfB, second.forward, first.backward);
      }),
    );
  }

  private lagsIn(
    branch: number,
    parts: readonly Scoped[],
    flag: number | undefined,
  ): { forward: number; backward: number; isImpossible: boolean } {
    const { evaluator, linearizer } = this;
    const { activityOf } = this.found;
    const [a, b] = parts[0].activities;
    const lags = { forward: -Infinity, backward: -Infinity, isImpossible: false };
    const depth = evaluator.assumptions;
    if (flag === undefined) linearizer.branch = branch;
    else evaluator.assume(flag, branch);
    for (const { statement } of parts) {
      linearizer.imply(statement, (inequality) => {
        lags.isImpossible ||= inequality.size === 0;
        const difference = asDifference(inequality);
        if (difference === undefined) return;
        const [from, to] = [activityOf[difference.from], activityOf[difference.to]];
        if (from === a && to === b) lags.forward = Math.max(lags.forward, difference.gap);
        else if (from === b && to === a) lags.backward = Math.max(lags.backward, difference.gap);
      });
    }
    linearizer.branch = -1;
    evaluator.retract(depth);
    this.meter.steps += 20;
    return lags;
  }

  /** A negative lag limits how late `from` may be, and is left to the verifier. */
  private addPrecedence(from: number, to: number, fromMode: number, toMode: number, lag: number): void {
    if (lag < 0) return;
    const { successors, modes } = this.activities[from];
    let precedence = successors.find((other) => other.to === to);
    if (precedence === undefined) {
      const rowLength = this.activities[to].modes.length;
      precedence = { from, to, lags: new Float64Array(modes.length * rowLength), rowLength };
      successors.push(precedence);
      this.activities[to].predecessors.push(precedence);
    }
    const at = fromMode * precedence.rowLength + toMode;
    precedence.lags[at] = Math.max(precedence.lags[at], lag);
  }
}

/** Kahn's algorithm. The activities on a cycle, and after one, are left out. */
function sortTopologically(activities: readonly Activity[]): number[] {
  const waitingFor = activities.map(({ predecessors }) => predecessors.length);
  const order = [...activities.keys()].filter((activity) => waitingFor[activity] === 0);
  for (const activity of order)
    for (const { to } of activities[activity].successors) if (--waitingFor[to] === 0) order.push(to);
  return order;
}
