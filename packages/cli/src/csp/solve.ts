import { type Progress, type Result, type SolveStreamResponse, Status } from "@puzzled/api/csp";
import { ALGORITHM_CODES, cspService, nameOf, STATUS_CODES } from "@puzzled/csp-core/service";
import { PuzzledError, printable } from "@puzzled/runtime";
import { connect, noAnswer, note, print, progress } from "../shared/index.js";
import { Assembly } from "./assembly.js";
import { printBoard, savePicture } from "./draw.js";
import { type CspOptions, type Problem, searchOptions } from "./options.js";
import {
  describeBound,
  describeCost,
  endingName,
  valuesJson,
  verdictJson,
  violationLines,
  whyEnded,
} from "./report.js";

export async function solveProblem(problem: Problem, options: CspOptions): Promise<void> {
  const search = { problem, options: searchOptions(options) };
  const race = { ...search, entrants: typeof options.race === "number" ? options.race : undefined };
  if (options.detach) {
    const { detach } = await import("../shared/detach.js");
    return detach(options.race ? { case: "race", value: race } : { case: "csp", value: search }, options);
  }
  await showSolution(problem, options, async (assembly) => {
    if (options.race) return (await import("./race.js")).race(race, options, assembly);
    const client = await connect(cspService, options, { keepBestOnInterrupt: true });
    return followSearch(client.solveStream({ ...search, omitSolutionValues: true }), assembly);
  });
}

/** Prints the result of `search`, which gathers the leading parts of it in the assembly that it is given. */
export async function showSolution(
  problem: Problem,
  options: CspOptions,
  search: (assembly: Assembly) => Promise<Result>,
): Promise<void> {
  const assembly = new Assembly();
  const result = await search(assembly);
  const values = assembly.finish(result.values);
  const solved = result.status === Status.FOUND || result.status === Status.OPTIMAL;

  if (options.json) {
    const status = nameOf(STATUS_CODES, result.status);
    const verdict = result.verdict && verdictJson(result.verdict);
    print(
      printable(
        JSON.stringify({ status, ...valuesJson(problem, assembly.layout, values), ...verdict, ...runJson(result) }),
      ),
    );
  } else if (solved && options.out !== "-") {
    await printBoard(problem, values, options);
  }
  if (!solved) noAnswer(whyUnsolved(result));
  else if (!options.json && result.optimization) note(summary(problem, result));
  if (solved) await savePicture(problem, values, options);
}

export async function followSearch(responses: AsyncIterable<SolveStreamResponse>, assembly: Assembly): Promise<Result> {
  let result: Result | undefined;
  for await (const { event } of responses) {
    if (event.case === "header") assembly.addHeader(event.value);
    else if (event.case === "chunk") assembly.addChunk(event.value);
    else if (event.case === "solution")
      assembly.finish([]); // Its chunks are no part of the result.
    else if (event.case === "progress") progress(progressLine(event.value));
    else if (event.case === "result") result = event.value;
  }
  if (result === undefined)
    throw new PuzzledError("DATA_LOSS", "NO_RESULT", "the server ended the search without a result");
  return result;
}

function progressLine(report: Progress): string {
  const { seconds, steps, conflicts, cost, objective } = report;
  const state =
    cost !== undefined ? `, best ${objective ?? cost}` : conflicts !== undefined ? `, ${conflicts} conflicts` : "";
  return [`${seconds.toFixed(1)} s, ${steps} steps${state}`, describeBound(report)].filter(Boolean).join(", ");
}

function runJson({ bound, gap, ending, algorithm, seed, steps, seconds }: Result): object {
  return {
    bound: bound === undefined ? undefined : Number(bound),
    gap,
    ending: endingName(ending),
    algorithm: nameOf(ALGORITHM_CODES, algorithm),
    seed,
    steps: Number(steps),
    seconds,
  };
}

function summary(problem: Problem, result: Result): string {
  const { status, verdict, ending, seed } = result;
  if (verdict === undefined) return "";
  const proof = status === Status.OPTIMAL ? "proved optimal" : `not proved optimal: ${whyEnded(ending)} (seed ${seed})`;
  const broken = violationLines(verdict).map((line) => `  ${line}`);
  const bound = status === Status.OPTIMAL ? "" : describeBound(result);
  return [[describeCost(problem, verdict) || "penalty 0", bound, proof].filter(Boolean).join(", "), ...broken].join(
    "\n",
  );
}

function whyUnsolved({ status, verdict, ending, seed }: Result): string {
  if (status === Status.IMPOSSIBLE) return "there is no solution; --explain names the constraints that conflict";
  const heading = `no solution was found: ${whyEnded(ending)} (seed ${seed})`;
  if (verdict === undefined) return heading;
  return [`${heading}. The nearest miss breaks:`, ...violationLines(verdict).map((line) => `  ${line}`)].join("\n");
}
