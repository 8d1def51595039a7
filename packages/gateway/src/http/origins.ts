import type { IncomingMessage, ServerResponse } from "node:http";
import { isIP } from "node:net";
import { cors } from "@connectrpc/connect";
import { isLoopback, REQUEST_ID, splitHostPort, WAITING_HEADER } from "@puzzled/rpc/server";
import { PuzzledError, quote } from "@puzzled/runtime";

/** Which browsers' pages may call the server. */
export interface OriginPolicy {
  /** The address that the server listens on. */
  host: string;
  /** Names by which the server may be addressed, besides loopback's own, or `*` for all. */
  allowedHosts: string[];
  /** Other origins whose pages may call it, or `*` for all. */
  corsOrigins: string[];
  /** Whether callers need a token or TLS, neither of which a rebinding page can get past. */
  isSecured?: boolean;
}

/** Whether anyone could register this name in public DNS. Nobody can register an address, a single word or a name under these endings. */
function isPublicName(name: string): boolean {
  return !isIP(name) && name.includes(".") && !/\.(svc|local|internal)$/.test(name);
}

function isAllowedHost(name: string, { headers }: IncomingMessage, policy: OriginPolicy): boolean {
  if (isLoopback(name) || policy.allowedHosts.some((allowed) => ["*", name].includes(allowed.toLowerCase())))
    return true;
  if (isLoopback(policy.host)) return false;
  if (policy.allowedHosts.length > 0) return isIP(name) !== 0;
  // With no list, a server on a network cannot know its names, so it refuses only what could be such a page.
  const isBrowser = headers.origin !== undefined || headers["user-agent"]?.startsWith("Mozilla/");
  return (
    !isBrowser || !isPublicName(name) || policy.isSecured === true || policy.corsOrigins.includes(headers.origin ?? "")
  );
}

/** Guards against DNS rebinding, in which a web page points its own name at this server and so calls it as its own origin. */
export function checkHost(request: IncomingMessage, policy: OriginPolicy): void {
  const name = splitHostPort(request.headers.host ?? "").host;
  if (isAllowedHost(name, request, policy)) return;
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
  response.setHeader(
    "access-control-expose-headers",
    [...cors.exposedHeaders, REQUEST_ID, WAITING_HEADER, "retry-after"].join(", "),
  );
  if (method !== "OPTIONS") return;
  response.setHeader("access-control-allow-methods", "GET, POST");
  response.setHeader(
    "access-control-allow-headers",
    [
      ...cors.allowedHeaders,
      "authorization",
      REQUEST_ID,
      "traceparent",
      "tracestate",
      "baggage",
      "last-event-id",
      "idempotency-key",
    ].join(", "),
  );
  response.setHeader("access-control-max-age", 7200);
}
