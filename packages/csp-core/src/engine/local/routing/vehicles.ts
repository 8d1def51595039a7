import type { Work } from "@puzzled/runtime";
import { inDomain } from "../../model/domain.js";
import type { Constraint, Expression } from "../../model/types.js";
import { directVariables, sumsAtMostZero, type Term } from "../decoding/analysis.js";
import type { ArcConditions } from "./arc-conditions.js";
import type { Dimension } from "./dimensions.js";
import type { FixedLabels, RouteEnds } from "./fleet.js";
import type { Quantities } from "./quantities.js";

/** The weights of the nodes on some routes add up to at most the limit. */
export interface VehicleBudget {
  readonly routes: readonly number[];
  readonly weights: Float64Array;
  readonly limit: number;
}

/** What a model says through variables that name each node's vehicle. */
export class VehicleRules {
  /** 1 at `route × size + node` if the route may not serve the node. */
  readonly isExcluded: Uint8Array;
  readonly budgets: VehicleBudget[] = [];
  private readonly routesByLabel = new Map<number, number[]>();
  private readonly size: number;

  constructor(
    private readonly conditions: ArcConditions,
    private readonly quantities: Quantities,
    private readonly quantity: number,
    private readonly routes: readonly RouteEnds[],
    private readonly labels: FixedLabels,
  ) {
    this.size = conditions.encoding.size;
    this.isExcluded = new Uint8Array(routes.length * this.size);
    routes.forEach(({ start, end }, route) => {
      const label = Number.isNaN(labels.after[start]) ? labels.before[end] : labels.after[start];
      if (!Number.isNaN(label)) this.routesByLabel.set(label, [...(this.routesByLabel.get(label) ?? []), route]);
    });
  }

  /** Also gives the dimensions their caps for each route, as in `load[i] <= capacity[vehicle[i]]`. */
  *read(dimensions: readonly Dimension[]): Work {
    const { undriven, inlined, evaluator, meter } = this.conditions;
    const { nodeOf } = this.quantities;
    for (const [label, routes] of this.routesByLabel) {
      this.labels.after.forEach((fixed, node) => {
        if (Math.abs(fixed - label) > 0) this.exclude(routes, node);
      });
      for (let variable = 0; variable < nodeOf.length; variable++)
        if (this.isLabel(variable) && !inDomain(inlined.model, variable, label)) this.exclude(routes, nodeOf[variable]);
      if (meter.spend(nodeOf.length)) yield;
    }
    for (const condition of undriven) {
      const named = [...directVariables(condition)].filter((variable) => this.isLabel(variable));
      if (named.length === 1) this.readForOneNode(condition, named[0], dimensions);
      else if (named.length > 2) for (const terms of sumsAtMostZero(condition)) yield* this.readSum(terms);
      if (meter.spend(20 + evaluator.takeWork())) yield;
    }
    for (const constraint of inlined.otherConstraints) {
      if (constraint.weight === 0) this.readGlobal(constraint);
      if (meter.spend(this.size)) yield;
    }
  }

  private isLabel(variable: number): boolean {
    return this.quantities.quantityOf[variable] === this.quantity;
  }

  private exclude(routes: readonly number[], node: number): void {
    for (const route of routes) this.isExcluded[route * this.size + node] = 1;
  }

  private readForOneNode(condition: Expression, labelVariable: number, dimensions: readonly Dimension[]): void {
    const { evaluator, linearizer } = this.conditions;
    const { nodeOf, quantityOf } = this.quantities;
    const node = nodeOf[labelVariable];
    for (const [label, routes] of this.routesByLabel) {
      evaluator.assume(labelVariable, label);
      linearizer.imply(condition, ({ size, variables: [variable], coefficients: [coefficient], constant }) => {
        if (size === 0) this.exclude(routes, node);
        if (size !== 1 || nodeOf[variable] !== node) return;
        const dimension = dimensions.find(
          (d) => d.quantity === quantityOf[variable] && d.sign === Math.sign(coefficient),
        );
        if (dimension === undefined) return;
        dimension.routeCaps ??= new Float64Array(this.routes.length * this.size).fill(Infinity);
        for (const route of routes) {
          const at = route * this.size + node;
          dimension.routeCaps[at] = Math.min(dimension.routeCaps[at], Math.floor(-constant / Math.abs(coefficient)));
        }
      });
      evaluator.retract();
    }
  }

  /** Reads `Σ demand[i] × (vehicle[i] == k) ≤ capacity`: a sum in which only one label adds anything. */
  private *readSum(terms: readonly Term[]): Work {
    const { evaluator, meter } = this.conditions;
    const leastOf = ({ coefficient, expression }: Term): number => {
      evaluator.bound(expression);
      return coefficient * (coefficient > 0 ? evaluator.min : evaluator.max);
    };
    const weights = new Float64Array(this.size);
    let limit = 0;
    let counted: number | undefined;
    for (const term of terms) {
      const least = leastOf(term);
      const variable = [...directVariables(term.expression)].find((other) => this.isLabel(other));
      limit -= least;
      for (const label of variable === undefined ? [] : this.routesByLabel.keys()) {
        evaluator.assume(variable ?? 0, label);
        const weight = leastOf(term) - least;
        evaluator.retract();
        if (weight === 0) continue;
        if (label !== (counted ?? label)) return;
        counted = label;
        weights[this.quantities.nodeOf[variable ?? 0]] += weight;
      }
      if (meter.spend(10 + evaluator.takeWork())) yield;
    }
    if (counted !== undefined) this.addBudget(counted, weights, limit);
  }

  private readGlobal(rule: Constraint): void {
    const { evaluator } = this.conditions;
    const limitLabel = (variables: Int32Array, label: number, limit: number, sizes?: Int32Array): void => {
      if (!variables.some((variable) => this.isLabel(variable))) return;
      const weights = new Float64Array(this.size);
      let room = limit;
      variables.forEach((variable, item) => {
        const weight = sizes?.[item] ?? 1;
        if (this.isLabel(variable)) weights[this.quantities.nodeOf[variable]] += weight;
        else if (evaluator.low[variable] === label && evaluator.high[variable] === label) room -= weight;
      });
      this.addBudget(label, weights, room);
    };
    if (rule.kind === "count" && rule.values.length === 1) limitLabel(rule.variables, rule.values[0], rule.max);
    else if (rule.kind === "cardinality") {
      for (const [i, label] of rule.values.entries()) limitLabel(rule.variables, label, rule.max[i]);
    } else if (rule.kind === "binPacking") {
      for (const [bin, capacity] of rule.capacities.entries())
        limitLabel(rule.variables, rule.first + bin, evaluator.high[capacity], rule.sizes);
    }
  }

  private addBudget(label: number, weights: Float64Array, limit: number): void {
    const routes = this.routesByLabel.get(label);
    if (routes && weights.reduce((total, weight) => total + weight, 0) > limit)
      this.budgets.push({ routes, weights, limit });
  }
}
