import { InputError } from "@puzzled/runtime";
import type { Budget } from "../budget.js";
import type { SearchGraph } from "../search/search-graph.js";

const VERTICES_PER_SLICE = 2 ** 16;

/**
 * Finds the two vertices that are farthest apart, in far fewer searches than there are vertices.
 * Each search bounds how far every other vertex can be from anything, and rules out those that cannot
 * beat the best pair (Takes and Kosters, 2011). Searches start in turn from the likeliest end of a
 * better pair, and from the most central vertex, which rules out the most.
 */
export class FarthestPair {
  /** The best so far. */
  distance = 0;
  source: number;
  target: number;
  /** Vertices that may still start a better pair. */
  private candidates: Int32Array;
  /** By id, bounds on the greatest distance from the vertex. The lower one is `Infinity` once it was searched from. */
  private readonly upper: Float64Array;
  private readonly lower: Float64Array;
  private readonly symmetric: boolean;

  constructor(
    private readonly space: SearchGraph,
    private readonly reachableOnly: boolean,
    private readonly budget: Budget,
  ) {
    budget.reserve(24 * space.size);
    this.upper = new Float64Array(space.size).fill(Infinity);
    this.lower = new Float64Array(space.size);
    this.symmetric = space.symmetric;
    const ids = new Int32Array(space.size);
    let count = 0;
    for (let id = 0; id < space.size; id++) if (space.has(id)) ids[count++] = id;
    if (count === 0) throw new InputError("BAD_BOARD", "every square is blocked", { field: "board" });
    this.candidates = ids.subarray(0, count);
    this.source = ids[0];
    this.target = ids[0];
  }

  /** Improves the pair until it is proved the farthest. If the budget throws, the pair is the best so far. */
  prove(): void {
    if (this.reachableOnly) this.keepCandidates((id) => this.hasMove(id));
    while (this.candidates.length > 0) {
      let likeliest = this.candidates[0];
      this.forEachCandidate((id) => {
        if (this.upper[id] > this.upper[likeliest]) likeliest = id;
      });
      const central = this.searchFrom(likeliest);
      if (central !== undefined && this.candidates.length > 0) this.searchFrom(central);
    }
  }

  /** Tightens the bounds. Returns the most central vertex within reach that was not yet searched from. */
  private searchFrom(start: number): number | undefined {
    const { space, upper, lower } = this;
    const outward = space.from(start);
    const inward = this.symmetric ? outward : space.to(start);
    let radius = 0;
    let central: number | undefined;
    lower[start] = Infinity;
    for (let id = 0; id < space.size; id++) {
      if (id % VERTICES_PER_SLICE === 0) this.budget.spend(20 * VERTICES_PER_SLICE);
      if (!space.has(id)) continue;
      const away = outward(id);
      const back = inward(id);
      if (away > this.distance) this.offer(start, id, away);
      if (back > this.distance) this.offer(id, start, back);
      if (away === Infinity || back === Infinity) {
        if (away !== Infinity) radius = Math.max(radius, away);
        continue;
      }
      radius = Math.max(radius, away);
      lower[id] = Math.max(lower[id], back);
      if (lower[id] < (central === undefined ? Infinity : lower[central])) central = id;
    }
    if (this.symmetric) {
      // Both ends of a better pair are then candidates.
      radius = 0;
      this.forEachCandidate((id) => {
        if (outward(id) !== Infinity) radius = Math.max(radius, outward(id));
      });
    }
    this.keepCandidates((id) => {
      // The bound holds for a vertex that reaches nothing but what `start` reaches.
      if (outward(id) !== Infinity) upper[id] = Math.min(upper[id], inward(id) + radius);
      return id !== start && upper[id] > this.distance;
    });
    return central;
  }

  private offer(source: number, target: number, distance: number): void {
    if (distance === Infinity && this.reachableOnly) return;
    this.distance = distance;
    this.source = source;
    this.target = target;
  }

  private hasMove(id: number): boolean {
    let found = false;
    this.space.forEachMove(id, () => {
      found = true;
    });
    return found;
  }

  private forEachCandidate(visit: (id: number) => void): void {
    const { candidates } = this;
    for (let index = 0; index < candidates.length; index++) {
      if (index % VERTICES_PER_SLICE === 0) this.budget.spend(20 * VERTICES_PER_SLICE);
      visit(candidates[index]);
    }
  }

  private keepCandidates(keep: (id: number) => boolean): void {
    const { candidates } = this;
    let count = 0;
    this.forEachCandidate((id) => {
      if (keep(id)) candidates[count++] = id;
    });
    this.candidates = candidates.subarray(0, count);
  }
}
