import type { ListedSudoku } from "@puzzled/api/csp";
import { cspService } from "@puzzled/csp-core/service";
import { InputError } from "@puzzled/runtime";
import { connect, EXIT, limitsOf, note, print, readInput, warnOf } from "../shared/index.js";
import type { CspOptions, Problem } from "./options.js";

export interface SudokuOptions extends CspOptions {
  boxWidth?: number;
  symbols?: string;
  puzzle?: number;
}

/** Runs the command's task on each sudoku of a file in turn. The exit status is 1 if any of them has no answer. */
export async function forEachSudoku(
  path: string,
  options: SudokuOptions,
  run: (problem: Problem, options: CspOptions) => Promise<void>,
): Promise<void> {
  const { boxWidth, symbols, puzzle, encoding } = options;
  const file = readInput(path, limitsOf(cspService.limits, options).maxSudokuBytes, "maxSudokuBytes");
  const reader = await connect(cspService, { ...options, server: undefined });
  const sudokus: ListedSudoku[] = [];
  const problem = { kind: { case: "sudoku", value: { file, boxWidth, symbols, puzzle } }, encoding } as const;
  for await (const part of reader.readProblem({ problem })) sudokus.push(...warnOf(part).sudokus);
  const runOne = ({ cells, boxWidth }: ListedSudoku, { idempotencyKey } = options): Promise<void> =>
    run({ kind: { case: "sudoku", value: { cells, boxWidth } } }, { ...options, idempotencyKey });
  if (sudokus.length === 1) return runOne(sudokus[0]);
  if (options.out !== undefined || options.check !== undefined) {
    throw new InputError(
      "BAD_OPTION",
      `the file holds ${sudokus.length} sudokus; for --out or --check, choose one with --puzzle`,
    );
  }
  note(`the file holds ${sudokus.length} sudokus`);
  let unanswered = 0;
  for (const [index, sudoku] of sudokus.entries()) {
    if (index > 0 && !options.json && !options.count && !options.detach) print("");
    // Each is a job of its own, and so needs a key of its own.
    await runOne(sudoku, { idempotencyKey: options.idempotencyKey && `${options.idempotencyKey}/${index + 1}` });
    if (process.exitCode === EXIT.interrupted) return;
    if (process.exitCode !== EXIT.noAnswer) continue;
    note(`that was sudoku ${index + 1}, on line ${sudoku.line}`);
    if (!options.json && !options.explain) print("unsolved");
    unanswered++;
    process.exitCode = undefined;
  }
  if (unanswered > 0) process.exitCode = EXIT.noAnswer;
}
