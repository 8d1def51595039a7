import type { Work, WorkMeter } from "@puzzled/runtime";
import { asDifference, type Inequality } from "../decoding/linearizer.js";
import type { ArcConditions } from "./arc-conditions.js";
import type { Quantities } from "./quantities.js";

/** The three numbers of an arc in `Dimension.arcs`, which lie at `3 × arc` plus these offsets. */
export const TRANSIT = 0;
export const FLOOR = 1;
export const CAP = 2;

/**
 * A value that accumulates along a route, such as a load or a time. Using the arc from i to j requires
 * `value[j] ≥ value[i] + transit`, `value[j] ≥ floor` and `value[i] ≤ cap`. The transit is -Infinity where the value
 * starts afresh, as at a depot. The value is `sign` times the model's variable, so a stock that runs down is a
 * dimension too, and an equation gives one dimension of each sign.
 */
export class Dimension {
  readonly arcs: Float64Array;
  /** Each node's window. */
  readonly low: Float64Array;
  readonly high: Float64Array;
  /** Where vehicles differ: at `route × size + node`, the node's greatest value on that route. */
  routeCaps: Float64Array | undefined;
  /** For each node, whether some arc carries the value into it, and whether some arc carries it on. */
  readonly isCarriedIn: Uint8Array;
  readonly isCarriedOut: Uint8Array;
  leastTransit = Infinity;
  greatestTransit = -Infinity;

  constructor(
    readonly size: number,
    readonly quantity: number,
    readonly sign: 1 | -1,
  ) {
    this.arcs = new Float64Array(3 * size * size);
    this.low = new Float64Array(size).fill(-Infinity);
    this.high = new Float64Array(size).fill(Infinity);
    this.isCarriedIn = new Uint8Array(size);
    this.isCarriedOut = new Uint8Array(size);
  }

  /** Leaves every arc without a constraint. */
  clear(meter: WorkMeter): Work {
    const { arcs } = this;
    return meter.inRanges(
      this.size ** 2,
      (from, to) => {
        arcs.fill(-Infinity, 3 * from, 3 * to);
        for (let arc = from; arc < to; arc++) arcs[3 * arc + CAP] = Infinity;
      },
      1,
    );
  }

  /** Whether the value starts afresh at a node. */
  resetsAt(node: number): boolean {
    return this.isCarriedIn[node] === 0 || this.isCarriedOut[node] === 0;
  }

  /** What an arc adds to the value, counted from 0 where the value starts afresh. Call it before `foldWindows`. */
  increaseAlong(arc: number): number {
    const transit = this.arcs[3 * arc + TRANSIT];
    return transit > -Infinity ? transit : Math.max(0, this.arcs[3 * arc + FLOOR]);
  }

  /** Moves the windows into the arcs that leave one node, and forbids those that no value can take. */
  foldWindows(from: number, isForbidden: Uint8Array): void {
    const { arcs, low, high, size } = this;
    for (let to = 0; to < size; to++) {
      const at = 3 * (from * size + to);
      arcs[at + FLOOR] = Math.max(arcs[at + FLOOR], low[to], low[from] + arcs[at + TRANSIT]);
      arcs[at + CAP] = Math.min(arcs[at + CAP], high[from], high[to] - arcs[at + TRANSIT]);
      if (from !== to && arcs[at + FLOOR] > high[to]) isForbidden[from * size + to] = 1;
    }
  }
}

/** Reads both dimensions of each quantity off the arcs, and marks the arcs that contradict some condition. */
export function* readDimensions(
  conditions: ArcConditions,
  quantities: Quantities,
  isForbidden: Uint8Array,
): Work<Dimension[]> {
  const { quantityOf, nodeOf } = quantities;
  const { evaluator, encoding, meter } = conditions;
  const { size } = encoding;
  const dimensions: Dimension[] = [];
  for (let index = 0; index < 2 * quantities.count; index++) {
    dimensions.push(new Dimension(size, index >> 1, index % 2 === 0 ? 1 : -1));
    yield* dimensions[index].clear(meter);
  }
  const dimensionOf = (variable: number, sign: number): Dimension =>
    dimensions[2 * quantityOf[variable] + (sign > 0 ? 0 : 1)];
  const lowOf = (variable: number, sign: number): number =>
    sign > 0 ? evaluator.low[variable] : -evaluator.high[variable];

  // A node's value is that of its variable for arriving. For its variable for leaving, these hold how much greater that is.
  const service = [new Map<number, number>(), new Map<number, number>()];
  const serviceOf = (variable: number, sign: number): number => service[sign > 0 ? 0 : 1].get(variable) ?? 0;
  for (const { from, to, gap } of quantities.inner) {
    if (quantityOf[from] < 0) continue;
    if (quantities.isForLeaving[to] === 1) service[0].set(to, gap);
    else service[1].set(from, gap);
  }
  const hasService = (variable: number): boolean => service.some((gaps) => gaps.has(variable));
  quantityOf.forEach((quantity, variable) => {
    for (const sign of quantity < 0 ? [] : [1, -1]) {
      const { low, high } = dimensionOf(variable, sign);
      const node = nodeOf[variable];
      if (!hasService(variable)) low[node] = Math.max(low[node], lowOf(variable, sign));
      high[node] = Math.min(high[node], -lowOf(variable, -sign) - serviceOf(variable, sign));
    }
  });

  const noteBound = (from: number, to: number, { variables, coefficients, constant }: Inequality): void => {
    const [variable] = variables;
    const limit = Math.ceil(constant / Math.abs(coefficients[0]));
    const sign = Math.sign(coefficients[0]);
    const at = 3 * (from * size + to);
    if (nodeOf[variable] === from) {
      const { arcs } = dimensionOf(variable, sign);
      arcs[at + CAP] = Math.min(arcs[at + CAP], -limit - serviceOf(variable, sign));
    } else if (nodeOf[variable] === to) {
      const { arcs } = dimensionOf(variable, -sign);
      arcs[at + FLOOR] = Math.max(arcs[at + FLOOR], limit);
    }
  };
  const noteTransit = (from: number, to: number, tail: number, sign: number, gap: number): void => {
    const dimension = dimensionOf(tail, sign);
    const { arcs } = dimension;
    const at = 3 * (from * size + to);
    const transit = gap + serviceOf(tail, sign);
    arcs[at + TRANSIT] = Math.max(arcs[at + TRANSIT], transit);
    arcs[at + FLOOR] = Math.max(arcs[at + FLOOR], lowOf(tail, sign) + gap);
    dimension.isCarriedOut[from] = dimension.isCarriedIn[to] = 1;
    dimension.leastTransit = Math.min(dimension.leastTransit, transit);
    dimension.greatestTransit = Math.max(dimension.greatestTransit, transit);
  };
  yield* conditions.forEachImplied((from, to, inequality) => {
    if (inequality.size === 0) isForbidden[from * size + to] = 1;
    if (inequality.size === 0 || from === to || quantityOf[inequality.variables[0]] < 0) return;
    if (inequality.size === 1) noteBound(from, to, inequality);
    const link = asDifference(inequality);
    if (link === undefined || quantityOf[link.from] !== quantityOf[link.to]) return;
    if (nodeOf[link.from] === from && nodeOf[link.to] === to) noteTransit(from, to, link.from, 1, link.gap);
    else if (nodeOf[link.to] === from && nodeOf[link.from] === to) noteTransit(from, to, link.to, -1, link.gap);
  });
  return dimensions;
}
