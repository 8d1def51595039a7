import { Random, type Work, WorkMeter } from "@puzzled/runtime";
import type { Budget, LocalOptions, Outcome, Search } from "../search.js";
import { type Ending, LocalIncumbent, type SearchContext } from "./incumbent.js";

/** The stop is polled after about this much work. */
const SLICE = 20_000;

/** Runs an engine's one long computation in slices, and reports what it has found between them. */
export class LocalSearch implements Search {
  private readonly meter = new WorkMeter(SLICE);
  private readonly incumbent = new LocalIncumbent();
  private readonly computation: Work<Ending>;
  private ending: Ending | undefined;

  constructor(
    private readonly options: LocalOptions,
    engine: (context: SearchContext) => Work<Ending>,
  ) {
    const random = new Random(options.seed, options.workerIndex);
    this.computation = engine({ incumbent: this.incumbent, meter: this.meter, random, options });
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
      // Set-up takes no steps, so the step limit does not end it.
      const isSetUp = incumbent.best !== undefined || incumbent.hasAskedForStep;
      if (isSetUp && incumbent.steps >= incumbent.stepLimit) break;
      meter.sliceEnd = Math.min(until, meter.steps + SLICE);
      const next = this.computation.next();
      if (next.done) this.ending = next.value;
    }
    if (!incumbent.hasNews) return this.ending ?? "paused";
    incumbent.hasNews = false;
    return "solution";
  }

  best(): Int32Array | undefined {
    const values = this.incumbent.best?.slice();
    if (values) this.incumbent.derive(values);
    return values;
  }

  offer(values: Int32Array, cost: number): void {
    if (cost >= this.incumbent.bound) return;
    this.incumbent.bound = cost;
    this.incumbent.offered = values;
  }
}
