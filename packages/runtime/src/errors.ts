/** The gRPC status codes, each at the index of its number. */
export const STATUS_NAMES = [
  "OK",
  "CANCELLED",
  "UNKNOWN",
  "INVALID_ARGUMENT",
  "DEADLINE_EXCEEDED",
  "NOT_FOUND",
  "ALREADY_EXISTS",
  "PERMISSION_DENIED",
  "RESOURCE_EXHAUSTED",
  "FAILED_PRECONDITION",
  "ABORTED",
  "OUT_OF_RANGE",
  "UNIMPLEMENTED",
  "INTERNAL",
  "UNAVAILABLE",
  "DATA_LOSS",
  "UNAUTHENTICATED",
] as const;

export type StatusName = (typeof STATUS_NAMES)[number];

/** What a program can read from an error. The message tells a person the same. */
export interface ErrorFacts {
  /** The request field at fault, as a path such as `model.constraints[2]`. */
  field?: string;
  /** The file's line at fault, from 1. */
  line?: number;
  /** What was found. */
  value?: string | number;
  /** What would be accepted. */
  expected?: string | number;
  /** The setting that holds the limit which was passed. */
  limit?: string;
  /** How long to wait before trying again, in milliseconds. */
  retryAfterMs?: number;
}

/** A failure with a gRPC status code and a stable reason, such as `SQUARE_OFF_BOARD`. */
export class PuzzledError extends Error {
  override name = "PuzzledError";

  constructor(
    readonly code: StatusName,
    readonly reason: string,
    message: string,
    readonly facts: ErrorFacts = {},
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/**
 * Bad input. The message names what was found and what would be accepted; `facts.line`, when
 * given, is put before it as "line N: ".
 */
export class InputError extends PuzzledError {
  override name = "InputError";

  constructor(reason: string, message: string, facts: ErrorFacts = {}) {
    super("INVALID_ARGUMENT", reason, facts.line === undefined ? message : `line ${facts.line}: ${message}`, facts);
  }
}

/** The caller ended the work before it had an answer. */
export class CancelledError extends PuzzledError {
  constructor(reason: string, message: string, facts: ErrorFacts = {}, options?: ErrorOptions) {
    super("CANCELLED", reason, message, facts, options);
  }
}

/** Time ran out before the work had an answer. */
export class DeadlineError extends PuzzledError {
  constructor(reason: string, message: string, facts: ErrorFacts = {}, options?: ErrorOptions) {
    super("DEADLINE_EXCEEDED", reason, message, facts, options);
  }
}

/** The input is well formed, but does not agree with the state that it refers to. */
export class ConflictError extends PuzzledError {
  constructor(reason: string, message: string, facts: ErrorFacts = {}, options?: ErrorOptions) {
    super("FAILED_PRECONDITION", reason, message, facts, options);
  }
}

/** The machine cannot give what the work needs. */
export class ResourceError extends PuzzledError {
  constructor(reason: string, message: string, facts: ErrorFacts = {}, options?: ErrorOptions) {
    super("RESOURCE_EXHAUSTED", reason, message, facts, options);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Anything that was not thrown on purpose is a fault of ours, and so INTERNAL. */
export function toPuzzledError(error: unknown): PuzzledError {
  if (error instanceof PuzzledError) return error;
  return new PuzzledError("INTERNAL", "INTERNAL", `internal error: ${messageOf(error)}`, {}, { cause: error });
}

/** A {@link PuzzledError} as plain data, to cross between threads. */
export interface PackedError {
  code: StatusName;
  reason: string;
  message: string;
  facts: ErrorFacts;
  cause?: Error;
}

export function packError(error: unknown): PackedError {
  const { code, reason, message, facts, cause } = toPuzzledError(error);
  return { code, reason, message, facts, cause: cause instanceof Error ? cause : undefined };
}

export function unpackError({ code, reason, message, facts, cause }: PackedError): PuzzledError {
  return new PuzzledError(code, reason, message, facts, { cause });
}
