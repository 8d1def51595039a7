import type { IncomingMessage, RequestListener, ServerResponse } from "node:http";
import { JigsawService } from "@puzzled/api/jigsaw";
import { JobService } from "@puzzled/api/jobs";
import type { Router } from "@puzzled/rpc/server";
import { pathOf } from "@puzzled/rpc/service";
import { PuzzledError, quote } from "@puzzled/runtime";
import { openApiDocument } from "../openapi/document.js";
import { sendError } from "./errors.js";
import { Exchange } from "./exchange.js";
import { answerJobRoute, JOB_ROUTE_DESCRIPTIONS, JOB_ROUTES } from "./job-routes.js";
import { checkHost, checkOrigin, type OriginPolicy } from "./origins.js";
import { loadPage, type PageFile } from "./page.js";
import { plainJson, protocolOf } from "./protocols.js";
import { PUZZLE_ROUTE, PUZZLE_ROUTE_DESCRIPTION, puzzleUpload } from "./puzzle-upload.js";
import { DEFAULT_HEARTBEAT_MS, respond } from "./respond.js";

export interface HttpOptions extends OriginPolicy {
  /** The folder of the built page. Without one, there is no page. */
  pageFolder?: string;
  /** How long a JSON stream may be quiet before it is sent a heartbeat. */
  heartbeatMs?: number;
}

/** The HTTP port: the router's services as plain JSON, Connect and gRPC-Web, the puzzle route and the page. */
export function httpListener(router: Router, options: HttpOptions): RequestListener {
  const methods = new Map(router.methods.map((method) => [pathOf(method), method]));
  const upload = JigsawService.method.reconstructUpload;
  if (methods.has(pathOf(upload))) methods.set(PUZZLE_ROUTE, upload);
  const hasJobs = methods.has(pathOf(JobService.method.watch));
  const { heartbeatMs = DEFAULT_HEARTBEAT_MS } = options;
  const page = options.pageFolder ? loadPage(options.pageFolder) : new Map<string, PageFile>();
  let openApi: string | undefined;

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    response.setHeader("x-content-type-options", "nosniff");
    const [, path, query] = /^([^?]*)\??(.*)$/s.exec(request.url ?? "") as RegExpExecArray;
    // A balancer's probe has no token, and any Host.
    if (path === "/healthz") return response.setHeader("content-type", "text/plain; charset=utf-8").end("alive\n");
    checkHost(request, options);
    const file = page.get(path);
    if (file && (request.method === "GET" || request.method === "HEAD"))
      return response.writeHead(200, file.headers).end(file.body);

    checkOrigin(request, response, options);
    if (path.startsWith(JOB_ROUTES) && hasJobs)
      return answerJobRoute(router, { request, response, path, query: new URLSearchParams(query) }, heartbeatMs);
    if (path === "/openapi.json" && request.method === "GET") {
      openApi ??= JSON.stringify(
        openApiDocument(router.methods, [PUZZLE_ROUTE_DESCRIPTION, ...JOB_ROUTE_DESCRIPTIONS]),
      );
      return response.setHeader("content-type", "application/json").end(openApi);
    }
    const method = methods.get(path);
    if (!method) {
      const advice = `POST to /PACKAGE.SERVICE/METHOD, such as ${[...methods.keys()][0]}`;
      throw new PuzzledError("UNIMPLEMENTED", "UNKNOWN_ROUTE", `there is no ${quote(path, 120)}; ${advice}`);
    }
    if (request.method === "OPTIONS") return response.writeHead(204, { allow: "POST" }).end();
    if (request.method !== "POST") {
      response.setHeader("allow", "POST");
      throw new PuzzledError("UNIMPLEMENTED", "NEEDS_POST", `found ${request.method}; this route takes POST`);
    }
    const exchange = new Exchange(method, request, response, router);
    const protocol =
      path === PUZZLE_ROUTE
        ? plainJson(exchange, puzzleUpload(new URLSearchParams(query), exchange.body()))
        : protocolOf(exchange);
    return respond(router, exchange, protocol, heartbeatMs);
  }

  return (request, response) => {
    handle(request, response).catch((error) => sendError(response, error));
  };
}
