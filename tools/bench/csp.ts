// The general engine beside programs written for one puzzle, CP-SAT and Gecode.
// Cases: queens, magic, coloring (needs --data), and largest-magic (run by name or with --full).
import { join } from "node:path";
import { coloring, magicSquare, type Puzzle, queens } from "./csp/puzzles.js";
import { findCpSat, findGecode, loop, puzzled, type Solver, secondsToSolve } from "./csp/solvers.js";
import { type BenchOptions, median, printTable } from "./harness.js";

/** Seconds for each run. Without --full the peers, which mostly run out of time, get less. */
const LIMIT = 60;
const SHORT_LIMIT = 10;

const GRAPHS = [
  ["DSJC125.5", 17],
  ["DSJC250.5", 28],
  ["DSJC500.1", 12],
  ["DSJC500.5", 49],
  ["DSJC500.5", 48],
  ["le450_15c", 15],
] as const;

const MAGIC_SIDES = [500, 700, 1000, 1200, 1400, 1700, 2000];

export function run(options: BenchOptions): void {
  const { wants, data, full } = options;
  if (wants("queens")) compare("Queens", [queens(1000), queens(1_000_000)], 1, options);
  if (wants("magic")) compare("Magic squares", [magicSquare(20), magicSquare(200)], 1, options);
  if (wants("coloring")) {
    if (data === undefined)
      console.log("\nColouring is skipped: give --data a folder that holds coloring/DSJC125.5.col and the rest.");
    else {
      const puzzles = GRAPHS.map(([name, colors]) => coloring(join(data, "coloring", `${name}.col`), colors));
      compare("Colouring", puzzles, full ? puzzles.length : 1, options);
    }
  }
  if (wants("largest-magic") && (full || !wants("magic"))) findLargestMagic(options);
}

/** The general peers are given only the first `generalCount` puzzles. */
function compare(title: string, puzzles: readonly Puzzle[], generalCount: number, options: BenchOptions): void {
  const peerLimit = options.full ? LIMIT : SHORT_LIMIT;
  const seeds = options.runs ?? 3;
  const generalPeers = [findCpSat(), findGecode()];
  const show = (seconds: number, limit: number): string | number => (seconds === Infinity ? `over ${limit}` : seconds);
  const rows = puzzles.map((puzzle, index) => {
    const ours = timesOf(puzzled, puzzle, seeds, LIMIT, options);
    const loops = median(timesOf(loop, puzzle, seeds, peerLimit, options));
    const ratio = median(ours) / loops;
    const general = generalPeers.map((peer) => {
      if (peer === undefined) return "not installed";
      return index < generalCount
        ? show(median(timesOf(peer, puzzle, options.full ? seeds : 1, peerLimit, options)), peerLimit)
        : "not run";
    });
    const solved = `${ours.filter(Number.isFinite).length} of ${ours.length}`;
    return [
      puzzle.title,
      show(median(ours), LIMIT),
      solved,
      show(loops, peerLimit),
      ratio > 0 && ratio < Infinity ? ratio : "",
      ...general,
    ];
  });
  printTable(
    `${title}: median seconds, one thread, whole process`,
    ["Puzzle", "puzzled", "Seeds solved", "Single-purpose loop", "Ratio", "CP-SAT", "Gecode"],
    rows,
  );
}

/** Seconds for each seed, up to the one that makes the median a miss. */
function timesOf(solver: Solver, puzzle: Puzzle, seeds: number, limit: number, options: BenchOptions): number[] {
  const times: number[] = [];
  while (times.length < seeds && 2 * times.filter((seconds) => seconds === Infinity).length < seeds) {
    times.push(secondsToSolve(solver, puzzle, times.length + 1, limit, options));
  }
  return times;
}

function findLargestMagic(options: BenchOptions): void {
  const rows = Object.entries({ puzzled, "single-purpose loop": loop }).map(([name, solver]) => {
    let row: (string | number)[] = [name, `under ${MAGIC_SIDES[0]}`, ""];
    for (const side of MAGIC_SIDES) {
      const seconds = median(timesOf(solver, magicSquare(side), options.runs ?? 1, LIMIT, options));
      if (seconds === Infinity) break;
      row = [name, side, seconds];
    }
    return row;
  });
  printTable(
    `The largest magic square solved in ${LIMIT} s, of sides ${MAGIC_SIDES.join(", ")}`,
    ["Solver", "Side", "Seconds"],
    rows,
  );
}
