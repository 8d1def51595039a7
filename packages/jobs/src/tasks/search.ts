import { create, type DescField } from "@bufbuild/protobuf";
import {
  ProgressSchema,
  type Result,
  ResultSchema,
  SolveStreamRequestSchema,
  SolveStreamResponseSchema,
} from "@puzzled/api/csp";
import {
  RaceRequestSchema,
  RaceResponseSchema,
  RaceStreamRequestSchema,
  RaceStreamResponseSchema,
} from "@puzzled/api/gateway";
import type { Job } from "@puzzled/api/jobs";
import { judgedBy, tightest } from "@puzzled/api/resumed-search";
import { encode, withField } from "@puzzled/rpc/server";
import { decodeWithoutLists, eventOf, without } from "../messages.js";
import { ResumedSearch } from "./resumed-search.js";
import { type Attempt, type Entry, endedEarly } from "./task.js";

const EVENT = SolveStreamResponseSchema.field;
const NOTHING = new Uint8Array(0);

/** A response whose event has some fields changed. Of two values for a field, the later counts. */
function amended(event: DescField, content: Uint8Array, changes: Uint8Array): Uint8Array {
  return withField(NOTHING, event, Buffer.concat([content, changes]));
}

/** An attempt's own figures, added to those of the attempts before it. */
function totals(before: Job, own: { seconds: number; steps: bigint }): { seconds: number; steps: bigint } {
  return { seconds: before.runSeconds + own.seconds, steps: (before.progress?.steps ?? 0n) + own.steps };
}

function progressEntry(before: Job, content: Uint8Array): Entry {
  const report = decodeWithoutLists(ProgressSchema, content);
  const whole = { ...totals(before, report), ...tightest(report, before.progress ?? {}, report.cost) };
  const { steps, bound, costBound } = whole;
  const changes = before.attempts > 0 ? encode(ProgressSchema, whole) : NOTHING;
  return {
    responses: [amended(EVENT.progress, content, changes)],
    role: "progress",
    progress: { steps, bound, costBound },
  };
}

/** `amend` gives the entry's responses, with these encoded fields of the result changed. */
function resultEntry(before: Job, result: Result, amend: (changes: Uint8Array) => Uint8Array[]): Entry {
  const changes = before.attempts > 0 ? { ...totals(before, result), ...judgedBy(result, before.progress ?? {}) } : {};
  const { steps, bound, costBound, verdict, optimization } = { ...result, ...changes };
  const best = verdict?.feasible && optimization ? { cost: verdict.cost, objective: verdict.objective } : {};
  const responses = amend(encode(ResultSchema, changes));
  return { responses, role: "result", progress: { ...best, steps, bound, costBound } };
}

async function hasHistory(attempt: Attempt): Promise<boolean> {
  for await (const _ of attempt.history()) return true;
  return false;
}

export async function* searchTask(attempt: Attempt): AsyncGenerator<Entry> {
  const { options, omitSolutionValues } = SolveStreamRequestSchema.field;
  const search = await ResumedSearch.of(attempt, SolveStreamResponseSchema);
  const hasHeaders = await hasHistory(attempt);
  const headers: Uint8Array[] = [];
  const chunks: Uint8Array[] = [];
  for await (const response of attempt.call((request) =>
    search.rewrite(without(request, omitSolutionValues), options),
  )) {
    const { name, content } = eventOf(SolveStreamResponseSchema, response);
    if (name === "header") {
      if (!hasHeaders) headers.push(response);
      continue;
    }
    if (headers.length > 0) yield { responses: headers.splice(0) };
    if (name === "chunk") chunks.push(response);
    else if (name === "solution") yield* search.solution([...chunks.splice(0), response], content);
    else if (name === "progress") yield progressEntry(attempt.job, content);
    else if (name !== "result") yield { responses: [response] };
    else {
      const result = decodeWithoutLists(ResultSchema, content);
      search.checkFinal(result);
      return yield resultEntry(attempt.job, result, (changes) => [...chunks, amended(EVENT.result, content, changes)]);
    }
  }
  throw endedEarly();
}

/** Every entrant of a resumed race starts from the best solution that any of them had found. */
export async function* raceTask(attempt: Attempt): AsyncGenerator<Entry> {
  const search = await ResumedSearch.of(attempt, RaceStreamResponseSchema);
  const rewrite = (request: Uint8Array): Uint8Array =>
    withField(
      encode(RaceStreamRequestSchema, { solutions: true }),
      RaceStreamRequestSchema.field.race,
      search.rewrite(request, RaceRequestSchema.field.options),
    );
  const parts: Uint8Array[] = [];
  for await (const response of attempt.call(rewrite)) {
    const { name, content } = eventOf(RaceStreamResponseSchema, response);
    parts.push(response);
    if (name === "solution") yield* search.solution(parts.splice(0), content);
    else if (name === "race") {
      const { result = create(ResultSchema) } = decodeWithoutLists(RaceResponseSchema, content);
      search.checkFinal(result);
      return yield resultEntry(attempt.job, result, (changes) => {
        const race = withField(NOTHING, RaceResponseSchema.field.result, changes);
        return parts.with(-1, amended(RaceStreamResponseSchema.field.race, content, race));
      });
    }
  }
  throw endedEarly();
}
