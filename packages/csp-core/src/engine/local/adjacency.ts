import type { Work, WorkMeter } from "@puzzled/runtime";

/** Lists packed end to end: list `i` is `items[starts[i]]` up to, but not including, `items[starts[i + 1]]`. */
export interface Adjacency {
  readonly starts: Int32Array;
  readonly items: Int32Array;
}

/** Turns the length of each list, held at its own index, into the index just past its end. */
export function accumulate(starts: Int32Array): void {
  for (let list = 1; list < starts.length; list++) starts[list] += starts[list - 1];
}

/**
 * The neighbours of each vertex below `size`, given edges as consecutive pairs. Loops and repeated edges are dropped.
 */
export function* neighbourLists(size: number, pairs: Int32Array, meter: WorkMeter): Work<Adjacency> {
  const starts = new Int32Array(size + 1);
  const items = new Int32Array(pairs.length);
  yield* meter.inRanges(pairs.length, (from, to) => {
    for (let end = from; end < to; end++) starts[pairs[end]]++;
  });
  accumulate(starts);
  yield* meter.inRanges(pairs.length, (from, to) => {
    for (let end = from; end < to; end++) items[--starts[pairs[end]]] = pairs[end ^ 1];
  });

  const lastSeenFrom = new Int32Array(size).fill(-1);
  let kept = 0;
  const dropRepeats = (from: number, to: number): void => {
    for (let vertex = from; vertex < to; vertex++) {
      const first = starts[vertex];
      starts[vertex] = kept;
      lastSeenFrom[vertex] = vertex;
      for (let at = first; at < starts[vertex + 1]; at++) {
        if (lastSeenFrom[items[at]] === vertex) continue;
        lastSeenFrom[items[at]] = vertex;
        items[kept++] = items[at];
      }
    }
  };
  yield* meter.inRanges(size, dropRepeats, 1 + Math.floor(pairs.length / (size + 1)));
  starts[size] = kept;
  return { starts, items: items.subarray(0, kept) };
}
