import type { Random } from "@puzzled/runtime";
import type { Budget } from "../budget.js";
import { alternates, degreeOf, depthsFrom } from "../network/adjacency.js";
import { backtrack } from "./backtrack.js";
import { type Rounds, searchByCover } from "./cover-search.js";
import { type NoTour, noTour, ruleOutByColour, ruleOutByDegrees, type TourGraph, withDegree } from "./impossibility.js";

/** Backtracking settles a graph this small by itself. */
const TINY = 20;
/** In a graph this large, backtracking neither finds a tour nor finishes. */
const LARGE = 2000;

/**
 * A tour of any graph as its vertices in order, or a proof that there is none. It takes turns between
 * joining cycles, which finds most tours at once, and ever longer backtracking, which can also prove
 * that there is none. It ends otherwise only when the budget throws.
 */
export function searchTour(
  graph: TourGraph,
  nameOf: (id: number) => string,
  random: Random,
  budget: Budget,
): Int32Array | NoTour {
  const { edges, closed, start } = graph;
  const { size } = edges;
  const refusal = ruleOutByDegrees(graph, nameOf);
  if (refusal) return refusal;
  budget.spend(100 * size);
  let starts = possibleStarts(graph);
  budget.spend(100 * size);
  const byCover: Rounds[] = [];
  const colours = graph.directed ? undefined : twoColours(graph);
  if (colours) {
    budget.spend(100 * size);
    const signOf = (id: number): number => 2 * colours[id] - 1;
    const surplus = colours.reduce((sum, _, id) => sum + signOf(id), 0);
    const byColour = ruleOutByColour(surplus, closed, start === undefined ? undefined : signOf(start));
    if (byColour) return byColour;
    starts = starts.filter((id) => signOf(id) !== -surplus);
    budget.spend(100 * size);
    if (size > TINY) {
      // A closed tour will do for an open one, and needs no extra vertices to find.
      const asClosed =
        closed || surplus !== 0 ? undefined : searchByCover({ ...graph, closed: true }, colours, random, budget);
      const asAsked = searchByCover(graph, colours, random, budget);
      if (!asAsked)
        return noTour("NO_CYCLE_COVER", "the moves cannot be shared out so that every stop has one in and one out");
      byCover.push(...(asClosed ? [asClosed] : []), asAsked);
    }
  }
  for (let turn = 1; starts.length > 0; turn++) {
    // Restarts of length 1, 2, 1, 4, 1, 2, 1, 8: a try that is twice as long comes half as often.
    const effort = turn & -turn;
    for (let round = 0; round < effort * (size > LARGE ? 50 : 5); round++) {
      for (const nextRound of byCover) {
        const tour = nextRound();
        if (tour) return tour;
      }
    }
    const [first, ...others] = starts;
    const attempt = backtrack(graph, { start: first, maxSteps: effort * (2 * size + 500), random, budget });
    if (typeof attempt !== "string") return closed && start !== undefined ? rotated(attempt, start) : attempt;
    // Moving on only after the longer tries gives every start its share of them.
    if (attempt === "exhausted") starts = others;
    else if (random.below(2) === 0) starts = [...others, first];
  }
  return noTour("EXHAUSTED", "every possibility was tried");
}

/** If there is a tour, one starts from one of these, or for a closed tour passes through it. The likeliest come first. */
function possibleStarts({ edges, incoming, directed, closed, start }: TourGraph): number[] {
  if (start !== undefined && !closed) return [start];
  const forced = closed ? [] : withDegree(incoming, directed ? 0 : 1);
  if (forced.length > 0) return forced.slice(0, 1);
  const ids = Array.from({ length: edges.size }, (_, id) => id);
  if (edges.size <= LARGE) ids.sort((first, second) => degreeOf(incoming, first) - degreeOf(incoming, second));
  return closed ? ids.slice(0, 1) : ids;
}

/** A two-colouring of a connected graph. Absent if the graph is not bipartite. */
function twoColours({ edges }: TourGraph): Uint8Array | undefined {
  const depths = depthsFrom(edges, 0);
  return alternates(edges, depths) ? new Uint8Array(depths.map((depth) => depth & 1)) : undefined;
}

function rotated(cycle: Int32Array, start: number): Int32Array {
  const shift = cycle.indexOf(start);
  return cycle.map((_, index) => cycle[(index + shift) % cycle.length]);
}
