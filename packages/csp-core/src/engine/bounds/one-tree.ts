/** What a branch has decided about an edge. */
export const FREE = 0;
export const REQUIRED = 1;
export const EXCLUDED = 2;

/**
 * Minimum 1-trees of a complete graph: a spanning tree of all nodes but node 0, and the two cheapest edges of node 0. A tour
 * is a 1-tree, so the cheapest one is a lower bound. Adding a penalty to each edge of a node changes every tour by the same
 * amount but not every 1-tree, so well-chosen penalties raise the bound (Held and Karp, 1970).
 */
export class OneTree {
  /** Each edge's state, in both of its cells of the matrix. */
  readonly states: Uint8Array;
  /** The last tree: each node's degree, and its `size` edges as pairs of nodes. */
  readonly degrees: Int32Array;
  readonly edges: Int32Array;
  private readonly keys: Float64Array;
  private readonly parents: Int32Array;
  private readonly outside: Int32Array;

  /** The costs are symmetric, with Infinity where there is no edge. */
  constructor(
    readonly size: number,
    readonly costs: Float64Array,
  ) {
    this.states = new Uint8Array(size * size);
    this.degrees = new Int32Array(size);
    this.edges = new Int32Array(2 * size);
    this.keys = new Float64Array(size);
    this.parents = new Int32Array(size);
    this.outside = new Int32Array(size);
  }

  setState(a: number, b: number, state: number): void {
    this.states[a * this.size + b] = this.states[b * this.size + a] = state;
  }

  /** Builds the tree by Prim's algorithm, required edges first, and returns the bound, or Infinity if there is no tree. */
  build(penalties: Float64Array): number {
    const { size, keys, parents, outside, edges, degrees, costs, states } = this;
    keys.fill(Infinity);
    let left = size - 2;
    for (let i = 0; i < left; i++) outside[i] = i + 2;
    for (let node = 1; left > 0; ) {
      const row = node * size;
      const own = penalties[node];
      let nearest = 0;
      let nearestKey = Infinity;
      for (let i = 0; i < left; i++) {
        const other = outside[i];
        const state = states[row + other];
        const key =
          state === FREE ? costs[row + other] + own + penalties[other] : state === REQUIRED ? -Infinity : Infinity;
        if (key < keys[other]) {
          keys[other] = key;
          parents[other] = node;
        }
        if (keys[other] < nearestKey) {
          nearestKey = keys[other];
          nearest = i;
        }
      }
      if (nearestKey === Infinity) return Infinity;
      node = outside[nearest];
      outside[nearest] = outside[--left];
      edges[2 * node] = node;
      edges[2 * node + 1] = parents[node];
    }
    edges[0] = edges[2] = 0;
    edges[1] = this.nearestToFirst(penalties, 0);
    edges[3] = this.nearestToFirst(penalties, edges[1]);
    if (edges[1] === 0 || edges[3] === 0) return Infinity;

    degrees.fill(0);
    let bound = 0;
    for (let i = 0; i < edges.length; i += 2) {
      degrees[edges[i]]++;
      degrees[edges[i + 1]]++;
      bound += costs[edges[i] * size + edges[i + 1]];
    }
    for (let node = 0; node < size; node++) bound += penalties[node] * (degrees[node] - 2);
    return bound;
  }

  /** The nodes in order from node 0. Every degree must be 2. */
  tour(): number[] {
    const { size, edges } = this;
    const neighbours: number[][] = Array.from({ length: size }, () => []);
    for (let i = 0; i < edges.length; i++) neighbours[edges[i]].push(edges[i ^ 1]);
    const tour = [0, neighbours[0][0]];
    while (tour.length < size) {
      const [a, b] = neighbours[tour[tour.length - 1]];
      tour.push(a === tour[tour.length - 2] ? b : a);
    }
    return tour;
  }

  /** Node 0's best neighbour other than `taken`, or 0 if it has none. */
  private nearestToFirst(penalties: Float64Array, taken: number): number {
    let nearest = 0;
    let nearestKey = Infinity;
    for (let node = 1; node < this.size; node++) {
      if (node === taken || this.states[node] === EXCLUDED) continue;
      const key = this.states[node] === REQUIRED ? -Infinity : this.costs[node] + penalties[node];
      if (key >= nearestKey) continue;
      nearest = node;
      nearestKey = key;
    }
    return nearest;
  }
}
