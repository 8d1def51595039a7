import type { Random, WorkMeter } from "@puzzled/runtime";
import { TRANSIT } from "./dimensions.js";
import type { Geometry } from "./geometry.js";
import { Inserter } from "./insertion.js";
import { type RoutePlan, UNROUTED } from "./plan.js";

/** A ruin removes about this many customers, in strings of at most the given length. */
const MEAN_REMOVED = 10;
const MAX_STRING = 10;

/** The chance that a string keeps some customers in its middle, and that the kept part grows by one more. */
const SPLIT_CHANCE = 0.5;
const KEEP_MORE_CHANCE = 0.7;

/** One ruin in this many first empties a whole route, which can save a vehicle. */
const EMPTY_ROUTE_EVERY = 50;

/** How many of the customers that were unrouted before the ruin get another try. */
const MAX_RETRIED = 12;

/**
 * Removes strings of customers from routes that pass near one customer, and inserts them again greedily (slack
 * induction by string removals: Christiaens and Vanden Berghe, 2020).
 */
export class RuinAndRecreate {
  private readonly inserter: Inserter;
  /**
   * Keys by which the removed customers may be sorted, the lowest first. A key that occurs twice is used twice as
   * often.
   */
  private readonly orders: Float64Array[];

  constructor(
    private readonly plan: RoutePlan,
    private readonly geometry: Geometry,
    private readonly random: Random,
    private readonly meter: WorkMeter,
  ) {
    this.inserter = new Inserter(plan, geometry, random, meter);
    const { size, dimensions, vehicleBudgets, costs } = plan.problem;
    const { remoteness, neighbours } = geometry;
    const keyOf = (key: (node: number) => number): Float64Array =>
      remoteness.map((_, node) => (neighbours[node].length > 0 ? key(node) : 0));
    const farthest = keyOf((node) => -remoteness[node]);
    this.orders = [farthest, farthest, remoteness];
    for (const { arcs, low, high } of dimensions) {
      const largest = keyOf((node) => -Math.max(0, arcs[3 * (neighbours[node][0] * size + node) + TRANSIT]));
      this.orders.push(
        largest,
        largest,
        keyOf((node) => Math.min(2 ** 32, high[node] - low[node])),
      );
    }
    for (const { weights } of vehicleBudgets.slice(0, 2)) this.orders.push(keyOf((node) => -weights[node]));
    if (plan.problem.encoding.isOptional)
      this.orders.push(keyOf((node) => costs[node * size + neighbours[node][0]] - costs[node * (size + 1)]));
  }

  /**
   * Inserts a customer, unless it is routed already. Those that must come before it go first, and its partners next.
   */
  place(customer: number, forced = false, seen?: Set<number>): void {
    const { before, together } = this.plan.problem;
    if (this.plan.routeOf[customer] !== UNROUTED || seen?.has(customer)) return;
    if (before[customer].length + together[customer].length === 0) {
      this.inserter.insert(customer, forced);
      return;
    }
    const visited = (seen ?? new Set<number>()).add(customer);
    for (const other of before[customer]) this.place(other, forced, visited);
    this.inserter.insert(customer, forced);
    for (const other of together[customer]) this.place(other, forced, visited);
  }

  apply(): void {
    const { plan, random } = this;
    const { customers } = plan.problem;
    const atFault = random.below(2) === 0 && plan.violation > 0 ? plan.nodesAtFault() : [];
    const seed = atFault.length > 0 ? atFault[random.below(atFault.length)] : customers[random.below(customers.length)];
    if (plan.problem.isBottleneck)
      this.inserter.lengthLimit = (1 - 0.1 * random.fraction()) * Math.max(...plan.routeCosts);
    const pending = this.retried(seed);
    this.ruin(seed, pending);
    for (let at = pending.length - 1; at > 0; at--) {
      const other = random.below(at + 1);
      [pending[at], pending[other]] = [pending[other], pending[at]];
    }
    // A customer who does not pay for a detour alone may do so together with its neighbours.
    const forces = plan.problem.encoding.isOptional && random.below(4) === 0;
    if (forces && pending.includes(seed)) this.place(seed, true);
    const order = this.orders[random.below(Math.ceil(1.5 * this.orders.length))];
    if (order) pending.sort((a, b) => order[a] - order[b]);
    for (const customer of pending) this.place(customer);
    this.meter.steps += 20 + 4 * pending.length;
  }

  /** Unrouted customers: all of them, or some near the seed and some at random. */
  private retried(seed: number): number[] {
    const { unrouted } = this.plan;
    if (unrouted.size <= MAX_RETRIED) return Array.from(unrouted.members.subarray(0, unrouted.size));
    const chosen = new Set(unrouted.has(seed) ? [seed] : []);
    for (const other of this.geometry.neighbours[seed])
      if (chosen.size < MAX_RETRIED / 2 && unrouted.has(other)) chosen.add(other);
    for (let left = MAX_RETRIED - chosen.size; left > 0; left--) chosen.add(unrouted.draw(this.random));
    return [...chosen];
  }

  private ruin(seed: number, removed: number[]): void {
    const { plan, random } = this;
    const { routes, routeOf, problem } = plan;
    let used = 0;
    for (const nodes of routes) if (nodes.length > 2) used++;
    const longest = Math.min(MAX_STRING, (problem.customers.length - plan.unrouted.size) / Math.max(1, used));
    let strings = 1 + Math.floor(random.fraction() * ((4 * MEAN_REMOVED) / (1 + longest) - 1));
    const ruined: number[] = [];
    const neighbours = this.geometry.neighbours[seed];
    for (let rank = -1; rank < neighbours.length && strings > 0; rank++) {
      const customer = rank < 0 ? seed : neighbours[rank];
      const route = routeOf[customer];
      // A long route may pass by the seed more than once.
      if (route === UNROUTED || (ruined.includes(route) && routes[route].length < 3 * MAX_STRING)) continue;
      const count = routes[route].length - 2;
      if (ruined.push(route) === 1 && count <= 3 * MAX_STRING && random.below(EMPTY_ROUTE_EVERY) === 0)
        removed.push(...plan.remove(route, 1, count));
      else this.removeString(customer, 1 + Math.floor(random.fraction() * Math.min(count, longest)), removed);
      strings--;
    }
    for (const customer of removed) {
      for (const partner of problem.together[customer])
        if (routeOf[partner] !== UNROUTED) removed.push(...plan.remove(routeOf[partner], plan.positionOf[partner], 1));
    }
  }

  /** Removes `length` customers from a stretch of the route that holds the given one. */
  private removeString(customer: number, length: number, removed: number[]): void {
    const { plan, random } = this;
    const route = plan.routeOf[customer];
    const count = plan.routes[route].length - 2;
    let kept = length > 1 && length < count && random.fraction() < SPLIT_CHANCE ? 1 : 0;
    while (kept > 0 && length + kept < count && random.fraction() < KEEP_MORE_CHANCE) kept++;
    const lowest = Math.max(1, plan.positionOf[customer] - length - kept + 1);
    const highest = Math.min(plan.positionOf[customer], count - length - kept + 1);
    const first = lowest + random.below(highest - lowest + 1);
    const front = kept > 0 ? 1 + random.below(length - 1) : length;
    if (kept > 0) removed.push(...plan.remove(route, first + front + kept, length - front));
    removed.push(...plan.remove(route, first, front));
  }
}
