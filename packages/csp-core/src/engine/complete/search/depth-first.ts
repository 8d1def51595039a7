import type { Literal } from "../kernel/literal.js";
import { TreeSearch } from "./tree-search.js";

/** Plain branch and bound in the model's own order. It learns nothing, and so visits nodes several times faster. */
export class DepthFirstSearch extends TreeSearch {
  /** An estimate of how much of the tree is done, from 0 to 1. */
  progress = 0;
  /** For each level, the part of the tree below it that no deeper decision has yet been given. */
  private readonly shares: number[] = [1];

  protected choose(): Literal | undefined {
    const { brancher, shares } = this;
    const term = brancher.select();
    if (term === undefined) return undefined;
    const choice = brancher.split(term);
    const share = shares[this.store.level] * this.fractionKept(choice);
    shares[this.store.level] -= share;
    shares[this.store.level + 1] = share;
    return choice;
  }

  /** How much of its variable's domain a decision keeps. */
  private fractionKept({ view, value }: Literal): number {
    const { encoding } = this.engine;
    const kept = 1 - this.store.lower[view ^ 1] - value;
    const owner = encoding.owner[view >> 1];
    if (owner !== 0) return view & 1 ? 1 - 1 / encoding.size(owner) : 1 / encoding.size(owner);
    return kept === 1 ? 1 / encoding.size(view) : 0.5;
  }

  protected recover(): boolean {
    this.progress += this.shares[this.store.level];
    return this.backtrackAndFlip();
  }
}
