import { setTimeout as sleep } from "node:timers/promises";
import { Health, HealthCheckResponse_ServingStatus as Status } from "@puzzled/api/gen/grpc/health/v1/health";
import { PuzzledError, quote } from "@puzzled/runtime";
import { invokerOf } from "../wire/codec.js";
import type { Route } from "./router.js";

const WATCH_POLL_MS = 100;

/** The response header in which a health check gives the service's load. */
export const LOAD_HEADER = "puzzled-load";

/** The standard health service. The empty name stands for the server, whatever its backends do. */
export function healthRoute(routes: Route[], isDraining: () => boolean): Route {
  const routeOf = (name: string): Route | undefined => routes.find(({ service }) => service.typeName === name);

  function statusOf(name: string): Status {
    const route = routeOf(name);
    if (name !== "" && !route) return Status.SERVICE_UNKNOWN;
    return isDraining() || route?.isServing?.() === false ? Status.NOT_SERVING : Status.SERVING;
  }

  const invoke = invokerOf<typeof Health>({
    check({ service }, call) {
      const status = statusOf(service);
      const load = routeOf(service)?.load?.();
      if (load !== undefined) call.responseHeaders.push([LOAD_HEADER, String(load)]);
      if (status !== Status.SERVICE_UNKNOWN) return { status };
      throw new PuzzledError("NOT_FOUND", "UNKNOWN_SERVICE", `this server has no service ${quote(service)}`);
    },
    async *watch({ service }, { signal }) {
      // A watch that stayed open would hold up the shutdown.
      for (let last: Status | undefined; !signal.aborted; await sleep(WATCH_POLL_MS)) {
        const isLast = isDraining();
        const status = statusOf(service);
        if (status !== last) yield { status };
        if (isLast) return;
        last = status;
      }
    },
  });
  return { service: Health, invoke, access: "open" };
}
