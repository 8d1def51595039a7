import type { ServerResponse } from "node:http";
import { createRegistry, type JsonObject } from "@bufbuild/protobuf";
import { anyUnpack } from "@bufbuild/protobuf/wkt";
import { ConnectError } from "@connectrpc/connect";
import { codeToHttpStatus, errorToJson } from "@connectrpc/connect/protocol-connect";
import { file_google_rpc_error_details } from "@puzzled/api/gen/google/rpc/error_details";
import { codeNumber, detailsOf, statusMessage } from "@puzzled/rpc/server";
import { toPuzzledError } from "@puzzled/runtime";

const DETAILS = createRegistry(file_google_rpc_error_details);

/** The same code, message and details that gRPC would carry. */
export function toConnectError(failure: unknown): ConnectError {
  if (failure instanceof ConnectError) return failure;
  const error = toPuzzledError(failure);
  const converted = new ConnectError(statusMessage(error), codeNumber(error));
  converted.details = detailsOf(error).map((detail) => {
    const type = detail.typeUrl.slice(detail.typeUrl.lastIndexOf("/") + 1);
    const desc = DETAILS.getMessage(type);
    return desc ? { desc, value: { ...anyUnpack(detail, desc) } } : { type, value: detail.value };
  });
  return converted;
}

/** Connect's form of an error, with the reason added where a script can reach it. */
export function errorJson(failure: unknown): JsonObject {
  const { details, ...summary } = errorToJson(toConnectError(failure), undefined);
  return { ...summary, reason: toPuzzledError(failure).reason, details };
}

/** Ends a response with an error: as its status if that has not left, or else as a last line. */
export function sendError(response: ServerResponse, failure: unknown, status?: number): void {
  if (response.writableEnded || response.destroyed) return;
  if (response.headersSent) {
    response.end(`${JSON.stringify({ error: errorJson(failure) })}\n`);
    return;
  }
  const { code, facts } = toPuzzledError(failure);
  if (code === "UNAUTHENTICATED") response.setHeader("www-authenticate", "Bearer");
  if (facts.retryAfterMs) response.setHeader("retry-after", Math.ceil(facts.retryAfterMs / 1000));
  response.writeHead(status ?? codeToHttpStatus(toConnectError(failure).code), { "content-type": "application/json" });
  response.end(`${JSON.stringify(errorJson(failure))}\n`);
}
