import type { IncomingMessage, ServerResponse } from "node:http";
import { cors } from "@connectrpc/connect";
import { isLoopback, REQUEST_ID } from "@puzzled/rpc/server";
import { PuzzledError, quote } from "@puzzled/runtime";

/** Which browsers' pages may call the server. */
export interface OriginPolicy {
  /** The address that the server listens on. */
  host: string;
  /** Names by which a server on loopback may be addressed, besides loopback's own. */
  allowedHosts: string[];
  /** Other origins whose pages may call it, or `*` for all. */
  corsOrigins: string[];
}

/** A foreign name for a loopback server is how a web page reaches it by DNS rebinding. */
export function checkHost({ headers }: IncomingMessage, policy: OriginPolicy): void {
  if (!isLoopback(policy.host)) return;
  const name = (headers.host ?? "").replace(/:\d+$/, "").toLowerCase();
  if (isLoopback(name) || policy.allowedHosts.some((allowed) => allowed.toLowerCase() === name)) return;
  throw new PuzzledError(
    "PERMISSION_DENIED",
    "FOREIGN_HOST",
    `the Host ${quote(name)} is not this server; see --allowed-hosts`,
  );
}

/**
 * Refuses a call from another origin, or marks the response as readable there. Leaving out the CORS
 * headers would not do: a browser sends a plain POST without asking, and the work would be done.
 */
export function checkOrigin(
  { headers, method }: IncomingMessage,
  response: ServerResponse,
  policy: OriginPolicy,
): void {
  const { origin } = headers;
  if (
    origin === undefined ||
    origin.replace(/^https?:\/\//, "") === headers.host ||
    headers["sec-fetch-site"] === "same-origin"
  )
    return;
  if (!policy.corsOrigins.includes(origin) && !policy.corsOrigins.includes("*")) {
    throw new PuzzledError(
      "PERMISSION_DENIED",
      "FOREIGN_ORIGIN",
      `calls from ${quote(origin)} are not allowed; see --cors-origins`,
    );
  }
  response.setHeader("vary", "origin");
  response.setHeader("access-control-allow-origin", origin);
  response.setHeader("access-control-expose-headers", [...cors.exposedHeaders, REQUEST_ID, "retry-after"].join(", "));
  if (method !== "OPTIONS") return;
  response.setHeader("access-control-allow-methods", "POST");
  response.setHeader(
    "access-control-allow-headers",
    [...cors.allowedHeaders, "authorization", REQUEST_ID, "traceparent", "tracestate"].join(", "),
  );
  response.setHeader("access-control-max-age", 7200);
}
