/** Disjoint sets of the integers below a bound. */
export class UnionFind {
  private readonly parents: Int32Array;

  constructor(size: number) {
    this.parents = new Int32Array(size).map((_, item) => item);
  }

  find(item: number): number {
    const { parents } = this;
    let root = item;
    for (; parents[root] !== root; root = parents[root]) parents[root] = parents[parents[root]];
    return root;
  }

  unite(a: number, b: number): void {
    this.parents[this.find(a)] = this.find(b);
  }
}
