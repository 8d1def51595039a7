/** The engine as users of the library call it: a ModelSpec goes in, and values come out under their names. */
import { type Cancellable, stopOf } from "@puzzled/runtime";
import { assignmentFrom } from "./engine/check/assignment.js";
import { check as checkAssignment, type Verdict } from "./engine/check/check.js";
import type { CspLimits } from "./engine/limits.js";
import { type NestedValues, valuesByName } from "./engine/model/by-name.js";
import { namedCount } from "./engine/model/names.js";
import type { Model } from "./engine/model/types.js";
import type { Graph } from "./engine/puzzles/graph.js";
import type { SudokuGrid } from "./engine/puzzles/sudoku.js";
import { allSolutions, type Tally } from "./engine/solve/enumerate.js";
import { type Explanation, explainConflict as explain } from "./engine/solve/explain.js";
import { readInTime, uncounted, unexplained, unsolved } from "./engine/solve/interrupted.js";
import { beginRun, type Run, type SearchSettings } from "./engine/solve/options.js";
import { type Progress, type Result, resultOf, solveStream as search } from "./engine/solve/solve.js";
import { compileModel, compilingModel } from "./engine/spec/compile.js";
import { Field } from "./engine/spec/field.js";
import { readIntegers } from "./engine/spec/integers.js";
import { MemoryAccount } from "./engine/spec/memory-account.js";
import type { ModelData, ModelSpec } from "./engine/spec/spec.js";
import { readDimacsFile } from "./formats/dimacs.js";
import * as flatZinc from "./formats/flatzinc/index.js";
import { readModelFile } from "./formats/model-file.js";
import { chooseSudoku, type ListedSudoku, readSudokuFile, type SudokuFormat } from "./formats/sudoku.js";

export interface ReadOptions {
  /** Limits that differ from their defaults. */
  readonly limits?: Partial<CspLimits>;
  /** The encoding of a file's bytes, such as "windows-1250". Default: UTF-8, UTF-16 or Windows-1252, as the bytes show. */
  readonly encoding?: string;
}

/** An aborted `signal` ends the search early. It then returns its best so far, and does not throw. */
export interface SolveOptions extends SearchSettings, ReadOptions, Pick<Cancellable, "signal"> {}

export interface ListOptions extends SolveOptions {
  /** Stop at this many. Default: no limit. */
  readonly maxSolutions?: number;
}

export interface FlatZincOptions
  extends Omit<SolveOptions, "start">,
    Omit<flatZinc.FlatZincOptions, "stop" | "softStop" | "reserve" | "checkpoints" | keyof SolveOptions> {}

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
  return once(spec, options, async (model, run) =>
    named(model, model ? await resultOf(search(model, run)) : unsolved(run)),
  );
}

/** As `solve`, with progress and each better solution before the result. Leaving the loop ends the search. */
export function solveStream(spec: ModelSpec, options: SolveOptions = {}): AsyncGenerator<SolveEvent> {
  return stream(spec, options, async function* (model, run): AsyncGenerator<SolveEvent> {
    for await (const event of model ? search(model, run) : [{ type: "result", result: unsolved(run) } as const]) {
      if (event.type === "progress") {
        const { best: _, ...progress } = event;
        yield progress;
      } else {
        yield event.type === "solution" ? named(model, event) : { type: "result", result: named(model, event.result) };
      }
    }
  });
}

/** Counts the solutions, whatever their cost. */
export function countSolutions(spec: ModelSpec, options: ListOptions = {}): Promise<Tally> {
  const { maxSolutions } = options;
  return once(spec, options, (model, run) =>
    model ? resultOf(allSolutions(model, { ...run, maxSolutions })) : uncounted(run),
  );
}

/** Yields each solution once, whatever its cost, and last the tally, which says whether those were all. */
export function listSolutions(spec: ModelSpec, options: ListOptions = {}): AsyncGenerator<ListEvent> {
  const { maxSolutions } = options;
  return stream(spec, options, async function* (model, run): AsyncGenerator<ListEvent> {
    if (model === undefined) {
      yield { type: "result", result: uncounted(run) };
      return;
    }
    for await (const event of allSolutions(model, { ...run, maxSolutions }))
      yield event.type === "solution" ? named(model, event) : event;
  });
}

/** For a model with no solution, names a minimal set of constraints that conflict. */
export function explainConflict(spec: ModelSpec, options: SolveOptions = {}): Promise<Explanation> {
  return once(spec, options, (model, run) => (model ? explain(model, run) : unexplained(run)));
}

/** Solves the contents of a FlatZinc file. Yields the text that a FlatZinc solver prints, and last a summary. */
export async function* solveFlatZinc(
  contents: Uint8Array | string,
  { signal, ...options }: FlatZincOptions = {},
): AsyncGenerator<flatZinc.FlatZincEvent> {
  for await (const event of flatZinc.solveFlatZinc(contents, { ...options, stop: stopOf({ signal }) })) {
    if (event.type !== "checkpoint") yield event;
  }
}

/** Judges values in the order of a result's. Leave out every derived variable to have those computed. */
export function check(spec: ModelSpec, values: ArrayLike<number>, options: ReadOptions = {}): Verdict {
  const memory = new MemoryAccount(options);
  const model = compileModel(spec, memory);
  return checkAssignment(model, assignmentFrom(model, readIntegers(new Field(values, ["values"]), Int32Array, memory)));
}

/** Reads and validates a model from the contents of a JSON file. Its `data` may be an object, or another file's contents. */
export function readModel(
  contents: Uint8Array | string,
  options: ReadOptions & { readonly data?: ModelData | Uint8Array | string } = {},
): ModelSpec {
  return readModelFile(contents, new MemoryAccount(options), options.encoding, options.data).spec;
}

/** Reads a graph from the contents of a DIMACS file. The warnings tell of what was skipped. */
export function readDimacs(
  contents: Uint8Array | string,
  options: ReadOptions = {},
): { graph: Graph; warnings: string[] } {
  return readDimacsFile(contents, new MemoryAccount(options), options.encoding);
}

/** Reads a sudoku from the contents of a text file. */
export function readSudoku(contents: Uint8Array | string, options: SudokuFormat & ReadOptions = {}): SudokuGrid {
  const { cells, boxWidth } = chooseSudoku(readSudokus(contents, options).sudokus, options.puzzle);
  return { cells, boxWidth };
}

/** Reads every sudoku of a collection. The warnings tell of what was passed over. */
export function readSudokus(
  contents: Uint8Array | string,
  options: SudokuFormat & ReadOptions = {},
): { sudokus: ListedSudoku[]; warnings: string[] } {
  return readSudokuFile(contents, options, new MemoryAccount(options));
}

/** The model is undefined if the run was stopped while it was being read. */
type Task<T> = (model: Model | undefined, run: Run) => T;

async function* stream<E>(spec: ModelSpec, options: SolveOptions, task: Task<AsyncIterable<E>>): AsyncGenerator<E> {
  const { algorithm, seed, threads, steps, timeLimitSeconds, gap, signal, limits } = options;
  const start = options.start && readIntegers(new Field(options.start, ["start"]), Int32Array, new MemoryAccount());
  const run = beginRun({ algorithm, seed, threads, steps, timeLimitSeconds, gap, start, stop: stopOf({ signal }) });
  const model = await readInTime(run, limits, (memory) => compilingModel(spec, memory));
  yield* task(model, run);
}

function once<R>(spec: ModelSpec, options: SolveOptions, task: Task<R | Promise<R>>): Promise<R> {
  return resultOf<R>(
    stream(spec, options, async function* (model, run) {
      yield { type: "result", result: await task(model, run) } as const;
    }),
  );
}

/** Keeps only the declared variables' values, in a copy, so that a caller who changes them cannot disturb the search. */
function named<T extends { values: Int32Array }>(model: Model | undefined, holder: T): T & Assignment {
  if (model === undefined || holder.values.length < model.variableCount) return { ...holder, variables: {} };
  const values = holder.values.slice(0, namedCount(model));
  return { ...holder, values, variables: valuesByName(model.arrays, values) };
}
