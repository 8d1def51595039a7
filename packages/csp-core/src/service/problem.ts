/** Turns a Problem message into a model and a layout. */
import type { Coloring, MagicSquare, Problem, Queens, Sudoku } from "@puzzled/api/csp";
import { InputError, PuzzledError, type Work } from "@puzzled/runtime";
import type { Model } from "../engine/model/types.js";
import { anyColoring, coloring } from "../engine/puzzles/coloring.js";
import { SimpleGraph } from "../engine/puzzles/graph.js";
import { magicSquare } from "../engine/puzzles/magic-square.js";
import { queens } from "../engine/puzzles/queens.js";
import { sudoku, sudokuShape } from "../engine/puzzles/sudoku.js";
import { compilingModel } from "../engine/spec/compile.js";
import { Field } from "../engine/spec/field.js";
import { BYTES, type MemoryAccount } from "../engine/spec/memory-account.js";
import type { ModelSpec } from "../engine/spec/spec.js";
import { readDimacsFile, selfLoopWarning } from "../formats/dimacs.js";
import { chooseSudoku, type ListedSudoku, readSudokuFile } from "../formats/sudoku.js";
import type { Layout } from "../render/layout.js";
import { specOf } from "./model-message.js";

export interface LoadedProblem {
  readonly model: Model;
  readonly layout: Layout;
  readonly warnings: string[];
}

/**
 * To `check` an assignment, a model must not rule out any for being worse than what the search begins with. To `draw` one, the
 * variables are enough.
 */
export type Purpose = "search" | "check" | "draw";

type Reader = (memory: MemoryAccount) => Work<LoadedProblem>;

type Puzzle = Omit<LoadedProblem, "model"> & { readonly spec: ModelSpec };

/** A model file's reader brings a JSON parser with it, so it is loaded only for a problem that is one. */
export async function readerFor(problem: Problem | undefined, purpose: Purpose = "search"): Promise<Reader> {
  const kind = problem?.kind ?? { case: undefined };
  const encoding = problem?.encoding;
  if (problem?.modelData.case !== undefined && kind.case !== "model" && kind.case !== "modelFile") {
    throw new InputError("BAD_PUZZLE", "data goes only with a model or a model file", { field: "problem.data" });
  }
  switch (kind.case) {
    case "model":
    case "modelFile":
      return ownModelReader(kind, problem?.modelData ?? { case: undefined }, encoding);
    case "queens":
      return readyMade("problem.queens", purpose, (meter) => queensPuzzle(kind.value, meter));
    case "magicSquare":
      return readyMade("problem.magicSquare", purpose, (meter) => magicPuzzle(kind.value, meter));
    case "sudoku":
      return readyMade("problem.sudoku", purpose, (meter) => sudokuPuzzle(kind.value, meter, encoding));
    case "coloring":
      return readyMade("problem.coloring", purpose, (meter) => coloringPuzzle(kind.value, purpose, meter, encoding));
    case undefined: {
      const expected = "one of model, modelFile, queens, magicSquare, sudoku and coloring";
      throw new InputError("MISSING_FIELD", `the request has no problem; expected ${expected}`, {
        field: "problem",
        expected,
      });
    }
  }
}

async function ownModelReader(
  kind: Problem["kind"] & { case: "model" | "modelFile" },
  given: Problem["modelData"],
  encoding: string | undefined,
): Promise<Reader> {
  const [root, dataRoot] = [
    ["problem", "model"],
    ["problem", "data"],
  ];
  if (kind.case === "model" && given.case !== "dataFile") {
    return (memory) =>
      ownModel(compilingModel(specOf(kind.value, memory), memory, root, new Field(given.value, dataRoot)));
  }
  const { compileDocuments, parseDataFile, parseModelFile } = await import("../formats/model-file.js");
  return (memory) => {
    const model =
      kind.case === "model"
        ? { value: specOf(kind.value, memory), root }
        : parseModelFile(kind.value, memory, { encoding });
    const data =
      given.case === "dataFile"
        ? parseDataFile(given.value, memory, { encoding })
        : given.value && { value: given.value, root: dataRoot };
    return ownModel(compileDocuments(model, data, memory));
  };
}

function* ownModel(compiling: Work<Model>): Work<LoadedProblem> {
  const model = yield* compiling;
  return { model, layout: { kind: "model", arrays: model.arrays }, warnings: [] };
}

function readyMade(field: string, purpose: Purpose, make: (meter: MemoryAccount) => Puzzle): Reader {
  return function* (meter): Work<LoadedProblem> {
    try {
      const { spec, ...puzzle } = make(meter);
      return {
        ...puzzle,
        model: yield* compilingModel(purpose === "draw" ? { variables: spec.variables } : spec, meter),
      };
    } catch (error) {
      if (error instanceof InputError)
        throw new PuzzledError(error.code, error.reason, error.message, { ...error.facts, field });
      throw error;
    }
  };
}

function queensPuzzle({ size, placed }: Queens, meter: MemoryAccount): Puzzle {
  meter.checkVariables(size);
  const given = new Set(placed.map(({ row }) => row));
  return { spec: queens(size, placed), layout: { kind: "queens", size, given }, warnings: [] };
}

function magicPuzzle({ size, given: cells }: MagicSquare, meter: MemoryAccount): Puzzle {
  meter.checkVariables(size ** 2);
  const given = new Set(cells.map(({ row, column }) => row * size + column));
  return {
    spec: magicSquare(size, cells),
    layout: { kind: "grid", side: size, boxWidth: size, boxHeight: size, given },
    warnings: [],
  };
}

export function sudokusOf(
  { text, file, cells, ...message }: Sudoku,
  meter: MemoryAccount,
  encoding?: string,
): { sudokus: ListedSudoku[]; warnings: string[] } {
  requireOneSource({ text: text !== "", file: file.length > 0, cells: cells.length > 0 });
  meter.checkVariables(cells.length);
  meter.charge(cells.length * BYTES.node);
  const boxWidth = message.boxWidth || undefined;
  if (cells.length > 0) return { sudokus: [{ cells, boxWidth, line: 0 }], warnings: [] };
  return readSudokuFile(text || file, { boxWidth, symbols: message.symbols || undefined, encoding }, meter);
}

function sudokuPuzzle(message: Sudoku, meter: MemoryAccount, encoding?: string): Puzzle {
  const { sudokus, warnings } = sudokusOf(message, meter, encoding);
  const grid = chooseSudoku(sudokus, message.puzzle || undefined);
  const given = new Set(grid.cells.flatMap((value, position) => (value === 0 ? [] : [position])));
  return { spec: sudoku(grid), layout: { kind: "grid", ...sudokuShape(grid), given }, warnings };
}

function coloringPuzzle(message: Coloring, purpose: Purpose, meter: MemoryAccount, encoding?: string): Puzzle {
  const { graph, warnings } = graphOf(message, meter, encoding);
  const spec =
    message.colors === undefined && purpose !== "search" ? anyColoring(graph) : coloring(graph, message.colors);
  return { spec, layout: { kind: "graph", graph }, warnings };
}

export function graphOf(
  { text, file, graph: numbers }: Coloring,
  meter: MemoryAccount,
  encoding?: string,
): { graph: SimpleGraph; warnings: string[] } {
  requireOneSource({ text: text !== "", file: file.length > 0, graph: numbers !== undefined });
  if (numbers === undefined) return readDimacsFile(text || file, meter, encoding);
  meter.checkVariables(numbers.vertexCount);
  meter.charge((8 * numbers.vertexCount + 4 * numbers.edges.length) * BYTES.entry);
  const graph = new SimpleGraph(numbers);
  return { graph, warnings: graph.selfLoops > 0 ? [selfLoopWarning(graph)] : [] };
}

/** With none at all, the reader goes on to report an empty file. */
function requireOneSource(sources: Record<string, boolean>): void {
  const given = Object.keys(sources).filter((name) => sources[name]);
  if (given.length > 1) throw new InputError("BAD_PUZZLE", `both ${given[0]} and ${given[1]} are set; give only one`);
}
