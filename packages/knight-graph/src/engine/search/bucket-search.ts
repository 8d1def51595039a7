import type { Budget } from "../budget.js";

/** Squares that lie at one distance. */
class Bucket {
  ids = new Int32Array(256);
  size = 0;

  makeRoom(more: number): void {
    if (this.size + more <= this.ids.length) return;
    const larger = new Int32Array(2 * (this.size + more));
    larger.set(this.ids);
    this.ids = larger;
  }
}

/** More than the greatest cost, and a power of two. */
const RING = 256;
const SQUARES_PER_SLICE = 1024;
/** The cell of a square that costs 1. */
const PLAIN = 2;

/**
 * Dijkstra's search with a ring of buckets for its queue (Dial, 1969), which is breadth-first search
 * when all costs are 1. A cost belongs to the square landed on, so a square's distance is final when
 * it is first seen, and one byte a square is all that the search must keep.
 */
export class BucketSearch {
  private readonly ring: (Bucket | undefined)[] = new Array(RING).fill(undefined);
  /** The cells, with 0 in place of those already seen. */
  private readonly unseen: Uint8Array;
  private waiting = 0;

  /**
   * `cells` hold 0 where blocked, and otherwise the cost plus 1. `jumps` are eight, with 0 for any that
   * the piece lacks. `labels` receive each distance plus 1.
   */
  constructor(
    private readonly cells: Uint8Array,
    private readonly areAllPlain: boolean,
    private readonly jumps: Int32Array,
    private readonly labels: Uint32Array | undefined,
    private readonly budget: Budget,
  ) {
    this.unseen = cells.slice();
  }

  /** Returns the distance to `goal`, having labelled at least every square that is no farther. Call it once. */
  run(source: number, goal: number | undefined): number {
    const { ring, unseen, labels } = this;
    unseen[source] = 0;
    if (labels) labels[source] = 1;
    this.enqueue(source, 0);
    for (let distance = 0; this.waiting > 0; distance++) {
      const bucket = ring[distance % RING];
      if (!bucket) continue;
      // Squares that cost nothing join the bucket while it is being read.
      for (let start = 0, end = 0; start < bucket.size; start = end) {
        end = Math.min(bucket.size, start + SQUARES_PER_SLICE);
        this.expand(bucket.ids, start, end, distance);
        this.budget.spend(25 * (end - start));
      }
      this.waiting -= bucket.size;
      if (goal !== undefined && unseen[goal] === 0) return goal === source ? 0 : distance + this.cells[goal] - 1;
      bucket.size = 0;
      // A long search would otherwise leave every bucket of the ring as large as the widest front.
      if (ring[(distance + 2) % RING]?.size) continue;
      ring[distance % RING] = undefined;
      ring[(distance + 2) % RING] = bucket;
    }
    return Infinity;
  }

  private bucketAt(distance: number): Bucket {
    const slot = distance % RING;
    this.ring[slot] ??= new Bucket();
    return this.ring[slot];
  }

  private enqueue(id: number, distance: number): void {
    const bucket = this.bucketAt(distance);
    bucket.makeRoom(1);
    bucket.ids[bucket.size++] = id;
    this.waiting++;
  }

  /** Queues the unseen neighbours of `ids[start..end)`. */
  private expand(ids: Int32Array, start: number, end: number, distance: number): void {
    const { jumps, unseen, labels } = this;
    const following = this.bucketAt(distance + 1);
    following.makeRoom((end - start) * jumps.length);
    const found = following.ids;
    const first = following.size;
    let size = first;
    const [j0, j1, j2, j3, j4, j5, j6, j7] = jumps;
    // Written out, since V8 does not unroll it, and this takes two thirds of the time that a loop does.
    for (let index = start; index < end; index++) {
      const id = ids[index];
      size = take(unseen, id + j0, found, size);
      size = take(unseen, id + j1, found, size);
      size = take(unseen, id + j2, found, size);
      size = take(unseen, id + j3, found, size);
      size = take(unseen, id + j4, found, size);
      size = take(unseen, id + j5, found, size);
      size = take(unseen, id + j6, found, size);
      size = take(unseen, id + j7, found, size);
    }
    if (this.areAllPlain && !labels) {
      following.size = size;
      this.waiting += size - first;
      return;
    }
    following.size = first;
    const { cells } = this;
    for (let index = first; index < size; index++) {
      const id = found[index];
      const cell = cells[id];
      if (labels) labels[id] = distance + cell;
      if (cell === PLAIN) found[following.size++] = id;
      else this.enqueue(id, distance + cell - 1);
    }
    this.waiting += following.size - first;
  }
}

/**
 * Marks a square as seen, and adds it to `found` if it was not. That cannot be predicted, so there is
 * no branch: the square is written in any case, and counted only if its cell is above 0.
 */
function take(unseen: Uint8Array, id: number, found: Int32Array, size: number): number {
  found[size] = id;
  const isNew = (unseen[id] + 255) >> 8;
  unseen[id] = 0;
  return (size + isNew) | 0;
}
