import type { Verdict } from "../check/check.js";
import type { Model } from "../model/types.js";
import type { Algorithm } from "../search.js";
import { givensClash } from "./givens.js";
import { type Bounds, type CheckedAssignment, Incumbent, verified } from "./incumbent.js";
import { beginRun, type Ending, limitReached, type Run, type SolveOptions } from "./options.js";
import { Pacer } from "./pacer.js";
import { Portfolio } from "./portfolio.js";
import { withGivenStart } from "./start.js";
import { WorkerThreads } from "./worker-threads.js";

/** `optimal` and `impossible` are proofs. A problem with no objective and no soft constraints is never more than `found`. */
export type Status = "found" | "optimal" | "impossible" | "not-found";

export interface Result extends Bounds {
  readonly status: Status;
  /** The best assignment, which with `not-found` is the nearest miss. Empty with `impossible`. */
  readonly values: Int32Array;
  /** The checker's judgement of the values, if there are any. */
  readonly verdict: Verdict | undefined;
  /** Whether the model has an objective or soft constraints. */
  readonly optimization: boolean;
  readonly ending: Ending;
  readonly algorithm: Algorithm;
  readonly seed: number;
  /** Moves and branches tried, on all threads. */
  readonly steps: number;
  readonly seconds: number;
}

export interface Progress extends Bounds {
  readonly seconds: number;
  readonly steps: number;
  /** How badly local search's current assignment breaks the hard constraints, by its own measure. */
  readonly conflicts: number | undefined;
  /** Those of the best solution so far. */
  readonly cost: number | undefined;
  readonly objective: number | undefined;
}

export type SolveEvent =
  /** `best` copies the best assignment so far. Call it before asking for the next event, or not at all. */
  | ({ readonly type: "progress"; best(): Int32Array | undefined } & Progress)
  | ({ readonly type: "solution" } & CheckedAssignment)
  | { readonly type: "result"; readonly result: Result };

const PROGRESS_INTERVAL_SECONDS = 0.1;
/** Until that interval is reached, each report comes this many times later than the one before. */
const PROGRESS_GROWTH = 1.1;
/** Most problems are solved before a thread could start, and the larger the model, the more starting one costs. */
const WORKER_DELAY_SECONDS = 0.25;
const WORKER_DELAY_SECONDS_PER_TERM = 0.5e-6;
const MODEL_BYTES_PER_TERM = 16;
/** A worker may use what this thread's searches have reserved when it starts, and this much more as they grow. */
const WORKER_GROWTH_BYTES = 32 * 2 ** 20;

export async function solve(model: Model, options: SolveOptions = {}): Promise<Result> {
  return resultOf(solveStream(model, options));
}

/** Yields progress and each better solution, checked, and last the result. The search waits while its reader does. */
export async function* solveStream(model: Model, options: SolveOptions = {}): AsyncGenerator<SolveEvent> {
  const run = beginRun(options);
  const solver = new Solver(run.start === undefined ? model : withGivenStart(model, run.start), run);
  try {
    const ending = yield* solver.search();
    yield { type: "result", result: await solver.conclude(ending) };
  } finally {
    solver.close();
  }
}

export async function resultOf<R>(
  events: AsyncIterable<{ type: "progress" | "solution" } | { type: "result"; result: R }>,
): Promise<R> {
  for await (const event of events) if (event.type === "result") return event.result;
  throw new Error("the search ended without a result");
}

/** Runs one portfolio on this thread and others on worker threads, and keeps the best solution and bound of them all. */
class Solver {
  private readonly incumbent: Incumbent;
  private readonly portfolio: Portfolio;
  private workers: WorkerThreads | undefined;
  private nextProgressAt = 0;

  constructor(
    private readonly model: Model,
    private readonly run: Run,
  ) {
    this.incumbent = new Incumbent(model);
    this.portfolio = new Portfolio(model, { ...run, workerIndex: 0 });
    this.portfolio.offerBound(this.incumbent.lowerBound);
  }

  async *search(): AsyncGenerator<SolveEvent, Ending> {
    const { incumbent, portfolio, run } = this;
    if (run.algorithm === "auto" && givensClash(this.model)) incumbent.raiseBound(Infinity);
    else if (this.model.start !== undefined) incumbent.considerStart();
    if (incumbent.solution !== undefined) yield this.share(incumbent.solution);

    const pacer = new Pacer();
    while (!incumbent.settled) {
      const stepsBefore = portfolio.steps;
      const limit = limitReached(run, stepsBefore) ?? this.goodEnough();
      if (limit !== undefined) return limit;
      const outcome = portfolio.run({ work: pacer.nextSlice(), steps: run.steps - stepsBefore });
      if (outcome === "gave-up") return "gave-up";
      if (outcome === "solution") yield* this.receive(portfolio.best());
      incumbent.raiseBound(portfolio.bound);
      if (outcome === "exhausted") break;
      const isEarlyNews = pacer.rampingUp && portfolio.steps > stepsBefore;
      if (isEarlyNews || run.elapsed() >= this.nextProgressAt || incumbent.settled) yield this.progress();
      if (!pacer.due || incumbent.settled) continue;
      this.startWorkersIfDue();
      this.workers?.update(incumbent.solution, incumbent.lowerBound);
      await pacer.pause();
      for (const values of this.workers?.takeSolutions() ?? []) yield* this.receive(values);
      incumbent.raiseBound(this.workers?.bound ?? -Infinity);
      portfolio.offerBound(incumbent.lowerBound);
    }
    return "finished";
  }

  async conclude(ending: Ending): Promise<Result> {
    const { incumbent, run } = this;
    if (ending !== "finished") {
      const candidates = (await this.workers?.finish()) ?? [];
      for (const values of [...this.portfolio.candidates(), ...candidates]) incumbent.consider(values);
      if (incumbent.best === undefined) incumbent.considerStart();
      incumbent.raiseBound(this.workers?.bound ?? -Infinity);
    }
    const { optimization, settled } = incumbent;
    const status = statusOf(incumbent.solution !== undefined, settled, optimization);
    const best = status === "impossible" ? undefined : incumbent.best;
    return {
      status,
      values: best?.values ?? new Int32Array(0),
      verdict: best?.verdict,
      optimization,
      ...incumbent.bounds,
      ending: settled ? "finished" : ending,
      algorithm: run.algorithm,
      seed: run.seed,
      steps: this.steps,
      seconds: run.elapsed(),
    };
  }

  close(): void {
    this.workers?.close();
  }

  private get steps(): number {
    return this.portfolio.steps + (this.workers?.steps ?? 0);
  }

  /** Why an optimisation should settle for the solution that it has, if it should. */
  private goodEnough(): Ending | undefined {
    const { incumbent, run } = this;
    if (incumbent.solution === undefined) return undefined;
    if ((incumbent.bounds.gap ?? Infinity) <= run.gap) return "gap-limit";
    if (run.softStop?.cancelled) return "stopped";
    return run.softStop?.expired ? "time-limit" : undefined;
  }

  private *receive(values: Int32Array | undefined): Generator<SolveEvent> {
    const solution = verified(this.model, values);
    if (this.incumbent.keep(solution)) yield this.share(solution);
  }

  private share(solution: CheckedAssignment): SolveEvent {
    if (!this.incumbent.settled) this.portfolio.offer(solution.values, solution.verdict.cost);
    return { type: "solution", ...solution };
  }

  private progress(): SolveEvent {
    const seconds = this.run.elapsed();
    this.nextProgressAt = Math.min(seconds * PROGRESS_GROWTH, seconds + PROGRESS_INTERVAL_SECONDS);
    const { solution, settled, bounds } = this.incumbent;
    return {
      type: "progress",
      seconds,
      steps: this.steps,
      conflicts: settled && solution !== undefined ? 0 : this.portfolio.conflicts,
      cost: solution?.verdict.cost,
      objective: solution?.verdict.objective,
      ...bounds,
      best: () => solution?.values.slice() ?? this.portfolio.candidates().at(-1),
    };
  }

  private startWorkersIfDue(): void {
    const { model, portfolio, run } = this;
    const { size, annotated } = portfolio.profile;
    if (this.workers !== undefined || run.threads === 1) return;
    if (run.elapsed() < WORKER_DELAY_SECONDS + size * WORKER_DELAY_SECONDS_PER_TERM) return;
    // Until a search has taken a step, its set-up has not shown how much memory a thread needs.
    if (portfolio.steps === 0 && portfolio.conflicts === undefined) return;
    // A function cannot be sent to a thread, and a fixed search would be the same on each.
    if (model.constraints.some(({ kind }) => kind === "function")) return;
    if (run.algorithm === "complete" && annotated && !run.freeSearch) return;
    const bytes = portfolio.reservedBytes + size * MODEL_BYTES_PER_TERM + WORKER_GROWTH_BYTES;
    this.workers = new WorkerThreads(model, run, bytes);
    if (this.workers.count > 0) portfolio.relieve();
  }
}

export function statusOf(solved: boolean, settled: boolean, optimization: boolean): Status {
  if (!solved) return settled ? "impossible" : "not-found";
  return settled && optimization ? "optimal" : "found";
}
