import type { Budget } from "../budget.js";

/** Squares that lie at one distance. */
class Bucket {
  ids = new Int32Array(64);
  size = 0;

  push(id: number): void {
    if (this.size === this.ids.length) this.grow();
    this.ids[this.size++] = id;
  }

  private grow(): void {
    const larger = new Int32Array(2 * this.size);
    larger.set(this.ids);
    this.ids = larger;
  }
}

/** More than the greatest cost, and a power of two. */
const RING = 256;
const SQUARES_PER_SLICE = 8192;

/**
 * Dijkstra's search with a ring of buckets for its queue (Dial, 1969), which is breadth-first search
 * when all costs are 1. A cost belongs to the square landed on, so a square's distance is final when
 * it is first seen. `cells` hold 0 where blocked and otherwise the cost plus 1; the result holds 0
 * where unreached and otherwise the distance plus 1. It ends with the bucket that reaches `goal`.
 */
export function flood(
  cells: Uint8Array,
  jumps: Int32Array,
  source: number,
  goal: number | undefined,
  budget: Budget,
): Uint32Array {
  const unseen = cells.slice();
  const labels = new Uint32Array(cells.length);
  const ring: (Bucket | undefined)[] = new Array(RING).fill(undefined);
  const first = new Bucket();
  first.push(source);
  ring[0] = first;
  unseen[source] = 0;
  labels[source] = 1;
  for (let distance = 0, waiting = 1; waiting > 0; distance++) {
    const bucket = ring[distance % RING];
    if (!bucket) continue;
    // Squares that cost nothing join the bucket while it is being read.
    for (let start = 0; start < bucket.size; ) {
      const end = Math.min(bucket.size, start + SQUARES_PER_SLICE);
      waiting += expand(bucket.ids, start, end, distance, jumps, unseen, labels, ring) - (end - start);
      budget.spend(25 * (end - start));
      start = end;
    }
    bucket.size = 0;
    if (goal !== undefined && labels[goal] !== 0) break;
  }
  return labels;
}

/** Queues the unseen neighbours of `ids[start..end)`, and returns how many there were. */
function expand(
  ids: Int32Array,
  start: number,
  end: number,
  distance: number,
  jumps: Int32Array,
  unseen: Uint8Array,
  labels: Uint32Array,
  ring: (Bucket | undefined)[],
): number {
  let found = 0;
  for (let index = start; index < end; index++) {
    const id = ids[index];
    for (let move = 0; move < jumps.length; move++) {
      const next = id + jumps[move];
      const cell = unseen[next];
      if (cell === 0) continue;
      unseen[next] = 0;
      labels[next] = distance + cell;
      const slot = (distance + cell - 1) & (RING - 1);
      ring[slot] ??= new Bucket();
      ring[slot].push(next);
      found++;
    }
  }
  return found;
}
