import { fitsInt32 } from "../constants.js";
import type { IntSet } from "../int-set.js";
import type { Term, Variable } from "../program.js";

/** Thrown when a domain runs empty, which proves that the program has no solution. */
export class Contradiction extends Error {}

/**
 * A union-find over the program's variables, which groups those that differ by constants: after `y = x + 1`, y is an alias
 * of x with the offset 1. Each group has a *root*, which holds the domain and is the only member to become a variable of
 * the model. Roots are identified by their `Variable.index`.
 */
export class Aliases {
  /** A variable equals its parent plus its offset. */
  private readonly parents: Int32Array;
  private readonly offsets: Float64Array;
  private readonly domains: IntSet[];

  constructor(readonly variables: readonly Variable[]) {
    this.parents = new Int32Array(variables.length).map((_, index) => index);
    this.offsets = new Float64Array(variables.length);
    this.domains = variables.map(({ domain }) => domain);
    if (this.domains.some((domain) => domain.isEmpty)) throw new Contradiction();
  }

  isRoot(index: number): boolean {
    return this.parents[index] === index;
  }

  rootOf({ index }: Variable): number {
    const { parents, offsets } = this;
    if (parents[index] === index) return index;
    let root = index;
    let offset = 0;
    for (; parents[root] !== root; root = parents[root]) offset += offsets[root];
    for (let member = index; member !== root; ) {
      const parent = parents[member];
      const step = offsets[member];
      parents[member] = root;
      offsets[member] = offset;
      offset -= step;
      member = parent;
    }
    return root;
  }

  /** How far the variable lies above its root. */
  offsetOf(variable: Variable): number {
    this.rootOf(variable);
    return this.offsets[variable.index];
  }

  domainOf(root: number): IntSet {
    return this.domains[root];
  }

  /** Whether the domain holds values that a variable of the model cannot. */
  isWide(root: number): boolean {
    const { min, max } = this.domains[root];
    return !fitsInt32(min) || !fitsInt32(max);
  }

  /** The term's value, if it has only one. */
  valueOf(term: Term): number | undefined {
    if (typeof term === "number") return term;
    const { min, max } = this.domains[this.rootOf(term)];
    return min === max && Number.isSafeInteger(min) ? min + this.offsets[term.index] : undefined;
  }

  /** Keeps a term within a set. */
  narrow(term: Term, set: IntSet): void {
    if (typeof term !== "number") {
      const root = this.rootOf(term);
      this.setDomain(root, this.domains[root].intersect(set.shift(0 - this.offsets[term.index])));
    } else if (set.within(term, term).isEmpty) throw new Contradiction();
  }

  /** Keeps a root within a range, and says whether its domain shrank. */
  narrowRoot(root: number, min: number, max: number): boolean {
    const before = this.domains[root];
    this.setDomain(root, before.within(min, max));
    return this.domains[root] !== before;
  }

  /** Records that `variable = base + offset`. The base's root stays a root. */
  merge(variable: Variable, base: Variable, offset: number): void {
    const child = this.rootOf(variable);
    const root = this.rootOf(base);
    const gap = this.offsets[base.index] + offset - this.offsets[variable.index];
    if (child === root) {
      if (gap !== 0) throw new Contradiction();
      return;
    }
    this.setDomain(root, this.domains[root].intersect(this.domains[child].shift(0 - gap)));
    this.parents[child] = root;
    this.offsets[child] = gap;
  }

  private setDomain(root: number, domain: IntSet): void {
    if (domain.isEmpty) throw new Contradiction();
    this.domains[root] = domain;
  }
}
