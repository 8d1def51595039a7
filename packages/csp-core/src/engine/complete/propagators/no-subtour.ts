import type { Propagator, Triggers } from "../kernel/propagator.js";
import type { Store } from "../kernel/store.js";
import type { Term } from "../kernel/term.js";

/**
 * No chain of fixed successors closes before it has visited every node. `ValueElimination` on the successors must be at
 * its fixed point.
 */
export class NoSubtour implements Propagator {
  readonly costly = true;
  private readonly entered: Uint8Array;
  private readonly visited: Uint8Array;

  constructor(
    private readonly store: Store,
    private readonly successors: readonly Term[],
  ) {
    this.entered = new Uint8Array(successors.length);
    this.visited = new Uint8Array(successors.length);
  }

  subscribe(on: Triggers): void {
    for (const successor of this.successors) on.fixed(successor);
  }

  propagate(): boolean {
    const { store, successors, entered, visited } = this;
    const count = successors.length;
    entered.fill(0);
    visited.fill(0);
    store.work += 5 * count;
    for (const successor of successors) if (successor.fixed) entered[successor.min] = 1;
    for (let start = 0; start < count; start++) {
      if (entered[start] === 1) continue;
      let end = start;
      let length = 1;
      for (; successors[end].fixed && visited[end] === 0; length++) {
        visited[end] = 1;
        end = successors[end].min;
      }
      if (length >= count || !successors[end].has(start)) continue;
      this.explain(start, length - 1);
      if (!successors[end].remove(start)) return false;
    }
    // The fixed nodes that no chain has covered lie on cycles, unless a removal above has only just fixed them.
    for (let start = 0; start < count; start++) {
      let node = start;
      let length = 0;
      for (; successors[node].fixed && visited[node] === 0; length++) {
        visited[node] = 1;
        node = successors[node].min;
      }
      if (node !== start || length === 0 || length === count) continue;
      this.explain(start, length);
      return store.fail();
    }
    return true;
  }

  private explain(start: number, steps: number): void {
    this.store.begin();
    for (let node = start, i = 0; i < steps; i++, node = this.successors[node].min)
      this.successors[node].becauseBounds();
  }
}
