import { CspService } from "@puzzled/api/csp";
import { GatewayService } from "@puzzled/api/gateway";
import { JigsawService } from "@puzzled/api/jigsaw";
import { KnightService } from "@puzzled/api/knight";
import { invokerOf } from "@puzzled/rpc/server";
import { MemoryBudget } from "@puzzled/rpc/service";
import { quietTelemetry, startRoutes } from "@puzzled/rpc/testing";
import { resolveLimits } from "@puzzled/runtime";
import { onTestFinished } from "vitest";
import { createGateway, GATEWAY_LIMITS, httpListener, parseTargets } from "../index.js";

/** A server on a real socket that answers one service with the given handlers. */
export async function startReplica(service, handlers, { settings = {}, ...route } = {}) {
  const replica = await startRoutes({ routes: [{ service, invoke: invokerOf(handlers), ...route }], settings });
  onTestFinished(replica.close);
  return replica;
}

/** A gateway before the given replicas: `{ knight: [replica, ...] }`, or a target as text. */
export async function startGateway(
  replicas,
  { limits = {}, settings = {}, http = {}, memory = new MemoryBudget(2 ** 30), ...options } = {},
) {
  const telemetry = await quietTelemetry();
  const targets = (given) =>
    parseTargets(typeof given === "string" ? given : given.map(({ address }) => address).join(","));
  const gateway = createGateway({
    backends: Object.fromEntries(Object.entries(replicas).map(([name, given]) => [name, targets(given)])),
    limits: resolveLimits(GATEWAY_LIMITS, limits),
    telemetry,
    ...options,
  });
  await gateway.ready();
  const httpOptions = {
    host: "127.0.0.1",
    allowedHosts: [],
    corsOrigins: [],
    ...http,
  };
  const running = await startRoutes({
    routes: gateway.routes,
    memory,
    telemetry,
    settings: { httpPort: 0, maxRequestBytes: 2 ** 21, ...settings },
    http: (router) => httpListener(router, httpOptions),
  });
  onTestFinished(() => running.close().then(gateway.close));
  const { client } = running.connection;
  return {
    ...running,
    memory,
    url: running.server.addresses.http,
    jigsaw: client(JigsawService),
    csp: client(CspService),
    knight: client(KnightService),
    gateway: client(GatewayService),
  };
}

/** A promise that the test settles by hand. */
export function gate() {
  let open: () => void = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { open, opened };
}

/** Waits until the call is cancelled, and then fails. */
export function untilCancelled({ signal }) {
  return new Promise((_, reject) =>
    signal.aborted ? reject(signal.reason) : signal.addEventListener("abort", () => reject(signal.reason)),
  );
}
