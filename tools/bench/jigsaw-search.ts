// Jigsaws with repeated codes, each as a whole process with a limit of 30 seconds.
//   threshold  n×n with a little over 2n codes, beside backtracking in C++; with --full, down to the smallest q solved
//   shapes     few codes, thin boards, strips and a damaged piece
//   boards     the public edge-matching boards, from --data
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type BenchOptions, findProgram, measure, median, printTable, puzzledCommand, ROOT } from "./harness.js";

const LIMIT_SECONDS = 30;

/** A board's side, and its codes as a multiple of that. */
type Threshold = readonly [side: number, ratio: number];

const THRESHOLDS: Threshold[] = [
  [64, 2.1],
  [256, 2.1],
  [1024, 2.2],
];
const SMALLEST_THRESHOLDS: Threshold[] = [
  [64, 2],
  [256, 2.066],
  [1024, 2.1],
];
const SHAPES: readonly (readonly [size: string, codes: number])[] = [
  ["1024x1024", 1],
  ["256x256", 2],
  ["64x64", 5],
  ["256x256", 20],
  ["600x40", 12],
  ["600x40", 400],
  ["2000x2", 10],
  ["2000x2", 600],
  ["1x1000000", 1000],
];
const BOARDS = ["clue3-6x6", "owen-7x7", "clue2-12x6"];

interface Attempt {
  seconds: number;
  megabytes: number;
  isSolved: boolean;
  status?: string;
  uniqueness?: string;
  placed?: number;
}

function seedsOf(options: BenchOptions, usual: number): number[] {
  return Array.from({ length: options.runs ?? usual }, (_, run) => run + 1);
}

function generate(size: string, codes: number, seed: number, options: BenchOptions): string {
  const file = join(options.scratch, "puzzle.txt");
  measure(
    puzzledCommand("jigsaw", "generate", "--size", size, "--codes", codes, "--seed", seed, "--out", file),
    options,
  );
  return file;
}

function solve(file: string, options: BenchOptions, ...flags: (string | number)[]): Attempt {
  const command = puzzledCommand("jigsaw", "solve", file, "--json", "--time-limit", LIMIT_SECONDS, ...flags);
  const { seconds, megabytes, status, stdout } = measure(command, options, [0, 1]);
  return { ...JSON.parse(stdout), seconds, megabytes, isSolved: status === 0 };
}

/** How many were solved, and the median and the longest time. A miss counts as over the limit. */
function summarise(attempts: Attempt[]): (string | number)[] {
  const times = attempts.map(({ isSolved, seconds }) => (isSolved ? seconds : Number.POSITIVE_INFINITY));
  const shown = [median(times), Math.max(...times)].map((time) =>
    Number.isFinite(time) ? time : `> ${LIMIT_SECONDS}`,
  );
  return [`${attempts.filter(({ isSolved }) => isSolved).length} of ${attempts.length}`, ...shown];
}

function compilePeer({ scratch }: BenchOptions): string {
  const compiler = findProgram("g++");
  if (!compiler) throw new Error("the jigsaw-search benchmark needs g++ for its peer");
  const program = join(scratch, "backtracking");
  execFileSync(compiler, ["-O2", "-o", program, join(ROOT, "tools/bench/peers/jigsaw/jigsaw_backtracking.cpp")]);
  return program;
}

function threshold(options: BenchOptions): void {
  const peer = compilePeer(options);
  const rows = [...THRESHOLDS, ...(options.full ? SMALLEST_THRESHOLDS : [])].map(([side, ratio]) => {
    const codes = Math.round(side * ratio);
    const ours: Attempt[] = [];
    const theirs: Attempt[] = [];
    for (const seed of seedsOf(options, 5)) {
      const file = generate(`${side}x${side}`, codes, seed, options);
      ours.push(solve(file, options));
      // Each of the peer's misses takes the whole limit, so it stops at its first.
      if (theirs.at(-1)?.isSolved === false) continue;
      const measurement = measure([peer, file, String(LIMIT_SECONDS)], options, [0, 1]);
      theirs.push({ ...measurement, status: undefined, isSolved: measurement.status === 0 });
    }
    const proved = ours.filter(({ uniqueness }) => uniqueness === "unique").length;
    const megabytes = Math.round(median(ours.map((attempt) => attempt.megabytes)));
    return [side, `${codes} = ${ratio}n`, ...summarise(ours), proved, megabytes, ...summarise(theirs).slice(0, 2)];
  });
  printTable(
    "Jigsaw: n×n with q codes",
    ["n", "q", "Solved", "Median, s", "Slowest, s", "Proved unique", "MB", "C++ solved", "C++ median, s"],
    rows,
  );
}

function shapes(options: BenchOptions): void {
  const seeds = seedsOf(options, 3);
  const rows = SHAPES.map(([size, codes]) => [
    size,
    codes,
    ...summarise(seeds.map((seed) => solve(generate(size, codes, seed, options), options))),
  ]);
  printTable("Jigsaw: other shapes and few codes", ["Size", "Codes", "Solved", "Median, s", "Slowest, s"], rows);

  const file = generate("256x256", 600, 1, options);
  const lines = readFileSync(file, "latin1").split("\n");
  // No generated word starts with a plus.
  lines[1000] = `+${lines[1000].slice(1)}`;
  writeFileSync(file, lines.join("\n"), "latin1");
  const { status = "", placed = 0, seconds } = solve(file, options);
  printTable(
    "Jigsaw: 256×256, 600 codes, one damaged word",
    ["Status", "Pieces kept", "Seconds"],
    [[status, placed, seconds]],
  );
}

function boards(folder: string, options: BenchOptions): void {
  const rows = BOARDS.map((name) => {
    const file = join(folder, "edge-matching", `${name}.txt`);
    const size = name.slice(name.indexOf("-") + 1);
    return [
      name,
      ...summarise(seedsOf(options, 5).map((seed) => solve(file, options, "--size", size, "--seed", seed))),
    ];
  });
  printTable("Jigsaw: edge-matching boards", ["Board", "Solved", "Median, s", "Slowest, s"], rows);
}

export function run(options: BenchOptions): void {
  if (options.wants("threshold")) threshold(options);
  if (options.wants("shapes")) shapes(options);
  if (options.wants("boards") && options.data) boards(options.data, options);
}
