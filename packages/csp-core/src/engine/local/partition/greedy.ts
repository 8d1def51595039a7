import type { Random, Work, WorkMeter } from "@puzzled/runtime";
import type { PartitionProblem } from "./problem.js";

/** In a partition, a vertex that has no class yet. */
export const UNPLACED = -1;

/**
 * Completes a partition into `count` classes, in place. The vertex whose neighbours rule out the most classes goes
 * next, into the first class that has the fewest of them (DSATUR: Brélaz, 1979). That is exact for two classes.
 */
export function* completeGreedily(
  { graph, forbidden }: PartitionProblem,
  classes: Int32Array,
  count: number,
  random: Random,
  meter: WorkMeter,
): Work {
  const { starts, items } = graph;
  const size = classes.length;
  const seen = forbidden?.slice() ?? new Uint8Array(size * count);
  const saturation = new Int32Array(size);
  const counts = new Int32Array(count);
  /** The unplaced vertices by saturation. A vertex stays behind in the lists that it has left. */
  const waiting = Array.from({ length: count + 1 }, (): number[] => []);
  let top = 0;
  const tellNeighbours = (vertex: number): void => {
    for (let at = starts[vertex]; at < starts[vertex + 1]; at++) {
      const other = items[at];
      if (classes[other] !== UNPLACED || seen[other * count + classes[vertex]] === 1) continue;
      seen[other * count + classes[vertex]] = 1;
      waiting[++saturation[other]].push(other);
      top = Math.max(top, saturation[other]);
    }
  };

  for (let vertex = 0; vertex < size; vertex++) {
    if (classes[vertex] === UNPLACED) {
      if (forbidden)
        saturation[vertex] = seen.subarray(vertex * count, (vertex + 1) * count).reduce((sum, flag) => sum + flag);
      waiting[saturation[vertex]].push(vertex);
      top = Math.max(top, saturation[vertex]);
    } else tellNeighbours(vertex);
    if (meter.spend(1 + ((starts[vertex + 1] - starts[vertex]) >> 3))) yield;
  }
  while (top >= 0) {
    const list = waiting[top];
    if (list.length === 0) {
      top--;
      continue;
    }
    const drawn = random.below(list.length);
    const vertex = list[drawn];
    list[drawn] = list[list.length - 1];
    list.pop();
    if (classes[vertex] !== UNPLACED) continue;
    for (let index = 0; index < count; index++) counts[index] = forbidden?.[vertex * count + index] === 1 ? size : 0;
    for (let at = starts[vertex]; at < starts[vertex + 1]; at++)
      if (classes[items[at]] !== UNPLACED) counts[classes[items[at]]]++;
    classes[vertex] = counts.reduce((best, neighbours, index) => (neighbours < counts[best] ? index : best), 0);
    tellNeighbours(vertex);
    if (meter.spend(4 + ((count + starts[vertex + 1] - starts[vertex]) >> 1))) yield;
  }
}
