import { fromBinary } from "@bufbuild/protobuf";
import { ResultSchema, SolutionSchema } from "@puzzled/api/csp";
import { RaceResponseSchema } from "@puzzled/api/gateway";
import { GetResponseSchema, type Job, Kind } from "@puzzled/api/jobs";
import { encode, withField } from "@puzzled/rpc/server";
import { MAX_REPLY_BYTES } from "@puzzled/rpc/service";
import { fieldFor, infoOf } from "../kinds.js";
import { storedResponses } from "../lifecycle/logs.js";
import { eventOf, without } from "../messages.js";
import type { Segments } from "../store/segments.js";

/** Leaves room for the job itself. */
const MAX_OUTCOME_BYTES = MAX_REPLY_BYTES - 64 * 2 ** 10;

interface Found {
  content: Uint8Array;
  /** Whether the first of its values came in chunks before it. */
  isChunked: boolean;
}

/** The first of the job's responses from `offset` on that is one of these cases. */
async function find(
  segments: Segments,
  job: Job,
  offset: number | undefined,
  cases: string[],
): Promise<Found | undefined> {
  const { method } = infoOf(job.kind);
  let isChunked = false;
  for await (const response of offset === undefined ? [] : storedResponses(segments, job, offset)) {
    if (method.methodKind === "unary") return { content: response, isChunked };
    const { name = "", content } = eventOf(method.output, response);
    if (cases.includes(name)) return { content, isChunked };
    isChunked ||= name === "chunk";
  }
  return undefined;
}

function resultWithoutValues(kind: Kind, result: Uint8Array): Uint8Array {
  const { values } = ResultSchema.field;
  if (kind !== Kind.RACE) return kind === Kind.CSP ? without(result, values) : result;
  const race = fromBinary(RaceResponseSchema, result);
  return encode(RaceResponseSchema, { ...race, result: race.result && { ...race.result, values: [] } });
}

/** An encoded GetResponse: the job, with its best solution and its result from among its events. */
export async function describe(segments: Segments, job: Job): Promise<Uint8Array> {
  const [best, result] = await Promise.all([
    find(segments, job, job.bestSolutionOffset, ["solution", "checkpoint"]),
    find(segments, job, job.resultOffset, ["summary", "result", "race", "tally"]),
  ]);
  const bytes = (best?.content.length ?? 0) + (result?.content.length ?? 0);
  const valuesOmitted = best?.isChunked || result?.isChunked || bytes > MAX_OUTCOME_BYTES;
  let response = encode(GetResponseSchema, { job, valuesOmitted });
  if (best) {
    const solution = valuesOmitted ? without(best.content, SolutionSchema.field.values) : best.content;
    response = withField(response, GetResponseSchema.field.bestSolution, solution);
  }
  if (!result) return response;
  const content = valuesOmitted ? resultWithoutValues(job.kind, result.content) : result.content;
  return withField(response, fieldFor(GetResponseSchema, job.kind), content);
}
