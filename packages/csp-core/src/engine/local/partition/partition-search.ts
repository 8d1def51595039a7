import type { Random, Work, WorkMeter } from "@puzzled/runtime";
import { type Model, UNSET } from "../../model/types.js";
import type { LocalOptions } from "../../search.js";
import { accumulate } from "../adjacency.js";
import type { Ending, LocalIncumbent } from "../incumbent.js";
import { completeGreedily, UNPLACED } from "./greedy.js";
import { HeadSearch, type Individual } from "./head-search.js";
import { PartitionTabu } from "./partition-tabu.js";
import type { PartitionProblem } from "./problem.js";

/**
 * The share of the work for tabu search with edge weights, by worker index. It wins on graphs with hidden structure,
 * and loses on random ones.
 */
const WEIGHTED_SHARES = [0.12, 0, 0.75, 0];

/** The first try at each number of classes is a tabu search of this many steps for each vertex. */
const FIRST_TRY = 20;

/**
 * Without crossover, plain tabu search starts afresh after this much work for each step of that try, then at doubling
 * intervals.
 */
const FIRST_RESTART = 2000;

/**
 * Looks for a partition into as many classes as are allowed, and after each success into one fewer, while that costs
 * less.
 */
export class PartitionSearch {
  private readonly assignment: Int32Array;
  /** The number of classes being tried. */
  private count = 0;

  constructor(
    private readonly model: Model,
    private readonly problem: PartitionProblem,
    private readonly incumbent: LocalIncumbent,
    private readonly random: Random,
    private readonly meter: WorkMeter,
    private readonly options: LocalOptions,
  ) {
    options.reserve(problem.size * (17 * problem.values.length + 100) + 4 * problem.graph.items.length);
    this.assignment = model.min.slice();
  }

  *run(): Work<Ending> {
    const { problem, incumbent, random } = this;
    for (this.count = problem.values.length; ; ) {
      while (this.count > 0 && this.isBeaten()) this.count--;
      if (this.count === 0) return "exhausted";
      const classes = yield* this.greedily(incumbent.offered ?? incumbent.best ?? this.model.start);
      const tabu = new PartitionTabu(problem, this.count, random, false);
      const first = yield* this.improve(tabu, classes, this.count === 1 ? 0 : FIRST_TRY * problem.size);
      if (this.isBeaten()) continue;
      if (this.count === 1) return "gave-up";
      yield* this.persist(tabu, first.classes);
    }
  }

  /** Whether the best solution is at least as cheap as one with this many classes. */
  private isBeaten(): boolean {
    return this.problem.costOf(this.count - 1) >= this.incumbent.bound;
  }

  /** Shares the work between plain tabu search, which `auto` steers by crossover, and the weighted form. */
  private *persist(plain: PartitionTabu, start: Int32Array): Work {
    const { problem, count, random, options } = this;
    const weighted = new PartitionTabu(problem, count, random, true);
    yield* weighted.load(start, this.meter);
    const head = new HeadSearch(problem.size, count, random, this.meter, (classes, steps) =>
      this.improve(plain, classes, steps),
    );
    const weightedShare = WEIGHTED_SHARES[options.workerIndex % WEIGHTED_SHARES.length];
    const steps = FIRST_TRY * problem.size;
    let restartAt = FIRST_RESTART * steps;
    while (!this.isBeaten()) {
      if (weighted.work < weightedShare * (weighted.work + plain.work)) yield* this.advance(weighted, steps);
      else if (options.algorithm === "auto" && !problem.forbidden) yield* head.breed();
      else if (plain.work < restartAt) yield* this.advance(plain, steps);
      else {
        restartAt = 2 * plain.work;
        yield* plain.load(yield* this.greedily(undefined), this.meter);
      }
    }
  }

  /** A partition that follows some values as far as it can. */
  private *greedily(values: Int32Array | undefined): Work<Int32Array> {
    const classes = this.classesOf(values);
    yield* completeGreedily(this.problem, classes, this.count, this.random, this.meter);
    return classes;
  }

  private *improve(tabu: PartitionTabu, classes: Int32Array, steps: number): Work<Individual> {
    yield* tabu.load(classes, this.meter);
    this.report(tabu);
    yield* this.advance(tabu, steps);
    return { classes: tabu.best.slice(), conflicts: tabu.fewest };
  }

  private *advance(tabu: PartitionTabu, steps: number): Work {
    const { incumbent, meter } = this;
    for (const end = incumbent.steps + steps; incumbent.steps < end && !this.isBeaten(); ) {
      const before = tabu.work;
      incumbent.steps += takeSteps(
        tabu,
        Math.min(end, incumbent.stepLimit) - incumbent.steps,
        meter.sliceEnd - meter.steps,
      );
      this.report(tabu);
      meter.steps += tabu.work - before;
      yield;
    }
  }

  private report(tabu: PartitionTabu): void {
    const { incumbent, problem, assignment } = this;
    const { best, fewest } = tabu;
    incumbent.conflicts = tabu.conflicts;
    // Of equally good partitions the latest is kept, because that does not depend on when reports are made.
    if (fewest > incumbent.fewestConflicts) return;
    // A solution may leave classes empty, and is cheapest with those at the end.
    const ranks = new Int32Array(this.count).fill(problem.forbidden ? 1 : 0);
    for (let vertex = 0; vertex < best.length; vertex++) ranks[best[vertex]] |= problem.isVertex[vertex];
    accumulate(ranks);
    const cost = problem.costOf(ranks[this.count - 1] - 1);
    if (fewest === 0 && !incumbent.wants(fewest, cost)) return;
    for (let vertex = 0; vertex < best.length; vertex++) {
      if (problem.isVertex[vertex] === 1) assignment[vertex] = problem.values[ranks[best[vertex]] - 1];
    }
    incumbent.enter(assignment, fewest, cost);
  }

  /** The partition that some values stand for. Where they use too many classes, the smallest are left unplaced. */
  private classesOf(values: Int32Array | undefined): Int32Array {
    const { problem } = this;
    if (problem.forbidden) {
      const { forbidden, values: palette } = problem;
      const indices = new Int32Array(problem.size).map((_, vertex) => palette.indexOf(values?.[vertex] ?? UNSET));
      return indices.map((index, vertex) =>
        index >= 0 && forbidden[vertex * this.count + index] === 0 ? index : UNPLACED,
      );
    }
    const sizes = new Map<number, number>();
    values?.forEach((value, vertex) => {
      if (problem.isVertex[vertex] === 1 && value !== UNSET) sizes.set(value, (sizes.get(value) ?? 0) + 1);
    });
    const kept = [...sizes]
      .sort(([, a], [, b]) => b - a)
      .slice(0, this.count)
      .map(([value]) => value)
      .sort((a, b) => a - b);
    const indices = new Map(kept.map((value, index) => [value, index]));
    return new Int32Array(problem.size).map((_, vertex) => indices.get(values?.[vertex] ?? UNSET) ?? UNPLACED);
  }
}

/** Takes up to `limit` steps, for about `work` or until there is no conflict. Returns how many it took. */
function takeSteps(tabu: PartitionTabu, limit: number, work: number): number {
  const until = tabu.work + Math.max(work, tabu.classes.length);
  let steps = 0;
  for (; steps < limit && tabu.conflicts > 0 && tabu.work < until; steps++) tabu.step();
  return steps;
}
