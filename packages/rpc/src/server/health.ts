import { setTimeout as sleep } from "node:timers/promises";
import { Health, HealthCheckResponse_ServingStatus as Status } from "@puzzled/api/gen/grpc/health/v1/health";
import { PuzzledError, quote } from "@puzzled/runtime";
import { metadataValue } from "../wire/call.js";
import { invokerOf } from "../wire/codec.js";
import type { IncomingCall, Route } from "./router.js";

const WATCH_POLL_MS = 100;

/** What a gateway and a replica tell each other in the headers of a health check. */
export const HEALTH_HEADERS = {
  /** Request: this replica's share of the calls that wait in the gateway. */
  backlog: "puzzled-backlog",
  /** Response: the service's long calls, running or waiting. */
  load: "puzzled-load",
  /** Response: how many long calls it runs at once. */
  workers: "puzzled-workers",
  /** Response: how many calls of one caller may wait for it. */
  maxQueuedCalls: "puzzled-max-queued-calls",
  /** Response: present if the service takes coalesced calls. */
  coalescing: "puzzled-coalescing",
} as const;

function exchangeLoad(route: Route, call: IncomingCall): void {
  route.backlog?.report(call.peer, Number(metadataValue(call.metadata, HEALTH_HEADERS.backlog)));
  if (route.tryAtOnce) call.responseHeaders.push([HEALTH_HEADERS.coalescing, "1"]);
  const facts = { load: route.load?.(), ...route.capacity };
  for (const name of ["load", "workers", "maxQueuedCalls"] as const) {
    if (facts[name] !== undefined) call.responseHeaders.push([HEALTH_HEADERS[name], String(facts[name])]);
  }
}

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
      const route = routeOf(service);
      if (route) exchangeLoad(route, call as IncomingCall);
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
