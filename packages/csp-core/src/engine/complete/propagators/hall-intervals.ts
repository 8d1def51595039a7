import { LONG_RUN, type Propagator, type Triggers } from "../kernel/propagator.js";
import type { Store } from "../kernel/store.js";
import type { Term } from "../kernel/term.js";
import { identity, sortByKey } from "./sort-by-key.js";

/**
 * All-different on bounds: when k terms lie within k values, every other term's minimum leaves them. Post it on the negated
 * terms too, for the maxima. Follows López-Ortiz, Quimper, Tromp and van Beek (2003). Redundant beside `ValueElimination`.
 */
export class HallIntervals implements Propagator {
  readonly costly = true;
  /** Each term's values at the start of a run, as the half-open range from `mins` to `ends`. */
  private readonly mins: Float64Array;
  private readonly ends: Float64Array;
  private readonly byMin: Int32Array;
  private readonly byEnd: Int32Array;
  /** The distinct range ends in order, and each term's two places among them. Bucket i lies just below point i. */
  private readonly points: Float64Array;
  private readonly minRanks: Int32Array;
  private readonly endRanks: Int32Array;
  /** How many of each bucket's values are still free. */
  private readonly room: Float64Array;
  /** Two union-find forests, whose links lead past full buckets and past Hall intervals. */
  private readonly pastFull: Int32Array;
  private readonly pastHall: Int32Array;

  constructor(
    private readonly store: Store,
    private readonly terms: readonly Term[],
  ) {
    const count = terms.length;
    this.mins = new Float64Array(count);
    this.ends = new Float64Array(count);
    this.byMin = identity(count);
    this.byEnd = identity(count);
    this.minRanks = new Int32Array(count);
    this.endRanks = new Int32Array(count);
    this.points = new Float64Array(2 * count + 2);
    this.room = new Float64Array(2 * count + 2);
    this.pastFull = new Int32Array(2 * count + 2);
    this.pastHall = new Int32Array(2 * count + 2);
  }

  subscribe(on: Triggers): void {
    for (const term of this.terms) on.bounds(term);
  }

  propagate(): boolean {
    const { points, room, pastFull, pastHall, byEnd } = this;
    const pointCount = this.rank();
    for (let i = 1; i <= pointCount; i++) {
      pastFull[i] = pastHall[i] = i - 1;
      room[i] = points[i] - points[i - 1];
    }
    this.store.work += 12 * byEnd.length;
    const workLimit = this.store.work + LONG_RUN;
    for (let i = 0; i < byEnd.length; i++) {
      const term = byEnd[i];
      const min = this.minRanks[term];
      const end = this.endRanks[term];
      let bucket = top(pastFull, min + 1);
      const blockStart = pastFull[bucket];
      if (--room[bucket] === 0) {
        pastFull[bucket] = bucket + 1;
        bucket = top(pastFull, bucket + 1);
        pastFull[bucket] = blockStart;
      }
      relink(pastFull, min + 1, bucket, bucket);
      const spare = room[bucket] - (points[bucket] - points[end]);
      if (spare < 0) {
        this.explain(term, points[end]);
        this.terms[term].becauseMax(points[end] - 1);
        return this.store.fail();
      }
      if (pastHall[min] > min) {
        const hallEnd = top(pastHall, pastHall[min]);
        this.explain(term, points[hallEnd]);
        if (!this.terms[term].setMin(points[hallEnd])) return false;
        if (this.store.work > workLimit) return true;
        relink(pastHall, min, hallEnd, hallEnd);
      }
      if (spare === 0) {
        relink(pastHall, pastHall[end], blockStart - 1, end);
        pastHall[end] = blockStart - 1;
      }
    }
    return true;
  }

  /** Fills in the points, between two sentinels, and returns the index of the last. */
  private rank(): number {
    const { terms, mins, ends, byMin, byEnd, points } = this;
    for (let i = 0; i < terms.length; i++) {
      mins[i] = terms[i].min;
      ends[i] = terms[i].max + 1;
    }
    sortByKey(byMin, mins);
    sortByKey(byEnd, ends);
    let last = 0;
    points[0] = mins[byMin[0]] - 2;
    for (let i = 0, j = 0; j < terms.length; ) {
      const isMin = i < terms.length && mins[byMin[i]] < ends[byEnd[j]];
      const point = isMin ? mins[byMin[i]] : ends[byEnd[j]];
      if (point !== points[last]) points[++last] = point;
      if (isMin) this.minRanks[byMin[i++]] = last;
      else this.endRanks[byEnd[j++]] = last;
    }
    points[last + 1] = points[last] + 2;
    return last + 1;
  }

  /** Cites the shortest range that ends at `end`, holds the term's minimum, and is filled by other terms. */
  private explain(term: number, end: number): void {
    const { store, terms, mins, ends, byMin } = this;
    store.begin();
    if (!store.explaining) return;
    let first = byMin.length;
    let start = mins[term];
    for (let inside = 0; inside < end - start; ) {
      const other = byMin[--first];
      if (other === term || ends[other] > end) continue;
      inside++;
      start = Math.min(start, mins[other]);
    }
    terms[term].becauseMin(start);
    for (let i = first; i < byMin.length; i++) {
      const other = byMin[i];
      if (other === term || ends[other] > end) continue;
      terms[other].becauseMin(start);
      terms[other].becauseMax(end - 1);
    }
    store.work += 3 * (byMin.length - first);
  }
}

function top(links: Int32Array, from: number): number {
  let node = from;
  while (links[node] > node) node = links[node];
  return node;
}

/** Points every node on the path from `from` up to, but not including, `until` at `target`. */
function relink(links: Int32Array, from: number, until: number, target: number): void {
  for (let node = from; node !== until; ) {
    const next = links[node];
    links[node] = target;
    node = next;
  }
}
