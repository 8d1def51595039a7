import { Random, type Work, WorkMeter } from "@puzzled/runtime";
import { deriveValues } from "../model/evaluate.js";
import type { Model } from "../model/types.js";
import type { Budget, LocalOptions, Outcome, Search } from "../search.js";
import { type Ending, LocalIncumbent } from "./incumbent.js";
import { PartitionSearch } from "./partition/partition-search.js";
import { recognizePartition } from "./partition/problem.js";
import { inferDefinitions } from "./presolve/infer-definitions.js";
import { narrowDomains } from "./presolve/narrow-domains.js";
import { searchInRounds } from "./rounds.js";
import { Trajectory } from "./trajectory.js";

/** The stop is polled after about this much work. */
const SLICE = 20_000;

/** Runs the engine's one long task in slices, and reports what it has found between them. */
export class LocalSearch implements Search {
  private readonly meter = new WorkMeter(SLICE);
  private readonly incumbent = new LocalIncumbent();
  private readonly task: Work<Ending>;
  private ending: Ending | undefined;

  constructor(
    private model: Model,
    private readonly options: LocalOptions,
  ) {
    this.task = this.search();
  }

  get work(): number {
    return this.meter.steps;
  }

  get steps(): number {
    return this.incumbent.steps;
  }

  get conflicts(): number | undefined {
    return this.incumbent.conflicts;
  }

  run(budget: Budget): Outcome {
    const { incumbent, meter } = this;
    incumbent.stepLimit = incumbent.steps + budget.steps;
    const until = meter.steps + budget.work;
    while (this.ending === undefined && meter.steps < until && !this.options.stop.requested) {
      // Set-up takes no steps, and goes on until there is an assignment to show.
      if (incumbent.steps >= incumbent.stepLimit && incumbent.best !== undefined) break;
      meter.sliceEnd = Math.min(until, meter.steps + SLICE);
      const next = this.task.next();
      if (next.done) this.ending = next.value;
    }
    if (!incumbent.hasNews) return this.ending ?? "paused";
    incumbent.hasNews = false;
    return "solution";
  }

  best(): Int32Array | undefined {
    const values = this.incumbent.best?.slice();
    if (values) deriveValues(this.model, values);
    return values;
  }

  offer(values: Int32Array, cost: number): void {
    if (cost >= this.incumbent.bound) return;
    this.incumbent.bound = cost;
    this.incumbent.offered = values;
  }

  private *search(): Work<Ending> {
    const { options, incumbent, meter } = this;
    const { algorithm, reserve } = options;
    const random = new Random(options.seed, options.workerIndex);
    this.model = yield* inferDefinitions(yield* narrowDomains(this.model, meter), meter);
    if (algorithm === "auto" || algorithm === "tabu") {
      const problem = yield* recognizePartition(this.model, meter, reserve);
      if (problem) return yield* new PartitionSearch(this.model, problem, incumbent, random, meter, options).run();
    }
    const trajectory = yield* Trajectory.over(this.model, incumbent, random, meter, reserve);
    return yield* searchInRounds(trajectory, options);
  }
}
