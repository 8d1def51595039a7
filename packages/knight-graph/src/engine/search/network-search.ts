import type { Budget } from "../budget.js";
import type { Vertex } from "../graph/graph.js";
import { type Adjacency, depthsFrom } from "../network/adjacency.js";
import type { Network } from "../network/network.js";
import type { Batch } from "../route.js";
import { MinHeap } from "./min-heap.js";
import type { DistanceField, SearchGraph } from "./search-graph.js";

/** Searches stored edges: breadth first, or by Dijkstra's method where they have costs. */
export class NetworkSearch implements SearchGraph {
  readonly size: number;
  readonly scale: number;
  readonly searchWork: number;
  private readonly hasCosts: boolean;

  constructor(
    private readonly network: Network,
    private readonly budget: Budget,
  ) {
    this.size = network.size;
    this.hasCosts = network.weighted && network.edges.weights !== undefined;
    this.scale = this.hasCosts ? decimalScale(network.edges) : 1;
    this.searchWork = (network.size + network.edges.targets.length) * (this.hasCosts ? 40 : 8);
    budget.reserve(64 * network.size + 16 * network.edges.targets.length);
  }

  get symmetric(): boolean {
    const { directed, edges, reversedEdges } = this.network;
    if (directed || !this.hasCosts) return !directed;
    return edges.targets.every((_, edge) => this.costOf(edges, edge) === this.costOf(reversedEdges, edge));
  }

  locate(vertex: Vertex, field: string): number {
    return this.network.locate(vertex, field);
  }

  has(): boolean {
    return true;
  }

  isFree(): boolean {
    return false;
  }

  batchOf(ids: number[]): Batch {
    return this.network.batchOf(ids);
  }

  forEachMove(id: number, visit: (next: number, cost: number) => void): void {
    const { edges } = this.network;
    for (let edge = edges.offsets[id]; edge < edges.offsets[id + 1]; edge++) {
      visit(edges.targets[edge], this.costOf(edges, edge));
    }
  }

  between(source: number, target: number): number {
    return this.from(source, target)(target);
  }

  from(source: number, goal?: number): DistanceField {
    return this.search(this.network.edges, source, goal);
  }

  to(target: number, goal?: number): DistanceField {
    return this.search(this.network.reversedEdges, target, goal);
  }

  private costOf({ weights }: Adjacency, edge: number): number {
    if (!this.hasCosts || !weights) return 1;
    return this.scale === 1 ? Number(weights[edge]) : Math.round(Number(weights[edge]) * this.scale);
  }

  private search(edges: Adjacency, source: number, goal: number | undefined): DistanceField {
    if (!this.hasCosts) {
      this.budget.spend(this.searchWork);
      const depths = depthsFrom(edges, source);
      return (id) => (depths[id] < 0 ? Infinity : depths[id]);
    }
    const { offsets, targets } = edges;
    const distances = new Float64Array(this.size).fill(Infinity);
    const queue = new MinHeap();
    distances[source] = 0;
    queue.push(0, source);
    while (queue.size > 0 && (goal === undefined || queue.leastKey <= distances[goal])) {
      const distance = queue.leastKey;
      const vertex = queue.pop();
      if (distance > distances[vertex]) continue;
      this.budget.spend(40 * (1 + offsets[vertex + 1] - offsets[vertex]));
      for (let edge = offsets[vertex]; edge < offsets[vertex + 1]; edge++) {
        const further = distance + this.costOf(edges, edge);
        if (further >= distances[targets[edge]]) continue;
        distances[targets[edge]] = further;
        queue.push(further, targets[edge]);
      }
    }
    return (id) => distances[id];
  }
}

/**
 * The power of ten that makes every cost whole, so that 0.1 + 0.2 ties with 0.3. It is 1 when the
 * longest path could then pass 2⁵³, which leaves the costs in floating point.
 */
function decimalScale({ size, weights = [] }: Adjacency): number {
  let scale = 1;
  let greatest = 0;
  for (const weight of weights) {
    const cost = Number(weight);
    greatest = Math.max(greatest, cost);
    while (scale <= 1e15 && Math.round(cost * scale) / scale !== cost) scale *= 10;
  }
  return scale <= 1e15 && greatest * scale * size <= Number.MAX_SAFE_INTEGER ? scale : 1;
}
