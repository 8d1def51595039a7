import { messageOf, PuzzledError } from "@puzzled/runtime";
import { FORMAT_VERSION } from "./store.js";

export function storeFull(where: string): PuzzledError {
  const message = `${where} has no space left for jobs; delete some, or give it more room`;
  return new PuzzledError("RESOURCE_EXHAUSTED", "STORE_FULL", message);
}

export function damaged(what: string): PuzzledError {
  return new PuzzledError("DATA_LOSS", "STORE_DAMAGED", `the job store is damaged: ${what}`);
}

export const STORE_MISMATCH = "STORE_MISMATCH";

export function mismatch(): PuzzledError {
  const message =
    "a gateway's --data-dir or --bucket is not the one that holds this store's files; " +
    "give every gateway the one that the store has used so far";
  return new PuzzledError("UNAVAILABLE", STORE_MISMATCH, message);
}

export function checkFormat(version: number, where: string): void {
  if (version <= FORMAT_VERSION) return;
  const message = `${where} holds jobs in format ${version}, and this release reads up to ${FORMAT_VERSION}; upgrade the gateway`;
  throw new PuzzledError("UNAVAILABLE", "STORE_TOO_NEW", message);
}

/** Drivers put the real cause, such as a refused connection, beneath a general one. */
function rootCause(error: unknown): string {
  if (error instanceof AggregateError) return rootCause(error.errors[0]);
  return error instanceof Error && error.cause ? rootCause(error.cause) : messageOf(error);
}

/** A driver's failure as an error for callers. `where` is a noun phrase, such as "the database". */
export function storeError(error: unknown, where: string): PuzzledError {
  if (error instanceof PuzzledError) return error;
  const cause = rootCause(error);
  if (/ENOSPC|EDQUOT|no space left|disk quota/i.test(cause)) return storeFull(where);
  const message = `jobs are unavailable, because ${where} failed: ${cause}`;
  return new PuzzledError("UNAVAILABLE", "STORE_UNAVAILABLE", message, { retryAfterMs: 1000 }, { cause: error });
}

/** Whether the store itself is at fault, and may recover. */
export function isStoreOutage(error: PuzzledError): boolean {
  return ["STORE_FULL", "STORE_UNAVAILABLE", "STORE_TOO_NEW"].includes(error.reason);
}
