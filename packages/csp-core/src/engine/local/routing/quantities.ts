import type { Work } from "@puzzled/runtime";
import { asDifference, type Difference } from "../decoding/linearizer.js";
import { UnionFind } from "../union-find.js";
import type { ArcConditions } from "./arc-conditions.js";

/**
 * Variables that arcs tie to each other, one or two for each node: its load, its time, or its vehicle. A *quantity* is
 * one such family over all the nodes, as the model states it. `readDimensions` turns it into the `Dimension`s that the
 * search uses.
 */
export interface Quantities {
  readonly count: number;
  /** For each variable, its quantity and its node, or -1. */
  readonly quantityOf: Int32Array;
  readonly nodeOf: Int32Array;
  /** Where a node has one variable for arriving and another for leaving: the differences between the two. */
  readonly inner: readonly Difference[];
  /** For each variable, whether it is constrained by arcs that leave its node. */
  readonly isForLeaving: Uint8Array;
  /** How many of the sampled arcs make a quantity grow, and how many make one shrink. */
  readonly growing: number;
  readonly shrinking: number;
}

interface Link extends Difference {
  readonly tail: number;
  readonly head: number;
}

const SAMPLED_ARCS = 24;
const MAX_QUANTITIES = 8;

/** A variable belongs to the node that most of the arcs which constrain it have in common. */
export function* findQuantities(conditions: ArcConditions): Work<Quantities> {
  const { isArcVariable, meter } = conditions;
  const links: Link[] = [];
  const votes = new Map<number, Map<number, number>>();
  yield* conditions.forEachImplied((tail, head, inequality) => {
    const difference = asDifference(inequality);
    if (!difference || tail === head || isArcVariable[difference.from] + isArcVariable[difference.to] > 0) return;
    links.push({ from: difference.from, to: difference.to, gap: difference.gap, tail, head });
    for (const variable of [difference.from, difference.to]) {
      const counts = votes.get(variable) ?? new Map<number, number>();
      votes.set(variable, counts.set(tail, (counts.get(tail) ?? 0) + 1).set(head, (counts.get(head) ?? 0) + 1));
    }
    meter.steps += 20;
  }, SAMPLED_ARCS);
  const nodeOf = new Int32Array(isArcVariable.length).fill(-1);
  for (const [variable, counts] of votes) {
    nodeOf[variable] = soleWinner(counts);
    if (meter.spend(counts.size)) yield;
  }

  const classes = new UnionFind(nodeOf.length);
  const [atTail, atHead] = [new Uint8Array(nodeOf.length), new Uint8Array(nodeOf.length)];
  let growing = 0;
  let shrinking = 0;
  for (const { from, to, gap, tail, head } of links) {
    const isForward = nodeOf[from] === tail && nodeOf[to] === head;
    if (meter.spend(2)) yield;
    if (!isForward && !(nodeOf[from] === head && nodeOf[to] === tail)) continue;
    classes.unite(from, to);
    atTail[isForward ? from : to] = 1;
    atHead[isForward ? to : from] = 1;
    if (gap > 0 && isForward) growing++;
    else if (gap > 0) shrinking++;
  }
  const inner = conditions.differences.filter(
    ({ from, to }) => nodeOf[from] === nodeOf[to] && atTail[from] + atTail[to] === 1 && atHead[from] + atHead[to] === 1,
  );
  for (const { from, to } of inner) classes.unite(from, to);

  const members = new Map<number, number[]>();
  for (const variable of votes.keys()) {
    const root = classes.find(variable);
    if (atTail[variable] + atHead[variable] > 0 && !members.get(root)?.push(variable)) members.set(root, [variable]);
  }
  const largest = [...members.values()].sort((a, b) => b.length - a.length).slice(0, MAX_QUANTITIES);
  const quantityOf = new Int32Array(nodeOf.length).fill(-1);
  largest.forEach((variables, quantity) => {
    for (const variable of variables) quantityOf[variable] = quantity;
  });
  return { count: largest.length, quantityOf, nodeOf, inner, isForLeaving: atTail, growing, shrinking };
}

function soleWinner(counts: ReadonlyMap<number, number>): number {
  let winner = -1;
  let most = 0;
  for (const [node, count] of counts) {
    if (count >= most) winner = count > most ? node : -1;
    most = Math.max(most, count);
  }
  return winner;
}
