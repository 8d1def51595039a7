// The ways in which a replica turns a call away before starting it. The gateway then tries another, and a job waits.
import type { PuzzledError } from "@puzzled/runtime";

/** The reason of a call that a replica refused for the gateway's own token. */
export const BACKEND_TOKEN_REFUSED = "BACKEND_TOKEN_REFUSED";

export function isBusy(error: PuzzledError): boolean {
  return error.code === "RESOURCE_EXHAUSTED" && error.facts.retryAfterMs !== undefined;
}

export function isRefusal(error: PuzzledError): boolean {
  return isBusy(error) || error.reason === BACKEND_TOKEN_REFUSED;
}
