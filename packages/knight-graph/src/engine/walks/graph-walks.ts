import type { Budget } from "../budget.js";
import { type Adjacency, alternates } from "../network/adjacency.js";
import { bitLength, DIGITS_PER_BIT, multiplicationWork } from "./arithmetic.js";
import { bitsPerMove } from "./growth.js";
import { exactTerm, exactTermWork, MODULUS_ADVICE, termModulo, termModuloWork } from "./nth-term.js";
import { exactRecurrence, recurrenceModulo } from "./recurrence.js";
import { edgeWork, stepperOf } from "./stepping.js";
import type { WalkGraph } from "./walk-graph.js";

export const WALKS_TASK = "counting these walks";

/** What the work of counting depends on. */
export interface WalkProblem extends Pick<Adjacency, "size" | "weights"> {
  edgeCount: number;
  /** 2 when walks alternate between two halves of the graph, so that only every second length has any. */
  period: number;
  /** The counts at every `period`th length obey a recurrence no longer than this (Cayley and Hamilton). */
  order: number;
  /** The bits that a count gains with each move. */
  growth: number;
}

export function steppingWork(shape: WalkProblem, length: number, modulus: bigint | undefined): number {
  const perMove = shape.size + (shape.edgeCount / shape.period) * edgeWork(shape, modulus, (shape.growth * length) / 2);
  return length * (20 + perMove);
}

/** The work of finding the recurrence, in whole numbers or modulo a prime. */
function derivationWork(shape: WalkProblem, modulus: bigint | undefined): number {
  const { order, period, growth } = shape;
  const primes = modulus === undefined ? 1 + (order * growth) / 400 : 1;
  const solving = 2 * order ** 2 * primes * multiplicationWork(modulus === undefined ? 400 : bitLength(modulus));
  return steppingWork(shape, 2 * order * period, modulus) + solving;
}

export function recurrenceWork(shape: WalkProblem, length: bigint, modulus: bigint | undefined): number {
  // The order is not known yet; a board's symmetry often halves it.
  const order = shape.order / 2;
  const jump = modulus
    ? termModuloWork(order, length, modulus)
    : exactTermWork(order, order * shape.growth, shape.growth * Number(length));
  return derivationWork(shape, modulus) + jump;
}

/** Counts move by move, or by deriving the counts' recurrence and jumping along it, whichever is less work. */
export function graphWalks(graph: WalkGraph, length: bigint, modulus: bigint | undefined, budget: Budget): bigint {
  const { edges, depths, target } = graph;
  const period = alternates(edges, depths) ? 2 : 1;
  if (length < depths[target] || (length - BigInt(depths[target])) % BigInt(period) !== 0n) return 0n;
  const shape: WalkProblem = {
    ...edges,
    edgeCount: edges.targets.length,
    period,
    order: depths.filter((depth) => (depth - depths[target]) % period === 0).length,
    growth: bitsPerMove(edges, budget),
  };
  const moves = Number(length);
  // Elsewhere the growth may be slower than it looks, so the jump checks the size as it goes.
  const isSizeKnown = modulus !== undefined || graph.undirected;
  if (modulus === undefined && isSizeKnown && shape.growth > 0) {
    budget.expectDigits(shape.growth * moves * DIGITS_PER_BIT, MODULUS_ADVICE);
  }
  const byStepping = steppingWork(shape, moves, modulus) * activeShare(graph, moves);
  const byRecurrence = recurrenceWork(shape, length, modulus);
  if (byStepping <= Math.min(byRecurrence, budget.limits.maxWork))
    return stepThrough(graph, moves, shape, modulus, budget);
  budget.expect(Math.min(byStepping, isSizeKnown ? byRecurrence : derivationWork(shape, undefined)), WALKS_TASK);

  const index = length / BigInt(period);
  if (modulus === undefined) {
    const terms = firstTerms(graph, shape, undefined, budget);
    return exactTerm(exactRecurrence(terms, budget), terms, index, budget);
  }
  const terms = firstTerms(graph, shape, modulus, budget);
  const modular = recurrenceModulo(terms, modulus, budget);
  if (modular) return termModulo(modular, terms, index, modulus, budget);
  // A modulus with small factors needs the recurrence in whole numbers, which is dearer.
  const exactly = derivationWork(shape, undefined);
  budget.expect(Math.min(byStepping, exactly), `${WALKS_TASK} modulo a number that is not prime`);
  if (byStepping <= exactly) return stepThrough(graph, moves, shape, modulus, budget);
  return termModulo(
    exactRecurrence(firstTerms(graph, shape, undefined, budget), budget),
    terms,
    index,
    modulus,
    budget,
  );
}

/** The average share of the vertices that are active at a move: reachable by then, and near enough to the target. */
function activeShare({ depths, remaining }: WalkGraph, length: number): number {
  if (length === 0) return 0;
  return (
    depths.reduce((sum, depth, id) => sum + Math.max(0, 1 - (depth + remaining[id] - 1) / length), 0) / depths.length
  );
}

function stepThrough(
  graph: WalkGraph,
  length: number,
  shape: WalkProblem,
  modulus: bigint | undefined,
  budget: Budget,
): bigint {
  const { edges, depths, remaining } = graph;
  const bits = modulus === undefined ? shape.growth * length * activeShare(graph, length) : bitLength(modulus);
  if (modulus === undefined) budget.expectDigits(bits * DIGITS_PER_BIT, MODULUS_ADVICE);
  budget.reserve(edges.size * (64 + bits / 4));
  const stepper = stepperOf(edges, 0, modulus, budget);
  for (let made = 0, reached = 0; made < length; made++) {
    while (reached < edges.size && depths[reached] <= made) reached++;
    stepper.step(reached, remaining, length - made);
  }
  return stepper.walksTo(graph.target);
}

/** The counts at every `period`th length: twice as many as the recurrence can be long. */
function firstTerms(graph: WalkGraph, shape: WalkProblem, modulus: bigint | undefined, budget: Budget): bigint[] {
  const { edges, target, depths } = graph;
  const { order, period } = shape;
  const bits = modulus === undefined ? 2 * order * period * shape.growth : bitLength(modulus);
  budget.reserve(edges.size * (128 + bits / 2));
  const stepper = stepperOf(edges, 0, modulus, budget);
  const terms: bigint[] = [];
  for (let length = 0; terms.length < 2 * order; length++) {
    if ((length - depths[target]) % period === 0) terms.push(stepper.walksTo(target));
    stepper.step(edges.size);
  }
  return terms;
}
