import type { Literal } from "../kernel/literal.js";
import { TreeSearch } from "./tree-search.js";

/** While solutions come easily, learned clauses only slow the search, and are halved after this many failures. */
const FORGET_INTERVAL = 512;

/** Visits every solution once, in the model's own order and in bounded memory. */
export class Enumerator extends TreeSearch {
  /** For each level, whether its decision tells solutions apart. */
  private readonly distinguishing: boolean[] = [false];
  /** Failures in a row after which a stretch of the tree counts as hard enough to learn from. */
  patience = 2000;
  private failuresAtSolution = 0;

  protected choose(): Literal | undefined {
    const brancher = this.brancher;
    const term = brancher.select();
    if (term === undefined) return undefined;
    this.distinguishing[this.store.level + 1] = brancher.group.distinguishing;
    return brancher.split(term);
  }

  protected recover(): boolean {
    if (this.failures - this.failuresAtSolution > this.patience) return this.learn();
    if (!this.backtrackAndFlip()) return false;
    if (this.failures % FORGET_INTERVAL === 0) this.engine.clauses.forget();
    return true;
  }

  protected override leaveSolution(): boolean {
    this.failuresAtSolution = this.failures;
    let level = this.store.level;
    while (level > 0 && !this.distinguishing[level]) level--;
    return this.flip(level);
  }
}
