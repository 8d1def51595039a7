// Published as `puzzled/csp`.
export { InputError } from "@puzzled/rpc/core";
export type { Verdict, Violation } from "./check/check.js";
export type { FlatZincEvent, FlatZincSummary } from "./flatzinc/index.js";
export type { SudokuFormat } from "./formats/sudoku.js";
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
  type Solution,
  type SolveEvent,
  type SolveOptions,
  type SolveResult,
  solve,
  solveFlatZinc,
  solveStream,
} from "./library.js";
export type { CspLimits } from "./limits.js";
export type { NestedValues } from "./model/by-name.js";
export type { Cell, GivenCell } from "./puzzles/cells.js";
export { coloring } from "./puzzles/coloring.js";
export type { Graph } from "./puzzles/graph.js";
export { magicSquare } from "./puzzles/magic-square.js";
export { queens } from "./puzzles/queens.js";
export { type SudokuGrid, sudoku } from "./puzzles/sudoku.js";
export type { Tally } from "./solve/enumerate.js";
export type { Explanation } from "./solve/explain.js";
export type { Ending } from "./solve/options.js";
export type { Algorithm } from "./solve/search.js";
export type { Progress, Status } from "./solve/solve.js";
export type { ConstantSpec, ConstraintSpec, ModelSpec, VariableSpec } from "./spec/spec.js";
