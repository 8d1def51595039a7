import type { Propagator, Triggers } from "../kernel/propagator.js";
import type { Store } from "../kernel/store.js";
import type { Term } from "../kernel/term.js";

/** Fails when the direct-encoded successors leave some group of nodes with no way out. Redundant beside `NoSubtour`. */
export class StronglyConnected implements Propagator {
  readonly costly = true;
  private readonly visitOrder: Int32Array;
  private visits = 0;

  /** Recursion is as deep as the list is long. */
  constructor(
    private readonly store: Store,
    private readonly successors: readonly Term[],
  ) {
    this.visitOrder = new Int32Array(successors.length);
  }

  subscribe(on: Triggers): void {
    for (const successor of this.successors) on.domain(successor);
  }

  propagate(): boolean {
    this.visitOrder.fill(0);
    this.visits = 0;
    return this.visit(0) > 0;
  }

  /** Returns the earliest visit that the node's subtree leads back to, or 0 after failing. */
  private visit(node: number): number {
    const { visitOrder, successors } = this;
    const successor = successors[node];
    const order = ++this.visits;
    visitOrder[node] = order;
    let earliest = order;
    this.store.work += 2 * successor.span;
    for (let next = successor.min, last = successor.max; next <= last && earliest > 0; next++) {
      if (successor.has(next)) earliest = Math.min(earliest, visitOrder[next] || this.visit(next));
    }
    if (earliest < order || (order === 1 && this.visits === successors.length)) return earliest;
    this.refuteClosed(order);
    return 0;
  }

  /** Fails because no edge leaves the nodes visited from `order` on. */
  private refuteClosed(order: number): void {
    const { store, visitOrder, successors } = this;
    store.begin();
    for (let node = 0; store.explaining && node < successors.length; node++) {
      if (visitOrder[node] < order) continue;
      const successor = successors[node];
      successor.becauseBounds();
      for (let next = successor.min; next <= successor.max; next++)
        if (visitOrder[next] < order) successor.becauseLacks(next);
    }
    store.fail();
  }
}
