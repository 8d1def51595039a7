import type { Invariant, RepairHint } from "./invariant.js";
import type { SearchState } from "./search-state.js";

/**
 * How far successors are from forming one cycle. While some nodes are nobody's successor, it is their number plus the
 * number of nodes; after that, it is the number of cycles less one.
 */
export class Circuit implements Invariant {
  /** How many nodes lead to each node. */
  private readonly arrivals: Int32Array;
  private orphans = 0;
  /** Valid without orphans: each node's cycle (named by its first node) and place in it, and each cycle's length. */
  private readonly cycleOf: Int32Array;
  private readonly placeOf: Int32Array;
  private readonly lengthOf: Int32Array;
  private cycles = 0;
  private readonly visited: Uint8Array;
  private readonly changed: number[] = [];

  constructor(
    private readonly state: SearchState,
    readonly inputs: Int32Array,
    readonly first: number,
  ) {
    state.reserve(17 * inputs.length);
    this.arrivals = new Int32Array(inputs.length);
    this.cycleOf = new Int32Array(inputs.length);
    this.placeOf = new Int32Array(inputs.length);
    this.lengthOf = new Int32Array(inputs.length);
    this.visited = new Uint8Array(inputs.length);
  }

  initialize(): number {
    this.arrivals.fill(0);
    this.orphans = this.inputs.length;
    for (const slot of this.inputs) this.orphans += this.arrive(this.state.values[slot], 1);
    if (this.orphans > 0) return this.inputs.length + this.orphans;
    this.label();
    return this.cycles - 1;
  }

  evaluate(first: number): number {
    const { position, from, to, next } = this.state.changes;
    const { changed, inputs } = this;
    let orphans = this.orphans;
    changed.length = 0;
    for (let at = first; at >= 0; at = next[at]) {
      orphans += this.arrive(from[at], -1) + this.arrive(to[at], 1);
      changed.push(position[at]);
    }
    for (let at = first; at >= 0; at = next[at]) {
      this.arrive(to[at], -1);
      this.arrive(from[at], 1);
    }
    if (orphans > 0) return inputs.length + orphans;
    const few = this.orphans === 0 && changed.length ** 2 <= 4 * inputs.length;
    return (few ? this.cyclesByJumps() : this.cyclesByWalking()) - 1;
  }

  commit(first: number): void {
    const { from, to, next } = this.state.changes;
    for (let at = first; at >= 0; at = next[at]) this.orphans += this.arrive(from[at], -1) + this.arrive(to[at], 1);
    if (this.orphans === 0) this.label();
  }

  /** Sends a node with a shared or unknown successor to an orphan, or else names a node of a short cycle. */
  suggestRepair(_wanted: number, hint: RepairHint): void {
    const { state, inputs, arrivals } = this;
    let node = state.random.below(inputs.length);
    state.meter.steps += inputs.length >> 3;
    if (this.orphans === 0) {
      const isOnLongCycle = (): boolean => 2 * this.lengthOf[this.cycleOf[node]] > inputs.length;
      while (this.cycles > 1 && isOnLongCycle()) node = (node + 1) % inputs.length;
      hint.set(inputs[node]);
      return;
    }
    const later = arrivals.indexOf(0, node);
    while (arrivals[this.successor(node)] === 1) node = (node + 1) % inputs.length;
    hint.set(inputs[node], this.first + (later < 0 ? arrivals.indexOf(0) : later));
  }

  private successor(node: number): number {
    return this.state.values[this.inputs[node]] - this.first;
  }

  /** Adds or removes an arc into the node that a value names, and returns the change in the number of orphans. */
  private arrive(value: number, by: 1 | -1): number {
    const node = value - this.first;
    if (node < 0 || node >= this.arrivals.length) return 0;
    this.arrivals[node] += by;
    return this.arrivals[node] === (by === 1 ? 1 : 0) ? -by : 0;
  }

  private label(): void {
    const { cycleOf, inputs } = this;
    cycleOf.fill(-1);
    this.cycles = 0;
    for (let start = 0; start < inputs.length; start++) {
      if (cycleOf[start] >= 0) continue;
      let length = 0;
      for (let node = start; cycleOf[node] < 0; node = this.successor(node)) {
        cycleOf[node] = start;
        this.placeOf[node] = length++;
      }
      this.lengthOf[start] = length;
      this.cycles++;
    }
    this.state.meter.steps += inputs.length >> 2;
  }

  private cyclesByWalking(): number {
    const { visited, inputs } = this;
    let cycles = 0;
    for (let start = 0; start < inputs.length; start++) {
      if (visited[start] === 0) cycles++;
      for (let node = start; visited[node] === 0; node = this.successor(node)) visited[node] = 1;
    }
    visited.fill(0);
    this.state.meter.steps += inputs.length >> 2;
    return cycles;
  }

  /**
   * Counts the cycles through the changed nodes by jumping over the stretches between them, which stay as they were.
   */
  private cyclesByJumps(): number {
    const { changed, visited } = this;
    let cycles = this.cycles;
    for (const node of changed) {
      if (visited[this.cycleOf[node]] === 0) cycles--;
      visited[this.cycleOf[node]] = 1;
    }
    for (const node of changed) visited[this.cycleOf[node]] = 0;
    for (const start of changed) {
      if (visited[start] === 0) cycles++;
      for (let node = start; visited[node] === 0; node = this.nextChanged(this.successor(node))) visited[node] = 1;
    }
    for (const node of changed) visited[node] = 0;
    this.state.meter.steps += (changed.length ** 2) >> 1;
    return cycles;
  }

  /** The first changed node at or after a node, along its old cycle. */
  private nextChanged(node: number): number {
    const length = this.lengthOf[this.cycleOf[node]];
    let nearest = node;
    let shortest = length;
    for (const other of this.changed) {
      const ahead = (this.placeOf[other] - this.placeOf[node] + length) % length;
      if (this.cycleOf[other] !== this.cycleOf[node] || ahead >= shortest) continue;
      nearest = other;
      shortest = ahead;
    }
    return nearest;
  }
}
