/** The tasks that need the complete search: `--count`, `--all` and `--explain`. */

import {
  type CountSolutionsResponse,
  Ending,
  type ExplainConflictResponse,
  type ListSolutionsResponse,
  Status,
  type Tally,
} from "@puzzled/api/csp";
import { cspService, nameOf, STATUS_CODES } from "@puzzled/csp-core/service";
import { PuzzledError, printable } from "@puzzled/runtime";
import { connect, noAnswer, note, print } from "../shared/index.js";
import { Assembly } from "./assembly.js";
import { type CspOptions, type Problem, searchOptions } from "./options.js";
import { endingName, valuesJson, warnAll, whyEnded } from "./report.js";

export async function countSolutions(problem: Problem, options: CspOptions): Promise<void> {
  const value = { problem, options: searchOptions(options), maxSolutions: BigInt(options.maxSolutions ?? 0) };
  if (options.detach) return (await import("../shared/detach.js")).detach({ case: "count", value }, options);
  const client = await connect(cspService, options, { keepBestOnInterrupt: true });
  showCount(await client.countSolutions(value), options);
}

export function showCount(response: CountSolutionsResponse, options: CspOptions): void {
  const tally = required(response.tally);
  warnAll(response.warnings);
  // A bare number that is only a lower bound would pass for the count.
  if (options.json) print(JSON.stringify(tallyJson(tally)));
  else if (isAnswered(tally)) print(tally.count);
  if (!isAnswered(tally)) noAnswer(`the count is at least ${tally.count}: ${whyEnded(tally.ending)}`);
  else if (!tally.exact) note(`there may be more: ${whyEnded(tally.ending)}`);
}

export async function listSolutions(problem: Problem, options: CspOptions): Promise<void> {
  const value = { problem, options: searchOptions(options), maxSolutions: BigInt(options.maxSolutions ?? 0) };
  if (options.detach) return (await import("../shared/detach.js")).detach({ case: "listing", value }, options);
  const client = await connect(cspService, options, { keepBestOnInterrupt: true });
  await showListing(problem, client.listSolutions(value), options);
}

export async function showListing(
  problem: Problem,
  responses: AsyncIterable<ListSolutionsResponse>,
  options: CspOptions,
): Promise<void> {
  const assembly = new Assembly();
  let last: Tally | undefined;
  for await (const { event } of responses) {
    if (event.case === "header") assembly.addHeader(event.value);
    else if (event.case === "chunk") assembly.addChunk(event.value);
    else if (event.case === "tally") last = event.value;
    else if (event.case === "solution") {
      const values = assembly.finish(event.value.values);
      const cost = Number(event.value.verdict?.cost ?? 0);
      print(
        options.json ? JSON.stringify({ ...valuesJson(problem, assembly.layout, values), cost }) : values.join(" "),
      );
    }
  }
  const tally = required(last);
  if (!isAnswered(tally)) noAnswer(`there may be more than these ${tally.count}: ${whyEnded(tally.ending)}`);
  else if (tally.count === "0") noAnswer("there is no solution");
}

export async function explainConflict(problem: Problem, options: CspOptions): Promise<void> {
  const value = { problem, options: searchOptions(options) };
  if (options.detach) return (await import("../shared/detach.js")).detach({ case: "explanation", value }, options);
  const client = await connect(cspService, options, { keepBestOnInterrupt: true });
  showConflict(await client.explainConflict(value), options);
}

export function showConflict(response: ExplainConflictResponse, options: CspOptions): void {
  const { status, constraints, constraintCount, minimal, ending } = response;
  warnAll(response.warnings);
  if (options.json) {
    print(
      printable(
        JSON.stringify({
          status: nameOf(STATUS_CODES, status),
          constraints,
          constraintCount,
          minimal,
          ending: endingName(ending),
        }),
      ),
    );
  } else {
    for (const name of constraints) print(printable(name));
    if (constraintCount > constraints.length) note(`and ${constraintCount - constraints.length} more`);
  }
  if (status === Status.FOUND) note("there is a solution, so nothing conflicts");
  else if (status !== Status.IMPOSSIBLE) noAnswer(`neither a solution nor a conflict was found: ${whyEnded(ending)}`);
  else if (constraintCount === 0)
    noAnswer("there is no solution: the domains and derived variables conflict by themselves");
  else
    noAnswer(
      `there is no solution: these constraints conflict${minimal ? "" : `; fewer might, but ${whyEnded(ending)}`}`,
    );
}

function required(tally: Tally | undefined): Tally {
  if (tally === undefined)
    throw new PuzzledError("DATA_LOSS", "NO_RESULT", "the server ended the search without a count");
  return tally;
}

function isAnswered({ exact, ending }: Tally): boolean {
  return exact || ending === Ending.SOLUTION_LIMIT;
}

function tallyJson({ count, exact, ending, seed, steps, seconds }: Tally): object {
  const status = count !== "0" ? "found" : exact ? "impossible" : "not-found";
  return { status, count, exact, ending: endingName(ending), seed, steps: Number(steps), seconds };
}
