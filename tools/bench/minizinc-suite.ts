// Instances of the public MiniZinc suite, whose folder --data names: optimisation beside CP-SAT, satisfaction beside Gecode.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { GECODE_FLAGS, objectiveOf, parseAnswer } from "../minizinc/answer.js";
import {
  type BenchOptions,
  findProgram,
  findPython,
  measure,
  median,
  medianOf,
  printTable,
  puzzledCommand,
  ROOT,
} from "./harness.js";
import { HELD_OUT, type Instance, SATISFACTION, TUNED } from "./minizinc-suite/instances.js";

const SECONDS = 10;
const PEERS = join(ROOT, "tools/bench/peers/csp");

interface Solver {
  /** What tells the compiler which library to use. */
  readonly flags: string[];
  command(flatzinc: string, seed: number): string[];
}

interface Outcome {
  readonly seconds: number;
  readonly compileSeconds: number;
  readonly solved: boolean;
  readonly proved: boolean;
  readonly maximizing: boolean;
  readonly objective: number | undefined;
  readonly bound: string;
}

export function run(options: BenchOptions): void {
  if (!findProgram("minizinc") || !existsSync(join(options.data ?? "", TUNED[0].model))) {
    console.log("\nThis benchmark needs minizinc, and --data with a copy of MiniZinc/minizinc-benchmarks.");
    return;
  }
  const configuration = join(options.scratch, "puzzled.msc");
  const [node, ...args] = puzzledCommand("csp", "minizinc-config");
  writeFileSync(configuration, execFileSync(node, args));
  const flags = (flatzinc: string, seed: number): string[] => ["-t", `${SECONDS * 1000}`, "-r", `${seed}`, flatzinc];
  const puzzled: Solver = {
    flags: ["--solver", configuration],
    command: (flatzinc, seed) => puzzledCommand("csp", "flatzinc", "-f", "-s", ...flags(flatzinc, seed)),
  };
  const chosen = (group: string, instances: readonly Instance[]): Instance[] =>
    instances.filter((instance) => options.wants(group) || options.wants(nameOf(instance)));

  const groups = { tuned: chosen("tuned", TUNED), "held-out": chosen("held-out", HELD_OUT) };
  const cpSat = groups.tuned.length + groups["held-out"].length > 0 ? buildCpSat(options) : undefined;
  for (const [group, instances] of Object.entries(groups))
    if (instances.length > 0) compareOptimisation(group, instances, puzzled, cpSat, options);
  const easy = chosen("satisfaction", SATISFACTION);
  const gecode: Solver = { flags: GECODE_FLAGS, command: (flatzinc, seed) => ["fzn-gecode", ...flags(flatzinc, seed)] };
  if (easy.length > 0 && findProgram("fzn-gecode")) compareSatisfaction(easy, puzzled, gecode, options);
}

function nameOf({ model, data }: Instance): string {
  return `${dirname(model)}:${basename(data ?? model).replace(/\.[dm]zn$/, "")}`;
}

function compareOptimisation(
  group: string,
  instances: readonly Instance[],
  puzzled: Solver,
  cpSat: Solver | undefined,
  options: BenchOptions,
): void {
  let near = 0;
  const rows = instances.map((instance) => {
    const [ours, theirs] = [puzzled, cpSat].map((solver) => solver && solve(instance, solver, 1, options));
    const known = [instance.best, ours?.objective, theirs?.objective].filter((value) => value !== undefined);
    const best = ours?.maximizing ? Math.max(...known) : Math.min(...known);
    if (Math.abs((ours?.objective ?? Infinity) - best) <= 0.05 * Math.abs(best) && known.length > 0) near++;
    const show = (outcome: Outcome | undefined): string =>
      outcome === undefined ? "" : `${outcome.objective ?? "none"}${outcome.proved ? "*" : ""}`;
    return [nameOf(instance), show(ours), ours?.bound ?? "", show(theirs), instance.best ?? ""];
  });
  printTable(`Optimisation, ${group}`, ["Instance", "puzzled", "Its bound", "CP-SAT", "Reference"], rows);
  console.log(`\npuzzled is within 5% of the best value on ${near} of ${rows.length}. A star is a proof.`);
}

function compareSatisfaction(
  instances: readonly Instance[],
  puzzled: Solver,
  gecode: Solver,
  options: BenchOptions,
): void {
  const ratios: number[] = [];
  const wholeRatios: number[] = [];
  const rows = instances.map((instance) => {
    const outcomes = [puzzled, gecode].map((solver) => solve(instance, solver, options.runs ?? 3, options));
    const [ours, theirs] = outcomes;
    if (outcomes.every(({ solved, proved }) => solved || proved) && ours.solved !== theirs.solved)
      throw new Error(`${nameOf(instance)}: puzzled and Gecode disagree on whether it has a solution`);
    ratios.push(ours.seconds / theirs.seconds);
    const wholeRatio = (ours.compileSeconds + ours.seconds) / (theirs.compileSeconds + theirs.seconds);
    wholeRatios.push(wholeRatio);
    return [nameOf(instance), ours.seconds, theirs.seconds, ours.seconds / theirs.seconds, wholeRatio];
  });
  printTable("Satisfaction", ["Instance", "puzzled (s)", "Gecode (s)", "Ratio", "With compiling"], rows);
  console.log(`\nMedian ratio: ${median(ratios).toFixed(2)}, and with compiling ${median(wholeRatios).toFixed(2)}`);
}

/** Compiles the instance for the solver, and times the compiler and the solver apart. */
function solve({ model, data }: Instance, solver: Solver, runs: number, options: BenchOptions): Outcome {
  const [flatzinc, output] = ["model.fzn", "model.ozn"].map((name) => join(options.scratch, name));
  const files = [model, ...(data ? [join(dirname(model), data)] : [])].map((path) => join(options.data ?? "", path));
  const compile = ["-c", "--output-mode", "dzn", "--output-objective", "--fzn", flatzinc, "--ozn", output];
  const compileSeconds = measure(["minizinc", ...solver.flags, ...compile, ...files], options).seconds;
  const { seconds, stdout } = medianOf(runs, (seed) => measure(solver.command(flatzinc, seed), options));
  const { solutions, proved } = parseAnswer(stdout);
  const input = solutions.length > 0 ? `${solutions.at(-1)}----------\n` : "";
  const shown = input && execFileSync("minizinc", ["--ozn-file", output], { input, encoding: "utf8" });
  return {
    seconds,
    compileSeconds,
    solved: solutions.length > 0,
    proved,
    maximizing: /\bmaximize\b[^;]*;\s*$/.test(readFileSync(flatzinc, "utf8").slice(-200)),
    objective: objectiveOf(parseAnswer(shown)),
    bound: /objectiveBound=(-?\d+)/.exec(stdout)?.[1] ?? "",
  };
}

/** Links CP-SAT's FlatZinc front end from the conda environment of a Python that has OR-Tools. */
function buildCpSat({ scratch }: BenchOptions): Solver | undefined {
  const prefix = dirname(dirname(findPython("ortools") ?? ""));
  const [program, library] = [join(scratch, "cp-sat-flatzinc"), join(prefix, "lib")];
  const paths = [
    `-I${join(prefix, "include")}`,
    `-L${library}`,
    `-Wl,-rpath,${library}`,
    "-Wl,--copy-dt-needed-entries",
  ];
  const source = [join(PEERS, "cp-sat-flatzinc.cpp"), "-o", program];
  if (spawnSync("g++", ["-std=c++17", "-w", ...source, ...paths, "-lortools_flatzinc", "-lortools"]).status !== 0) {
    console.log("\nCP-SAT is left out: it needs g++, and a python3 on the PATH with conda-forge's OR-Tools.");
    return undefined;
  }
  const configuration = join(scratch, "cp-sat.msc");
  const fields = {
    id: "cp-sat",
    name: "CP-SAT",
    version: "0",
    executable: program,
    mznlib: join(PEERS, "cp-sat-library"),
  };
  writeFileSync(configuration, JSON.stringify(fields));
  return {
    flags: ["--solver", configuration],
    command: (flatzinc, seed) => [program, flatzinc, `${SECONDS}`, `${seed}`],
  };
}
