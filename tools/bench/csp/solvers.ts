import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type BenchOptions, findProgram, findPython, measure, puzzledCommand, ROOT } from "../harness.js";
import type { Puzzle } from "./puzzles.js";

const PEERS = join(ROOT, "tools/bench/peers/csp");

/** The exit statuses of an answer, of no answer, and of `timeout` when it has had to end a program. */
const STATUSES = [0, 1, 124];

/** The command that solves a puzzle on one thread. `data` is a file that holds the puzzle's data. */
export type Solver = (puzzle: Puzzle, seed: number, seconds: number, data: string) => (string | number)[];

export const puzzled: Solver = ({ command }, seed, seconds) =>
  puzzledCommand("csp", ...command, "--json", "--threads", 1, "--seed", seed, "--time-limit", seconds);

export const loop: Solver = ({ kind, loopArguments }, seed) => [
  process.execPath,
  join(PEERS, `${kind}-loop.mjs`),
  ...loopArguments,
  seed,
];

export function findCpSat(): Solver | undefined {
  const python = findPython("ortools");
  return python === undefined
    ? undefined
    : ({ kind }, seed, _, data) => [python, join(PEERS, "cp-sat.py"), kind, data, seed];
}

export function findGecode(): Solver | undefined {
  const minizinc = findProgram("minizinc");
  if (minizinc === undefined) return undefined;
  return ({ kind }, seed, _, data) => [
    minizinc,
    "--solver",
    "gecode",
    "-G",
    "std",
    "-r",
    seed,
    join(PEERS, `${kind}.mzn`),
    data,
  ];
}

/** The seconds that a whole process takes to print a right answer, or Infinity if it has none within the limit. */
export function secondsToSolve(
  solver: Solver,
  puzzle: Puzzle,
  seed: number,
  limit: number,
  options: BenchOptions,
): number {
  const data = join(options.scratch, "data.json");
  writeFileSync(data, JSON.stringify(puzzle.data));
  const command = ["timeout", limit, ...solver(puzzle, seed, limit, data)].map(String);
  const { seconds, status, stdout, stderr } = measure(command, options, STATUSES);
  if (status !== 0) {
    if (seconds < limit) throw new Error(`${command.join(" ")} gave up early: ${stderr}`);
    return Infinity;
  }
  const { values } = JSON.parse(stdout.slice(0, stdout.lastIndexOf("}") + 1));
  if (!puzzle.isSolvedBy(values)) throw new Error(`${command.join(" ")} gave a wrong answer`);
  return seconds;
}
