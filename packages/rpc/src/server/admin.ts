import type { RequestListener } from "node:http";
import { collectDefaultMetrics } from "prom-client";
import type { Metrics } from "./metrics.js";

/** Probes and metrics, for callers with neither a token nor a certificate. It serves nothing else. */
export function adminListener({ registry }: Metrics, isDraining: () => boolean): RequestListener {
  collectDefaultMetrics({ register: registry });
  return async (request, response) => {
    const reply = (status: number, body: string, type = "text/plain; charset=utf-8"): void => {
      response.writeHead(status, { "content-type": type }).end(body);
    };
    switch (request.url?.split("?")[0]) {
      case "/healthz":
        return reply(200, "alive\n");
      case "/readyz":
        return isDraining() ? reply(503, "not serving\n") : reply(200, "serving\n");
      case "/metrics":
        return reply(200, await registry.metrics(), registry.contentType);
      default:
        return reply(404, "this port serves /healthz, /readyz and /metrics\n");
    }
  };
}
