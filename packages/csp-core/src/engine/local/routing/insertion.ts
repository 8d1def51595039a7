import type { Random, WorkMeter } from "@puzzled/runtime";
import { CAP, FLOOR, TRANSIT } from "./dimensions.js";
import type { Geometry } from "./geometry.js";
import { type RoutePlan, UNROUTED } from "./plan.js";

/** One in this many places that would be the best so far is passed over, so that the same ruin can end differently. */
const BLINK = 64;

/** Puts unrouted customers into their cheapest feasible places. */
export class Inserter {
  constructor(
    private readonly plan: RoutePlan,
    private readonly geometry: Geometry,
    private readonly random: Random,
    private readonly meter: WorkMeter,
  ) {}

  /** Leaves the customer unrouted if there is no place for it, or if skipping it is cheaper and it is not `forced`. */
  insert(customer: number, forced = false): void {
    const { plan, random } = this;
    const { size } = plan.problem;
    const { outgoing, incoming, penalty } = this.geometry;
    const row = customer * size;
    // One forbidden arc is better than no visit: the next customer to be inserted may split it.
    let cheapest = plan.maySkip(customer) ? (forced ? penalty / 2 : outgoing[row + customer]) : 1.5 * penalty;
    let bestRoute = UNROUTED;
    let bestPosition = 0;
    let lastEmpty = UNROUTED;
    let looks = 0;
    for (let route = 0; route < plan.routes.length; route++) {
      const nodes = plan.routes[route];
      if (nodes.length === 2) {
        if (nodes[0] === lastEmpty) continue;
        lastEmpty = nodes[0];
      }
      if (!this.mayServe(route, customer)) continue;
      looks += nodes.length;
      for (let at = 1, from = nodes[0]; at < nodes.length; from = nodes[at++]) {
        const to = nodes[at];
        const change = incoming[row + from] + outgoing[row + to] - outgoing[from * size + to];
        if (change >= cheapest) continue;
        looks += 2;
        if (!this.fits(customer, route, at) || random.int32() % BLINK === 0) continue;
        cheapest = change;
        bestRoute = route;
        bestPosition = at;
      }
    }
    this.meter.steps += 2 + ((looks + plan.routes.length) >> 1);
    if (bestRoute !== UNROUTED) plan.insert(customer, bestRoute, bestPosition);
  }

  private mayServe(route: number, customer: number): boolean {
    const { routeOf, usage, vehicleBudgetsOf, problem } = this.plan;
    if (problem.isExcluded !== undefined && problem.isExcluded[route * problem.size + customer] === 1) return false;
    const partners = problem.together[customer];
    for (let i = 0; i < partners.length; i++)
      if (routeOf[partners[i]] !== UNROUTED && routeOf[partners[i]] !== route) return false;
    const budgets = vehicleBudgetsOf[route];
    for (let i = 0; i < budgets.length; i++) {
      const { weights, limit } = problem.vehicleBudgets[budgets[i]];
      if (usage[problem.arcBudgets.length + budgets[i]] + weights[customer] > limit) return false;
    }
    return true;
  }

  /** Whether a customer can go just before the given position. */
  private fits(customer: number, route: number, position: number): boolean {
    const { routes, earliest, latest, usage, routeOf, positionOf, problem } = this.plan;
    const { size, dimensions, arcBudgets } = problem;
    const from = routes[route][position - 1];
    const to = routes[route][position];
    const into = from * size + customer;
    const outOf = customer * size + to;
    for (let dimension = 0; dimension < dimensions.length; dimension++) {
      const { arcs, routeCaps } = dimensions[dimension];
      const before = earliest[dimension][from];
      const value = Math.max(arcs[3 * into + FLOOR], before + arcs[3 * into + TRANSIT]);
      if (value > arcs[3 * outOf + CAP] || before > arcs[3 * into + CAP]) return false;
      if (Math.max(arcs[3 * outOf + FLOOR], value + arcs[3 * outOf + TRANSIT]) > latest[dimension][to]) return false;
      if (routeCaps !== undefined && value > routeCaps[route * size + customer]) return false;
    }
    for (let budget = 0; budget < arcBudgets.length; budget++) {
      const { weights, limit } = arcBudgets[budget];
      const change = weights[into] + weights[outOf] - weights[from * size + to] - weights[customer * (size + 1)];
      if (change > 0 && usage[budget] + change > limit) return false;
    }
    for (const other of problem.before[customer])
      if (routeOf[other] === route && positionOf[other] >= position) return false;
    for (const other of problem.after[customer])
      if (routeOf[other] === route && positionOf[other] < position) return false;
    return true;
  }
}
