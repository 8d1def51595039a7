import type { Work, WorkMeter } from "@puzzled/runtime";
import { CAP, FLOOR, TRANSIT } from "./dimensions.js";
import type { RoutingProblem } from "./problem.js";

/** The arc costs and neighbour lists by which routing moves are chosen. */
export interface Geometry {
  /**
   * Each arc's cost, or `penalty` if it is forbidden. `incoming` is the same table transposed, for the cache's sake.
   */
  readonly outgoing: Float64Array;
  readonly incoming: Float64Array;
  /** Far more than any change in cost. */
  readonly penalty: number;
  /** For each customer, the nearest other customers, the nearest first. */
  readonly neighbours: readonly Int32Array[];
  /** For each customer, how far it is from the start of the nearest route. */
  readonly remoteness: Float64Array;
  /**
   * The routes that can serve customers, in groups of equal vehicles. Only one empty route of a group is worth trying.
   */
  readonly vehicleTypes: readonly (readonly number[])[];
}

const MAX_NEIGHBOURS = 64;

/** Where the cost does not depend on the order of visits, distances break its ties with at most this weight. */
const TIE_BREAK = 0.25;

export function* measureGeometry(problem: RoutingProblem, meter: WorkMeter): Work<Geometry> {
  const { size, costs, isForbidden, customers, routes, arcBudgets, dimensions } = problem;
  const tables = [
    (arc: number): number => costs[arc],
    ...arcBudgets.map(
      ({ weights }) =>
        (arc: number) =>
          weights[arc],
    ),
    ...dimensions.map(
      ({ arcs }) =>
        (arc: number) =>
          Math.max(0, arcs[3 * arc + TRANSIT]),
    ),
  ];
  const distanceAlong = tables.find((table) => dependsOnPairs(problem, table)) ?? tables[0];
  let greatestCost = 1;
  let greatestDistance = 1;
  yield* meter.inRanges(size * size, (from, to) => {
    for (let arc = from; arc < to; arc++) {
      greatestCost = Math.max(greatestCost, Math.abs(costs[arc]));
      greatestDistance = Math.max(greatestDistance, Math.abs(distanceAlong(arc)));
    }
  });
  const penalty = 64 * greatestCost;
  const tieBreak = distanceAlong === tables[0] ? 0 : TIE_BREAK / greatestDistance;
  const outgoing = new Float64Array(size * size);
  const incoming = new Float64Array(size * size);
  yield* meter.inRanges(size * size, (from, to) => {
    for (let arc = from; arc < to; arc++) {
      outgoing[arc] = isForbidden[arc] === 1 ? penalty : costs[arc] + tieBreak * distanceAlong(arc);
      incoming[(arc % size) * size + Math.floor(arc / size)] = outgoing[arc];
    }
  });

  const oneWay = (from: number, to: number): number =>
    isForbidden[from * size + to] === 1 ? 2 * greatestDistance : distanceAlong(from * size + to);
  const neighbours = new Array<Int32Array>(size).fill(new Int32Array(0));
  const remoteness = new Float64Array(size);
  const distances = new Float64Array(size);
  for (const customer of customers) {
    for (const other of customers) distances[other] = Math.min(oneWay(customer, other), oneWay(other, customer));
    const others = customers.filter((other) => other !== customer);
    const sorted = Float64Array.from(others, (other) => distances[other]).sort();
    const reach = sorted[Math.min(MAX_NEIGHBOURS, others.length) - 1];
    const near = others.filter((other) => distances[other] <= reach).sort((a, b) => distances[a] - distances[b]);
    neighbours[customer] = near.slice(0, MAX_NEIGHBOURS);
    remoteness[customer] = routes.reduce((least, { start }) => Math.min(least, oneWay(start, customer)), Infinity);
    if (meter.spend(8 * size)) yield;
  }
  return {
    outgoing,
    incoming,
    penalty,
    neighbours,
    remoteness,
    vehicleTypes: yield* groupVehicles(problem, outgoing, meter),
  };
}

/** False for a table such as the demand at an arc's head, by which no two customers are nearer than any others. */
function dependsOnPairs({ size, customers, isForbidden }: RoutingProblem, table: (arc: number) => number): boolean {
  const { length } = customers;
  for (let sample = 0; sample < 4 * length; sample++) {
    const stride = 1 + Math.floor(sample / length);
    const [a, b, c, d] = [0, 1, 2, 3].map((step) => customers[(sample + step * stride) % length]);
    const arcs = [a * size + b, c * size + d, a * size + d, c * size + b];
    if (arcs.some((arc) => isForbidden[arc] === 1 || arc % (size + 1) === 0)) continue;
    if (table(arcs[0]) + table(arcs[1]) !== table(arcs[2]) + table(arcs[3])) return true;
  }
  return false;
}

function* groupVehicles(problem: RoutingProblem, outgoing: Float64Array, meter: WorkMeter): Work<number[][]> {
  const { size, routes, customers, isForbidden, dimensions, isExcluded, vehicleBudgets, arcBudgets } = problem;
  const groups = new Map<number, number[]>();
  for (const [route, { start, end }] of routes.entries()) {
    if (customers.every((customer) => isForbidden[start * size + customer] === 1)) continue;
    // A hash of all that the route's first customer would meet.
    let hash = vehicleBudgets.some((budget) => budget.routes.includes(route)) ? route : -1;
    const mix = (value: number): void => {
      hash = Math.imul(hash ^ (hash >>> 15) ^ value, 0x9e3779b1) + 1;
    };
    const mixArc = (arc: number): void => {
      mix(outgoing[arc]);
      for (const { weights } of arcBudgets) mix(weights[arc]);
      for (const { arcs } of dimensions) for (const part of [TRANSIT, FLOOR, CAP]) mix(arcs[3 * arc + part]);
    };
    mix(outgoing[start * size + end]);
    for (const customer of customers) {
      mixArc(start * size + customer);
      mixArc(customer * size + end);
      mix(isExcluded?.[route * size + customer] ?? 0);
      for (const { routeCaps } of dimensions) mix(routeCaps?.[route * size + customer] ?? 0);
    }
    groups.set(hash, [...(groups.get(hash) ?? []), route]);
    if (meter.spend(4 * customers.length)) yield;
  }
  return [...groups.values()];
}
