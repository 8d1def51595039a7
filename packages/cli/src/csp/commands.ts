import { cspService } from "@puzzled/csp-core/service";
import { InputError } from "@puzzled/runtime";
import type { Command } from "commander";
import { addExamples, limitsOf, readInput, wholeNumber } from "../shared/index.js";
import { checkValues } from "./check.js";
import { countSolutions, explainConflict, listSolutions } from "./complete.js";
import { addMiniZincCommands } from "./minizinc.js";
import {
  addCspOptions,
  type CellOption,
  type CspOptions,
  cells,
  checkPicture,
  MAX_UINT32,
  type Problem,
} from "./options.js";
import { solveProblem } from "./solve.js";
import { forEachSudoku, type SudokuOptions } from "./sudokus.js";

export function addCommands(group: Command): void {
  const define = (name: string, description: string, ...examples: string[]): Command =>
    addExamples(
      group.command(name).description(description),
      ...examples.map((example) => `puzzled csp ${name} ${example}`),
    );
  const size = wholeNumber(1, MAX_UINT32);

  const queens = define(
    "queens",
    "place N queens so that no two attack each other",
    "8",
    "8 --count",
    "1000 --place 0,3 --json",
  )
    .argument("<n>", "the number of queens, rows and columns", size)
    .option("--place <row,column>", "a queen that is already placed, counting from 0; repeatable", cells("ROW,COLUMN"));
  addCspOptions(queens).action((n: number, options: CspOptions & { place?: CellOption[] }) =>
    runTask({ kind: { case: "queens", value: { size: n, placed: options.place } } }, options),
  );

  const magic = define("magic", "fill an N×N magic square", "5", "4 --given 0,0=16 --out square.svg")
    .argument("<n>", "the number of rows and columns", size)
    .option(
      "--given <row,column=value>",
      "a cell whose value is given, counting from 0; repeatable",
      cells("ROW,COLUMN=VALUE"),
    );
  addCspOptions(magic).action((n: number, options: CspOptions & { given?: CellOption[] }) =>
    runTask({ kind: { case: "magicSquare", value: { size: n, given: options.given } } }, options),
  );

  const color = define(
    "color",
    "colour a graph so that neighbours differ",
    "graph.col --colors 6",
    "graph.col --time-limit 10",
  )
    .argument("<graph.col>", "a graph in the DIMACS format, or - for standard input")
    .option("--colors <k>", "how many colours may be used (default: as few as possible)", size);
  addCspOptions(color).action((path: string, options: CspOptions & { colors?: number }) => {
    const file = readInput(path, limitsOf(cspService.limits, options).maxFileBytes);
    return runTask({ kind: { case: "coloring", value: { file, colors: options.colors } } }, options);
  });

  const sudoku = define(
    "sudoku",
    "solve a sudoku of any box size",
    "puzzle.txt",
    "puzzle.txt --count --max-solutions 2",
  )
    .argument("<file>", "one line or a grid, with . or 0 for an empty cell, or - for standard input")
    .option("--box-width <n>", "the columns in a box (default: as drawn, or else as square as can be)", size)
    .option("--symbols <characters>", "the characters that stand for 1, 2, 3 and so on, such as 0123456789ABCDEF")
    .option("--puzzle <n>", "which sudoku of a file that holds several, from 1 (default: each in turn)", size);
  addCspOptions(sudoku).action((path: string, options: SudokuOptions) => forEachSudoku(path, options, runTask));

  const solve = define(
    "solve",
    "solve a model of your own",
    "roster.json",
    "roster.json --explain",
    "routes.json --data monday.json",
  )
    .argument("<model.json>", "the model, or - for standard input")
    .option("--data <data.json>", "numbers and arrays that the model uses by name, or - for standard input");
  addCspOptions(solve).action((path: string, options: CspOptions & { data?: string }) => {
    const { data } = options;
    if (path === "-" && data === "-")
      throw new InputError("BAD_OPTION", "the model and --data cannot both be standard input");
    const read = (file: string): Uint8Array => readInput(file, limitsOf(cspService.limits, options).maxFileBytes);
    const kind = { case: "modelFile", value: read(path) } as const;
    return runTask(
      { kind, modelData: data === undefined ? undefined : { case: "dataFile", value: read(data) } },
      options,
    );
  });

  addMiniZincCommands(group);
}

function runTask({ kind, modelData }: Problem, options: CspOptions): Promise<void> {
  const problem = { kind, modelData, encoding: options.encoding };
  if (options.maxSolutions !== undefined && !options.count && !options.all) {
    throw new InputError("BAD_OPTION", "--max-solutions needs --count or --all");
  }
  checkPicture(options);
  if (options.count) return countSolutions(problem, options);
  if (options.all) return listSolutions(problem, options);
  if (options.explain) return explainConflict(problem, options);
  return options.check === undefined ? solveProblem(problem, options) : checkValues(problem, options.check, options);
}
