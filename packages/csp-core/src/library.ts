/** The engine as users of the library call it: a ModelSpec goes in, and values come out under their names. */
import { Stop } from "@puzzled/rpc/core";
import { assignmentFrom } from "./check/assignment.js";
import { check as checkAssignment, type Verdict } from "./check/check.js";
import * as flatZinc from "./flatzinc/index.js";
import { readDimacsFile } from "./formats/dimacs.js";
import { readModelFile } from "./formats/model-file.js";
import { readSudokuFile, type SudokuFormat } from "./formats/sudoku.js";
import type { CspLimits } from "./limits.js";
import { type NestedValues, valuesByName } from "./model/by-name.js";
import { namedCount } from "./model/names.js";
import type { Model } from "./model/types.js";
import type { Graph } from "./puzzles/graph.js";
import type { SudokuGrid } from "./puzzles/sudoku.js";
import { allSolutions, type Tally } from "./solve/enumerate.js";
import { type Explanation, explainConflict as explain } from "./solve/explain.js";
import { beginRun, type Run, type SearchSettings } from "./solve/options.js";
import { type Progress, type Result, resultOf, solveStream as search } from "./solve/solve.js";
import { readInTime, uncounted, unexplained, unsolved } from "./solve/unread.js";
import { compileModel } from "./spec/compile.js";
import { Field } from "./spec/field.js";
import { Meter } from "./spec/meter.js";
import type { ModelSpec } from "./spec/spec.js";

export interface ReadOptions {
  /** Limits that differ from their defaults. */
  readonly limits?: Partial<CspLimits>;
}

export interface SolveOptions extends SearchSettings, ReadOptions {
  /** Ends the search early. It then returns its best so far, and does not throw. */
  readonly signal?: AbortSignal;
}

export interface ListOptions extends SolveOptions {
  /** Stop at this many. Default: no limit. */
  readonly maxSolutions?: number;
}

export interface FlatZincOptions
  extends SolveOptions,
    Omit<flatZinc.FlatZincOptions, "stop" | "reserve" | keyof SolveOptions> {}

export interface Assignment {
  /** The model's variables in order, each array row by row. */
  readonly values: Int32Array;
  /** The same values by name, with arrays nested. */
  readonly variables: Record<string, NestedValues>;
}

export interface Solution extends Assignment {
  readonly verdict: Verdict;
}

export type SolveResult = Result & Assignment;

export type SolveEvent =
  | ({ readonly type: "progress" } & Progress)
  | ({ readonly type: "solution" } & Solution)
  | { readonly type: "result"; readonly result: SolveResult };

export type ListEvent =
  ({ readonly type: "solution" } & Solution) | { readonly type: "result"; readonly result: Tally };

/** Searches until the question is settled or a limit is reached. Bad input is an InputError; an unsolved model is not. */
export function solve(spec: ModelSpec, options: SolveOptions = {}): Promise<SolveResult> {
  return resultOf(solveStream(spec, options));
}

/** As `solve`, with progress and each better solution before the result. Leaving the loop ends the search. */
export async function* solveStream(spec: ModelSpec, options: SolveOptions = {}): AsyncGenerator<SolveEvent> {
  const { model, run } = begin(spec, options);
  if (model === undefined) {
    yield { type: "result", result: { ...unsolved(run), variables: {} } };
    return;
  }
  for await (const event of search(model, run)) {
    if (event.type === "progress") {
      const { best: _, ...progress } = event;
      yield progress;
    } else if (event.type === "solution") {
      yield { ...event, ...declared(model, event.values) };
    } else {
      yield { type: "result", result: { ...event.result, ...declared(model, event.result.values) } };
    }
  }
}

/** Counts the solutions, whatever their cost. */
export async function countSolutions(spec: ModelSpec, options: ListOptions = {}): Promise<Tally> {
  const { model, run } = begin(spec, options);
  return model === undefined
    ? uncounted(run)
    : resultOf(allSolutions(model, { ...run, maxSolutions: options.maxSolutions }));
}

/** Yields each solution once, whatever its cost, and last the tally, which says whether those were all. */
export async function* listSolutions(spec: ModelSpec, options: ListOptions = {}): AsyncGenerator<ListEvent> {
  const { model, run } = begin(spec, options);
  if (model === undefined) {
    yield { type: "result", result: uncounted(run) };
    return;
  }
  for await (const event of allSolutions(model, { ...run, maxSolutions: options.maxSolutions })) {
    yield event.type === "solution" ? { ...event, ...declared(model, event.values) } : event;
  }
}

/** For a model with no solution, names a minimal set of constraints that conflict. */
export async function explainConflict(spec: ModelSpec, options: SolveOptions = {}): Promise<Explanation> {
  const { model, run } = begin(spec, options);
  return model === undefined ? unexplained(run) : explain(model, run);
}

/** Solves the contents of a FlatZinc file. Yields the text that a FlatZinc solver prints, and last a summary. */
export function solveFlatZinc(
  contents: Uint8Array | string,
  { signal, ...options }: FlatZincOptions = {},
): AsyncGenerator<flatZinc.FlatZincEvent> {
  return flatZinc.solveFlatZinc(contents, { ...options, stop: Stop.on(signal) });
}

/** Judges values in the order of a result's. Leave out every derived variable to have those computed. */
export function check(spec: ModelSpec, values: ArrayLike<number>, options: ReadOptions = {}): Verdict {
  const model = compileModel(spec, new Meter(options));
  return checkAssignment(model, assignmentFrom(model, new Field(values, ["values"]).integers()));
}

/** Reads and validates a model from the contents of a JSON file. */
export function readModel(contents: Uint8Array | string, options: ReadOptions = {}): ModelSpec {
  return readModelFile(contents, new Meter(options)).spec;
}

/** Reads a graph from the contents of a DIMACS file. The warnings tell of what was skipped. */
export function readDimacs(
  contents: Uint8Array | string,
  options: ReadOptions = {},
): { graph: Graph; warnings: string[] } {
  return readDimacsFile(contents, new Meter(options));
}

/** Reads a sudoku from the contents of a text file. */
export function readSudoku(contents: Uint8Array | string, options: SudokuFormat & ReadOptions = {}): SudokuGrid {
  return readSudokuFile(contents, options, new Meter(options));
}

function begin(spec: ModelSpec, options: SolveOptions): { model: Model | undefined; run: Run } {
  const { algorithm, seed, threads, steps, timeLimitSeconds, signal, limits } = options;
  const run = beginRun({ algorithm, seed, threads, steps, timeLimitSeconds, stop: Stop.on(signal) });
  return { model: readInTime(run, limits, (meter) => compileModel(spec, meter)), run };
}

/** A copy, so that a caller who changes it cannot disturb the search. */
function declared(model: Model, all: Int32Array): Assignment {
  const values = all.slice(0, namedCount(model));
  return { values, variables: values.length === 0 ? {} : valuesByName(model.arrays, values) };
}
