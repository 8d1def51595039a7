import { create, fromBinary } from "@bufbuild/protobuf";
import {
  type Result,
  ResultSchema,
  SolveStreamRequestSchema,
  type SolveStreamResponse,
  SolveStreamResponseSchema,
} from "@puzzled/api/csp";
import {
  RaceRequestSchema,
  RaceResponseSchema,
  RaceStreamRequestSchema,
  RaceStreamResponseSchema,
} from "@puzzled/api/gateway";
import { encode, withField } from "@puzzled/rpc/server";
import { decodeWithoutLists, eventOf, without } from "../messages.js";
import { ResumedSearch } from "./resumed-search.js";
import { type Attempt, type Entry, endedEarly } from "./task.js";

function resultEntry(search: ResumedSearch, responses: Uint8Array[], result: Result = create(ResultSchema)): Entry {
  search.checkFinal(result);
  const { cost, objective, feasible } = result.verdict ?? {};
  return { responses, role: "result", progress: feasible && result.optimization ? { cost, objective } : undefined };
}

/** Counts a report's or a result's seconds from the start of the job's first attempt. */
function later(response: Uint8Array, seconds: number): Uint8Array {
  if (seconds === 0) return response;
  const { event }: SolveStreamResponse = fromBinary(SolveStreamResponseSchema, response);
  if (event.case === "progress" || event.case === "result") event.value.seconds += seconds;
  return encode(SolveStreamResponseSchema, { event });
}

async function hasHistory(attempt: Attempt): Promise<boolean> {
  for await (const _ of attempt.history()) return true;
  return false;
}

export async function* searchTask(attempt: Attempt): AsyncGenerator<Entry> {
  const { options, omitSolutionValues } = SolveStreamRequestSchema.field;
  const search = await ResumedSearch.of(attempt, SolveStreamResponseSchema);
  const hasHeaders = await hasHistory(attempt);
  const { runSeconds } = attempt.job;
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
    else if (name === "progress") yield { responses: [later(response, runSeconds)], role: "progress" };
    else if (name === "result")
      return yield resultEntry(
        search,
        [...chunks, later(response, runSeconds)],
        decodeWithoutLists(ResultSchema, content),
      );
    else yield { responses: [response] };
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
    else if (name === "race")
      return yield resultEntry(search, parts, decodeWithoutLists(RaceResponseSchema, content).result);
  }
  throw endedEarly();
}
