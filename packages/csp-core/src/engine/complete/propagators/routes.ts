import type { Propagator, Triggers } from "../kernel/propagator.js";
import type { Store } from "../kernel/store.js";
import type { Term } from "../kernel/term.js";
import { type Chain, Chains } from "./chains.js";

/**
 * Each cycle of two or more successors holds exactly one depot, which is a node below `depots`. So a chain with no depot
 * may not close, and a chain with a depot may not join another that has one. `ValueElimination` on the successors must be
 * at its fixed point.
 */
export class Routes implements Propagator {
  readonly costly = true;
  private readonly chains: Chains;

  constructor(
    private readonly store: Store,
    private readonly successors: readonly Term[],
    private readonly depots: number,
  ) {
    this.chains = new Chains(successors);
  }

  subscribe(on: Triggers): void {
    for (const successor of this.successors) on.fixed(successor);
  }

  propagate(): boolean {
    const { store, chains, depots } = this;
    store.work += 6 * this.successors.length + depots ** 2;
    const found = chains.find();
    const hasDepot = new Uint8Array(found.length);
    for (let depot = 0; depot < depots; depot++) {
      const id = chains.chainOf[depot];
      if (hasDepot[id] === 1) return this.refute(found[id]);
      hasDepot[id] = 1;
    }
    for (let id = 0; id < found.length; id++) if (hasDepot[id] === 0 && !this.keepOpen(found[id])) return false;
    for (let depot = 0; depot < depots; depot++) if (!this.keepFromOtherDepots(depot, found)) return false;
    return true;
  }

  private keepOpen(chain: Chain): boolean {
    const successor = this.successors[chain.last];
    if (chain.length === 1 || !successor.has(chain.first)) return true;
    if (chain.isCycle) return this.refute(chain);
    this.store.begin();
    this.chains.becauseChain(chain);
    return successor.remove(chain.first);
  }

  private keepFromOtherDepots(depot: number, found: readonly Chain[]): boolean {
    const { store, chains } = this;
    const { last } = found[chains.chainOf[depot]];
    const successor = this.successors[last];
    for (let other = 0; other < this.depots; other++) {
      const { first } = found[chains.chainOf[other]];
      if (other === depot || !successor.has(first)) continue;
      store.begin();
      chains.becausePath(depot, last);
      chains.becausePath(first, other);
      if (!successor.remove(first)) return false;
    }
    return true;
  }

  private refute(chain: Chain): boolean {
    this.store.begin();
    this.chains.becauseChain(chain);
    return this.store.fail();
  }
}
