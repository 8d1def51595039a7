import { fileURLToPath } from "node:url";
import { createGateway, GATEWAY_LIMITS, type Gateway, httpListener, type ServiceName } from "@puzzled/gateway";
import {
  Certificates,
  PuzzledServer,
  SERVER_LIMITS,
  type ServerSettings,
  Telemetry,
  WorkerService,
} from "@puzzled/rpc/server";
import { availableCpus, availableMemory, MemoryBudget } from "@puzzled/rpc/service";
import { chosenLimits, limitsOf } from "../shared/connect.js";
import { EXIT } from "../shared/exit.js";
import { print } from "../shared/terminal.js";
import { checkSettings, readTokens } from "./checks.js";
import { SERVICE_NAMES, SERVICES } from "./services.js";
import type { ServeOptions } from "./settings.js";

/** What a process serves. */
export type Role = ServiceName | "gateway" | "all";

const DEFAULT_HTTP_PORT = 8080;

/** What is left for calls, once Node, its threads' heaps and the transport's buffers have had theirs. */
function defaultCallMemory(): number {
  const total = availableMemory();
  return Math.floor(Math.max(total / 4, 0.85 * total - 192 * 2 ** 20));
}

function serverSettings(role: Role, options: ServeOptions): ServerSettings {
  const httpPort = options.httpPort ?? (role === "all" || role === "gateway" ? DEFAULT_HTTP_PORT : "off");
  return {
    ...options,
    ...limitsOf(SERVER_LIMITS, options),
    httpPort: httpPort === "off" ? undefined : httpPort,
    tokens: readTokens(options),
  };
}

function startGateway(options: ServeOptions, services: WorkerService[], telemetry: Telemetry): Gateway {
  const files = { ca: options.backendCa, cert: options.backendCert, key: options.backendKey };
  return createGateway({
    backends: Object.fromEntries(
      SERVICE_NAMES.map((name) => [name, services.find(({ definition }) => definition.name === name) ?? options[name]]),
    ),
    limits: limitsOf(GATEWAY_LIMITS, options),
    security: {
      credentials: files.ca ? new Certificates(files, telemetry.log).channelCredentials() : undefined,
      serverName: options.backendServerName,
      token: options.backendToken,
    },
    spoolFolder: options.spoolDir,
    telemetry,
  });
}

/** Resolves with the first SIGTERM or SIGINT. A later Ctrl-C exits at once. */
function firstSignal(): Promise<NodeJS.Signals> {
  return new Promise<NodeJS.Signals>((resolve) => {
    process.on("SIGTERM", resolve).on("SIGINT", resolve);
  }).finally(() => {
    // A terminal and a parent process may each pass on the same Ctrl-C.
    setTimeout(() => process.on("SIGINT", () => process.exit(EXIT.interrupted)), 200);
  });
}

/** Serves until a signal, and then shuts down gracefully. */
export async function serve(role: Role, options: ServeOptions): Promise<void> {
  checkSettings(options);
  const settings = serverSettings(role, options);
  const signalled = firstSignal();
  const telemetry = await Telemetry.create(role === "all" ? "puzzled" : `puzzled-${role}`, options);
  const memory = new MemoryBudget(options.maxMemoryBytes ?? defaultCallMemory());
  telemetry.metrics.watch(
    "puzzled_reserved_memory_bytes",
    "Memory that running calls have reserved.",
    {},
    () => memory.reservedBytes,
  );
  telemetry.metrics.watch(
    "puzzled_memory_budget_bytes",
    "Memory that calls may reserve together.",
    {},
    () => memory.capacity,
  );

  const cpus = availableCpus();
  const workerOptions = {
    cpus,
    workers: options.workers ?? Math.max(2, cpus),
    maxQueuedCalls: settings.maxQueuedCalls,
    limits: chosenLimits(options),
    memory,
    telemetry,
  };
  const hosted = SERVICE_NAMES.filter((name) => name === role || (role === "all" && !options[name]));
  const services = hosted.map((name) => new WorkerService(SERVICES[name], workerOptions));
  const gateway = role === "all" || role === "gateway" ? startGateway(options, services, telemetry) : undefined;
  await gateway?.ready();

  const { allowedHosts = [], corsOrigins = [] } = options;
  const pageFolder = gateway && fileURLToPath(new URL("./web/", import.meta.url));
  const server = await PuzzledServer.start({
    routes: gateway?.routes ?? services,
    settings,
    telemetry,
    memory,
    http: (router) => httpListener(router, { host: settings.host, allowedHosts, corsOrigins, pageFolder }),
  });
  const { grpc, http, admin } = server.addresses;
  print(`gRPC   ${grpc}`);
  if (http) print(`HTTP   ${http}/`);
  if (admin) print(`admin  ${admin}/`);

  const signal = await signalled;
  telemetry.log.info({ signal }, "shutting down");
  await server.shutdown(signal === "SIGTERM" ? options.drainSeconds : 0);
  gateway?.close();
  await Promise.all([...services.map((service) => service.close()), telemetry.close()]);
  telemetry.log.info("stopped");
}
