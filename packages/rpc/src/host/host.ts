import { setFlagsFromString } from "node:v8";
import { PuzzledServer, type ServerParts } from "../server/server.js";
import { SERVER_LIMITS, type ServerSettings } from "../server/settings.js";
import { Telemetry } from "../server/telemetry.js";
import { WorkerService } from "../server/worker-service.js";
import type { AnyService } from "../service/definition.js";
import { MemoryBudget } from "../service/memory.js";
import { availableCpus, availableMemory } from "../service/resources.js";
import { checkSettings, type LineReader, readTokens } from "./checks.js";
import { chosenLimits, limitsOf } from "./flags.js";
import type { HostOptions } from "./settings.js";

/** What a front is built from. */
export interface Host {
  services: WorkerService[];
  telemetry: Telemetry;
  memory: MemoryBudget;
}

/** What stands between a process's ports and its own services: a gateway, or only an HTTP port. */
export interface Front extends Pick<ServerParts, "routes" | "http"> {
  httpPort?: number;
  /** Called at the signal to shut down, while the ports still take calls. */
  drain?(): void;
  /** Called when the ports have closed. */
  close?(): void | Promise<void>;
}

/** What a process serves. */
export interface ServerPlan {
  /** Its name in logs and traces. */
  name: string;
  /** The services that run on its own threads. */
  services: AnyService[];
  readLines: LineReader;
  /** Default: the services alone, over gRPC. */
  startFront?(host: Host): Promise<Front>;
}

const EXIT_INTERRUPTED = 130;

/** What is left for calls, once Node, its threads' heaps and the transport's buffers have had theirs. */
function defaultCallMemory(): number {
  const total = availableMemory();
  return Math.floor(Math.max(total / 4, 0.85 * total - 192 * 2 ** 20));
}

/** Resolves with the first SIGTERM or SIGINT. A later Ctrl-C exits at once. */
function firstSignal(): Promise<NodeJS.Signals> {
  return new Promise<NodeJS.Signals>((resolve) => {
    process.on("SIGTERM", resolve).on("SIGINT", resolve);
  }).finally(() => {
    // A terminal and a parent process may each pass on the same Ctrl-C.
    setTimeout(() => process.on("SIGINT", () => process.exit(EXIT_INTERRUPTED)), 200);
  });
}

/** Serves until a signal, and then shuts down gracefully. */
export async function serve(plan: ServerPlan, options: HostOptions): Promise<void> {
  checkSettings(options);
  // Calls that wait look long-lived to V8, which would then put every call's objects where only a full collection frees them.
  setFlagsFromString("--no-allocation-site-pretenuring");
  const settings: ServerSettings = {
    ...options,
    ...limitsOf(SERVER_LIMITS, options),
    tokens: readTokens(options, plan.readLines),
  };
  const signalled = firstSignal();
  const telemetry = await Telemetry.create(plan.name, options);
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
  const services = plan.services.map((service) => new WorkerService(service, workerOptions));
  const front: Front = (await plan.startFront?.({ services, telemetry, memory })) ?? { routes: services };
  const server = await PuzzledServer.start({
    routes: front.routes,
    http: front.http,
    settings: { ...settings, httpPort: front.httpPort },
    telemetry,
    memory,
  });
  const { grpc, http, admin } = server.addresses;
  console.log(`gRPC   ${grpc}`);
  if (http) console.log(`HTTP   ${http}/`);
  if (admin) console.log(`admin  ${admin}/`);

  const signal = await signalled;
  telemetry.log.info({ signal }, "shutting down");
  front.drain?.();
  await server.shutdown(signal === "SIGTERM" ? options.drainSeconds : 0);
  await front.close?.();
  await Promise.all([...services.map((service) => service.close()), telemetry.close()]);
  telemetry.log.info("stopped");
}
