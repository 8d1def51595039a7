import type { Random, Work, WorkMeter } from "@puzzled/runtime";
import { crossOver, similarity } from "./crossover.js";

/** Each child first gets this many steps of tabu search, and this many more for each vertex. */
const LEAST_DEPTH = 2000;
const DEPTH_PER_VERTEX = 8;

export interface Individual {
  readonly classes: Int32Array;
  readonly conflicts: number;
}

/** Runs tabu search from a partition for some steps, and returns the best that it met. */
export type Improve = (classes: Int32Array, steps: number) => Work<Individual>;

/** How many generations pass before an earlier best is brought back. */
const CYCLE = 10;

/** Parents that are more similar than this have converged, and the search restarts. */
const CONVERGED = 0.99;

/** When the parents converge, it starts again with tabu searches this much longer. */
const DEEPENING = 1.5;

/**
 * HEAD (Moalic and Gondran, arXiv 1401.2184): two partitions breed by crossover, tabu search improves both children,
 * and the best of the cycle before last returns now and then to keep them apart.
 */
export class HeadSearch {
  private depth: number;
  private parents: readonly Int32Array[] = [];
  private elite: Individual | undefined;
  private olderElite: Int32Array | undefined;
  private generation = 0;

  constructor(
    private readonly size: number,
    private readonly count: number,
    private readonly random: Random,
    private readonly meter: WorkMeter,
    private readonly improve: Improve,
  ) {
    this.depth = LEAST_DEPTH + DEPTH_PER_VERTEX * size;
    this.restart();
  }

  *breed(): Work {
    const { count, random } = this;
    const [mother, father] = this.parents;
    const children: Individual[] = [];
    for (const classes of [crossOver(mother, father, count, random), crossOver(father, mother, count, random)]) {
      if (this.meter.spend(4 * this.size + ((count * count) >> 2))) yield;
      const child = yield* this.improve(classes, this.depth);
      children.push(child);
      if (this.elite === undefined || child.conflicts < this.elite.conflicts) this.elite = child;
    }
    this.parents = children.map(({ classes }) => classes);
    if (++this.generation % CYCLE === 0) {
      this.parents = [this.olderElite ?? this.atRandom(), this.parents[1]];
      this.olderElite = this.elite?.classes;
      this.elite = undefined;
    }
    if (similarity(this.parents[0], this.parents[1], count) < CONVERGED) return;

    this.depth = Math.ceil(this.depth * DEEPENING);
    this.restart();
  }

  private restart(): void {
    this.parents = [this.atRandom(), this.atRandom()];
    this.elite = this.olderElite = undefined;
    this.generation = 0;
  }

  private atRandom(): Int32Array {
    return new Int32Array(this.size).map(() => this.random.below(this.count));
  }
}
