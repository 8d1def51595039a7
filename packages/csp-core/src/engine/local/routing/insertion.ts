import type { Random, WorkMeter } from "@puzzled/runtime";
import { penaltyAt } from "./costs.js";
import { CAP, FLOOR, TRANSIT } from "./dimensions.js";
import type { Geometry } from "./geometry.js";
import { type RoutePlan, UNROUTED } from "./plan.js";

/** One in this many places that would be the best so far is passed over, so that the same ruin can end differently. */
const BLINK = 64;

/** The first of a pair cannot know which route suits its partner, so it passes over one route in this many. */
const PARTNER_BLINK = 3;

/** Where the longest route is the cost, length beyond the limit counts this many times more. */
const OVERRUN_WEIGHT = 4;

/** With more customers, places away from a customer's neighbours are tried only if none beside them fits. */
const MAX_FULL_SCAN = 250;

/** Puts unrouted customers into their cheapest feasible places. */
export class Inserter {
  /** The best place so far for the customer at hand, and what it adds to the cost. */
  private bestRoute = UNROUTED;
  private bestPosition = 0;
  private cheapest = Infinity;
  private readonly hasOnlyArcCosts: boolean;
  /** Where the longest route is the cost: the length that no route should pass. */
  lengthLimit = 0;

  constructor(
    private readonly plan: RoutePlan,
    private readonly geometry: Geometry,
    private readonly random: Random,
    private readonly meter: WorkMeter,
  ) {
    const { isBottleneck, latePenalties } = plan.problem;
    this.hasOnlyArcCosts = !isBottleneck && latePenalties.every((penalties) => penalties === undefined);
  }

  /** Leaves the customer unrouted if there is no place for it, or if skipping it is cheaper and it is not `forced`. */
  insert(customer: number, forced = false): void {
    const { plan } = this;
    const { size, customers } = plan.problem;
    const { outgoing, penalty, vehicleTypes } = this.geometry;
    // One forbidden arc is better than no visit: the next customer to be inserted may split it.
    const withoutPlace = forced ? penalty / 2 : outgoing[customer * (size + 1)];
    this.cheapest = plan.maySkip(customer) ? withoutPlace : this.hasOnlyArcCosts ? 1.5 * penalty : Infinity;
    this.bestRoute = UNROUTED;
    if (customers.length > MAX_FULL_SCAN) this.tryNearNeighbours(customer);
    const triesAll = this.bestRoute === UNROUTED;
    for (const routes of vehicleTypes) {
      let hasTriedEmpty = false;
      for (let i = 0; i < routes.length; i++) {
        const { length } = plan.routes[routes[i]];
        if (length === 2 ? hasTriedEmpty : !triesAll) continue;
        hasTriedEmpty ||= length === 2;
        this.tryPositions(customer, routes[i], 1, length - 1);
      }
      this.meter.steps += 1 + (routes.length >> 3);
    }
    if (this.bestRoute !== UNROUTED) plan.insert(customer, this.bestRoute, this.bestPosition);
  }

  private tryNearNeighbours(customer: number): void {
    const { routeOf, positionOf } = this.plan;
    for (const other of this.geometry.neighbours[customer])
      if (routeOf[other] !== UNROUTED)
        this.tryPositions(customer, routeOf[other], positionOf[other], positionOf[other] + 1);
  }

  private tryPositions(customer: number, route: number, first: number, last: number): void {
    if (!this.mayServe(route, customer)) return;
    const { size } = this.plan.problem;
    const { outgoing, incoming } = this.geometry;
    const nodes = this.plan.routes[route];
    const row = customer * size;
    let { cheapest } = this;
    let looks = last - first + 2;
    for (let at = first, from = nodes[at - 1]; at <= last; from = nodes[at++]) {
      const to = nodes[at];
      const change = incoming[row + from] + outgoing[row + to] - outgoing[from * size + to];
      if (change >= cheapest) continue;
      looks += 2;
      if (!this.fits(customer, route, at) || this.random.int32() % BLINK === 0) continue;
      const total = this.hasOnlyArcCosts
        ? change
        : change + this.surcharge(customer, route, at, change, cheapest - change);
      if (total >= cheapest) continue;
      cheapest = total;
      this.bestRoute = route;
      this.bestPosition = at;
    }
    this.cheapest = cheapest;
    this.meter.steps += looks >> 1;
  }

  /** What an insertion costs beyond the `change` in arc costs. Once that reaches `limit`, it need not be exact. */
  private surcharge(customer: number, route: number, position: number, change: number, limit: number): number {
    const { problem, routes, routeCosts, earliest } = this.plan;
    const nodes = routes[route];
    let total = problem.isBottleneck
      ? OVERRUN_WEIGHT * Math.max(0, Math.min(change, routeCosts[route] + change - this.lengthLimit))
      : 0;
    for (let dimension = 0; dimension < problem.dimensions.length; dimension++) {
      const penalties = problem.latePenalties[dimension];
      if (penalties === undefined) continue;
      const { arcs } = problem.dimensions[dimension];
      let from = nodes[position - 1];
      let value = earliest[dimension][from];
      // The delay passes along the route until some wait takes it up.
      for (let node = customer, at = position; at < nodes.length && total < limit; from = node, node = nodes[at++]) {
        const arc = 3 * (from * problem.size + node);
        const before = node === customer ? -Infinity : earliest[dimension][node];
        value = Math.max(arcs[arc + FLOOR], value + arcs[arc + TRANSIT]);
        if (value <= before) break;
        total += penaltyAt(penalties[node], value) - penaltyAt(penalties[node], before);
        this.meter.steps++;
      }
    }
    return total;
  }

  private mayServe(route: number, customer: number): boolean {
    const { routeOf, usage, vehicleBudgetsOf, problem } = this.plan;
    if (problem.isExcluded !== undefined && problem.isExcluded[route * problem.size + customer] === 1) return false;
    const partners = problem.together[customer];
    for (let i = 0; i < partners.length; i++)
      if (routeOf[partners[i]] === UNROUTED ? this.random.below(PARTNER_BLINK) === 0 : routeOf[partners[i]] !== route)
        return false;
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
