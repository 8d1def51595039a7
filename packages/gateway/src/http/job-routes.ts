// The job routes that a browser or curl can use without a client: events, files and a plain upload.
import type { IncomingMessage, ServerResponse } from "node:http";
import { fromBinary } from "@bufbuild/protobuf";
import {
  DownloadRequestSchema,
  DownloadResponseSchema,
  FileKind,
  JobService,
  SubmitUploadRequestSchema,
  WatchRequestSchema,
} from "@puzzled/api/jobs";
import { encode, type Router, withField } from "@puzzled/rpc/server";
import { InputError, PuzzledError, quote, toPuzzledError } from "@puzzled/runtime";
import type { ExtraRoute } from "../openapi/document.js";
import { errorJson } from "./errors.js";
import { Exchange } from "./exchange.js";
import { jsonLine, type Protocol, plainJson } from "./protocols.js";
import { PUZZLE_ROUTE_DESCRIPTION, puzzleUpload } from "./puzzle-upload.js";
import { respond } from "./respond.js";

export const JOB_ROUTES = "/v1/jobs/";

const EVENT_STREAM = "text/event-stream";
const FILES = new Map([
  ["picture", FileKind.PICTURE],
  ["placements", FileKind.PLACEMENTS],
  ["input", FileKind.INPUT],
]);
const NOTHING = new Uint8Array(0);

const TEXT = { type: "string" };
const { resumeOffset, resumeToken, ...PUZZLE_PARAMETERS } = PUZZLE_ROUTE_DESCRIPTION.parameters;

export const JOB_ROUTE_DESCRIPTIONS: ExtraRoute[] = [
  {
    path: `${JOB_ROUTES}jigsaw`,
    verb: "post",
    method: JobService.method.submitUpload,
    operationId: "JobService_SubmitFile",
    description: "Takes a puzzle file of any size as its body, and makes a job of it. Each label is NAME=VALUE.",
    parameters: {
      ...PUZZLE_PARAMETERS,
      idempotencyKey: TEXT,
      priority: { type: "integer" },
      label: { type: "array", items: TEXT },
    },
    takes: "application/octet-stream",
  },
  {
    path: `${JOB_ROUTES}{id}/events`,
    verb: "get",
    method: JobService.method.watch,
    operationId: "JobService_WatchEvents",
    description:
      "A job's events as server-sent events, each a WatchResponse in JSON. Last-Event-ID outranks the offset.",
    parameters: { id: TEXT, offset: { type: "integer", minimum: 0 }, accessToken: TEXT },
    gives: [EVENT_STREAM],
  },
  ...[...FILES.keys()].map(
    (name): ExtraRoute => ({
      path: `${JOB_ROUTES}{id}/${name}`,
      verb: "get",
      method: JobService.method.download,
      operationId: `JobService_Download_${name}`,
      description: `A job's ${name}, as one file.`,
      parameters: { id: TEXT, accessToken: TEXT },
      gives: ["*/*"],
    }),
  ),
];

function integer(field: string, text: string, min: number, max: number): number {
  if (/^-?\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
  const expected = `a whole number from ${min} to ${max}`;
  throw new InputError("BAD_VALUE", `${field} is ${quote(text)}; expected ${expected}`, {
    field,
    value: text,
    expected,
  });
}

/** Removes a parameter from the query, and returns its values. Its name may be in camel, snake or kebab case. */
function take(query: URLSearchParams, name: string): string[] {
  const given = [...query].filter(([key]) => key.toLowerCase().replace(/[_-]/g, "") === name.toLowerCase());
  for (const [key] of given) query.delete(key);
  return given.map(([, value]) => value);
}

function checkAllTaken(query: URLSearchParams): void {
  for (const [field] of query)
    throw new InputError("UNKNOWN_FIELD", `the query has ${quote(field)}, which this route does not take`, { field });
}

/** A puzzle file in the body, as the messages of a SubmitUpload. */
async function* jigsawUpload(exchange: Exchange, query: URLSearchParams): AsyncGenerator<Uint8Array> {
  const [idempotencyKey = exchange.request.headers["idempotency-key"]?.toString()] = take(query, "idempotencyKey");
  const priority = integer("priority", take(query, "priority")[0] ?? "0", -(2 ** 31), 2 ** 31 - 1);
  const labels = take(query, "label").map((label) => /^([^=]*)=?(.*)$/s.exec(label)?.slice(1) ?? []);
  yield encode(SubmitUploadRequestSchema, { idempotencyKey, priority, labels: Object.fromEntries(labels) });
  for await (const message of puzzleUpload(query, exchange.body()))
    yield withField(NOTHING, SubmitUploadRequestSchema.field.jigsaw, message);
}

function failureEvent(error: PuzzledError): Buffer {
  return Buffer.from(`event: failure\ndata: ${JSON.stringify(errorJson(error))}\n\n`);
}

/** Watch as server-sent events. A browser that reconnects sends the id of its last event, which outranks the query. */
function serverSentEvents({ method, request, response }: Exchange, id: string, query: URLSearchParams): Protocol {
  const lastId = request.headers["last-event-id"]?.toString();
  const asked = integer("offset", take(query, "offset")[0] ?? "0", 0, 2 ** 32 - 1);
  let offset = lastId ? integer("Last-Event-ID", lastId, 0, 2 ** 32 - 2) + 1 : asked;
  checkAllTaken(query);
  return {
    contentType: EVENT_STREAM,
    requests: [encode(WatchRequestSchema, { id, offset })],
    encode: (event) => [Buffer.from(`id: ${offset++}\ndata: `), jsonLine(method, event), Buffer.from("\n")],
    stream: {
      end(error) {
        // A browser reconnects whenever a stream ends, until it gets this status.
        if (!error && !response.headersSent) response.statusCode = 204;
        return error && failureEvent(error);
      },
      failsWithStatus: true,
      beginsWhenWaiting: true,
      heartbeat: Buffer.from(":\n"),
    },
  };
}

function wholeFile({ response }: Exchange, id: string, file: FileKind, query: URLSearchParams): Protocol {
  checkAllTaken(query);
  const protocol: Protocol = {
    contentType: "application/octet-stream",
    requests: [encode(DownloadRequestSchema, { id, file })],
    encode(message) {
      const { data, contentType } = fromBinary(DownloadResponseSchema, message);
      protocol.contentType = contentType || protocol.contentType;
      return data;
    },
    stream: {
      // A file has no place for an error, so it is cut short in a way that its client will notice.
      end: (error) => void (error && response.destroy()),
      failsWithStatus: true,
    },
  };
  return protocol;
}

/** Answers a request whose path starts with JOB_ROUTES. What it throws is for `sendError`. */
export async function answerJobRoute(
  router: Router,
  {
    request,
    response,
    path,
    query,
  }: { request: IncomingMessage; response: ServerResponse; path: string; query: URLSearchParams },
  heartbeatMs: number,
): Promise<unknown> {
  const isUpload = path === `${JOB_ROUTES}jigsaw`;
  const [, id, part] = /^([^/]+)\/([a-z]+)$/.exec(path.slice(JOB_ROUTES.length)) ?? [];
  const file = FILES.get(part);
  if (!isUpload && !file && part !== "events") {
    const advice = `GET ${JOB_ROUTES}ID/events, picture, placements or input, or POST ${JOB_ROUTES}jigsaw`;
    throw new PuzzledError("UNIMPLEMENTED", "UNKNOWN_ROUTE", `there is no ${quote(path, 120)}; ${advice}`);
  }
  const verb = isUpload ? "POST" : "GET";
  if (request.method === "OPTIONS") return response.writeHead(204, { allow: verb }).end();
  if (request.method !== verb) {
    response.setHeader("allow", verb);
    throw new PuzzledError("UNIMPLEMENTED", `NEEDS_${verb}`, `found ${request.method}; this route takes ${verb}`);
  }
  if (isUpload) {
    const exchange = new Exchange(JobService.method.submitUpload, request, response, router);
    return respond(router, exchange, plainJson(exchange, jigsawUpload(exchange, query)), heartbeatMs);
  }

  // An EventSource, a link and an image cannot set a header.
  for (const token of take(query, "accessToken")) request.headers.authorization ??= `Bearer ${token}`;
  response.setHeader("cache-control", "no-store");
  const exchange = new Exchange(JobService.method[file ? "download" : "watch"], request, response, router);
  if (file) return respond(router, exchange, wholeFile(exchange, id, file, query), heartbeatMs);
  return respond(router, exchange, serverSentEvents(exchange, id, query), heartbeatMs).catch((failure) => {
    const error = toPuzzledError(failure);
    if (error.code !== "UNAVAILABLE") throw error;
    // A browser gives up for good at an error status, and this fault will pass.
    response.writeHead(200, { "content-type": EVENT_STREAM }).end(failureEvent(error));
  });
}
