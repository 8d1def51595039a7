import { quote } from "@puzzled/runtime";
import { check } from "../../engine/check/check.js";
import type { CspLimits } from "../../engine/limits.js";
import { MAX_VALUE, type Model } from "../../engine/model/types.js";
import { allSolutions } from "../../engine/solve/enumerate.js";
import { type CheckedAssignment, NO_BOUNDS } from "../../engine/solve/incumbent.js";
import { readInTime } from "../../engine/solve/interrupted.js";
import {
  beginRun,
  type Ending,
  limitReached,
  type Run,
  requireBudget,
  type SolveOptions,
} from "../../engine/solve/options.js";
import { type Status, solveStream, statusOf } from "../../engine/solve/solve.js";
import { withStart } from "../../engine/solve/start.js";
import { formatSolution, formatStatistics, MARKERS } from "./output.js";
import { readingFlatZinc } from "./read.js";
import type { Translation } from "./translate/translate.js";

/** Each option that stands for one of FlatZinc's standard flags names it. The time limit includes reading the file. */
export interface FlatZincOptions extends SolveOptions {
  /** `-a`: every solution, or in an optimisation each better one. Default: false. */
  readonly allSolutions?: boolean;
  /** `-n`: up to this many solutions. It has no effect on an optimisation. Default: 1, or with `allSolutions` no limit. */
  readonly maxSolutions?: number;
  /** `-i`: each better solution of an optimisation, and not only the last. Default: false. */
  readonly intermediate?: boolean;
  /** `-f`: the complete algorithm may depart from the search annotations, as `auto` always may. Default: false. */
  readonly freeSearch?: boolean;
  /** `-s`: end the output with statistics. Default: false. */
  readonly statistics?: boolean;
  /** `-v`: yield `log` events. Default: false. */
  readonly verbose?: boolean;
  /** The encoding of a file's bytes. Default: UTF-8, UTF-16 or Windows-1252, as the bytes show. */
  readonly encoding?: string;
  /** Yield a `checkpoint` for each better solution of an optimisation, whose values `start` accepts. Default: false. */
  readonly checkpoints?: boolean;
  /** Limits that differ from their defaults. */
  readonly limits?: Partial<CspLimits>;
}

export interface FlatZincSummary {
  readonly status: Status;
  readonly ending: Ending;
  /** How many solutions the output holds. */
  readonly solutionCount: number;
  /** That of the last solution, in an optimisation. */
  readonly objective: number | undefined;
  /** As in a solve's result. Undefined too when a variable's range had to be cut, since nothing is proved then. */
  readonly bound: number | undefined;
  readonly gap: number | undefined;
  readonly seed: number;
  readonly steps: number;
  readonly seconds: number;
}

export type FlatZincEvent =
  /** `output` is whole lines for standard output, in FlatZinc's protocol. The others are one line each, with no line end. */
  | { readonly type: "output" | "warning" | "log"; readonly text: string }
  | { readonly type: "result"; readonly result: FlatZincSummary };

/** The values are those of the translated model's variables, and mean nothing outside it. */
export type CheckpointEvent = { readonly type: "checkpoint" } & CheckedAssignment;

/** How a search ended. `exhausted` says that the model has no further, or no better, solution. */
interface Outcome {
  readonly ending: Ending;
  readonly exhausted: boolean;
  readonly steps: number;
  readonly bound?: number;
  readonly gap?: number;
}

const LOG_INTERVAL_SECONDS = 1;

/** Solves a FlatZinc file. Yields what a FlatZinc solver prints, and last a summary. */
export async function* solveFlatZinc(
  file: Uint8Array | string,
  options: FlatZincOptions = {},
): AsyncGenerator<FlatZincEvent | CheckpointEvent> {
  const run = beginRun(options);
  requireBudget("maxSolutions", options.maxSolutions ?? 1);
  const translation = await readInTime(run, options.limits, (memory) =>
    readingFlatZinc(file, memory, options.encoding),
  );
  if (translation === undefined) {
    const ending = limitReached(run, 0) ?? "stopped";
    const facts = { solutionCount: 0, objective: undefined, seed: run.seed, steps: 0, seconds: run.elapsed() };
    yield { type: "output", text: MARKERS.unknown };
    yield { type: "result", result: { status: "not-found", ending, bound: undefined, gap: undefined, ...facts } };
    return;
  }
  yield* new FlatZincRun(translation, run, options).events();
}

class FlatZincRun {
  private readonly readSeconds: number;
  private solutionCount = 0;
  private last: CheckedAssignment | undefined;

  constructor(
    private readonly translation: Translation,
    private readonly run: Run,
    private readonly options: FlatZincOptions,
  ) {
    this.readSeconds = run.elapsed();
  }

  async *events(): AsyncGenerator<FlatZincEvent | CheckpointEvent> {
    const { model } = this.translation;
    const { allSolutions, maxSolutions = allSolutions ? Infinity : 1 } = this.options;
    const { variableCount, definitions, constraints } = model;
    yield* this.log(
      `read ${variableCount} variables (${definitions.length} derived), ${constraints.length} constraints`,
    );
    const listing = model.objective === undefined && maxSolutions > 1;
    yield* this.conclude(yield* listing ? this.list(maxSolutions) : this.solve());
  }

  /** The run's stop already holds the time limit. */
  private get searchOptions(): SolveOptions {
    const { algorithm, freeSearch } = this.run;
    const gap = provesBounds(this.translation) ? this.run.gap : 0;
    // `auto` begins with the annotated search and keeps it going, but it would be a poor portfolio with no other.
    return {
      ...this.run,
      timeLimitSeconds: Infinity,
      start: undefined,
      gap,
      freeSearch: freeSearch || algorithm === "auto",
      completeFirst: true,
    };
  }

  private async *list(maxSolutions: number): AsyncGenerator<FlatZincEvent, Outcome> {
    for await (const event of allSolutions(this.translation.model, { ...this.searchOptions, maxSolutions })) {
      if (event.type === "solution") yield this.print(event);
      else return { ...event.result, exhausted: event.result.exact };
    }
    throw new Error("the listing ended without a tally");
  }

  private async *solve(): AsyncGenerator<FlatZincEvent | CheckpointEvent, Outcome> {
    const { allSolutions, intermediate, checkpoints } = this.options;
    let nextLogAt = LOG_INTERVAL_SECONDS;
    for await (const event of solveStream(yield* this.modelWithStart(), this.searchOptions)) {
      if (event.type === "solution") {
        const { objective } = event.verdict;
        if (objective !== undefined) yield* this.log(`found the objective ${objective}`);
        if (allSolutions || intermediate) yield this.print(event);
        if (checkpoints && objective !== undefined) yield { ...event, type: "checkpoint" };
      } else if (event.type === "result") {
        const { status, values, verdict } = event.result;
        if (verdict?.feasible && verdict.cost !== this.last?.verdict.cost) yield this.print({ values, verdict });
        return { ...event.result, exhausted: status === "optimal" || status === "impossible" };
      } else if (event.seconds >= nextLogAt) {
        nextLogAt = event.seconds + LOG_INTERVAL_SECONDS;
        yield* this.log(`${event.steps} steps`);
      }
    }
    throw new Error("the search ended without a result");
  }

  /** A start is a checkpoint, which may have come from a release that translated the file differently. */
  private *modelWithStart(): Generator<FlatZincEvent, Model> {
    const { model } = this.translation;
    if (this.run.start === undefined) return model;
    const values = Int32Array.from(this.run.start);
    if (values.length === model.variableCount && check(model, values).feasible) return withStart(model, values);
    yield { type: "warning", text: "the start is no checkpoint of this model, and was ignored" };
    return model;
  }

  private print(solution: CheckedAssignment): FlatZincEvent {
    this.solutionCount++;
    this.last = solution;
    return { type: "output", text: formatSolution(this.translation.outputs, solution.values) };
  }

  private *log(text: string): Generator<FlatZincEvent> {
    if (this.options.verbose) yield { type: "log", text: `${this.run.elapsed().toFixed(3)} s: ${text}` };
  }

  private *conclude(outcome: Outcome): Generator<FlatZincEvent> {
    const { ending, exhausted, steps } = outcome;
    const { solutionCount, run } = this;
    const { model } = this.translation;
    const objective = this.last?.verdict.objective;
    const { proved, caveat } = exhausted ? judgeProof(this.translation, objective) : { proved: false };
    const { bound, gap } = proved || provesBounds(this.translation) ? outcome : NO_BOUNDS;
    if (caveat !== undefined) yield { type: "warning", text: caveat };
    yield* this.log(`ended (${ending}) after ${steps} steps`);

    if (solutionCount === 0) yield { type: "output", text: proved ? MARKERS.unsatisfiable : MARKERS.unknown };
    else if (proved) yield { type: "output", text: MARKERS.complete };
    const seconds = run.elapsed();
    if (this.options.statistics) {
      const text = formatStatistics({
        initTime: roundTime(this.readSeconds),
        solveTime: roundTime(seconds - this.readSeconds),
        nSolutions: solutionCount,
        objective,
        objectiveBound: bound,
        gap,
        variables: model.variableCount,
        propagators: model.constraints.length + model.definitions.length,
        nodes: steps,
        randomSeed: run.seed,
      });
      yield { type: "output", text };
    }
    const status = statusOf(solutionCount > 0, proved, model.objective !== undefined);
    yield {
      type: "result",
      result: { status, ending, solutionCount, objective, bound, gap, seed: run.seed, steps, seconds },
    };
  }
}

/** Whether the model holds every value of the program that could beat a solution. */
function provesBounds({ truncated, isOptimumBounded }: Translation): boolean {
  return truncated.length === 0 && isOptimumBounded;
}

/** Whether a proof about the model also holds for the program, whose integers may be wider. */
function judgeProof(translation: Translation, objective: number | undefined): { proved: boolean; caveat?: string } {
  const { truncated, unbounded, isOptimumBounded } = translation;
  const searched = `only values within ±${MAX_VALUE} were searched`;
  if (truncated.length > 0) {
    return { proved: false, caveat: `nothing is proved: ${quote(truncated[0])} has a wider domain, and ${searched}` };
  }
  if (unbounded.length === 0 || (isOptimumBounded && objective !== undefined)) return { proved: true };
  const cause = `${quote(unbounded[0])} lacks a bound, and ${searched}`;
  return Math.abs(objective ?? 0) > MAX_VALUE / 2
    ? { proved: false, caveat: `the objective may be unbounded: ${cause}` }
    : { proved: true, caveat: cause };
}

function roundTime(seconds: number): number {
  return Number(seconds.toFixed(3));
}
