import type { Random } from "@puzzled/runtime";
import type { Budget } from "../budget.js";
import type { Adjacency } from "../network/adjacency.js";
import { CycleCover } from "./cycle-cover.js";
import type { TourGraph } from "./impossibility.js";

/** A search that can be carried on a round at a time. Each round gives a tour, or nothing yet. */
export type Rounds = () => Int32Array | undefined;

/**
 * Looks for a tour by joining the cycles of a cover. An open tour is found as a closed one through
 * one or two extra vertices, which stand for the step from its end back to its start. The colours'
 * counts must allow a tour. Absent when there is no cover, and so no tour.
 */
export function searchByCover(
  graph: TourGraph,
  colours: Uint8Array,
  random: Random,
  budget: Budget,
): Rounds | undefined {
  const { edges, closed, start } = graph;
  const { size } = edges;
  const ones = colours.reduce((sum, colour) => sum + colour, 0);
  const firstColour = start === undefined ? Number(2 * ones > size) : colours[start];
  const ofColour = (colour: number): number[] => {
    const ids: number[] = [];
    budget.spend(30 * size);
    for (let id = 0; id < size; id++) if (colours[id] === colour) ids.push(id);
    return ids;
  };
  /** The neighbours of each extra vertex. The first of them comes just before the tour's start. */
  let extras: number[][] = [];
  let tied: [number, number] | undefined;
  if (!closed && size % 2 === 1) {
    extras = [ofColour(firstColour).filter((id) => id !== start)];
    tied = start === undefined ? undefined : [size, start];
  } else if (!closed) {
    extras = [start === undefined ? ofColour(firstColour) : [start], ofColour(1 - firstColour)];
    tied = [size, size + 1];
  }
  const allColours = new Uint8Array(size + extras.length);
  allColours.set(colours);
  allColours.set([1 - firstColour, firstColour].slice(0, extras.length), size);
  const cover = new CycleCover(closed ? edges : withExtras(edges, extras, budget), allColours, tied, random, budget);
  if (!cover.fill()) return undefined;
  return () => {
    if (!cover.joinRound()) return undefined;
    if (closed) return cover.cycleFrom(start ?? 0);
    return (start === undefined ? cover.cycleFrom(size, tied?.[1]).subarray(1) : cover.cycleFrom(start, size)).subarray(
      0,
      size,
    );
  };
}

/** Each vertex may be a neighbour of at most one extra vertex. */
function withExtras(edges: Adjacency, extras: number[][], budget: Budget): Adjacency {
  const size = edges.size + extras.length;
  const extraOf = new Int32Array(edges.size).fill(-1);
  for (const [index, neighbours] of extras.entries()) for (const id of neighbours) extraOf[id] = edges.size + index;
  const offsets = new Int32Array(size + 1);
  const targets = new Int32Array(edges.targets.length + 2 * extras.reduce((sum, { length }) => sum + length, 0));
  let count = 0;
  for (let id = 0; id < edges.size; id++) {
    budget.spend(30);
    for (let edge = edges.offsets[id]; edge < edges.offsets[id + 1]; edge++) targets[count++] = edges.targets[edge];
    if (extraOf[id] >= 0) targets[count++] = extraOf[id];
    offsets[id + 1] = count;
  }
  for (const [index, neighbours] of extras.entries()) {
    targets.set(neighbours, count);
    count += neighbours.length;
    offsets[edges.size + index + 1] = count;
  }
  return { size, offsets, targets };
}
