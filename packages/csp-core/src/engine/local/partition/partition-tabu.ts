import type { Random, Work, WorkMeter } from "@puzzled/runtime";
import type { Adjacency } from "../adjacency.js";
import { SparseSet } from "../sparse-set.js";
import type { PartitionProblem } from "./problem.js";

/** A step looks at no more than this many of the vertices in conflict. */
const MAX_LOOKS = 256;

/** A vertex may not return to a class for up to this many steps, plus this share of the vertices in conflict. */
const TENURE = 10;
const TENURE_SHARE = 0.6;

/**
 * The weighted form needs little tenure. Its weights are halved when this much has been added for each end of an edge.
 */
const WEIGHTED_TENURE = 3;
const MEAN_ADDED_WEIGHT = 2;

/** Step numbers start again before they outgrow a small integer. */
const LAST_STEP = 2 ** 30 - 2 ** 20;

/**
 * The adjacent weight of a class that is forbidden. It also hides a vertex's own class while the others are compared.
 */
const NEVER = 2 ** 29;

/**
 * Tabu search over the partitions of a graph into `count` classes (Hertz and de Werra, 1987). A table holds what every
 * move would cost, so each step makes the best of them all. In its weighted form, edges in conflict gain weight at a
 * local minimum.
 */
export class PartitionTabu {
  readonly classes: Int32Array;
  /** How many edges lie inside a class. */
  conflicts = 0;
  /** The fewest conflicts since `load`, and the latest partition that had them. */
  fewest = 0;
  readonly best: Int32Array;
  work = 0;

  private readonly graph: Adjacency;
  private readonly forbidden: Uint8Array | undefined;
  /**
   * At `vertex × count + class`, the weight of the vertex's edges into the class, and the step from which it may go
   * there.
   */
  private readonly adjacentWeight: Int32Array;
  private readonly allowedFrom: Int32Array;
  /**
   * For each vertex, a lower bound on its adjacent weight in any class but its own, by which most vertices need no
   * scan.
   */
  private readonly leastAdjacentWeight: Int32Array;
  private readonly inConflict: SparseSet;
  private readonly movedSinceBest: SparseSet;
  private readonly candidates: Int32Array;
  /** In the weighted form, each edge's weight, from both ends. */
  private readonly weights: Int32Array | undefined;
  private addedWeight = 0;
  private now = 0;

  constructor(
    { graph, forbidden }: PartitionProblem,
    readonly count: number,
    private readonly random: Random,
    isWeighted: boolean,
  ) {
    this.graph = graph;
    this.forbidden = forbidden;
    const size = graph.starts.length - 1;
    this.classes = new Int32Array(size);
    this.best = new Int32Array(size);
    this.adjacentWeight = new Int32Array(size * count);
    this.allowedFrom = new Int32Array(size * count);
    this.leastAdjacentWeight = new Int32Array(size);
    this.inConflict = new SparseSet(size);
    this.movedSinceBest = new SparseSet(size);
    this.candidates = new Int32Array(Math.min(size, MAX_LOOKS) * count);
    this.weights = isWeighted ? new Int32Array(graph.items.length) : undefined;
  }

  *load(classes: Int32Array, meter: WorkMeter): Work {
    const { items } = this.graph;
    this.classes.set(classes);
    this.best.set(classes);
    this.movedSinceBest.clear();
    this.weights?.fill(1);
    this.addedWeight = 0;
    this.allowedFrom.fill(0);
    this.now = 0;
    this.conflicts = 0;
    yield* meter.inRanges(
      classes.length,
      (from, to) => {
        for (let vertex = from; vertex < to; vertex++) this.conflicts += this.countAdjacentWeight(vertex);
      },
      Math.ceil((items.length + this.adjacentWeight.length) / (4 * classes.length)),
    );
    this.conflicts /= 2;
    this.fewest = this.conflicts;
  }

  /** There must be a conflict, and more than one class. */
  step(): void {
    if (++this.now === LAST_STEP) {
      this.allowedFrom.fill(0);
      this.now = 0;
    }
    const cell = this.choose();
    if (cell < 0) return;
    const { count, classes, adjacentWeight, weights, random } = this;
    const vertex = (cell / count) | 0;
    const own = vertex * count + classes[vertex];
    if (weights && adjacentWeight[cell] >= adjacentWeight[own]) {
      this.raiseWeights(weights);
      if (adjacentWeight[cell] > adjacentWeight[own]) return;
    }
    const tenure = weights
      ? random.below(WEIGHTED_TENURE) + 1
      : random.below(TENURE) + TENURE_SHARE * this.inConflict.size;
    this.allowedFrom[own] = this.now + 1 + tenure;
    if (weights) this.moveWeighted(vertex, cell - vertex * count, weights);
    else this.move(vertex, cell - vertex * count);
    this.movedSinceBest.add(vertex);
    if (this.conflicts <= this.fewest) this.keepAsBest();
  }

  /** The cell of one of the cheapest moves that are allowed or would give a new best, or -1. */
  private choose(): number {
    const { count, classes, adjacentWeight, allowedFrom, leastAdjacentWeight, candidates, now } = this;
    const { members, size } = this.inConflict;
    const aspired = this.weights ? -NEVER : this.fewest - this.conflicts;
    const first = size > MAX_LOOKS ? this.random.below(size - MAX_LOOKS + 1) : 0;
    let cheapest = NEVER >> 1;
    let ties = 0;
    let scans = 0;
    for (let at = first, end = Math.min(size, first + MAX_LOOKS); at < end; at++) {
      const vertex = members[at];
      const row = vertex * count;
      const own = adjacentWeight[row + classes[vertex]];
      let most = own + cheapest;
      if (leastAdjacentWeight[vertex] > most) continue;
      let least = NEVER;
      adjacentWeight[row + classes[vertex]] = NEVER;
      for (let cell = row; cell < row + count; cell++) {
        const there = adjacentWeight[cell];
        if (there > most && there >= least) continue;
        if (there < least) least = there;
        if (there > most || (allowedFrom[cell] > now && there - own >= aspired)) continue;
        if (there < most) ties = 0;
        most = there;
        candidates[ties++] = cell;
      }
      adjacentWeight[row + classes[vertex]] = own;
      leastAdjacentWeight[vertex] = least;
      cheapest = most - own;
      scans++;
    }
    this.work += 4 + (Math.min(size, MAX_LOOKS) >> 2) + ((scans * count) >> 3);
    return ties === 0 ? -1 : candidates[this.random.below(ties)];
  }

  private move(vertex: number, to: number): void {
    const { count, classes, adjacentWeight, leastAdjacentWeight, inConflict } = this;
    const { starts, items } = this.graph;
    const from = classes[vertex];
    for (let at = starts[vertex], end = starts[vertex + 1]; at < end; at++) {
      const other = items[at];
      const row = other * count;
      const left = --adjacentWeight[row + from];
      adjacentWeight[row + to]++;
      const there = classes[other];
      if (there === from) {
        if (left === 0) inConflict.delete(other);
        continue;
      }
      if (left < leastAdjacentWeight[other]) leastAdjacentWeight[other] = left;
      if (there === to) inConflict.add(other);
    }
    this.conflicts += adjacentWeight[vertex * count + to] - adjacentWeight[vertex * count + from];
    this.settle(vertex, to);
  }

  private moveWeighted(vertex: number, to: number, weights: Int32Array): void {
    const { count, classes, adjacentWeight, leastAdjacentWeight, inConflict } = this;
    const { starts, items } = this.graph;
    const from = classes[vertex];
    for (let at = starts[vertex], end = starts[vertex + 1]; at < end; at++) {
      const other = items[at];
      const row = other * count;
      const left = adjacentWeight[row + from] - weights[at];
      adjacentWeight[row + from] = left;
      adjacentWeight[row + to] += weights[at];
      if (classes[other] === from) {
        this.conflicts--;
        if (left === 0) inConflict.delete(other);
        continue;
      }
      if (left < leastAdjacentWeight[other]) leastAdjacentWeight[other] = left;
      if (classes[other] !== to) continue;
      this.conflicts++;
      inConflict.add(other);
    }
    this.settle(vertex, to);
  }

  private settle(vertex: number, to: number): void {
    const { starts } = this.graph;
    this.classes[vertex] = to;
    this.leastAdjacentWeight[vertex] = 0;
    if (this.adjacentWeight[vertex * this.count + to] === 0) this.inConflict.delete(vertex);
    this.work += (starts[vertex + 1] - starts[vertex]) >> 3;
  }

  /** Adds weight to the conflicts of one vertex. Once much has been added, all of it is halved. */
  private raiseWeights(weights: Int32Array): void {
    const { count, classes, adjacentWeight } = this;
    const { starts, items } = this.graph;
    const vertex = this.inConflict.draw(this.random);
    const own = classes[vertex];
    for (let at = starts[vertex]; at < starts[vertex + 1]; at++) {
      const other = items[at];
      if (classes[other] !== own) continue;
      weights[at]++;
      weights[items.indexOf(vertex, starts[other])]++;
      adjacentWeight[vertex * count + own]++;
      adjacentWeight[other * count + own]++;
      this.addedWeight++;
    }
    this.work += (starts[vertex + 1] - starts[vertex]) >> 3;
    if (this.addedWeight < Math.min(MEAN_ADDED_WEIGHT * items.length, NEVER >> 3)) return;
    for (let at = 0; at < weights.length; at++) weights[at] = (weights[at] + 1) >> 1;
    for (let other = 0; other < classes.length; other++) this.countAdjacentWeight(other);
    this.addedWeight >>= 1;
    this.work += items.length >> 2;
  }

  /** Works out a vertex's row of the table, and returns its adjacent weight in its own class. */
  private countAdjacentWeight(vertex: number): number {
    const { count, classes, adjacentWeight, weights, forbidden } = this;
    const { starts, items } = this.graph;
    const row = vertex * count;
    for (let cell = row; cell < row + count; cell++)
      adjacentWeight[cell] = forbidden === undefined ? 0 : forbidden[cell] * NEVER;
    for (let at = starts[vertex]; at < starts[vertex + 1]; at++)
      adjacentWeight[row + classes[items[at]]] += weights ? weights[at] : 1;
    this.leastAdjacentWeight[vertex] = 0;
    if (adjacentWeight[row + classes[vertex]] > 0) this.inConflict.add(vertex);
    else this.inConflict.delete(vertex);
    return adjacentWeight[row + classes[vertex]];
  }

  private keepAsBest(): void {
    const { members, size } = this.movedSinceBest;
    for (let at = 0; at < size; at++) this.best[members[at]] = this.classes[members[at]];
    this.movedSinceBest.clear();
    this.fewest = this.conflicts;
  }
}
