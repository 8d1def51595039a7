import { Code, ConnectError } from "@connectrpc/connect";
import { ErrorInfoSchema } from "@puzzled/api/gen/google/rpc/error_details";
import { withLabels } from "./option-labels.js";

/** An error, ready to show. */
export interface Failure {
  /** The server's own words, if it sent any. */
  message: string;
  /** The status and the stable reason, such as "INVALID_ARGUMENT · BAD_JSON". Empty unless the server gave them. */
  label: string;
  /** Whether the server refused the token, or wants one. */
  needsToken?: boolean;
}

export function failureOf(error: unknown): Failure {
  if (!(error instanceof ConnectError)) {
    return { message: error instanceof Error ? error.message : String(error), label: "" };
  }
  // A fetch that gets no answer, or loses it halfway, fails with a TypeError.
  if (error.cause instanceof TypeError) {
    return { message: `The connection to the server failed (${error.rawMessage}). Is it still running?`, label: "" };
  }
  const status = Code[error.code].replace(/\B[A-Z]/g, "_$&").toUpperCase();
  const needsToken = error.code === Code.Unauthenticated;
  const reasons = error.findDetails(ErrorInfoSchema).map(({ reason }) => reason);
  return { message: withLabels(error.rawMessage), label: [status, ...reasons].join(" · "), needsToken };
}
