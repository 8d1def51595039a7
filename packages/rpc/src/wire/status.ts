import { create, fromBinary } from "@bufbuild/protobuf";
import { type Any, anyPack, anyUnpack, durationFromMs, durationMs } from "@bufbuild/protobuf/wkt";
import { BadRequestSchema, ErrorInfoSchema, RetryInfoSchema } from "@puzzled/api/gen/google/rpc/error_details";
import { StatusSchema } from "@puzzled/api/gen/google/rpc/status";
import { type ErrorFacts, PuzzledError, STATUS_NAMES, type StatusName, withFields } from "@puzzled/runtime";
import { encode } from "./codec.js";

export const ERROR_DOMAIN = "puzzled";

/** An error from another server, which keeps its details so that they can be passed on whole. */
export class RemoteError extends PuzzledError {
  constructor(
    code: StatusName,
    message: string,
    readonly details: Any[],
  ) {
    const info = details.map((detail) => anyUnpack(detail, ErrorInfoSchema)).find(Boolean);
    const delay = details.map((detail) => anyUnpack(detail, RetryInfoSchema)).find(Boolean)?.retryDelay;
    const { line, ...texts } = info?.metadata ?? {};
    const facts: ErrorFacts = { ...texts };
    if (line) facts.line = Number(line);
    if (delay) facts.retryAfterMs = durationMs(delay);
    super(code, info?.reason ?? code, message, facts);
  }
}

/** Whether the connection failed, as opposed to the service having answered with an error. */
export function isBrokenConnection(error: unknown): error is RemoteError {
  if (!(error instanceof RemoteError) || error.details.length > 0) return false;
  return error.code === "UNAVAILABLE" || /^(Received RST_STREAM|Call cancelled|Write error)/.test(error.message);
}

/** Shortens an error's text, which travels in trailers. Many clients drop trailers past 8 KB. */
function clip(text: string, maxBytes: number): string {
  const bytes = Buffer.from(text);
  return bytes.length > maxBytes ? `${bytes.toString("utf8", 0, maxBytes)}…` : bytes.toString();
}

export function statusMessage(error: PuzzledError): string {
  return clip(withFields(error.message), 800);
}

/** The error's facts as the metadata of a google.rpc.ErrorInfo. */
export function factsAsText({ facts }: PuzzledError): Record<string, string> {
  const { retryAfterMs: _, ...shown } = facts;
  const known = Object.entries(shown).filter(([, value]) => value !== undefined);
  return Object.fromEntries(known.map(([name, value]) => [name, clip(String(value), 200)]));
}

/** The error's google.rpc details: ErrorInfo always, BadRequest and RetryInfo where they apply. */
export function detailsOf(error: PuzzledError): Any[] {
  if (error instanceof RemoteError && error.details.length > 0) return error.details;
  const { reason, facts } = error;
  const metadata = factsAsText(error);
  const details = [anyPack(ErrorInfoSchema, create(ErrorInfoSchema, { reason, domain: ERROR_DOMAIN, metadata }))];
  if (metadata.field) {
    const fieldViolations = [{ field: metadata.field, description: statusMessage(error), reason }];
    details.push(anyPack(BadRequestSchema, create(BadRequestSchema, { fieldViolations })));
  }
  if (facts.retryAfterMs !== undefined) {
    details.push(anyPack(RetryInfoSchema, create(RetryInfoSchema, { retryDelay: durationFromMs(facts.retryAfterMs) })));
  }
  return details;
}

export function codeNumber(error: PuzzledError): number {
  return STATUS_NAMES.indexOf(error.code);
}

/** The value of the `grpc-status-details-bin` trailer. */
export function encodeStatus(error: PuzzledError): Uint8Array {
  return encode(StatusSchema, { code: codeNumber(error), message: statusMessage(error), details: detailsOf(error) });
}

export function decodeStatus(code: number, details: string, trailer: Uint8Array | undefined): RemoteError {
  // grpc-js ends a failure to connect with this label, even when it has nothing to put after it.
  const message = details.replace(/\.? Resolution note:\s*$/, "");
  const name = STATUS_NAMES[code] ?? "UNKNOWN";
  try {
    return new RemoteError(name, message, trailer ? fromBinary(StatusSchema, trailer).details : []);
  } catch {
    return new RemoteError(name, message, []); // Damaged details must not hide the status itself.
  }
}
