import type { WorkMeter } from "@puzzled/runtime";
import { SparseSet } from "../sparse-set.js";
import { penaltyAt } from "./costs.js";
import { CAP, FLOOR, TRANSIT } from "./dimensions.js";
import type { RoutingProblem } from "./problem.js";

export const UNROUTED = -1;

/**
 * The customers of each route in order, with the loads and times that follow from that order. Changes since the last
 * `commit` can be rolled back.
 */
export class RoutePlan {
  /** Each route's nodes, both ends included. Change one through `edit`, and then call `refresh`. */
  readonly routes: number[][];
  /** Each customer's route, or UNROUTED, and its index in that route. */
  readonly routeOf: Int32Array;
  readonly positionOf: Int32Array;
  readonly unrouted: SparseSet;
  /**
   * For each dimension, each customer's least value given the route before it, and its greatest given the route after
   * it. With these, an insertion is checked in constant time (Savelsbergh, 1992).
   */
  readonly earliest: Float64Array[];
  readonly latest: Float64Array[];
  cost = 0;
  readonly routeCosts: Float64Array;
  /** How much of each arc budget is used, and then of each vehicle budget. */
  readonly usage: Float64Array;
  /** For each route, the indices of its vehicle budgets. */
  readonly vehicleBudgetsOf: number[][];

  /** At `route × usage.length + budget`, the route's part in `usage`. */
  private readonly routeUsage: Float64Array;
  /** For each route, a node for each constraint that it violates. */
  private readonly faults: number[][];
  private faultCount = 0;
  /** The unrouted customers that may not be skipped. */
  private readonly missing: SparseSet;
  /** What a violation at each node counts for. */
  private readonly weights: Float64Array;
  /** The routes that were edited since the last commit, as they were then. */
  private readonly saved = new Map<number, number[]>();
  private readonly hasPairs: boolean;

  constructor(
    readonly problem: RoutingProblem,
    private readonly meter: WorkMeter,
  ) {
    const { size, routes, dimensions, arcBudgets, vehicleBudgets } = problem;
    this.routes = routes.map(({ start, end }) => [start, end]);
    this.routeOf = new Int32Array(size).fill(UNROUTED);
    this.positionOf = new Int32Array(size);
    this.unrouted = new SparseSet(size);
    this.missing = new SparseSet(size);
    this.earliest = dimensions.map(() => new Float64Array(size).fill(-Infinity));
    this.latest = dimensions.map(() => new Float64Array(size).fill(Infinity));
    this.usage = new Float64Array(arcBudgets.length + vehicleBudgets.length);
    this.routeUsage = new Float64Array(routes.length * this.usage.length);
    this.routeCosts = new Float64Array(routes.length);
    this.faults = routes.map(() => []);
    this.weights = new Float64Array(size).fill(1);
    this.hasPairs = [problem.before, problem.together].some((lists) => lists.some(({ length }) => length > 0));
    this.vehicleBudgetsOf = routes.map(() => []);
    vehicleBudgets.forEach((budget, index) => {
      for (const route of budget.routes) this.vehicleBudgetsOf[route].push(index);
    });
    for (const customer of problem.customers) this.setRouted(customer, false);
    for (let route = 0; route < routes.length; route++) this.refresh(route);
  }

  /** 0 if every customer that needs a visit has one, and no route or budget is violated. */
  get violation(): number {
    const { arcBudgets, vehicleBudgets } = this.problem;
    let violation = 0;
    for (let budget = 0; budget < this.usage.length; budget++) {
      const { limit } = budget < arcBudgets.length ? arcBudgets[budget] : vehicleBudgets[budget - arcBudgets.length];
      if (this.usage[budget] > limit) violation += 1 + Math.log2(1 + this.usage[budget] - limit);
    }
    if (this.faultCount + this.missing.size === 0) return violation;
    return this.nodesAtFault().reduce((total, node) => total + this.weights[node], violation);
  }

  /** Makes the present violations count for more, so that customers who are hard to place come to be placed first. */
  raiseWeights(): void {
    if (this.faultCount + this.missing.size > 0) for (const node of this.nodesAtFault()) this.weights[node]++;
  }

  nodesAtFault(): number[] {
    const nodes = this.faultCount > 0 ? this.faults.flat() : [];
    for (let at = 0; at < this.missing.size; at++) nodes.push(this.missing.members[at]);
    this.meter.steps += nodes.length;
    return nodes;
  }

  maySkip(customer: number): boolean {
    return this.problem.isForbidden[customer * (this.problem.size + 1)] === 0;
  }

  /** A route's nodes, to be changed in place. */
  edit(route: number): number[] {
    if (!this.saved.has(route)) this.saved.set(route, this.routes[route].slice());
    return this.routes[route];
  }

  remove(route: number, position: number, count: number): number[] {
    const removed = this.edit(route).splice(position, count);
    for (const customer of removed) this.setRouted(customer, false);
    this.refresh(route);
    return removed;
  }

  insert(customer: number, route: number, position: number): void {
    this.edit(route).splice(position, 0, customer);
    this.refresh(route);
  }

  /** Gives several routes new nodes at once. A customer that they lose becomes unrouted. */
  replace(changes: ReadonlyMap<number, number[]>): void {
    for (const route of changes.keys()) {
      const nodes = this.routes[route];
      for (let at = 1; at < nodes.length - 1; at++) this.setRouted(nodes[at], false);
    }
    for (const [route, nodes] of changes) {
      this.routes[route] = nodes;
      this.refresh(route);
    }
  }

  commit(): void {
    this.saved.clear();
  }

  rollBack(): void {
    this.replace(this.saved);
    this.saved.clear();
  }

  /** Works a route's cost, loads and times out afresh. */
  refresh(route: number): void {
    const { size, costs, isForbidden, isExcluded, dimensions } = this.problem;
    const nodes = this.routes[route];
    const last = nodes.length - 1;
    const faults = this.faults[route];
    this.faultCount -= faults.length;
    if (faults.length > 0) faults.length = 0;
    let cost = 0;
    for (let at = 1; at <= last; at++) {
      const node = nodes[at];
      const arc = nodes[at - 1] * size + node;
      cost += costs[arc];
      if (isForbidden[arc] === 1) faults.push(at < last ? node : nodes[at - 1]);
      if (at === last) break;
      if (this.routeOf[node] === UNROUTED) this.setRouted(node, true);
      this.routeOf[node] = route;
      this.positionOf[node] = at;
      if (isExcluded !== undefined && isExcluded[route * size + node] === 1) faults.push(node);
    }
    for (let dimension = 0; dimension < dimensions.length; dimension++) cost += this.refreshDimension(route, dimension);
    this.cost += cost - this.routeCosts[route];
    this.routeCosts[route] = cost;
    if (this.usage.length > 0) this.refreshUsage(route);
    if (this.hasPairs) this.checkPairs(route);
    this.faultCount += faults.length;
    this.meter.steps += 4 + ((nodes.length * (1 + 2 * dimensions.length)) >> 1);
  }

  /** Returns the penalties for being late. */
  private refreshDimension(route: number, dimension: number): number {
    const { size, latePenalties } = this.problem;
    const { arcs, routeCaps } = this.problem.dimensions[dimension];
    const nodes = this.routes[route];
    const earliest = this.earliest[dimension];
    const latest = this.latest[dimension];
    let value = -Infinity;
    for (let at = 1; at < nodes.length - 1; at++) {
      const arc = 3 * (nodes[at - 1] * size + nodes[at]);
      value += arcs[arc + TRANSIT];
      if (value < arcs[arc + FLOOR]) value = arcs[arc + FLOOR];
      earliest[nodes[at]] = value;
    }
    value = Infinity;
    for (let at = nodes.length - 2; at > 0; at--) {
      const node = nodes[at];
      const arc = 3 * (node * size + nodes[at + 1]);
      let cap = arcs[arc + CAP];
      if (routeCaps !== undefined && routeCaps[route * size + node] < cap) cap = routeCaps[route * size + node];
      if (earliest[node] > cap) this.faults[route].push(node);
      value -= arcs[arc + TRANSIT];
      if (value > cap) value = cap;
      latest[node] = value;
    }
    const penalties = latePenalties[dimension];
    let penalty = 0;
    for (let at = 1; penalties && at < nodes.length - 1; at++)
      penalty += penaltyAt(penalties[nodes[at]], earliest[nodes[at]]);
    return penalty;
  }

  private refreshUsage(route: number): void {
    const { size, arcBudgets, vehicleBudgets } = this.problem;
    const nodes = this.routes[route];
    const setUsage = (budget: number, used: number): void => {
      const at = route * this.usage.length + budget;
      this.usage[budget] += used - this.routeUsage[at];
      this.routeUsage[at] = used;
      this.meter.steps += nodes.length >> 2;
    };
    for (let budget = 0; budget < arcBudgets.length; budget++) {
      let used = 0;
      for (let at = 1; at < nodes.length; at++) used += arcBudgets[budget].weights[nodes[at - 1] * size + nodes[at]];
      setUsage(budget, used);
    }
    for (const budget of this.vehicleBudgetsOf[route]) {
      let used = 0;
      for (let at = 1; at < nodes.length - 1; at++) used += vehicleBudgets[budget].weights[nodes[at]];
      setUsage(arcBudgets.length + budget, used);
    }
  }

  /** A partner that is not on this route counts as a fault, even while it is unrouted. */
  private checkPairs(route: number): void {
    const { before, together } = this.problem;
    const nodes = this.routes[route];
    // A customer that has just left for a route that is not yet refreshed still names this one.
    const isHere = (node: number): boolean => this.routeOf[node] === route && nodes[this.positionOf[node]] === node;
    for (let at = 1; at < nodes.length - 1; at++) {
      const node = nodes[at];
      for (const other of before[node]) if (isHere(other) && this.positionOf[other] > at) this.faults[route].push(node);
      for (const other of together[node]) if (!isHere(other)) this.faults[route].push(node);
    }
    this.meter.steps += nodes.length >> 1;
  }

  private setRouted(customer: number, isRouted: boolean): void {
    const { size, costs, arcBudgets } = this.problem;
    const loop = customer * (size + 1);
    const sign = isRouted ? -1 : 1;
    this.cost += sign * costs[loop];
    for (let budget = 0; budget < arcBudgets.length; budget++)
      this.usage[budget] += sign * arcBudgets[budget].weights[loop];
    if (isRouted) {
      this.unrouted.delete(customer);
      this.missing.delete(customer);
      return;
    }
    this.routeOf[customer] = UNROUTED;
    this.unrouted.add(customer);
    if (!this.maySkip(customer)) this.missing.add(customer);
  }
}
