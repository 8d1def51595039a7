// Servers on real loopback sockets, for tests.
import type { DescService } from "@bufbuild/protobuf";
import { type LimitTable, resolveLimits } from "@puzzled/runtime";
import { type Client, type Connection, connect } from "../client/index.js";
import { PuzzledServer, type ServerParts } from "../server/server.js";
import { SERVER_LIMITS, type ServerSettings } from "../server/settings.js";
import { Telemetry } from "../server/telemetry.js";
import { WorkerService } from "../server/worker-service.js";
import type { AnyService, ServiceDefinition, Stream } from "../service/definition.js";
import { MemoryBudget } from "../service/memory.js";

export interface TestServer {
  server: PuzzledServer;
  address: string;
  connection: Connection;
  telemetry: Telemetry;
  close(): Promise<void>;
}

export function quietTelemetry(): Promise<Telemetry> {
  return Telemetry.create("test", { logLevel: "silent" });
}

/** Serves `routes` on a free port. */
export async function startRoutes(
  parts: Pick<ServerParts, "routes" | "http"> & {
    telemetry?: Telemetry;
    memory?: MemoryBudget;
    settings?: Partial<ServerSettings>;
  },
): Promise<TestServer> {
  const telemetry = parts.telemetry ?? (await quietTelemetry());
  const settings = {
    ...resolveLimits(SERVER_LIMITS),
    host: "127.0.0.1",
    port: 0,
    tokens: [],
    graceSeconds: 30,
    ...parts.settings,
  };
  const server = await PuzzledServer.start({ memory: new MemoryBudget(2 ** 32), ...parts, telemetry, settings });
  const connection = connect(server.addresses.grpc);
  async function close(): Promise<void> {
    connection.close();
    server.destroy();
  }
  return { server, address: server.addresses.grpc, connection, telemetry, close };
}

export interface TestServiceOptions {
  /** The service's limits that differ from their defaults. */
  limits?: Partial<Record<string, number>>;
  /** Default: 2. */
  workers?: number;
  /** Default: 4 GB. */
  memoryBytes?: number;
  settings?: Partial<ServerSettings>;
}

/** Serves a service from its worker threads, as `puzzled serve` does, and connects to it. */
export async function startService<S extends DescService, T extends LimitTable>(
  definition: ServiceDefinition<S, T>,
  { limits = {}, workers = 2, memoryBytes = 2 ** 32, settings }: TestServiceOptions = {},
): Promise<TestServer & { client: Client<S>; memory: MemoryBudget }> {
  const telemetry = await quietTelemetry();
  const memory = new MemoryBudget(memoryBytes);
  const maxQueuedCalls = settings?.maxQueuedCalls ?? SERVER_LIMITS.maxQueuedCalls.default;
  const service = new WorkerService(definition as AnyService, {
    workers,
    cpus: workers,
    maxQueuedCalls,
    memory,
    limits,
    telemetry,
  });
  const running = await startRoutes({
    routes: [service],
    memory,
    telemetry,
    settings,
  });
  async function close(): Promise<void> {
    await running.close();
    await service.close();
  }
  return { ...running, client: running.connection.client(definition.descriptor), memory, close };
}

/** Reads a stream to its end. */
export async function collect<T>(stream: Stream<T>): Promise<T[]> {
  const items: T[] = [];
  for await (const item of stream) items.push(item);
  return items;
}

/** The sum of a metric's series whose labels include `labels`. */
export async function readMetric(
  { metrics }: Telemetry,
  name: string,
  labels: Record<string, string> = {},
): Promise<number> {
  const series = (await metrics.registry.getSingleMetric(name)?.get())?.values ?? [];
  const matching = series.filter((each) => Object.entries(labels).every(([key, value]) => each.labels[key] === value));
  return matching.reduce((sum, { value }) => sum + value, 0);
}
