import { costOfGreatest } from "../../model/greatest-cost.js";
import type { Model } from "../../model/types.js";
import { groupByKey, type Lists } from "../kernel/lists.js";
import { TRUE } from "../kernel/literal.js";
import { maximum } from "./arithmetic.js";
import { difference, sumOf } from "./combine.js";
import type { Encoder } from "./encoder.js";
import type { Expressions } from "./expressions.js";
import { postAtMostZero } from "./linear.js";

/** Only this many variables are put in order, since nearly all values have appeared by then. */
const MAX_ORDERED = 128;
/** The search for a large clique begins from each of this many of the best-connected variables. */
const STARTS = 16;

/**
 * Where a model only asks variables to differ, renaming the values turns one solution into another, and a proof would have to
 * refute every renaming. This keeps only those in which values first appear in ascending order, so it must not be used when
 * solutions are counted. A model with search annotations is left as it is.
 */
export function breakValueSymmetry(encoder: Encoder, expressions: Expressions, model: Model): void {
  if (!hasInterchangeableValues(model)) return;
  let highest = encoder.constant(model.min[0] - 1);
  for (const variable of cliqueFirstOrder(encoder, model)) {
    const term = expressions.variable(variable);
    postAtMostZero(encoder, difference(encoder, sumOf(term), sumOf(highest), -1), TRUE);
    highest = maximum(encoder, [highest, term]);
  }
}

function hasInterchangeableValues(model: Model): boolean {
  const { min, max, constraints } = model;
  return (
    constraints.length > 0 &&
    model.definitions.length === 0 &&
    model.branching.length === 0 &&
    constraints.every((rule) => rule.kind === "notEqual") &&
    model.setIndex.every((set, variable) => set < 0 && min[variable] === min[0] && max[variable] === max[0]) &&
    costOfGreatest(model, new Uint8Array(model.variableCount).fill(1), min[0]) !== undefined
  );
}

/** An order that begins with as many variables as can be found that must all differ, whose values it thereby fixes. */
function cliqueFirstOrder(encoder: Encoder, model: Model): number[] {
  const arcs: number[] = [];
  for (const rule of model.constraints) {
    for (let i = 0; rule.kind === "notEqual" && i < rule.pairs.length; i++) {
      arcs.push(rule.pairs[i], rule.pairs[i ^ 1]);
      encoder.spend(2);
    }
  }
  const graph = groupByKey(encoder.store.memory, model.variableCount, arcs, encoder.spend);
  const degree = (variable: number): number => graph.starts[variable + 1] - graph.starts[variable];
  const starts: number[] = [];
  for (let variable = 0; variable < model.variableCount; variable++) {
    const place = starts.findLastIndex((other) => degree(other) >= degree(variable)) + 1;
    starts.splice(place, 0, variable);
    starts.length = Math.min(starts.length, STARTS);
    encoder.spend(10);
  }
  const orders = starts.map((start) => growOrder(encoder, graph, degree, start));
  return orders.reduce((best, other) => (other.clique > best.clique ? other : best), { order: [], clique: 0 }).order;
}

/** Keeps adding the variable with the most neighbours so far, and counts how many at the start form a clique. */
function growOrder(
  encoder: Encoder,
  graph: Lists,
  degree: (variable: number) => number,
  start: number,
): { order: number[]; clique: number } {
  const order = new Set<number>();
  const links = new Map([[start, 0]]);
  let clique = 0;
  while (order.size < MAX_ORDERED && links.size > 0) {
    let next = start;
    let most = -1;
    for (const [variable, count] of links) {
      if (count < most || (count === most && degree(variable) <= degree(next))) continue;
      next = variable;
      most = count;
    }
    if (most === order.size) clique++;
    order.add(next);
    links.delete(next);
    for (const neighbour of new Set(graph.items.subarray(graph.starts[next], graph.starts[next + 1]))) {
      if (!order.has(neighbour)) links.set(neighbour, (links.get(neighbour) ?? 0) + 1);
    }
    encoder.spend(2 * links.size + 10 * degree(next));
  }
  return { order: [...order], clique };
}
