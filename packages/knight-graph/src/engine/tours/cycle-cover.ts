import type { Random } from "@puzzled/runtime";
import type { Budget } from "../budget.js";
import { type Adjacency, degreeOf, hasEdge } from "../network/adjacency.js";

const NONE = -1;

/**
 * Disjoint cycles through every vertex of an undirected bipartite graph (a 2-factor). Finding them is a
 * matching problem, and so quick; they are then joined into one. A failure of the first step proves
 * that there is no closed tour.
 */
export class CycleCover {
  /** Two slots a vertex: its neighbours on its cycle. */
  private readonly mates: Int32Array;
  /** By vertex, some vertex of the same cycle: a union-find forest. */
  private readonly leaders: Int32Array;
  private readonly cameFrom: Int32Array;
  private readonly seenIn: Int32Array;
  private readonly queue: Int32Array;
  private searches = 0;

  constructor(
    private readonly edges: Adjacency,
    private readonly colours: Uint8Array,
    /** Two vertices that stay linked. They need no edge. */
    private readonly tied: readonly [number, number] | undefined,
    private readonly random: Random,
    private readonly budget: Budget,
  ) {
    const { size } = edges;
    this.mates = new Int32Array(2 * size).fill(NONE);
    this.leaders = new Int32Array(size);
    this.cameFrom = new Int32Array(size);
    this.seenIn = new Int32Array(size);
    this.queue = new Int32Array(size);
    if (tied) this.link(...tied);
  }

  /** Gives every vertex two mates, or returns false if that cannot be done. */
  fill(): boolean {
    const { size, offsets, targets } = this.edges;
    for (let vertex = 0; vertex < size; vertex++) {
      this.budget.spend(50);
      for (let edge = offsets[vertex]; edge < offsets[vertex + 1] && this.hasRoom(vertex); edge++) {
        const other = targets[edge];
        if (this.hasRoom(other) && !this.areMates(vertex, other)) this.link(vertex, other);
      }
    }
    for (let vertex = 0; vertex < size; vertex++) {
      while (this.hasRoom(vertex)) if (!this.augment(vertex, NONE)) return false;
    }
    return true;
  }

  /** Joins the cycles that lie side by side, and changes the rest at random. Returns whether only one remains. */
  joinRound(): boolean {
    const { size } = this.edges;
    let cycles = this.labelCycles();
    const offset = this.random.below(size);
    for (let index = 0; index < size && cycles > 1; index++) {
      this.budget.spend(100);
      while (this.joinAt((index + offset) % size)) cycles--;
    }
    if (cycles === 1) return true;
    for (const vertex of this.oneFromEachLesserCycle()) this.disturb(vertex);
    return false;
  }

  /** The cycle through `start`, going away from its mate `behind`. */
  cycleFrom(start: number, behind: number = this.mates[2 * start]): Int32Array {
    const order = new Int32Array(this.edges.size);
    for (let index = 0, vertex = start, previous = behind; index < order.length; index++) {
      order[index] = vertex;
      const next = this.mateAfter(vertex, previous);
      previous = vertex;
      vertex = next;
    }
    return order;
  }

  private mateAfter(vertex: number, previous: number): number {
    return this.mates[2 * vertex] === previous ? this.mates[2 * vertex + 1] : this.mates[2 * vertex];
  }

  private hasRoom(vertex: number): boolean {
    return this.areMates(vertex, NONE);
  }

  private areMates(vertex: number, other: number): boolean {
    return this.mates[2 * vertex] === other || this.mates[2 * vertex + 1] === other;
  }

  private isTied(vertex: number, other: number): boolean {
    const { tied } = this;
    return tied !== undefined && (vertex === tied[0] ? other === tied[1] : vertex === tied[1] && other === tied[0]);
  }

  private replace(vertex: number, old: number, mate: number): void {
    this.mates[this.mates[2 * vertex] === old ? 2 * vertex : 2 * vertex + 1] = mate;
  }

  private link(vertex: number, other: number): void {
    this.replace(vertex, NONE, other);
    this.replace(other, NONE, vertex);
  }

  private unlink(vertex: number, other: number): void {
    this.replace(vertex, other, NONE);
    this.replace(other, vertex, NONE);
  }

  /** Finds a mate for `root`, not directly `avoided`, along a shortest augmenting path. */
  private augment(root: number, avoided: number): boolean {
    const { offsets, targets } = this.edges;
    const { cameFrom, seenIn, queue, mates } = this;
    const search = ++this.searches;
    seenIn[root] = search;
    queue[0] = root;
    for (let head = 0, tail = 1; head < tail; head++) {
      const vertex = queue[head];
      const degree = degreeOf(this.edges, vertex);
      const offset = this.random.below(degree);
      this.budget.spend(20 * degree);
      for (let index = 0; index < degree; index++) {
        const other = targets[offsets[vertex] + ((index + offset) % degree)];
        if (seenIn[other] === search || this.areMates(vertex, other) || (vertex === root && other === avoided))
          continue;
        seenIn[other] = search;
        cameFrom[other] = vertex;
        if (this.hasRoom(other)) {
          this.flip(root, other);
          return true;
        }
        for (let slot = 2 * other; slot < 2 * other + 2; slot++) {
          const mate = mates[slot];
          if (seenIn[mate] === search || this.isTied(other, mate)) continue;
          seenIn[mate] = search;
          cameFrom[mate] = other;
          queue[tail++] = mate;
        }
      }
    }
    return false;
  }

  private flip(root: number, end: number): void {
    for (let other = end; ; other = this.cameFrom[this.cameFrom[other]]) {
      const vertex = this.cameFrom[other];
      if (vertex !== root) this.unlink(vertex, this.cameFrom[vertex]);
      this.link(vertex, other);
      if (vertex === root) return;
    }
  }

  private labelCycles(): number {
    const { leaders } = this;
    let cycles = 0;
    leaders.fill(NONE);
    for (let first = 0; first < leaders.length; first++) {
      if (leaders[first] !== NONE) continue;
      cycles++;
      for (let vertex = first, previous = this.mates[2 * first]; leaders[vertex] === NONE; ) {
        this.budget.spend(10);
        leaders[vertex] = first;
        const next = this.mateAfter(vertex, previous);
        previous = vertex;
        vertex = next;
      }
    }
    return cycles;
  }

  private leaderOf(vertex: number): number {
    const { leaders } = this;
    let leader = vertex;
    while (leaders[leader] !== leader) {
      leaders[leader] = leaders[leaders[leader]];
      leader = leaders[leader];
    }
    return leader;
  }

  /** Swaps a link at `vertex` and one of another cycle for the two edges that run between them. */
  private joinAt(vertex: number): boolean {
    const { edges, mates } = this;
    if (this.colours[vertex] !== 0) return false;
    const leader = this.leaderOf(vertex);
    for (let edge = edges.offsets[vertex]; edge < edges.offsets[vertex + 1]; edge++) {
      const other = edges.targets[edge];
      if (this.leaderOf(other) === leader) continue;
      for (let slots = 0; slots < 4; slots++) {
        const mate = mates[2 * vertex + (slots & 1)];
        const otherMate = mates[2 * other + (slots >> 1)];
        if (this.isTied(vertex, mate) || this.isTied(other, otherMate) || !this.areNeighbours(mate, otherMate))
          continue;
        this.leaders[this.leaderOf(other)] = leader;
        this.unlink(vertex, mate);
        this.unlink(other, otherMate);
        this.link(vertex, other);
        this.link(mate, otherMate);
        return true;
      }
    }
    return false;
  }

  private areNeighbours(first: number, second: number): boolean {
    const { edges } = this;
    return degreeOf(edges, first) < degreeOf(edges, second)
      ? hasEdge(edges, first, second)
      : hasEdge(edges, second, first);
  }

  /** A random vertex of each cycle but the longest. */
  private oneFromEachLesserCycle(): number[] {
    const cycles = new Map<number, { length: number; chosen: number }>();
    for (let vertex = 0; vertex < this.edges.size; vertex++) {
      this.budget.spend(30);
      const leader = this.leaderOf(vertex);
      const cycle = cycles.get(leader);
      if (!cycle) cycles.set(leader, { length: 1, chosen: vertex });
      else if (this.random.below(++cycle.length) === 0) cycle.chosen = vertex;
    }
    const byLength = [...cycles.values()].sort((first, second) => second.length - first.length);
    return byLength.slice(1).map(({ chosen }) => chosen);
  }

  /** Cuts a link at `vertex`, and mends the cover another way. */
  private disturb(vertex: number): void {
    const mate = this.mates[2 * vertex + this.random.below(2)];
    if (this.isTied(vertex, mate)) return;
    this.unlink(vertex, mate);
    if (!this.augment(vertex, mate)) this.link(vertex, mate);
  }
}
