import { type Work, WorkMeter } from "@puzzled/runtime";
import type { Budget, Outcome, Search, SearchOptions } from "../search.js";

/** The stop is polled after about this much work. */
const SLICE = 50_000;

/** A search that mainly proves a lower bound, written as one long task. It takes no steps, and gives up when the task ends. */
export abstract class BoundSearch implements Search {
  readonly steps = 0;
  readonly conflicts = undefined;
  bound = -Infinity;
  protected readonly meter = new WorkMeter(SLICE);
  protected incumbent: { values: Int32Array; cost: number } | undefined;
  /** Set by the task when it has put a solution of its own in `incumbent`. */
  protected hasNews = false;
  private task: Work | undefined;
  private finished = false;

  constructor(protected readonly options: SearchOptions) {}

  get work(): number {
    return this.meter.steps;
  }

  run(budget: Budget): Outcome {
    const { meter } = this;
    this.task ??= this.prove();
    const until = meter.steps + budget.work;
    while (!this.finished && !this.hasNews && meter.steps < until && !this.options.stop.requested) {
      meter.sliceEnd = Math.min(until, meter.steps + SLICE);
      this.finished = this.task.next().done === true;
    }
    if (this.hasNews) {
      this.hasNews = false;
      return "solution";
    }
    if (this.bound === Infinity) return "exhausted";
    return this.finished ? "gave-up" : "paused";
  }

  best(): Int32Array | undefined {
    return this.incumbent?.values.slice();
  }

  offer(values: Int32Array, cost: number): void {
    if (cost < (this.incumbent?.cost ?? Infinity)) this.incumbent = { values, cost };
  }

  protected abstract prove(): Work;
}
