import { fromBinary } from "@bufbuild/protobuf";
import {
  JigsawService,
  RebuildTilesResponseSchema,
  ReconstructResponseSchema,
  RenderRequestSchema,
  RenderResponseSchema,
} from "@puzzled/api/jigsaw";
import { DownloadResponseSchema, FileKind, type Job, Kind, State } from "@puzzled/api/jobs";
import { type Call, encode } from "@puzzled/rpc/server";
import { mapStream } from "@puzzled/rpc/service";
import { ConflictError, InputError } from "@puzzled/runtime";
import { infoOf } from "../kinds.js";
import { storedResponses } from "../lifecycle/logs.js";
import { eventOf } from "../messages.js";
import type { Solvers } from "../run/solvers.js";
import type { Segments } from "../store/segments.js";
import { jigsawCsv, tilesCsv } from "./placements-csv.js";

const PART_BYTES = 2 ** 20;
/** A pixel's grey and its presence, each held once more in the request. */
const BYTES_PER_PIXEL = 4;

interface File {
  contentType(start: Uint8Array): string;
  parts: AsyncIterable<Uint8Array>;
}

/** By its first byte, the type of the three that a picture can have. */
function imageType([first]: Uint8Array): string {
  return { 255: "image/jpeg", 82: "image/webp" }[first] ?? "image/png";
}

/** Gathers the greys, and has the jigsaw service encode them. */
async function* jigsawPicture(
  responses: AsyncIterable<Uint8Array>,
  call: Call,
  solvers: Solvers,
): AsyncGenerator<Uint8Array> {
  let picture = { width: 0, height: 0, greys: new Uint8Array(), present: new Uint8Array() };
  for await (const response of responses) {
    const { event } = fromBinary(ReconstructResponseSchema, response);
    if (event.case === "header") {
      const { width, height } = event.value;
      call.reserve?.(BYTES_PER_PIXEL * width * height);
      picture = { width, height, greys: new Uint8Array(width * height), present: new Uint8Array(width * height) };
    } else if (event.case === "batch") {
      const { count, x, y, grey } = event.value;
      for (let index = 0; index < count; index++) {
        const cell = y[index] * picture.width + x[index];
        picture.greys[cell] = grey[index];
        picture.present[cell] = 1;
      }
    }
  }
  if (picture.width === 0) return;
  const request = encode(
    RenderRequestSchema,
    picture.present.includes(0) ? picture : { ...picture, present: undefined },
  );
  const render = {
    ...call,
    method: JigsawService.method.render,
    requests: [request],
    responseHeaders: [],
    responseTrailers: [],
  };
  for await (const response of solvers.invoke(render)) yield fromBinary(RenderResponseSchema, response).data;
}

/** The responses of a tile job's last attempt, whose header voids those before it. */
async function* lastAttempt(segments: Segments, job: Job): AsyncGenerator<Uint8Array> {
  const isHeader = (response: Uint8Array): boolean => eventOf(RebuildTilesResponseSchema, response).name === "header";
  let headersLeft = 0;
  if (job.attempts > 1)
    for await (const response of storedResponses(segments, job)) headersLeft += Number(isHeader(response));
  for await (const response of storedResponses(segments, job)) {
    headersLeft -= Number(isHeader(response));
    if (headersLeft <= 0) yield response;
  }
}

async function* tilesPicture(responses: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  for await (const response of responses) {
    const { name, content } = eventOf(RebuildTilesResponseSchema, response);
    if (name === "picture") yield content;
  }
}

function fileOf(file: FileKind, job: Job, segments: Segments, call: Call, solvers: Solvers): File {
  if (file === FileKind.INPUT) return { contentType: () => "application/x-protobuf", parts: segments.input(job.id) };
  if (file !== FileKind.PICTURE && file !== FileKind.PLACEMENTS) {
    const expected = "FILE_KIND_PICTURE, FILE_KIND_PLACEMENTS or FILE_KIND_INPUT";
    throw new InputError("UNKNOWN_VALUE", `file is ${file}; expected ${expected}`, {
      field: "file",
      value: file,
      expected,
    });
  }
  const isTiles = job.kind === Kind.TILES;
  if (!isTiles && job.kind !== Kind.JIGSAW)
    throw new ConflictError(
      "NO_SUCH_FILE",
      `only a jigsaw has a picture and placements, and this is a ${infoOf(job.kind).name} job`,
    );
  if (!job.done)
    throw new ConflictError("JOB_NOT_DONE", "the job is not done yet; Watch sends its placements as they come");
  if (isTiles && job.state !== State.SUCCEEDED) throw nothingPlaced();
  const responses = isTiles ? lastAttempt(segments, job) : storedResponses(segments, job);
  if (file === FileKind.PICTURE)
    return {
      contentType: imageType,
      parts: isTiles ? tilesPicture(responses) : jigsawPicture(responses, call, solvers),
    };
  const text = isTiles ? tilesCsv(responses) : jigsawCsv(responses);
  return { contentType: () => "text/csv; charset=utf-8", parts: mapStream(text, (rows) => Buffer.from(rows)) };
}

function nothingPlaced(): ConflictError {
  return new ConflictError("NO_SUCH_FILE", "the job ended before it had a picture or placements");
}

/** One of a job's files, as encoded DownloadResponses. */
export async function* download(
  file: FileKind,
  job: Job,
  segments: Segments,
  call: Call,
  solvers: Solvers,
): AsyncGenerator<Uint8Array> {
  const { contentType, parts } = fileOf(file, job, segments, call, solvers);
  let isFirst = true;
  for await (const part of parts) {
    for (let start = 0; start < part.length; start += PART_BYTES) {
      const data = part.subarray(start, start + PART_BYTES);
      yield encode(DownloadResponseSchema, { data, contentType: isFirst ? contentType(data) : "" });
      isFirst = false;
    }
  }
  if (isFirst) throw nothingPlaced();
}
