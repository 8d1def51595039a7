import type { RoutesRule, SubcircuitRule } from "../../model/types.js";
import type { Invariant, RepairHint } from "./invariant.js";
import type { SearchState } from "./search-state.js";

/**
 * How far successors are from keeping a `routes` or `subcircuit` rule. While some nodes are nobody's successor
 * (orphans), the result is their number plus the number of nodes. After that the successors are a permutation, and the
 * result counts its faulty cycles. Evaluating a move between two permutations walks only the cycles that it changes.
 */
export class Cycles implements Invariant {
  /** Each node's successor as last committed, and as it would be after the changes being evaluated. */
  private readonly committed: Float64Array;
  private readonly trial: Float64Array;
  /** How many nodes lead to each node. */
  private readonly arrivals: Int32Array;
  private readonly allNodes: number[];
  private readonly changed: number[] = [];
  /** A node has been visited by the current walk if its entry equals `walk`. */
  private readonly visitedIn: Float64Array;
  private walk = 0;
  private orphans = 0;
  /** The sum of `weightOf` over the cycles, which is valid when there are no orphans. */
  private weight = 0;
  private trialWeight = 0;

  constructor(
    private readonly state: SearchState,
    readonly inputs: Int32Array,
    readonly rule: RoutesRule | SubcircuitRule,
  ) {
    state.reserve(36 * inputs.length);
    this.committed = new Float64Array(inputs.length);
    this.trial = new Float64Array(inputs.length);
    this.arrivals = new Int32Array(inputs.length);
    this.visitedIn = new Float64Array(inputs.length);
    this.allNodes = [...inputs.keys()];
  }

  initialize(): number {
    const { inputs, committed } = this;
    this.arrivals.fill(0);
    this.orphans = inputs.length;
    for (let node = 0; node < inputs.length; node++) {
      committed[node] = this.state.values[inputs[node]] - this.rule.first;
      this.orphans += this.arrive(committed[node], 1);
    }
    this.trial.set(committed);
    if (this.orphans === 0) this.weight = this.weighCycles(committed, this.allNodes);
    return this.resultOf(this.orphans, this.weight);
  }

  evaluate(first: number): number {
    const { position, to, next } = this.state.changes;
    const { committed, trial, changed } = this;
    let orphans = this.orphans;
    changed.length = 0;
    for (let at = first; at >= 0; at = next[at]) {
      const node = position[at];
      changed.push(node);
      trial[node] = to[at] - this.rule.first;
      orphans += this.arrive(committed[node], -1) + this.arrive(trial[node], 1);
    }
    if (orphans === 0) {
      this.trialWeight =
        this.orphans === 0
          ? this.weight + this.weighCycles(trial, changed) - this.weighCycles(committed, changed)
          : this.weighCycles(trial, this.allNodes);
    }
    for (const node of changed) {
      this.arrive(trial[node], -1);
      this.arrive(committed[node], 1);
      trial[node] = committed[node];
    }
    return this.resultOf(orphans, this.trialWeight);
  }

  commit(first: number): void {
    const { position, to, next } = this.state.changes;
    for (let at = first; at >= 0; at = next[at]) {
      const [node, successor] = [position[at], to[at] - this.rule.first];
      this.orphans += this.arrive(this.committed[node], -1) + this.arrive(successor, 1);
      this.committed[node] = this.trial[node] = successor;
    }
    this.weight = this.trialWeight;
  }

  /** Sends a node with a shared or unknown successor to an orphan, or else names a node of a faulty cycle. */
  suggestRepair(_wanted: number, hint: RepairHint): void {
    const { state, inputs, arrivals, committed } = this;
    let node = state.random.below(inputs.length);
    state.meter.steps += inputs.length >> 3;
    if (this.orphans > 0) {
      const later = arrivals.indexOf(0, node);
      while (arrivals[committed[node]] === 1) node = (node + 1) % inputs.length;
      hint.set(inputs[node], this.rule.first + (later < 0 ? arrivals.indexOf(0) : later));
      return;
    }
    this.walk++;
    for (let tries = 1; tries < inputs.length && this.weighCycle(committed, node) === 0; tries++)
      node = (node + 1) % inputs.length;
    hint.set(inputs[node]);
  }

  private resultOf(orphans: number, weight: number): number {
    if (orphans > 0) return this.inputs.length + orphans;
    return this.rule.kind === "subcircuit" ? Math.max(0, weight - 1) : weight;
  }

  /** For a subcircuit, 1 for any cycle but a skipped node. For routes, how far the cycle is from having one depot. */
  private weightOf(length: number, depots: number): number {
    const { rule } = this;
    if (rule.kind === "subcircuit") return Number(length > 1);
    return rule.optional && length === 1 ? 0 : Math.abs(depots - 1);
  }

  /** The total weight of the cycles through some nodes. */
  private weighCycles(successors: Float64Array, nodes: readonly number[]): number {
    this.walk++;
    let weight = 0;
    for (const node of nodes) weight += this.weighCycle(successors, node);
    return weight;
  }

  /** 0 for a cycle that the current walk has already visited. */
  private weighCycle(successors: Float64Array, start: number): number {
    const { visitedIn, walk, rule } = this;
    const depotCount = rule.kind === "routes" ? rule.depots : 0;
    let length = 0;
    let depots = 0;
    for (let node = start; visitedIn[node] !== walk; node = successors[node], length++) {
      visitedIn[node] = walk;
      if (node < depotCount) depots++;
    }
    this.state.meter.steps += length >> 2;
    return length === 0 ? 0 : this.weightOf(length, depots);
  }

  /** Adds or removes an arc into a node, and returns the change in the number of orphans. */
  private arrive(node: number, by: 1 | -1): number {
    if (node < 0 || node >= this.arrivals.length) return 0;
    this.arrivals[node] += by;
    return this.arrivals[node] === (by === 1 ? 1 : 0) ? -by : 0;
  }
}
