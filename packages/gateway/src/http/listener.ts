import type { IncomingMessage, RequestListener, ServerResponse } from "node:http";
import { JigsawService } from "@puzzled/api/jigsaw";
import type { Router } from "@puzzled/rpc/server";
import { pathOf } from "@puzzled/rpc/service";
import { PuzzledError, quote } from "@puzzled/runtime";
import { connectHandler } from "./connect.js";
import { sendError } from "./errors.js";
import { Exchange } from "./exchange.js";
import { jsonRequest, respondWithJson } from "./json.js";
import { checkHost, checkOrigin, type OriginPolicy } from "./origins.js";
import { loadPage, type PageFile } from "./page.js";
import { PUZZLE_ROUTE, puzzleUpload } from "./puzzle-upload.js";

export interface HttpOptions extends OriginPolicy {
  /** The folder of the built page. Without one, there is no page. */
  pageFolder?: string;
}

/** Any other type is read as JSON, since `curl -d` calls its body a form. */
const CONNECT_TYPES = /^application\/(proto|connect\+|grpc)/i;

/** The HTTP port: the router's services as plain JSON, Connect and gRPC-Web, the puzzle route and the page. */
export function httpListener(router: Router, options: HttpOptions): RequestListener {
  const methods = new Map(router.methods.map((method) => [pathOf(method), method]));
  const upload = JigsawService.method.reconstructUpload;
  if (methods.has(pathOf(upload))) methods.set(PUZZLE_ROUTE, upload);
  const page = options.pageFolder ? loadPage(options.pageFolder) : new Map<string, PageFile>();
  const handleConnect = connectHandler(router);

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    response.setHeader("x-content-type-options", "nosniff");
    checkHost(request, options);
    const [, path, query] = /^([^?]*)\??(.*)$/s.exec(request.url ?? "") as RegExpExecArray;
    const file = page.get(path);
    if (file && (request.method === "GET" || request.method === "HEAD"))
      return response.writeHead(200, file.headers).end(file.body);

    checkOrigin(request, response, options);
    const method = methods.get(path);
    if (!method) {
      const advice = `POST to /PACKAGE.SERVICE/METHOD, such as ${[...methods.keys()][0]}`;
      return sendError(
        response,
        new PuzzledError("UNIMPLEMENTED", "UNKNOWN_ROUTE", `there is no ${quote(path, 120)}; ${advice}`),
        404,
      );
    }
    if (request.method === "OPTIONS") return response.writeHead(204, { allow: "POST" }).end();
    if (request.method !== "POST") {
      const error = new PuzzledError("UNIMPLEMENTED", "NEEDS_POST", `found ${request.method}; this route takes POST`);
      return sendError(response.setHeader("allow", "POST"), error, 405);
    }
    const exchange = new Exchange(method, request, response, router);
    if (path !== PUZZLE_ROUTE && CONNECT_TYPES.test(request.headers["content-type"] ?? ""))
      return handleConnect(exchange);
    const requests =
      path === PUZZLE_ROUTE ? puzzleUpload(new URLSearchParams(query), exchange.body()) : jsonRequest(exchange);
    return respondWithJson(router, exchange.call(requests), exchange);
  }

  return (request, response) => {
    handle(request, response).catch((error) => sendError(response, error));
  };
}
