import type { ServerResponse } from "node:http";
import { createRegistry, fromBinary, type JsonObject, toJson } from "@bufbuild/protobuf";
import type { Any } from "@bufbuild/protobuf/wkt";
import { file_google_rpc_error_details } from "@puzzled/api/gen/google/rpc/error_details";
import { detailsOf, statusMessage } from "@puzzled/rpc/server";
import { type StatusName, toPuzzledError } from "@puzzled/runtime";

const DETAILS = createRegistry(file_google_rpc_error_details);

/** As the Connect protocol defines them. Any other code is 500. */
const HTTP_STATUSES: Partial<Record<StatusName, number>> = {
  CANCELLED: 499,
  INVALID_ARGUMENT: 400,
  DEADLINE_EXCEEDED: 504,
  NOT_FOUND: 404,
  ALREADY_EXISTS: 409,
  PERMISSION_DENIED: 403,
  RESOURCE_EXHAUSTED: 429,
  FAILED_PRECONDITION: 400,
  ABORTED: 409,
  OUT_OF_RANGE: 400,
  UNIMPLEMENTED: 501,
  UNAVAILABLE: 503,
  UNAUTHENTICATED: 401,
};

/** Faults of the HTTP request itself, which have statuses of their own. */
const HTTP_STATUSES_BY_REASON: Partial<Record<string, number>> = {
  UNKNOWN_ROUTE: 404,
  NEEDS_GET: 405,
  NEEDS_POST: 405,
  BAD_CONTENT_TYPE: 415,
  NEEDS_HTTP2: 505,
};

function detailJson({ typeUrl, value }: Any): JsonObject {
  const type = typeUrl.slice(typeUrl.lastIndexOf("/") + 1);
  const schema = DETAILS.getMessage(type);
  const encoded = { type, value: Buffer.from(value).toString("base64").replace(/=+$/, "") };
  return schema ? { ...encoded, debug: toJson(schema, fromBinary(schema, value)) } : encoded;
}

/** Connect's form of an error, with the reason added where a script can reach it. */
export function errorJson(failure: unknown): JsonObject {
  const error = toPuzzledError(failure);
  return {
    code: error.code === "CANCELLED" ? "canceled" : error.code.toLowerCase(),
    message: statusMessage(error),
    reason: error.reason,
    details: detailsOf(error).map(detailJson),
  };
}

/** Answers with an error. A response that has begun can only be cut short. */
export function sendError(response: ServerResponse, failure: unknown, status?: number): void {
  if (response.writableEnded || response.destroyed) return;
  if (response.headersSent) {
    response.destroy();
    return;
  }
  const { code, reason, facts } = toPuzzledError(failure);
  if (code === "UNAUTHENTICATED") response.setHeader("www-authenticate", "Bearer");
  if (facts.retryAfterMs) response.setHeader("retry-after", Math.ceil(facts.retryAfterMs / 1000));
  response.statusCode = status ?? HTTP_STATUSES_BY_REASON[reason] ?? HTTP_STATUSES[code] ?? 500;
  response.setHeader("content-type", "application/json").end(`${JSON.stringify(errorJson(failure))}\n`);
}
