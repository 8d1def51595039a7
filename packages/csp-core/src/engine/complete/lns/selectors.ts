/** The ways to choose which variables a neighbourhood relaxes. */
import type { Random } from "@puzzled/runtime";
import type { ConstraintGraph } from "./constraint-graph.js";
import type { CostTerms } from "./cost-terms.js";
import type { Snapshot } from "./snapshot.js";

/** Model variables, with the value of each in the current solution. */
export interface Candidates {
  readonly variables: Int32Array;
  readonly values: Float64Array;
  readonly solution: Snapshot;
}

/** Returns about `count` different positions among the candidates. The count is from 1 to their number. */
export type Selector = (candidates: Candidates, count: number, random: Random) => Iterable<number>;

const MAX_WALK_STEPS = 8;
/** After this many walks that reach no new variable, a cluster takes one at random. */
const MAX_MISSES = 8;

function positions(count: number): Int32Array {
  return new Int32Array(count).map((_, i) => i);
}

export const atRandom: Selector = ({ variables }, count, random) =>
  random.shuffle(positions(variables.length)).subarray(0, count);

/** One to three runs of neighbours in the array, such as a few days of a roster or a stretch of a sequence. */
export const bySegment: Selector = ({ variables }, count, random) =>
  runsOf(positions(variables.length), count, 3, random);

/** The variables whose values lie in one or two windows. For start times, this is a time window. */
export const byWindow: Selector = ({ values }, count, random) => {
  const order = random.shuffle(positions(values.length)).sort((a, b) => values[a] - values[b]);
  return runsOf(order, count, 2, random);
};

/** All the variables that hold a few values, such as the items of a few bins. */
export const byValue: Selector = ({ values }, count, random) => {
  const holders = new Map<number, number[]>();
  for (const position of random.shuffle(positions(values.length))) {
    const list = holders.get(values[position]);
    if (list) list.push(position);
    else holders.set(values[position], [position]);
  }
  const lists = random.shuffle([...holders.values()]);
  // Freeing the holders of one value alone would leave them nothing to swap with.
  return lists.flatMap((list) => list.slice(0, Math.ceil(count / 2))).slice(0, count);
};

/** A cluster of variables that share constraints. It grows from one at random, or from those behind a costly term. */
export function byConstraintGraph(graph: ConstraintGraph, costs?: CostTerms): Selector {
  return ({ variables, solution }, count, random) => {
    const unchosen = new Map<number, number>();
    variables.forEach((variable, position) => {
      unchosen.set(variable, position);
    });
    const chosen: number[] = [];
    const accepts = (variable: number): boolean => unchosen.has(variable);
    const choose = (variable: number): void => {
      chosen.push(unchosen.get(variable) ?? 0);
      unchosen.delete(variable);
    };
    const seeds = random.shuffle(costs?.inputsOfCostlyTerm(solution, random) ?? []);
    seeds
      .filter(accepts)
      .slice(0, Math.ceil(count * (0.3 + 0.7 * random.fraction())))
      .forEach(choose);
    for (let misses = 0; chosen.length < count; ) {
      const from = chosen.length > 0 ? variables[chosen[random.below(chosen.length)]] : seeds[0];
      const next =
        from === undefined || misses > MAX_MISSES
          ? variables[random.below(variables.length)]
          : graph.walk(from, MAX_WALK_STEPS, random, accepts);
      misses = accepts(next) ? 0 : misses + 1;
      if (misses === 0) choose(next);
    }
    return chosen;
  };
}

/**
 * For the successors of a tour or of routes, where node i is followed by `values[i] - first`: a few stretches along the
 * routes, and as many nodes that are now skipped as one stretch holds.
 */
export function byRoute(first: number, isFixed: (node: number) => boolean): Selector {
  return ({ values }, count, random) => {
    const route: number[] = [];
    const skipped: number[] = [];
    const seen = new Uint8Array(values.length);
    for (let start = 0; start < values.length; start++) {
      for (let node = start; seen[node] === 0; node = values[node] - first) {
        seen[node] = 1;
        if (!isFixed(node)) (values[node] - first === node ? skipped : route).push(node);
      }
    }
    const fraction = count / values.length;
    const along = runsOf(route, Math.ceil(fraction * route.length), 5, random);
    return [...along, ...random.shuffle(skipped).slice(0, Math.ceil(Math.sqrt(fraction) * skipped.length))];
  };
}

/** `count` items of a circular order, in up to `maxRuns` runs of neighbours. */
function runsOf(order: ArrayLike<number>, count: number, maxRuns: number, random: Random): Set<number> {
  const chosen = new Set<number>();
  for (let runs = 1 + random.below(maxRuns); runs > 0; runs--) {
    const target = chosen.size + Math.ceil((count - chosen.size) / runs);
    for (let at = random.below(order.length); chosen.size < target; at = (at + 1) % order.length) chosen.add(order[at]);
  }
  return chosen;
}
