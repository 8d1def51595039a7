import type { Work } from "@puzzled/runtime";
import { check } from "../check/check.js";
import { deriveValues } from "../model/evaluate.js";
import type { Model } from "../model/types.js";
import type { SearchOptions } from "../search.js";
import { BoundSearch } from "./bound-search.js";
import { EXCLUDED, FREE, OneTree, REQUIRED } from "./one-tree.js";
import { findTour, type TourRelaxation } from "./tour-relaxation.js";

/** A node of the branch and bound: the tours that obey its decision and those of its ancestors. */
interface Branch {
  readonly decision: Decision | undefined;
  readonly bound: number;
  /** The penalties that gave the bound, from which its own ascent starts. */
  readonly penalties: Float64Array;
}

interface Decision {
  readonly a: number;
  readonly b: number;
  readonly state: number;
  readonly earlier: Decision | undefined;
}

/** Penalties are multiples of one part in this many, so that doubles add them up exactly. */
const PRECISION = 1024;
/** No penalty is more than this many times the greatest cost. */
const PENALTY_RANGE = 4;
/** The open branches may hold this much. */
const MAX_BRANCH_BYTES = 16 * 2 ** 20;
const MAX_ASYMMETRIC_NODES = 500;

/**
 * Bounds the cost by solving the travelling salesman problem inside a model: best-first branch and bound on Held and Karp's
 * 1-trees. If the model is no more than that problem, this finds its optimum and proves it.
 */
export class TourBound extends BoundSearch {
  /** The length of the shortest tour of the relaxation that has been seen, which need not be a solution of the model. */
  private shortest = Infinity;
  private maxPenalty = 0;

  constructor(
    private readonly model: Model,
    options: SearchOptions,
  ) {
    super(options);
  }

  protected *prove(): Work {
    const relaxation = yield* findTour(this.model, this.meter, this.options.reserve);
    const tree = relaxation && (yield* this.graphOf(relaxation));
    if (relaxation === undefined || tree === undefined) return;
    const maxOpen = MAX_BRANCH_BYTES / (8 * tree.size + 200);
    this.options.reserve(MAX_BRANCH_BYTES);
    // By descending bound, so that the most promising is last.
    const open: Branch[] = [{ decision: undefined, bound: -Infinity, penalties: new Float64Array(tree.size) }];
    for (let branch = open.pop(); branch !== undefined && open.length < maxOpen; branch = open.pop()) {
      if (Math.ceil(branch.bound) >= this.upperBound(relaxation)) break;
      this.raiseBound(relaxation, branch.bound);
      for (const child of yield* this.expand(relaxation, tree, branch))
        open.splice(open.findLastIndex(({ bound }) => bound >= child.bound) + 1, 0, child);
      this.meter.steps += open.length >> 2;
    }
    if (open.length < maxOpen) this.raiseBound(relaxation, Infinity);
  }

  /** Only tours shorter than this are of interest. */
  private upperBound({ constant }: TourRelaxation): number {
    return Math.min(this.shortest, (this.incumbent?.cost ?? Infinity) - constant);
  }

  /** Takes note that no tour of interest is shorter than `length`. */
  private raiseBound(relaxation: TourRelaxation, length: number): void {
    this.bound = Math.max(this.bound, relaxation.constant + Math.min(Math.ceil(length), this.upperBound(relaxation)));
  }

  /**
   * The symmetric graph to search. With asymmetric costs, node i is split into an entrance i and an exit `size + i`, joined
   * by a required edge (Jonker and Volgenant, 1983). Undefined if the numbers are too large to add exactly.
   */
  private *graphOf({ size, costs, constant }: TourRelaxation): Work<OneTree | undefined> {
    let symmetric = true;
    let greatest = 1;
    yield* this.meter.inRanges(
      size * size,
      (from, to) => {
        for (let arc = from; arc < to; arc++) {
          symmetric &&= costs[arc] === costs[(arc % size) * size + Math.floor(arc / size)];
          if (costs[arc] < Infinity) greatest = Math.max(greatest, Math.abs(costs[arc]));
        }
      },
      1,
    );
    this.maxPenalty = PENALTY_RANGE * greatest;
    if (!(16 * size * this.maxPenalty * PRECISION + Math.abs(constant) < Number.MAX_SAFE_INTEGER)) return undefined;
    if (symmetric) return new OneTree(size, costs);
    if (size > MAX_ASYMMETRIC_NODES) return undefined;
    this.options.reserve(36 * size * size);
    const split = new Float64Array(4 * size * size).fill(Infinity);
    for (let from = 0; from < size; from++) {
      for (let to = 0; to < size; to++) {
        const cost = from === to ? 0 : costs[from * size + to];
        split[(size + from) * 2 * size + to] = split[to * 2 * size + size + from] = cost;
      }
      if (this.meter.spend(4 * size)) yield;
    }
    return new OneTree(2 * size, split);
  }

  /** Bounds a branch, and returns its children unless that settles it. */
  private *expand(relaxation: TourRelaxation, tree: OneTree, branch: Branch): Work<Branch[]> {
    if (!this.applyDecisions(relaxation, tree, branch.decision)) return [];
    const { bound, penalties } = yield* this.ascend(relaxation, tree, branch);
    if (Math.ceil(bound) >= this.upperBound(relaxation)) return [];
    tree.build(penalties);
    const { size, edges, degrees, states, costs } = tree;
    // The dearest free edge at a node of the highest degree.
    let [a, b] = [-1, -1];
    for (let i = 0; i < edges.length; i++) {
      const [node, other] = [edges[i], edges[i ^ 1]];
      if (states[node * size + other] !== FREE) continue;
      const gain = a < 0 ? 1 : degrees[node] - degrees[a] || costs[node * size + other] - costs[a * size + b];
      if (gain > 0) [a, b] = [node, other];
    }
    return [REQUIRED, EXCLUDED].map((state) => ({
      decision: { a, b, state, earlier: branch.decision },
      bound,
      penalties,
    }));
  }

  /** Sets the edges' states. A node with two required edges loses the rest. Returns false if one has more than two. */
  private applyDecisions(relaxation: TourRelaxation, tree: OneTree, last: Decision | undefined): boolean {
    const { size, states } = tree;
    const required = new Int32Array(size);
    const decide = (a: number, b: number, state: number): void => {
      tree.setState(a, b, state);
      if (state !== REQUIRED) return;
      required[a]++;
      required[b]++;
    };
    states.fill(FREE);
    for (let exit = relaxation.size; exit < size; exit++) decide(exit - relaxation.size, exit, REQUIRED);
    for (let decision = last; decision !== undefined; decision = decision.earlier)
      decide(decision.a, decision.b, decision.state);
    for (let node = 0; node < size; node++) {
      for (let other = 0; required[node] === 2 && other < size; other++)
        if (states[node * size + other] === FREE) tree.setState(node, other, EXCLUDED);
    }
    this.meter.steps += (size * size) >> 3;
    return required.every((count) => count <= 2);
  }

  /** Subgradient ascent: raises the penalty of each node whose degree is above 2, by steps that shrink when it stalls. */
  private *ascend(relaxation: TourRelaxation, tree: OneTree, branch: Branch): Work<Omit<Branch, "decision">> {
    const { size, degrees } = tree;
    const isRoot = branch.decision === undefined;
    const patience = isRoot ? Math.min(50, 10 + (size >> 2)) : 4;
    const penalties = branch.penalties.slice();
    const direction = new Float64Array(size);
    let best = { bound: -Infinity, penalties: branch.penalties };
    let stalls = 0;
    for (let scale = 2, round = 0; scale > (isRoot ? 0.002 : 0.06) && round < 60 * patience; round++) {
      const bound = tree.build(penalties);
      if (bound > best.bound) {
        best = { bound, penalties: penalties.slice() };
        stalls = 0;
        if (isRoot) this.raiseBound(relaxation, bound);
      } else if (++stalls % patience === 0) scale /= 2;
      if (bound < Infinity && degrees.every((degree) => degree === 2)) this.foundTour(relaxation, tree, bound);
      const upperBound = this.upperBound(relaxation);
      if (Math.ceil(best.bound) >= upperBound) break;
      if (this.meter.spend(((size * size) >> 3) + 4 * size)) yield;

      let norm = 0;
      for (let node = 0; node < size; node++) {
        direction[node] = 0.7 * (degrees[node] - 2) + 0.3 * direction[node];
        norm += (degrees[node] - 2) ** 2;
      }
      const target = Math.min(
        upperBound,
        best.bound + 1 + this.maxPenalty / (isRoot ? PENALTY_RANGE : 4 * PENALTY_RANGE),
      );
      const step = (scale * (target - bound)) / Math.max(1, norm);
      for (let node = 0; node < size; node++) {
        const penalty = Math.round((penalties[node] + step * direction[node]) * PRECISION) / PRECISION;
        penalties[node] = Math.max(-this.maxPenalty, Math.min(this.maxPenalty, penalty));
      }
    }
    return { bound: Math.max(best.bound, branch.bound), penalties: best.penalties };
  }

  private foundTour(relaxation: TourRelaxation, tree: OneTree, length: number): void {
    const { model } = this;
    if (length >= this.upperBound(relaxation)) return;
    this.shortest = length;
    const nodes = tree.tour();
    // In a split graph, the tour runs forward if it goes from node 0's entrance to its exit.
    const backward = tree.size > relaxation.size && nodes[1] !== relaxation.size;
    const tour = (backward ? [0, ...nodes.slice(1).reverse()] : nodes).filter((node) => node < relaxation.size);
    const values = (this.incumbent?.values ?? model.min).slice();
    relaxation.assign(tour, values);
    deriveValues(model, values);
    const { feasible, cost } = check(model, values);
    if (!feasible || cost >= (this.incumbent?.cost ?? Infinity)) return;
    this.incumbent = { values, cost };
    this.hasNews = true;
  }
}
