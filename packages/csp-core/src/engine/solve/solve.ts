import { isOptimization, type Verdict } from "../check/check.js";
import type { Model } from "../model/types.js";
import type { Algorithm } from "../search.js";
import { givensClash } from "./givens.js";
import { Helpers } from "./helpers.js";
import { Incumbent, type Judged, verified } from "./incumbent.js";
import { beginRun, type Ending, limitReached, type Run, type SolveOptions } from "./options.js";
import { Pacer } from "./pacer.js";
import { Portfolio } from "./portfolio.js";

/** `optimal` and `impossible` are proofs. A problem with no objective and no soft constraints is never more than `found`. */
export type Status = "found" | "optimal" | "impossible" | "not-found";

export interface Result {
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

export interface Progress {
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
  | ({ readonly type: "solution" } & Judged)
  | { readonly type: "result"; readonly result: Result };

const PROGRESS_INTERVAL_SECONDS = 0.1;
/** Until that interval is reached, each report comes this many times later than the one before. */
const PROGRESS_GROWTH = 1.1;
/** Most problems are solved before a thread could start, and the larger the model, the more starting one costs. */
const HELPER_DELAY_SECONDS = 0.25;
const HELPER_DELAY_SECONDS_PER_TERM = 0.5e-6;
const MODEL_BYTES_PER_TERM = 16;

export async function solve(model: Model, options: SolveOptions = {}): Promise<Result> {
  return resultOf(solveStream(model, options));
}

/** Yields progress and each better solution, checked, and last the result. The search waits while its reader does. */
export async function* solveStream(model: Model, options: SolveOptions = {}): AsyncGenerator<SolveEvent> {
  const solver = new Solver(model, beginRun(options));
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

class Solver {
  private readonly incumbent: Incumbent;
  private readonly portfolio: Portfolio;
  private helpers: Helpers | undefined;
  private nextProgressAt = 0;

  constructor(
    private readonly model: Model,
    private readonly run: Run,
  ) {
    this.incumbent = new Incumbent(model);
    this.portfolio = new Portfolio(model, run);
  }

  async *search(): AsyncGenerator<SolveEvent, Ending> {
    const { incumbent, portfolio, run } = this;
    if (run.algorithm === "auto" && givensClash(this.model)) return "finished";
    if (this.model.start !== undefined) incumbent.considerStart();
    if (incumbent.solution !== undefined) yield this.share(incumbent.solution);

    const pacer = new Pacer();
    while (!incumbent.unbeatable) {
      const stepsBefore = portfolio.steps;
      const limit = limitReached(run, stepsBefore);
      if (limit !== undefined) return limit;
      const outcome = portfolio.run({ work: pacer.nextSlice(), steps: run.steps - stepsBefore });
      if (outcome === "exhausted") return "finished";
      if (outcome === "gave-up") return "gave-up";
      if (outcome === "solution") yield* this.receive(portfolio.announced(), { announced: true });
      const isEarlyNews = pacer.rampingUp && portfolio.steps > stepsBefore;
      if (isEarlyNews || run.elapsed() >= this.nextProgressAt || incumbent.unbeatable) yield this.progress();
      if (!pacer.due || incumbent.unbeatable) continue;
      this.startHelpersIfDue();
      await pacer.pause();
      for (const values of this.helpers?.takeSolutions() ?? []) yield* this.receive(values);
    }
    return "finished";
  }

  async conclude(ending: Ending): Promise<Result> {
    const { incumbent, run } = this;
    if (ending !== "finished") {
      const candidates = (await this.helpers?.finish()) ?? [];
      for (const values of [...this.portfolio.candidates(), ...candidates]) incumbent.consider(values);
      if (incumbent.best === undefined) incumbent.considerStart();
    }
    const optimization = isOptimization(this.model);
    const settled = ending === "finished" || incumbent.unbeatable;
    const status = statusOf(incumbent.solution !== undefined, settled, optimization);
    const best = status === "impossible" ? undefined : incumbent.best;
    return {
      status,
      values: best?.values ?? new Int32Array(0),
      verdict: best?.verdict,
      optimization,
      ending: settled ? "finished" : ending,
      algorithm: run.algorithm,
      seed: run.seed,
      steps: this.steps,
      seconds: run.elapsed(),
    };
  }

  close(): void {
    this.helpers?.close();
  }

  private get steps(): number {
    return this.portfolio.steps + (this.helpers?.steps ?? 0);
  }

  private *receive(values: Int32Array | undefined, source?: { announced: boolean }): Generator<SolveEvent> {
    const solution = verified(this.model, values);
    if (this.incumbent.keep(solution)) yield this.share(solution, source);
  }

  private share(solution: Judged, source?: { announced: boolean }): SolveEvent {
    if (!this.incumbent.unbeatable) {
      this.portfolio.offer(solution, source);
      this.helpers?.offer(solution);
    }
    return { type: "solution", ...solution };
  }

  private progress(): SolveEvent {
    const seconds = this.run.elapsed();
    this.nextProgressAt = Math.min(seconds * PROGRESS_GROWTH, seconds + PROGRESS_INTERVAL_SECONDS);
    const { solution, unbeatable } = this.incumbent;
    return {
      type: "progress",
      seconds,
      steps: this.steps,
      conflicts: unbeatable ? 0 : this.portfolio.conflicts,
      cost: solution?.verdict.cost,
      objective: solution?.verdict.objective,
      best: () => solution?.values.slice() ?? this.portfolio.candidates().at(-1),
    };
  }

  private startHelpersIfDue(): void {
    const { model, portfolio, run } = this;
    if (this.helpers !== undefined || run.threads === 1 || !portfolio.searchingLocally) return;
    if (run.elapsed() < HELPER_DELAY_SECONDS + portfolio.size * HELPER_DELAY_SECONDS_PER_TERM) return;
    if (model.constraints.some(({ kind }) => kind === "function")) return;
    this.helpers = new Helpers(model, run, portfolio.localBytes + portfolio.size * MODEL_BYTES_PER_TERM);
    if (this.helpers.count > 0) portfolio.relieveLocalSearch();
    if (this.incumbent.solution !== undefined) this.helpers.offer(this.incumbent.solution);
  }
}

export function statusOf(solved: boolean, settled: boolean, optimization: boolean): Status {
  if (!solved) return settled ? "impossible" : "not-found";
  return settled && optimization ? "optimal" : "found";
}
