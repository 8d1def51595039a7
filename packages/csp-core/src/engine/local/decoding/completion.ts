import type { Work, WorkMeter } from "@puzzled/runtime";
import { violationOf } from "../../check/violation.js";
import { lowerBound } from "../../model/domain.js";
import { evaluate } from "../../model/evaluate.js";
import { variablesOf } from "../../model/scope.js";
import type { Definition, Expression, InverseRule } from "../../model/types.js";
import { clamp } from "../numbers.js";
import { asDriven, type DrivenCondition, directVariables, MAY_FALL, monotonicityOf } from "./analysis.js";
import type { InlinedModel } from "./inlined-model.js";

/** The variables that a search for routes or schedules sets by itself. */
export interface Decisions {
  readonly variables: Iterable<number>;
  /**
   * For each variable, the node whose load, time or vehicle it is, or -1. Such a variable is kept as low as it can be,
   * even if the cost would rather have it high.
   */
  readonly nodeOf: Int32Array | undefined;
  /** Decision variables, and nodes as `~node`, in the order in which values flow between them: the order of a tour. */
  orderOf(values: Int32Array): readonly number[];
}

export interface Evaluation {
  /** 0 for a solution. It grows with the number of violated constraints, and slowly with the size of each violation. */
  readonly violation: number;
  readonly cost: number;
}

/** Conditions that still push each other after this many passes are taken to form a cycle that cannot be met. */
const MAX_PASSES = 6;

/**
 * Works out the rest of an assignment from its decision variables: the loads and times along a tour, for example. Each
 * other variable starts at one end of its domain, and violated conditions push it toward the other end, never back.
 * For difference constraints that finds the least solution. The result is judged against the whole model.
 */
export class Completion {
  /** 1 for a variable that is pushed up from its least value, -1 for one that is pushed down, and 0 for the rest. */
  private readonly directions: Int8Array;
  private readonly adjustable: number[] = [];
  private readonly driven = new Map<number, DrivenCondition[]>();
  private readonly undriven: Expression[] = [];
  private readonly inverses: InverseRule[] = [];
  /** The derived variables that the other constraints name. */
  private readonly derived: Definition[] = [];
  private otherSize = 0;
  private values: Int32Array = new Int32Array(0);
  private violation = 0;
  private hasChanged = false;

  private constructor(
    private readonly inlined: InlinedModel,
    private readonly decisions: Decisions,
    private readonly meter: WorkMeter,
  ) {
    const { model, cost } = inlined;
    this.directions = Int8Array.from(monotonicityOf(cost, model.variableCount), (flags) =>
      flags === MAY_FALL ? -1 : 1,
    );
    decisions.nodeOf?.forEach((node, variable) => {
      if (node >= 0) this.directions[variable] = 1;
    });
    for (const variable of decisions.variables) this.directions[variable] = 0;
    for (const { variable } of model.definitions) this.directions[variable] = 0;
    for (let variable = 0; variable < model.variableCount; variable++)
      if (this.directions[variable] !== 0) this.adjustable.push(variable);
  }

  static *create(inlined: InlinedModel, decisions: Decisions, meter: WorkMeter): Work<Completion> {
    const completion = new Completion(inlined, decisions, meter);
    const { model } = inlined;
    const isDecision = new Uint8Array(model.variableCount);
    for (const variable of decisions.variables) isDecision[variable] = 1;
    for (const condition of inlined.conditions) {
      const driven = asDriven(condition, isDecision) ?? asLocal(condition, decisions.nodeOf);
      if (driven === undefined) completion.undriven.push(condition);
      else if (!completion.driven.get(driven.driver)?.push(driven)) completion.driven.set(driven.driver, [driven]);
      if (meter.spend(20 + Math.ceil(inlined.size / inlined.conditions.length))) yield;
    }
    const isNamed = new Uint8Array(model.variableCount);
    for (const constraint of inlined.otherConstraints) {
      const variables = variablesOf(constraint);
      for (const variable of variables) isNamed[variable] = 1;
      if (constraint.kind === "inverse" && constraint.weight === 0) completion.inverses.push(constraint);
      completion.otherSize += 2 + 4 * variables.length;
      if (meter.spend(variables.length)) yield;
    }
    for (const { variable } of model.definitions)
      if (isNamed[variable] === 1) completion.derived.push({ variable, expression: inlined.expressionOf(variable) });
    return completion;
  }

  /** Fills in `values` around the decision variables. Derived variables are not all up to date afterwards. */
  *complete(values: Int32Array): Work<Evaluation> {
    const { inlined, directions, meter } = this;
    const { min, max } = inlined.model;
    this.values = values;
    for (const variable of this.adjustable) values[variable] = directions[variable] > 0 ? min[variable] : max[variable];
    const order = [...new Set([...this.decisions.orderOf(values), ...this.driven.keys()])];
    const workPerCondition = Math.ceil(inlined.size / (1 + inlined.conditions.length));
    this.hasChanged = true;
    for (let pass = 0; pass < MAX_PASSES && this.hasChanged; pass++) {
      this.hasChanged = false;
      this.violation = 0;
      for (const driver of order) if (meter.spend(2 + workPerCondition * this.enforceDriven(driver))) yield;
      for (const rule of this.inverses) this.invert(rule);
      for (const condition of this.undriven) {
        this.enforce(condition);
        if (meter.spend(workPerCondition)) yield;
      }
      // Values may also flow against the order, as when a load must be 0 at the end of a route.
      order.reverse();
    }
    let violation = this.violation + Number(this.hasChanged);
    let cost = evaluate(inlined.cost, values);
    for (const { variable, expression } of this.derived) values[variable] = evaluate(expression, values);
    for (const constraint of inlined.otherConstraints) {
      const amount = violationOf(constraint, values);
      if (constraint.weight === 0) violation += Math.log2(1 + amount);
      else if (amount > 0) cost += constraint.weight;
      if (meter.spend(Math.ceil(this.otherSize / inlined.otherConstraints.length))) yield;
    }
    meter.steps += this.derived.length + this.adjustable.length;
    return Number.isNaN(cost) ? { violation: violation + 1, cost: 0 } : { violation, cost };
  }

  /** Returns how many conditions it took. */
  private enforceDriven(driver: number): number {
    const actual = driver < 0 ? undefined : this.values[driver];
    const conditions = this.driven.get(driver) ?? [];
    let count = 0;
    for (const { condition, value } of conditions) {
      if (value !== undefined && value !== actual) continue;
      this.enforce(condition);
      count++;
    }
    return count + (conditions.length >> 5);
  }

  private enforce(condition: Expression): void {
    if (evaluate(condition, this.values) === 1) return;
    if (this.push(condition, 1)) this.hasChanged = true;
    else {
      const gap = "left" in condition ? this.gapOf(condition.left, condition.right) : 1;
      this.violation += Math.log2(1 + (Math.abs(gap) || 1));
    }
  }

  /** Where one side of an `inverse` is a permutation, sets the adjustable variables of the other side from it. */
  private invert({ variables, first, inverse, inverseFirst }: InverseRule): void {
    const { values, directions } = this;
    const copy = (source: Int32Array, sourceFirst: number, target: Int32Array, targetFirst: number): boolean => {
      const places = Array.from(source, (variable) => values[variable] - sourceFirst);
      if (new Set(places).size < places.length) return false;
      places.forEach((place, position) => {
        const variable = target[place];
        const gap = targetFirst + position - values[variable];
        if (gap * directions[variable] > 0) this.hasChanged = this.pushVariable(variable, gap) || this.hasChanged;
      });
      return true;
    };
    const isSettled = (list: Int32Array): boolean => list.every((variable) => directions[variable] === 0);
    if (isSettled(variables) && isSettled(inverse)) return;
    if (!copy(variables, first, inverse, inverseFirst)) copy(inverse, inverseFirst, variables, first);
  }

  private gapOf(left: Expression, right: Expression): number {
    return evaluate(left, this.values) - evaluate(right, this.values);
  }

  /** Tries to change an expression by `amount`, which may be negative. Returns whether any variable moved. */
  private push(expression: Expression, amount: number): boolean {
    if (!(Math.abs(amount) > 0)) return false;
    const { values } = this;
    switch (expression.op) {
      case "variable":
        return this.pushVariable(expression.variable, amount);
      case "sum":
        return expression.operands.some((operand, i) => this.push(operand, amount / expression.coefficients[i]));
      case "mul":
        return (
          this.pushFactor(expression.right, expression.left, amount) ||
          this.pushFactor(expression.left, expression.right, amount)
        );
      case "not":
        return this.push(expression.operand, -amount);
      case "max":
      case "or":
      case "min":
      case "and": {
        const target = evaluate(expression, values) + amount;
        const pushToTarget = (operand: Expression): boolean => {
          const gap = target - evaluate(operand, values);
          return gap * amount > 0 && this.push(operand, gap);
        };
        const oneIsEnough = (expression.op === "max" || expression.op === "or") === amount > 0;
        return oneIsEnough
          ? expression.operands.some(pushToTarget)
          : expression.operands.filter(pushToTarget).length > 0;
      }
      case "if":
        return this.push(evaluate(expression.test, values) === 1 ? expression.ifTrue : expression.ifFalse, amount);
      case "element": {
        const operand = expression.operands[evaluate(expression.index, values) - expression.first];
        return operand !== undefined && this.push(operand, amount);
      }
      case "eq":
      case "ne":
      case "lt":
      case "le":
        return this.pushComparison(expression.op, expression.left, expression.right, amount > 0);
      case "in": {
        const value = evaluate(expression.operand, values);
        const above = lowerBound(expression.ranges, value);
        const target = amount > 0 ? expression.ranges[above] : expression.ranges[above | 1] + 1;
        return this.push(expression.operand, target - value);
      }
      default:
        return false;
    }
  }

  private pushFactor(factor: Expression, other: Expression, amount: number): boolean {
    const scale = evaluate(other, this.values);
    return scale !== 0 && this.push(factor, amount / scale);
  }

  private pushComparison(op: "eq" | "ne" | "lt" | "le", left: Expression, right: Expression, truth: boolean): boolean {
    const gap = this.gapOf(left, right);
    if (op === (truth ? "ne" : "eq")) return gap === 0 && (this.push(left, 1) || this.push(right, 1));
    const wanted = op === "eq" || op === "ne" ? 0 : (op === "lt" ? -1 : 0) + (truth ? 0 : 1);
    const excess = gap - wanted;
    if ((op === "lt" || op === "le") && excess > 0 !== truth) return false;
    return this.push(right, excess) || this.push(left, -excess);
  }

  private pushVariable(variable: number, amount: number): boolean {
    const direction = this.directions[variable];
    if (direction * amount <= 0) return false;
    const { min, max, setIndex, sets } = this.inlined.model;
    const before = this.values[variable];
    let value = clamp(before + direction * Math.ceil(Math.abs(amount)), min[variable], max[variable]);
    if (setIndex[variable] >= 0) {
      const set = sets[setIndex[variable]];
      const rank = lowerBound(set, value);
      value = set[set[rank] > value && direction < 0 ? rank - 1 : rank];
    }
    this.values[variable] = value;
    return value !== before;
  }
}

/**
 * A condition on the variables of a single node, such as a time window, is enforced when the order reaches that node.
 */
function asLocal(condition: Expression, nodeOf: Int32Array | undefined): DrivenCondition | undefined {
  const [node, other] = nodeOf ? new Set(Array.from(directVariables(condition), (variable) => nodeOf[variable])) : [];
  return node >= 0 && other === undefined ? { condition, driver: ~node, value: undefined } : undefined;
}
