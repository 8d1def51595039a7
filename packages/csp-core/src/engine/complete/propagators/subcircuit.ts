import type { Propagator, Triggers } from "../kernel/propagator.js";
import type { Store } from "../kernel/store.js";
import type { Term } from "../kernel/term.js";
import { type Chain, Chains } from "./chains.js";

/**
 * The nodes that are not their own successors form one cycle. A chain may not close while a node outside it must be
 * visited, and once it has closed, every other node is skipped (Francis and Stuckey, "Explaining circuit propagation",
 * 2014). `ValueElimination` on the successors must be at its fixed point.
 */
export class Subcircuit implements Propagator {
  readonly costly = true;
  private readonly chains: Chains;

  constructor(
    private readonly store: Store,
    private readonly successors: readonly Term[],
  ) {
    this.chains = new Chains(successors);
  }

  subscribe(on: Triggers): void {
    for (const successor of this.successors) on.domain(successor);
  }

  propagate(): boolean {
    const { store, successors, chains } = this;
    store.work += 6 * successors.length;
    const found = chains.find();
    const cycle = found.find(({ isCycle, length }) => isCycle && length > 1);
    if (cycle) return this.skipAllOutside(cycle);

    // Two nodes that must be visited, from different chains, so that one of them lies outside any given chain.
    const required = found.filter(({ first }) => !successors[first].has(first)).slice(0, 2);
    for (const chain of found) {
      if (chain.length === 1 || !successors[chain.last].has(chain.first)) continue;
      const outsider = required.find((other) => other !== chain)?.first;
      if (outsider === undefined) continue;
      store.begin();
      chains.becauseChain(chain);
      successors[outsider].becauseLacks(outsider);
      if (!successors[chain.last].remove(chain.first)) return false;
    }
    return true;
  }

  private skipAllOutside(cycle: Chain): boolean {
    const { store, successors, chains } = this;
    store.begin();
    chains.becauseChain(cycle);
    return successors.every(
      (successor, node) =>
        chains.chainOf[node] === chains.chainOf[cycle.first] || (successor.setMin(node) && successor.setMax(node)),
    );
  }
}
