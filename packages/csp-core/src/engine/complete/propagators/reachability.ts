import type { Propagator, Triggers } from "../kernel/propagator.js";
import type { Store } from "../kernel/store.js";
import type { Term } from "../kernel/term.js";

/**
 * A node that the remaining arcs cannot reach must be skipped, by being its own successor. The walk starts from the first
 * `depots` nodes, or if that is 0, from a node that cannot be skipped. It is redundant beside `Routes` and `Subcircuit`,
 * and needs direct-encoded successors.
 */
export class Reachability implements Propagator {
  readonly costly = true;
  private readonly isReached: Uint8Array;

  constructor(
    private readonly store: Store,
    private readonly successors: readonly Term[],
    private readonly depots: number,
  ) {
    this.isReached = new Uint8Array(successors.length);
  }

  subscribe(on: Triggers): void {
    for (const successor of this.successors) on.domain(successor);
  }

  propagate(): boolean {
    const { store, successors, depots, isReached } = this;
    const required = depots > 0 ? 0 : successors.findIndex((successor, node) => !successor.has(node));
    if (required < 0) return true;
    const reached = this.walk(depots > 0 ? Array.from({ length: depots }, (_, depot) => depot) : [required]);
    const isSettled = (successor: Term, node: number): boolean =>
      isReached[node] === 1 || (successor.fixed && successor.min === node);
    if (successors.every(isSettled)) return true;

    store.begin();
    if (depots === 0) successors[required].becauseLacks(required);
    for (const node of store.explaining ? reached : []) {
      const successor = successors[node];
      successor.becauseBounds();
      for (let next = successor.min; next <= successor.max; next++)
        if (isReached[next] === 0) successor.becauseLacks(next);
    }
    return successors.every(
      (successor, node) => isReached[node] === 1 || (successor.setMin(node) && successor.setMax(node)),
    );
  }

  /** Extends a list of nodes with all that they reach. */
  private walk(reached: number[]): number[] {
    const { successors, isReached } = this;
    isReached.fill(0);
    for (const node of reached) isReached[node] = 1;
    for (let at = 0; at < reached.length && reached.length < successors.length; at++) {
      const successor = successors[reached[at]];
      this.store.work += successor.span;
      for (let next = successor.min, last = successor.max; next <= last; next++) {
        if (isReached[next] === 1 || !successor.has(next)) continue;
        isReached[next] = 1;
        reached.push(next);
      }
    }
    return reached;
  }
}
