import type { Literal } from "../kernel/literal.js";
import { TreeSearch } from "./tree-search.js";

/** Plain branch and bound in the model's own order. It learns nothing, and so visits nodes several times faster. */
export class DepthFirst extends TreeSearch {
  /** An estimate of how much of the tree is done, from 0 to 1. */
  progress = 0;
  /** For each level, the part of the tree below it that no deeper choice has yet been given. */
  private readonly shares: number[] = [1];

  protected choose(): Literal | undefined {
    const { brancher, shares } = this;
    const term = brancher.select();
    if (term === undefined) return undefined;
    const order = brancher.group.valueOrder;
    const ways = order === "split" || order === "reverseSplit" ? 2 : this.engine.values.size(term.view);
    const share = shares[this.store.level] / ways;
    shares[this.store.level] -= share;
    shares[this.store.level + 1] = share;
    return brancher.split(term, order);
  }

  protected recover(): boolean {
    this.progress += this.shares[this.store.level];
    return this.retreat();
  }
}
