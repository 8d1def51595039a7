/** The two commands that make puzzled a MiniZinc solver. */
import { ALGORITHM_CODES, cspService } from "@puzzled/csp-core/service";
import { type Command, InvalidArgumentError, Option } from "commander";
import { addCommonOptions, addDetachOptions, addExamples, addServerOptions, wholeNumber } from "../shared/index.js";
import { writeConfiguration } from "./minizinc-config.js";
import { runFlatZinc } from "./minizinc-solver.js";
import { gapOption } from "./options.js";

export function addMiniZincCommands(group: Command): void {
  const config = group
    .command("minizinc-config")
    .description("print or install a solver configuration for MiniZinc, usable from any folder")
    .option("--install", "save it in your MiniZinc solvers folder, so that --solver puzzled finds it")
    .addOption(new Option("--out <file.msc>", "save it in this file").conflicts("install"))
    .action(writeConfiguration);
  addServerOptions(config, "have the solver send each model to this gateway or service");
  addExamples(
    config,
    "puzzled csp minizinc-config --install",
    "minizinc --solver puzzled model.mzn data.dzn",
    "puzzled csp minizinc-config --out puzzled.msc",
  );

  const flatzinc = group
    .command("flatzinc")
    .description("solve a FlatZinc file; this is the command that MiniZinc runs")
    .argument("<model.fzn>", "the compiled model, or - for standard input")
    .option("-a, --all-solutions", "print every solution, or in an optimisation each better one")
    .option("-n, --num-solutions <n>", "print up to this many solutions; 0 means all", wholeNumber())
    .option("-i, --intermediate", "print each better solution of an optimisation")
    .option("-f, --free-search", "let --algorithm complete depart from the search annotations")
    .option("-s, --statistics", "end the output with statistics")
    .option("-v, --verbose", "log the search's progress to standard error")
    .option("-p, --threads <n>", "the most threads to use (default: 1)", wholeNumber(0, 1024))
    .option("-r, --seed <n>", "the random seed", anySeed)
    .addOption(
      new Option("-t <milliseconds>", "the time limit (default: none, or a server's own)")
        .argParser(wholeNumber())
        .conflicts("timeLimit"),
    )
    .addOption(new Option("--algorithm <name>", "how to search (default: auto)").choices(Object.keys(ALGORITHM_CODES)))
    .addOption(gapOption())
    .action(runFlatZinc);
  addCommonOptions(flatzinc, cspService.limits, "steps", "timeLimit", "encoding");
  addDetachOptions(flatzinc);
  addExamples(flatzinc, "puzzled csp flatzinc -a -t 10000 model.fzn");
}

/** MiniZinc passes on any integer, and only the low 32 bits are kept. */
function anySeed(text: string): number {
  if (!/^[-+]?\d{1,20}$/.test(text)) throw new InvalidArgumentError("Expected an integer.");
  return Number(BigInt.asUintN(32, BigInt(text)));
}
