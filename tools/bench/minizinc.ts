// The models of tools/minizinc, beside Gecode. Each is compiled for each solver first, and only the solver's process is timed.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { GECODE_FLAGS, objectiveOf, parseAnswer } from "../minizinc/answer.js";
import { CASES, type Case, pathOf } from "../minizinc/cases.js";
import { type BenchOptions, findProgram, measure, medianOf, printTable, puzzledCommand } from "./harness.js";

const TIME_LIMIT_SECONDS = 15;

interface Solver {
  /** What tells the compiler which library to use. */
  readonly flags: string[];
  readonly command: string[];
}

interface Timing {
  readonly seconds: number;
  readonly megabytes: number;
  /** The optimum, the count or "found". Undefined if time ran out first. */
  readonly answer: string | undefined;
}

export function run(options: BenchOptions): void {
  if (!findProgram("minizinc") || !findProgram("fzn-gecode")) {
    console.log("\nThe MiniZinc benchmark needs minizinc and fzn-gecode (Debian's minizinc and flatzinc).");
    return;
  }
  const configuration = join(options.scratch, "puzzled.msc");
  const [node, ...args] = puzzledCommand("csp", "minizinc-config");
  writeFileSync(configuration, execFileSync(node, args));
  const puzzled: Solver = { flags: ["--solver", configuration], command: puzzledCommand("csp", "flatzinc") };
  const gecode: Solver = { flags: GECODE_FLAGS, command: ["fzn-gecode"] };

  const ratios: number[] = [];
  const rows = CASES.filter(({ name }) => options.wants(name)).map((model) => {
    const [ours, theirs] = [puzzled, gecode].map((solver) => time(model, solver, options));
    const bothFinished = ours.answer !== undefined && theirs.answer !== undefined;
    if (bothFinished && ours.answer !== theirs.answer) {
      throw new Error(`${model.name}: puzzled gives ${ours.answer}, and Gecode gives ${theirs.answer}`);
    }
    if (bothFinished) ratios.push(ours.seconds / theirs.seconds);
    const [ourTime, theirTime] = [ours, theirs].map(({ answer, seconds }) =>
      answer ? seconds : `over ${TIME_LIMIT_SECONDS}`,
    );
    const ratio = bothFinished ? ours.seconds / theirs.seconds : "";
    return [
      model.name,
      model.large,
      ours.answer ?? theirs.answer ?? "",
      ourTime,
      theirTime,
      ratio,
      Math.round(ours.megabytes),
    ];
  });
  printTable("MiniZinc models", ["Model", "n", "Answer", "puzzled (s)", "Gecode (s)", "Ratio", "puzzled (MB)"], rows);
  const mean = Math.exp(ratios.reduce((total, ratio) => total + Math.log(ratio), 0) / ratios.length);
  console.log(`\nGeometric mean of the ${ratios.length} ratios: ${mean.toFixed(2)}`);
}

function time(model: Case, solver: Solver, options: BenchOptions): Timing {
  const [flatzinc, output] = ["model.fzn", "model.ozn"].map((name) => join(options.scratch, name));
  const compile = ["-c", "--output-mode", "dzn", "--output-objective", "--fzn", flatzinc, "--ozn", output];
  execFileSync("minizinc", [...solver.flags, ...compile, "-D", `n=${model.large}`, pathOf(model)]);
  const flags = ["-t", `${TIME_LIMIT_SECONDS * 1000}`, ...(model.goal === "all" ? ["-a"] : [])];
  const { seconds, megabytes, stdout } = medianOf(options.runs ?? 1, (run) =>
    measure([...solver.command, ...flags, "-r", `${run}`, flatzinc], options),
  );
  const answer = parseAnswer(stdout);
  if (model.goal === "one" && answer.solutions.length > 0) return { seconds, megabytes, answer: "found" };
  if (!answer.proved) return { seconds, megabytes, answer: undefined };
  if (model.goal !== "best") return { seconds, megabytes, answer: `${answer.solutions.length} solutions` };
  const shown = execFileSync("minizinc", ["--ozn-file", output], { input: stdout, encoding: "utf8" });
  return { seconds, megabytes, answer: `optimum ${objectiveOf(parseAnswer(shown))}` };
}
