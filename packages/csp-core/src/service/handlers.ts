import type { Problem } from "@puzzled/api/csp";
import { type CspService, DrawingFormat, type SearchOptions } from "@puzzled/api/csp";
import { type Handlers, MAX_REPLY_BYTES } from "@puzzled/rpc/service";
import { checkLimit, InputError } from "@puzzled/runtime";
import { assignmentFrom } from "../engine/check/assignment.js";
import { check, isOptimization, MAX_LISTED_VIOLATIONS } from "../engine/check/check.js";
import { finish } from "../engine/finish.js";
import type { CspLimits } from "../engine/limits.js";
import { namedCount } from "../engine/model/names.js";
import { allSolutions } from "../engine/solve/enumerate.js";
import { explainConflict } from "../engine/solve/explain.js";
import { readInTime, uncounted, unexplained, unsolved } from "../engine/solve/interrupted.js";
import { badOption, type Run } from "../engine/solve/options.js";
import { resultOf, solve, solveStream } from "../engine/solve/solve.js";
import { MemoryAccount } from "../engine/spec/memory-account.js";
import { drawSvg, markCount } from "../render/svg.js";
import { drawText } from "../render/text.js";
import { ENDING_CODES, STATUS_CODES } from "./enums.js";
import {
  declaredValues,
  headerEvents,
  layoutOf,
  leadingChunks,
  progressMessage,
  resultMessage,
  tallyMessage,
  toList,
  verdictMessage,
} from "./messages.js";
import { type LoadedProblem, readerFor } from "./problem.js";
import { readProblem } from "./read-problem.js";
import { type Context, runFor } from "./run.js";

/** A value in a message: as a number in a list, and again encoded. */
const LISTED_VALUE_BYTES = 16;
const MAX_PROGRESS_VALUES = 10_000;
const DRAWING_CHARACTERS_PER_MESSAGE = 250_000;

export const handlers: Handlers<typeof CspService, CspLimits> = {
  async solve(request, context) {
    const { problem, run } = await beginSearch(request, context);
    if (problem === undefined) return { result: resultMessage(unsolved(run), []) };
    const { model, warnings } = problem;
    refuseIfTooLongForOneReply(namedCount(model));
    context.reserve(namedCount(model) * LISTED_VALUE_BYTES);
    const result = await solve(model, run);
    return {
      result: resultMessage(result, toList(declaredValues(model, result.values))),
      variables: layoutOf(model),
      warnings,
    };
  },

  async *solveStream(request, context) {
    const { problem, run } = await beginSearch(request, context);
    yield* headerEvents(problem);
    if (problem === undefined) {
      yield { event: { case: "result", value: resultMessage(unsolved(run), []) } };
      return;
    }
    const { model } = problem;
    const sendsSolutions = isOptimization(model);
    const sendsProgressValues = request.progressValues && namedCount(model) <= MAX_PROGRESS_VALUES;
    for await (const event of solveStream(model, run)) {
      if (event.type === "progress") {
        const best = sendsProgressValues ? event.best() : undefined;
        yield {
          event: { case: "progress", value: progressMessage(event, best ? toList(declaredValues(model, best)) : []) },
        };
      } else if (event.type === "result") {
        const values = yield* leadingChunks(declaredValues(model, event.result.values));
        yield { event: { case: "result", value: resultMessage(event.result, values) } };
      } else if (sendsSolutions) {
        const values = request.omitSolutionValues ? [] : yield* leadingChunks(declaredValues(model, event.values));
        yield { event: { case: "solution", value: { values, verdict: verdictMessage(event.verdict) } } };
      }
    }
  },

  async check(request, context) {
    const read = await readerFor(request.problem, "check");
    const { model, warnings } = finish(read(new MemoryAccount(context)));
    return { verdict: verdictMessage(check(model, assignmentFrom(model, request.values))), warnings };
  },

  async countSolutions(request, context) {
    const { problem, run } = await beginSearch(request, context);
    const maxSolutions = Number(request.maxSolutions) || Infinity;
    const tally =
      problem === undefined ? uncounted(run) : await resultOf(allSolutions(problem.model, { ...run, maxSolutions }));
    return { tally: tallyMessage(tally), warnings: problem?.warnings };
  },

  async *listSolutions(request, context) {
    const { problem, run } = await beginSearch(request, context);
    yield* headerEvents(problem);
    if (problem === undefined) {
      yield { event: { case: "tally", value: tallyMessage(uncounted(run)) } };
      return;
    }
    for await (const event of allSolutions(problem.model, {
      ...run,
      maxSolutions: Number(request.maxSolutions) || Infinity,
    })) {
      if (event.type === "result") {
        yield { event: { case: "tally", value: tallyMessage(event.result) } };
      } else {
        const values = yield* leadingChunks(declaredValues(problem.model, event.values));
        yield { event: { case: "solution", value: { values, verdict: verdictMessage(event.verdict) } } };
      }
    }
  },

  async explainConflict(request, context) {
    const { problem, run } = await beginSearch(request, context);
    const { status, constraints, minimal, ending } =
      problem === undefined ? unexplained(run) : await explainConflict(problem.model, run);
    return {
      status: STATUS_CODES[status],
      constraints: constraints.slice(0, MAX_LISTED_VIOLATIONS),
      constraintCount: constraints.length,
      minimal,
      ending: ENDING_CODES[ending],
      warnings: problem?.warnings,
    };
  },

  async *draw(request, context) {
    if (!(request.format in DrawingFormat)) throw badOption("format", request.format, "a value of DrawingFormat");
    const read = await readerFor(request.problem, "draw");
    const { model, layout } = finish(read(new MemoryAccount(context)));
    const isText = request.format === DrawingFormat.TEXT;
    if (!isText)
      checkLimit(
        context.limits,
        "maxDrawingMarks",
        markCount(layout, namedCount(model)),
        "the number of marks in the picture",
      );
    context.reserve(namedCount(model) * LISTED_VALUE_BYTES);
    const values = toList(declaredValues(model, assignmentFrom(model, request.values)));
    let text = "";
    for (const piece of isText ? drawText(layout, values) : drawSvg(layout, values)) {
      text += piece;
      if (text.length < DRAWING_CHARACTERS_PER_MESSAGE) continue;
      yield { text };
      text = "";
    }
    yield { text };
  },

  readProblem,

  async *solveFlatZinc(request, context) {
    yield* (await import("./flatzinc.js")).answerFlatZinc(request, context);
  },
};

/** Each value takes at least a byte, so this much is known before any time is spent on the search. */
function refuseIfTooLongForOneReply(valueCount: number): void {
  if (valueCount <= MAX_REPLY_BYTES) return;
  const message = `the reply would hold ${valueCount} values, and clients accept ${MAX_REPLY_BYTES} bytes; call SolveStream, which streams it`;
  throw new InputError("LIMIT_EXCEEDED", message, {
    field: "problem",
    value: valueCount,
    expected: `at most ${MAX_REPLY_BYTES}`,
  });
}

/** The problem is undefined if time ran out while it was being read. */
async function beginSearch(
  request: { problem?: Problem; options?: SearchOptions },
  context: Context,
): Promise<{ problem: LoadedProblem | undefined; run: Run }> {
  const run = runFor(request.options, context);
  return { problem: await readInTime(run, context.limits, await readerFor(request.problem)), run };
}
