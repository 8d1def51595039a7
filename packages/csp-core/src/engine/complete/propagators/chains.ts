import type { Term } from "../kernel/term.js";

/** The successor of a node whose term is not fixed. */
export const OPEN = -1;

/** A longest run of nodes, each the fixed successor of the one before. A node with no fixed arc is a chain by itself. */
export interface Chain {
  readonly first: number;
  readonly last: number;
  readonly length: number;
  /** Whether `first` is the fixed successor of `last`. */
  readonly isCycle: boolean;
}

/** Splits the nodes into chains. No two successors may be fixed to the same node. */
export class Chains {
  /** Each node's successor when `find` was last called, or OPEN. */
  readonly next: Int32Array;
  /** Each node's position in the list that `find` returned. */
  readonly chainOf: Int32Array;
  private readonly hasPredecessor: Uint8Array;

  constructor(private readonly successors: readonly Term[]) {
    this.next = new Int32Array(successors.length);
    this.chainOf = new Int32Array(successors.length);
    this.hasPredecessor = new Uint8Array(successors.length);
  }

  find(): Chain[] {
    const { successors, next, chainOf, hasPredecessor } = this;
    hasPredecessor.fill(0);
    chainOf.fill(-1);
    for (let node = 0; node < next.length; node++) {
      next[node] = successors[node].fixed ? successors[node].min : OPEN;
      if (next[node] !== OPEN) hasPredecessor[next[node]] = 1;
    }
    const chains: Chain[] = [];
    for (let node = 0; node < next.length; node++)
      if (hasPredecessor[node] === 0) chains.push(this.follow(node, chains.length));
    for (let node = 0; node < next.length; node++) if (chainOf[node] < 0) chains.push(this.follow(node, chains.length));
    return chains;
  }

  /** Adds to the current reason the fixed arcs that lead from one node to another. */
  becausePath(from: number, to: number): void {
    for (let node = from; node !== to; node = this.next[node]) this.successors[node].becauseBounds();
  }

  /** Adds to the current reason every arc of a chain. */
  becauseChain({ first, last, isCycle }: Chain): void {
    this.becausePath(first, last);
    if (isCycle) this.successors[last].becauseBounds();
  }

  private follow(first: number, id: number): Chain {
    const { next, chainOf } = this;
    let last = first;
    let length = 1;
    chainOf[first] = id;
    for (; next[last] !== OPEN && chainOf[next[last]] < 0; length++) {
      last = next[last];
      chainOf[last] = id;
    }
    return { first, last, length, isCycle: next[last] === first };
  }
}
