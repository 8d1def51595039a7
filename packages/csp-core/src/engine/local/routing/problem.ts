import type { Work, WorkMeter } from "@puzzled/runtime";
import type { InlinedModel } from "../decoding/inlined-model.js";
import { Linearizer } from "../decoding/linearizer.js";
import { PartialEvaluator } from "../decoding/partial-evaluator.js";
import { ArcConditions } from "./arc-conditions.js";
import { arcFlagEncoding } from "./arc-flags.js";
import { type ArcBudget, ArcSums } from "./arc-sums.js";
import { type RouteCosts, readCosts } from "./costs.js";
import { type Dimension, readDimensions } from "./dimensions.js";
import { type ArcEncoding, MAX_NODES, successorEncodings } from "./encoding.js";
import { findRoutes, fixedLabels, isLabel, type RouteEnds } from "./fleet.js";
import { findQuantities, type Quantities } from "./quantities.js";
import { type VehicleBudget, VehicleRules } from "./vehicles.js";

/** The part of a model that is vehicle routing. The model may have more constraints, and more to its cost. */
export interface RoutingProblem extends RouteCosts {
  readonly encoding: ArcEncoding;
  readonly size: number;
  readonly routes: readonly RouteEnds[];
  /** The nodes that are no end of a route. */
  readonly customers: Int32Array;
  readonly isForbidden: Uint8Array;
  readonly dimensions: readonly Dimension[];
  readonly arcBudgets: readonly ArcBudget[];
  readonly vehicleBudgets: readonly VehicleBudget[];
  /** 1 at `route × size + node` if the route may not serve the node. */
  readonly isExcluded: Uint8Array | undefined;
  /** For each node, the nodes that must come before it and after it when on its route, and those that must be on it. */
  readonly before: readonly number[][];
  readonly after: readonly number[][];
  readonly together: readonly number[][];
  /** For each variable, the node whose load, time or vehicle it is, or -1. */
  readonly nodeOf: Int32Array;
}

const MIN_CUSTOMERS = 3;

/** Undefined if the model has no routes, or has nothing to decide but which arcs form a circuit. */
export function* recognizeRouting(
  inlined: InlinedModel,
  meter: WorkMeter,
  reserve: (bytes: number) => void,
): Work<RoutingProblem | undefined> {
  const encodings = successorEncodings(inlined);
  if (!encodings.some(({ forbidsSubtours }) => forbidsSubtours)) {
    const flags = yield* arcFlagEncoding(inlined, new Linearizer(new PartialEvaluator(inlined.model)), meter);
    if (flags) encodings.push(flags);
  }
  for (const encoding of encodings.filter(({ size }) => size > MIN_CUSTOMERS && size <= MAX_NODES)) {
    let conditions = yield* ArcConditions.create(inlined, encoding, meter);
    let quantities = yield* findQuantities(conditions);
    // A circuit may be stated by predecessors. Routes are read in the direction in which times and loads grow.
    const reversed = quantities.shrinking > quantities.growing ? encoding.reversed() : undefined;
    if (reversed) {
      conditions = yield* ArcConditions.create(inlined, reversed, meter);
      quantities = yield* findQuantities(conditions);
    }
    if (encoding.forbidsSubtours || quantities.growing >= 2 * encoding.size)
      return yield* readProblem(conditions, quantities, reserve);
  }
  return undefined;
}

function* readProblem(
  conditions: ArcConditions,
  quantities: Quantities,
  reserve: (bytes: number) => void,
): Work<RoutingProblem | undefined> {
  const { encoding, inlined, meter } = conditions;
  const { size } = encoding;
  const eachNode = (visit: (node: number) => void): Work =>
    meter.inRanges(
      size,
      (from, to) => {
        for (let node = from; node < to; node++) visit(node);
      },
      size,
    );
  reserve((26 + 48 * quantities.count) * size * size);
  const isForbidden = new Uint8Array(size * size);
  yield* eachNode((from) => {
    for (let to = 0; to < size; to++) isForbidden[from * size + to] = Number(!encoding.allows(from, to));
  });
  const all = yield* readDimensions(conditions, quantities, isForbidden);
  // Where no transit is positive, adding a customer never breaks a dimension, so it could not guide an insertion.
  const growing = all.filter(({ greatestTransit }) => greatestTransit > 0);
  if (growing.length === 0 && inlined.model.objective === undefined) return undefined;

  const sums = new ArcSums(conditions);
  const routeCosts = yield* readCosts(conditions, quantities, sums, growing);
  const { costs } = routeCosts;
  yield* eachNode((from) => {
    for (const dimension of growing) dimension.foldWindows(from, isForbidden);
    for (let arc = from * size; arc < (from + 1) * size; arc++) {
      if (Number.isNaN(costs[arc])) isForbidden[arc] = 1;
      if (isForbidden[arc] === 1) costs[arc] = 0;
    }
  });

  const label = all.find((up, index) => up.sign === 1 && isLabel(up, all[index + 1]));
  const labels = label && fixedLabels(label, all[2 * label.quantity + 1]);
  const routes = findRoutes(encoding, label ? [...growing, label] : growing, labels, isForbidden);
  const ends = new Set(routes.flatMap(({ start, end }) => [start, end]));
  const customers = new Int32Array(size).map((_, node) => node).filter((node) => !ends.has(node));
  if (customers.length < MIN_CUSTOMERS) return undefined;
  if (meter.spend(size * size)) yield;

  const vehicles = label && labels && new VehicleRules(conditions, quantities, label.quantity, routes, labels);
  if (vehicles) yield* vehicles.read(growing);
  return {
    encoding,
    size,
    routes,
    customers,
    ...routeCosts,
    isForbidden,
    dimensions: growing,
    arcBudgets: yield* sums.readBudgets(reserve),
    vehicleBudgets: vehicles?.budgets ?? [],
    isExcluded: vehicles?.isExcluded,
    ...readPairs(conditions, quantities, growing, label, ends),
    nodeOf: quantities.nodeOf,
  };
}

/** Precedences such as `time[pickup] <= time[delivery]`, and customers whose vehicles must be equal. */
function readPairs(
  { differences, encoding }: ArcConditions,
  { quantityOf, nodeOf }: Quantities,
  dimensions: readonly Dimension[],
  label: Dimension | undefined,
  ends: ReadonlySet<number>,
): Pick<RoutingProblem, "before" | "after" | "together"> {
  const [before, after, together] = [0, 1, 2].map(() => Array.from({ length: encoding.size }, (): number[] => []));
  const labelOrders = new Set<number>();
  for (const { from, to, gap } of differences) {
    const [quantity, a, b] = [quantityOf[from], nodeOf[from], nodeOf[to]];
    if (quantity < 0 || quantity !== quantityOf[to] || a === b || gap < 0 || ends.has(a) || ends.has(b)) continue;
    if (quantity === label?.quantity) {
      labelOrders.add(a * encoding.size + b);
      if (!labelOrders.has(b * encoding.size + a)) continue;
      together[a].push(b);
      together[b].push(a);
    } else if (dimensions.some((d) => d.quantity === quantity && d.sign === 1 && d.leastTransit >= 0)) {
      after[a].push(b);
      before[b].push(a);
    }
  }
  return { before, after, together };
}
