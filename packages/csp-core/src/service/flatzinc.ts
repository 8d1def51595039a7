import type { MessageInitShape } from "@bufbuild/protobuf";
import type { FlatZincSummarySchema, SolveFlatZincRequest, SolveFlatZincResponseSchema } from "@puzzled/api/csp";
import { InputError } from "@puzzled/runtime";
import { type FlatZincSummary, solveFlatZinc } from "../formats/flatzinc/index.js";
import { ENDING_CODES, STATUS_CODES } from "./enums.js";
import { toList, VALUES_PER_MESSAGE, verdictMessage } from "./messages.js";
import { type Context, runFor } from "./run.js";

const CHARACTERS_PER_MESSAGE = 1_000_000;

export async function* answerFlatZinc(
  request: SolveFlatZincRequest,
  context: Context,
): AsyncGenerator<MessageInitShape<typeof SolveFlatZincResponseSchema>> {
  const { source, allSolutions, intermediate, freeSearch, statistics, verbose, checkpoints } = request;
  if (source.case === undefined) {
    throw new InputError("MISSING_FIELD", "the request has no model; give it as text or as file", { field: "text" });
  }
  const events = solveFlatZinc(source.value, {
    ...runFor(request.options, context),
    // The run's stop already holds the time limit.
    timeLimitSeconds: Infinity,
    limits: context.limits,
    maxSolutions: Number(request.maxSolutions) || undefined,
    allSolutions,
    intermediate,
    freeSearch,
    statistics,
    verbose,
    encoding: request.encoding,
    checkpoints,
  });
  for await (const event of events) {
    if (event.type === "result") {
      yield { event: { case: "summary", value: summaryMessage(event.result) } };
      continue;
    }
    if (event.type === "checkpoint") {
      const { values, verdict } = event;
      if (values.length <= VALUES_PER_MESSAGE)
        yield { event: { case: "checkpoint", value: { values: toList(values), verdict: verdictMessage(verdict) } } };
      continue;
    }
    for (let start = 0; start < event.text.length; start += CHARACTERS_PER_MESSAGE) {
      yield { event: { case: event.type, value: event.text.slice(start, start + CHARACTERS_PER_MESSAGE) } };
    }
  }
}

function summaryMessage(summary: FlatZincSummary): MessageInitShape<typeof FlatZincSummarySchema> {
  return {
    status: STATUS_CODES[summary.status],
    ending: ENDING_CODES[summary.ending],
    solutionCount: BigInt(summary.solutionCount),
    objective: summary.objective === undefined ? undefined : BigInt(summary.objective),
    seed: summary.seed,
    steps: BigInt(summary.steps),
    seconds: summary.seconds,
    bound: summary.bound === undefined ? undefined : BigInt(summary.bound),
    gap: summary.gap,
  };
}
