import { tmpdir } from "node:os";
import type { DescService } from "@bufbuild/protobuf";
import { CspService } from "@puzzled/api/csp";
import { GatewayService, GetStatusResponseSchema } from "@puzzled/api/gateway";
import { JigsawService } from "@puzzled/api/jigsaw";
import { KnightService } from "@puzzled/api/knight";
import type { Solvers } from "@puzzled/jobs";
import { type Call, encode, type Invoke, type Route, serviceLabels } from "@puzzled/rpc/server";
import { single } from "@puzzled/rpc/service";
import { Batcher } from "./fan-out/batch.js";
import { Racer } from "./fan-out/race.js";
import type { GatewayLimits } from "./limits.js";
import { type PoolOptions, ReplicaPool } from "./replicas/pool.js";
import type { Target } from "./replicas/targets.js";
import { Forwarder } from "./routing/forwarder.js";
import { SearchForwarder } from "./routing/search-forwarder.js";
import { solversOf } from "./solvers.js";

const SERVICES = { jigsaw: JigsawService, csp: CspService, knight: KnightService } satisfies Record<
  string,
  DescService
>;

export type ServiceName = keyof typeof SERVICES;
export const SERVICE_NAMES = Object.keys(SERVICES) as ServiceName[];

export interface GatewayOptions extends PoolOptions {
  /** For each service, where its replicas are, or the service itself. One that is left out is unavailable. */
  backends: Partial<Record<ServiceName, Target[] | Route>>;
  limits: GatewayLimits;
  /** Default: the system's temporary folder. */
  spoolFolder?: string;
}

export interface Gateway {
  /** The three services, and GatewayService. */
  routes: Route[];
  /** What runs jobs. */
  solvers: Solvers;
  /** Resolves once the replicas have had their first check. */
  ready(): Promise<void>;
  close(): void;
}

export function createGateway(options: GatewayOptions): Gateway {
  const { backends, limits, telemetry } = options;
  const spoolSpace = { folder: options.spoolFolder ?? tmpdir(), quotaBytes: limits.maxSpoolBytes, usedBytes: 0 };
  telemetry.metrics.watch("puzzled_spool_bytes", "Uploads kept on disk.", {}, () => spoolSpace.usedBytes);
  const retries = telemetry.metrics.counter("puzzled_retries_total", "Attempts that a busy or lost replica ended.", [
    "service",
    "component",
    "reason",
  ]);
  const countRetry = (service: string, reason: string): void => retries.inc({ ...serviceLabels(service), reason });

  const forwarding = { spoolSpace, countRetry, metrics: telemetry.metrics };
  const poolOf = (name: ServiceName): ReplicaPool =>
    new ReplicaPool(name, SERVICES[name], backends[name] ?? [], options);
  const csp = new SearchForwarder(poolOf("csp"), forwarding);
  const forwarders = [new Forwarder(poolOf("jigsaw"), forwarding), csp, new Forwarder(poolOf("knight"), forwarding)];
  const pools = forwarders.map(({ pool }) => pool);

  const batcher = new Batcher(forwarders, limits);
  const racer = new Racer(csp, limits);
  const methods: Record<string, Invoke> = {
    batch: (call) => batcher.invoke(call),
    race: (call) => racer.race(call),
    raceStream: (call) => racer.raceStream(call),
    getStatus: (call) => status(call, pools),
  } satisfies Record<keyof typeof GatewayService.method, Invoke>;
  const invoke: Invoke = (call) => methods[call.method.localName](call);

  return {
    routes: [
      ...forwarders.map(
        (forwarder): Route => ({
          service: forwarder.pool.service,
          invoke: (call) => forwarder.invoke(call),
          isServing: () => forwarder.pool.usable.length > 0,
          maxUploads: () => forwarder.pool.maxUploads,
          wrapUp: () => forwarder.wrapUp(),
        }),
      ),
      { service: GatewayService, invoke },
    ],
    solvers: solversOf(forwarders, invoke),
    async ready() {
      await Promise.all(pools.map((pool) => pool.refresh()));
    },
    close() {
      for (const pool of pools) pool.close();
    },
  };
}

async function* status(call: Call, pools: ReplicaPool[]): AsyncGenerator<Uint8Array> {
  await single(call.requests);
  const services = pools.map(({ name, healthy, replicas }) => ({
    name,
    serving: healthy.length > 0,
    replicas: replicas.map(({ address, health, activeCalls, totalCalls, detail }) => ({
      address,
      health,
      activeCalls,
      totalCalls: BigInt(totalCalls),
      detail,
    })),
  }));
  yield encode(GetStatusResponseSchema, { services });
}
