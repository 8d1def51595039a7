import { Random } from "@puzzled/runtime";
import { deriveValues } from "../model/evaluate.js";
import type { Model } from "../model/types.js";
import type { Budget, LocalOptions, Outcome, Search } from "../search.js";
import { Ledger } from "./ledger.js";
import { PartitionSearch } from "./partition/partition-search.js";
import { recognizePartition } from "./partition/problem.js";
import { searchWalk } from "./plan.js";
import { inferDefinitions } from "./prepare/infer-definitions.js";
import { narrowDomains } from "./prepare/narrow-domains.js";
import type { Ending, Task } from "./task.js";
import { Walk } from "./walk.js";

/** The stop is polled after about this much work. */
const POLL_WORK = 2000;

/** Runs the engine's one long task in slices, and reports what it has found between them. */
export class LocalSearch implements Search {
  work = 0;
  private readonly ledger = new Ledger();
  private readonly task: Task<Ending>;
  private ending: Ending | undefined;

  constructor(
    private model: Model,
    private readonly options: LocalOptions,
  ) {
    this.task = this.search();
  }

  get steps(): number {
    return this.ledger.steps;
  }

  get conflicts(): number | undefined {
    return this.ledger.conflicts;
  }

  run(budget: Budget): Outcome {
    const { ledger } = this;
    ledger.stepLimit = ledger.steps + budget.steps;
    const until = this.work + budget.work;
    for (let pollAt = 0; this.ending === undefined && this.work < until; ) {
      // Set-up takes no steps, and goes on until there is an assignment to show.
      if (ledger.steps >= ledger.stepLimit && ledger.best !== undefined) break;
      if (this.work >= pollAt) {
        if (this.options.stop.requested) break;
        pollAt = this.work + POLL_WORK;
      }
      const next = this.task.next();
      if (next.done) this.ending = next.value;
      else this.work += 1 + next.value;
    }
    if (!ledger.hasNews) return this.ending ?? "paused";
    ledger.hasNews = false;
    return "solution";
  }

  best(): Int32Array | undefined {
    const values = this.ledger.best?.slice();
    if (values) deriveValues(this.model, values);
    return values;
  }

  offer(values: Int32Array, cost: number): void {
    if (cost >= this.ledger.bound) return;
    this.ledger.bound = cost;
    this.ledger.offered = values;
  }

  private *search(): Task<Ending> {
    const { options, ledger } = this;
    const { algorithm, reserve } = options;
    const random = new Random(options.seed, options.workerIndex);
    this.model = yield* inferDefinitions(yield* narrowDomains(this.model));
    if (algorithm === "auto" || algorithm === "tabu") {
      const problem = yield* recognizePartition(this.model, reserve);
      if (problem) return yield* new PartitionSearch(this.model, problem, ledger, random, options).run();
    }
    const walk = yield* Walk.over(this.model, ledger, random, reserve);
    return yield* searchWalk(walk, options);
  }
}
