// Published as `puzzled/csp`.
export { InputError } from "@puzzled/runtime";
export type { Verdict, Violation } from "./engine/check/check.js";
export type { CspLimits } from "./engine/limits.js";
export type { NestedValues } from "./engine/model/by-name.js";
export type { Cell, GivenCell } from "./engine/puzzles/cells.js";
export { coloring } from "./engine/puzzles/coloring.js";
export type { Graph } from "./engine/puzzles/graph.js";
export { magicSquare } from "./engine/puzzles/magic-square.js";
export { queens } from "./engine/puzzles/queens.js";
export { type SudokuGrid, sudoku } from "./engine/puzzles/sudoku.js";
export type { Algorithm } from "./engine/search.js";
export type { Tally } from "./engine/solve/enumerate.js";
export type { Explanation } from "./engine/solve/explain.js";
export type { Ending } from "./engine/solve/options.js";
export type { Progress, Status } from "./engine/solve/solve.js";
export type { ConstantSpec, ConstraintSpec, ModelData, ModelSpec, VariableSpec } from "./engine/spec/spec.js";
export type { FlatZincEvent, FlatZincSummary } from "./formats/flatzinc/index.js";
export type { ListedSudoku, SudokuFormat } from "./formats/sudoku.js";
export {
  type Assignment,
  check,
  countSolutions,
  explainConflict,
  type FlatZincOptions,
  type ListEvent,
  type ListOptions,
  listSolutions,
  type ReadOptions,
  readDimacs,
  readModel,
  readSudoku,
  readSudokus,
  type Solution,
  type SolveEvent,
  type SolveOptions,
  type SolveResult,
  solve,
  solveFlatZinc,
  solveStream,
} from "./library.js";
