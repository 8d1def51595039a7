import type { Work } from "@puzzled/runtime";
import type { Candidate } from "../decoding/annealer.js";
import type { Decisions } from "../decoding/completion.js";
import type { SearchContext } from "../incumbent.js";
import { Exchanges } from "./exchanges.js";
import type { Geometry } from "./geometry.js";
import { RoutePlan } from "./plan.js";
import type { RoutingProblem } from "./problem.js";
import { RuinAndRecreate } from "./ruin-recreate.js";

/** The share of the steps that try the classic moves. The rest ruin and recreate. */
const EXCHANGE_SHARE = 0.3;

/** A plan of routes, as something to anneal. */
export class RouteCandidate implements Candidate {
  readonly cooling = { start: 0.5, range: 25 };
  readonly plan: RoutePlan;
  private readonly ruinAndRecreate: RuinAndRecreate;
  private readonly exchanges: Exchanges;

  constructor(
    private readonly problem: RoutingProblem,
    private readonly geometry: Geometry,
    private readonly context: SearchContext,
  ) {
    const { random, meter } = context;
    this.plan = new RoutePlan(problem, meter);
    this.ruinAndRecreate = new RuinAndRecreate(this.plan, geometry, random, meter);
    this.exchanges = new Exchanges(this.plan, geometry, random, meter);
  }

  get size(): number {
    return this.problem.customers.length;
  }

  get violation(): number {
    return this.plan.violation;
  }

  get cost(): number {
    return this.plan.cost;
  }

  /** Cheapest insertion, from the farthest customer to the nearest. */
  *construct(): Work {
    const { remoteness } = this.geometry;
    for (const customer of this.problem.customers.toSorted((a, b) => remoteness[b] - remoteness[a])) {
      this.ruinAndRecreate.place(customer);
      if (this.context.meter.sliceIsOver()) yield;
    }
    this.plan.commit();
  }

  *perturb(allowance: number): Work<boolean> {
    const { random, meter } = this.context;
    if (random.fraction() < EXCHANGE_SHARE) return this.exchanges.apply(allowance);
    this.ruinAndRecreate.apply();
    if (meter.sliceIsOver()) yield;
    return true;
  }

  keep(): void {
    this.plan.commit();
    this.plan.raiseWeights();
  }

  undo(): void {
    this.plan.rollBack();
    this.plan.raiseWeights();
  }

  store(values: Int32Array): void {
    const { encoding } = this.problem;
    const { routes, unrouted } = this.plan;
    const set = (variable: number, value: number): void => {
      values[variable] = value;
    };
    encoding.clear(values);
    for (const nodes of routes) for (let at = 1; at < nodes.length; at++) encoding.use(nodes[at - 1], nodes[at], set);
    for (const customer of unrouted.members.subarray(0, unrouted.size)) encoding.use(customer, customer, set);
    this.context.meter.steps += encoding.variables.length >> 1;
  }

  *load(values: Int32Array): Work {
    this.plan.replace(new Map(readRoutes(this.problem, values).entries()));
    this.plan.commit();
    if (this.context.meter.spend(4 * this.size)) yield;
  }
}

/** The arc variables, whose conditions are best taken along the routes. */
export function routeDecisions(problem: RoutingProblem): Decisions {
  const { encoding } = problem;
  return {
    variables: encoding.variables,
    nodeOf: problem.nodeOf,
    orderOf(values) {
      const order: number[] = [];
      const add = (variable: number): number => order.push(variable);
      for (const nodes of readRoutes(problem, values)) {
        for (let at = 1; at < nodes.length; at++) {
          add(~nodes[at - 1]);
          encoding.use(nodes[at - 1], nodes[at], add);
        }
      }
      return order;
    },
  };
}

/** Follows an assignment's arcs from the start of each route, for as long as they lead to customers not yet met. */
function readRoutes({ encoding, routes, customers, size }: RoutingProblem, values: Int32Array): number[][] {
  const isWaiting = new Uint8Array(size);
  for (const customer of customers) isWaiting[customer] = 1;
  const nextAfter = (node: number): number | undefined =>
    encoding.successorsOf(node, values).find((next) => isWaiting[next] === 1);
  return routes.map(({ start, end }) => {
    const nodes = [start];
    for (let node = nextAfter(start); node !== undefined; node = nextAfter(node)) {
      isWaiting[node] = 0;
      nodes.push(node);
    }
    nodes.push(end);
    return nodes;
  });
}
