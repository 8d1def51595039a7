import { Ending, type FlatZincSummary, type SolveFlatZincResponse } from "@puzzled/api/csp";
import { cspService } from "@puzzled/csp-core/service";
import { PuzzledError } from "@puzzled/runtime";
import { connect, EXIT, limitsOf, note, readInput, warn, write } from "../shared/index.js";
import { type StandardFlags, secondsLeft } from "./minizinc-flags.js";
import { type CspOptions, searchOptions } from "./options.js";

interface SolverOptions extends CspOptions, StandardFlags {
  maxTimeLimitSeconds?: number;
}

/** The exit status is 0 for every outcome of the search, Ctrl-C included, since MiniZinc takes any other for a crash. */
export async function runFlatZinc(path: string, options: SolverOptions): Promise<void> {
  const file = readInput(path, limitsOf(cspService.limits, options).maxFileBytes);
  const settings = { maxTimeLimitSeconds: Infinity, ...options, threads: options.threads || 1 };
  const client = await connect(cspService, settings, { keepBestOnInterrupt: true });
  const timeLimit = secondsLeft(options) ?? options.timeLimit;
  const { intermediate, freeSearch, statistics, verbose, numSolutions } = options;
  const value = {
    source: { case: "file", value: file },
    // With no limit given, a server applies its default, and a local run goes on to the end.
    options: searchOptions({
      ...settings,
      timeLimit: timeLimit ?? (options.server ? 0 : settings.maxTimeLimitSeconds),
    }),
    allSolutions: options.allSolutions || numSolutions === 0,
    maxSolutions: BigInt(numSolutions ?? 0),
    intermediate,
    freeSearch,
    statistics,
    verbose,
    encoding: options.encoding,
  } as const;
  if (options.detach) return (await import("../shared/detach.js")).detach({ case: "flatZinc", value }, options);

  const summary = await showFlatZinc(client.solveFlatZinc(value));
  if (summary.ending === Ending.TIME_LIMIT && timeLimit === undefined) {
    warn("the default time limit ended the search; give a time limit to change it");
  }
  process.exitCode = EXIT.answered;
}

export async function showFlatZinc(responses: AsyncIterable<SolveFlatZincResponse>): Promise<FlatZincSummary> {
  let summary: FlatZincSummary | undefined;
  for await (const { event } of responses) {
    if (event.case === "output") write(event.value);
    else if (event.case === "warning") warn(event.value);
    else if (event.case === "log") note(`% ${event.value}`);
    else if (event.case === "summary") summary = event.value;
  }
  if (summary === undefined)
    throw new PuzzledError("DATA_LOSS", "NO_RESULT", "the server ended the search without a summary");
  return summary;
}
