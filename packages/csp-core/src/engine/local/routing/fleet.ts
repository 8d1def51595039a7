import { CAP, type Dimension, FLOOR } from "./dimensions.js";
import type { ArcEncoding } from "./encoding.js";

/** The fixed ends of a route. They may be the same node. */
export interface RouteEnds {
  readonly start: number;
  readonly end: number;
}

/** The values that a node fixes for the vehicle label of the node after it, and of the node before it. NaN for none. */
export interface FixedLabels {
  readonly after: Float64Array;
  readonly before: Float64Array;
}

/** Whether a quantity is a *label*: one that stays the same along every arc, as the number of the vehicle does. */
export function isLabel(up: Dimension, down: Dimension): boolean {
  return [up, down].every(({ leastTransit, greatestTransit }) => leastTransit === 0 && greatestTransit === 0);
}

export function fixedLabels(up: Dimension, down: Dimension): FixedLabels {
  const { size } = up;
  const after = new Float64Array(size).fill(Number.NaN);
  const before = new Float64Array(size).fill(Number.NaN);
  const fixedBy = (at: number): number => (up.arcs[at] === -down.arcs[at] ? up.arcs[at] : Number.NaN);
  for (let node = 0; node < size; node++) {
    for (let other = 0; other < size && up.isCarriedOut[node] === 0 && Number.isNaN(after[node]); other++)
      after[node] = fixedBy(3 * (node * size + other) + FLOOR);
    for (let other = 0; other < size && up.isCarriedIn[node] === 0 && Number.isNaN(before[node]); other++)
      before[node] = fixedBy(3 * (other * size + node) + CAP);
  }
  return { after, before };
}

/**
 * The routes of a plan. A single circuit is cut into routes at the nodes where every dimension starts afresh, which in
 * the usual giant tour are the copies of the depot. These nodes keep their order on the circuit.
 */
export function findRoutes(
  encoding: ArcEncoding,
  dimensions: readonly Dimension[],
  labels: FixedLabels | undefined,
  isForbidden: Uint8Array,
): RouteEnds[] {
  if (encoding.depots.length > 0) return encoding.depots.map((depot) => ({ start: depot, end: depot }));
  const { size } = encoding;
  const nodes = Array.from({ length: size }, (_, node) => node);
  const allows = (from: number, to: number): boolean => isForbidden[from * size + to] === 0;
  const resets = dimensions.map((dimension) => nodes.filter((node) => dimension.resetsAt(node)));
  // A quantity that runs round the whole circuit, such as a position, says nothing of where routes end.
  const perRoute = resets.some(({ length }) => length > 1) ? resets.filter(({ length }) => length > 1) : resets;
  const depots = new Set(perRoute[0]?.filter((node) => perRoute.every((list) => list.includes(node))));
  if (depots.size === 0) depots.add(nodes.find((node) => !allows(node, node)) ?? 0);
  for (const depot of depots) {
    const successors = nodes.filter((node) => node !== depot && allows(depot, node));
    if (successors.length === 1) depots.add(successors[0]);
  }

  const customers = nodes.filter((node) => !depots.has(node));
  const opensRoute = nodes.map((node) => depots.has(node) && customers.some((customer) => allows(node, customer)));
  const closesRoute = nodes.map((node) => depots.has(node) && customers.some((customer) => allows(customer, node)));
  const pairingPenalty = (start: number, end: number): number => {
    const canServe = opensRoute[start] && closesRoute[end];
    const labelsDiffer = labels !== undefined && Math.abs(labels.after[start] - labels.before[end]) > 0;
    return Number(!allows(start, end)) + 2 * Number(canServe !== opensRoute[start]) + 4 * Number(labelsDiffer);
  };
  const [first, ...rest] = [...depots].sort((a, b) => a - b);
  const routes: RouteEnds[] = [];
  let start = first;
  while (rest.length > 0) {
    const best = rest.reduce(
      (best, end, index) => (pairingPenalty(start, end) < pairingPenalty(start, rest[best]) ? index : best),
      0,
    );
    const [end] = rest.splice(best, 1);
    routes.push({ start, end });
    start = end;
  }
  return [...routes, { start, end: first }];
}
