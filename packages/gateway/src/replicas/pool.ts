import { setTimeout as sleep } from "node:timers/promises";
import type { DescService } from "@bufbuild/protobuf";
import { Health } from "@puzzled/api/gateway";
import type { Route, Telemetry } from "@puzzled/rpc/server";
import { messageOf } from "@puzzled/runtime";
import { type BackendSecurity, RemoteReplica } from "./remote-replica.js";
import { LocalReplica, type Replica } from "./replica.js";
import { type Lookup, resolveTargets, systemLookup, type Target } from "./targets.js";

const REFRESH_MS = 1000;
/** For each replica, the uploads that a caller may have under way besides those that run or wait for a worker. */
export const SLOW_UPLOADS = 16;
/** For a replica that does not report its own number. */
const ASSUMED_WORKERS = 2;

function answers({ health }: Replica): boolean {
  return health === Health.SERVING || health === Health.NOT_SERVING;
}

export interface PoolOptions {
  telemetry: Telemetry;
  security?: BackendSecurity;
  /** Default: the system's resolver. */
  lookup?: Lookup;
}

/** One service's replicas. It keeps finding them and checking their health until it is closed. */
export class ReplicaPool {
  /** Whether the service runs in this process, where it cannot be lost and has no other replica. */
  readonly isLocal: boolean;
  /** The calls that wait in the gateway for these replicas. */
  backlog = (): number => 0;
  private readonly byAddress = new Map<string, Replica>();
  /** Replicas that have left DNS, kept while they have calls or no other is serving. */
  private readonly retired = new Set<Replica>();
  private readonly targets: Target[];
  private readonly timer: NodeJS.Timeout | undefined;
  private discovering: Promise<void> | undefined;
  private lookupFault = "";
  private isClosed = false;
  private turn = 0;

  constructor(
    readonly name: string,
    readonly service: DescService,
    source: Route | Target[],
    private readonly options: PoolOptions,
  ) {
    this.isLocal = !Array.isArray(source);
    this.targets = Array.isArray(source) ? source : [];
    if (Array.isArray(source)) {
      this.timer = setInterval(() => this.refresh(), REFRESH_MS).unref();
      void this.refresh();
    } else {
      this.byAddress.set("", new LocalReplica(source));
    }
    const { metrics } = options.telemetry;
    metrics.watch("puzzled_replicas", "Replicas that the gateway knows.", { service: name }, () => this.byAddress.size);
    metrics.watch(
      "puzzled_healthy_replicas",
      "Replicas that are serving.",
      { service: name },
      () => this.healthy.length,
    );
  }

  get replicas(): Replica[] {
    return [...this.byAddress.values()];
  }

  get healthy(): Replica[] {
    return this.replicas.filter(({ health }) => health === Health.SERVING);
  }

  /**
   * The replicas that calls may go to. While a cached DNS answer hides the new replicas of a rollout, those are the old ones
   * that are draining, since they take calls until their ports close.
   */
  get usable(): Replica[] {
    const { healthy } = this;
    if (healthy.length > 0) return healthy;
    return [...this.replicas, ...this.retired].filter(answers);
  }

  get workers(): number {
    return this.usable.reduce((sum, { capacity }) => sum + (capacity?.workers ?? 0), 0);
  }

  get freeWorkers(): number {
    return this.usable.reduce(
      (sum, { capacity, load }) => sum + Math.max(0, (capacity?.workers ?? ASSUMED_WORKERS) - load),
      0,
    );
  }

  /** How many calls of one caller may wait, as the replicas' own settings add up. */
  get maxQueuedCalls(): number {
    return this.usable.reduce((sum, { capacity }) => sum + (capacity?.maxQueuedCalls ?? 0), 0);
  }

  /** How many uploads of one caller the replicas can hold. */
  get maxUploads(): number {
    const held = this.usable.map(({ capacity }) =>
      capacity ? capacity.workers + SLOW_UPLOADS + capacity.maxQueuedCalls : Infinity,
    );
    return held.reduce((sum, calls) => sum + calls, 0) || Infinity;
  }

  get isConfigured(): boolean {
    return this.isLocal || this.targets.length > 0;
  }

  /** The least busy usable replica that is not in `tried`. Equals take turns. */
  pick(tried: ReadonlySet<Replica>): Replica | undefined {
    const candidates = this.usable.filter((replica) => !tried.has(replica));
    const least = Math.min(...candidates.map(({ load }) => load));
    const idlest = candidates.filter(({ load }) => load === least);
    return idlest[this.turn++ % idlest.length];
  }

  /** Looks for replicas and checks them now. It returns after a second at most, and never throws. */
  async refresh(): Promise<void> {
    if (this.isLocal) return;
    this.discovering ??= this.discover().finally(() => {
      this.discovering = undefined;
    });
    const share = this.backlog() / Math.max(1, this.healthy.length);
    const checkAll = (): Promise<unknown> =>
      Promise.all(
        [...this.replicas, ...this.retired].map((replica) =>
          replica.check(replica.health === Health.SERVING ? share : 0),
        ),
      );
    const checkNew = (): Promise<unknown> =>
      Promise.all(
        this.replicas.filter(({ health }) => health === Health.UNSPECIFIED).map((replica) => replica.check()),
      );
    await Promise.race([
      Promise.all([checkAll(), this.discovering.then(checkNew)]),
      sleep(REFRESH_MS, undefined, { ref: false }),
    ]);
  }

  private async discover(): Promise<void> {
    const { telemetry, security, lookup = systemLookup } = this.options;
    const found = await resolveTargets(this.targets, lookup).catch((error) => {
      // A resolver that is down says nothing about the replicas, so the known ones are kept.
      if (messageOf(error) !== this.lookupFault)
        telemetry.log.warn({ service: this.name, error: messageOf(error) }, "DNS lookup failed");
      this.lookupFault = messageOf(error);
    });
    if (!found || this.isClosed) return;
    this.lookupFault = "";
    for (const { address, name } of found) {
      const returned = [...this.retired].find((replica) => replica.address === address);
      if (returned && this.retired.delete(returned)) this.byAddress.set(address, returned);
      if (this.byAddress.has(address)) continue;
      const itsSecurity = { ...security, serverName: security?.serverName ?? name };
      this.byAddress.set(
        address,
        new RemoteReplica(address, this.service, itsSecurity, (replica) => this.logHealth(replica)),
      );
    }
    for (const [address, replica] of this.byAddress) {
      if (found.some((each) => each.address === address)) continue;
      this.byAddress.delete(address);
      this.retired.add(replica);
    }
    const { usable } = this;
    for (const replica of this.retired) {
      if (replica.activeCalls === 0 && !usable.includes(replica) && this.retired.delete(replica)) replica.close();
    }
  }

  private logHealth({ address, health, detail }: Replica): void {
    const entry = { service: this.name, replica: address, health: Health[health], detail: detail || undefined };
    if (!this.isClosed)
      this.options.telemetry.log[health === Health.UNREACHABLE ? "warn" : "info"](entry, "replica health");
  }

  close(): void {
    this.isClosed = true;
    clearInterval(this.timer);
    for (const replica of [...this.replicas, ...this.retired]) replica.close();
    this.byAddress.clear();
    this.retired.clear();
  }
}
