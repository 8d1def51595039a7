import { type DescService, fromBinary } from "@bufbuild/protobuf";
import { resolveLimits, Stop } from "@puzzled/runtime";
import type { AnyService } from "../service/definition.js";
import type { MemoryBudget } from "../service/memory.js";
import { MAX_REPLY_BYTES, replyTooLarge, single, streamsIn } from "../service/methods.js";
import type { Call } from "../wire/call.js";
import { Backlog } from "./backlog.js";
import type { Route } from "./router.js";
import type { Telemetry } from "./telemetry.js";
import { WorkerPool } from "./worker-pool.js";

/** Only requests this small are decoded on the main thread, to choose their pool. */
const MAX_QUICK_REQUEST_BYTES = 4096;
const MAX_QUICK_WAITING = 4096;

export interface WorkerOptions {
  workers: number;
  maxQueuedCalls: number;
  cpus: number;
  memory: MemoryBudget;
  /** Limits that differ from the service's defaults. */
  limits: Partial<Record<string, number>>;
  telemetry: Telemetry;
}

/** A service whose handlers run on worker threads, so that the event loop stays free. */
export class WorkerService implements Route {
  readonly service: DescService;
  readonly capacity: Route["capacity"];
  readonly backlog = new Backlog();
  readonly acceptsForwardedCaller = true;
  private readonly shutdown = new Stop();
  private readonly long: WorkerPool;
  private readonly quick: WorkerPool | undefined;

  constructor(
    readonly definition: AnyService,
    options: WorkerOptions,
  ) {
    this.service = definition.descriptor;
    const { telemetry } = options;
    this.capacity = { workers: options.workers, maxQueuedCalls: options.maxQueuedCalls };
    const common = {
      shutdown: this.shutdown,
      worker: definition.worker,
      memory: options.memory,
      limits: resolveLimits(definition.limits, options.limits),
      onError: (err: unknown) =>
        telemetry.log.error({ err, service: definition.name }, "a worker failed between calls"),
    };
    this.long = new WorkerPool({
      ...common,
      threads: options.workers,
      maxWaiting: options.maxQueuedCalls,
      cpus: options.cpus,
      onWaited: (seconds) => telemetry.metrics.observeWait(definition.name, seconds),
    });
    this.quick =
      definition.isQuick &&
      new WorkerPool({ ...common, threads: 1, maxWaiting: MAX_QUICK_WAITING, cpus: 1, isQuick: true });
    telemetry.metrics.watchLane(definition.name, "long", this.long.slots, this.backlog);
    if (this.quick) telemetry.metrics.watchLane(definition.name, "quick", this.quick.slots);
  }

  load(): number {
    const { running, parked, queued } = this.long.slots;
    return running + parked + queued;
  }

  wrapUp(): void {
    this.shutdown.request();
  }

  async *invoke(call: Call): AsyncGenerator<Uint8Array> {
    const request = streamsIn(call.method) ? undefined : await single(call.requests);
    const pool = this.quick && request && this.isQuick(call, request) ? this.quick : this.long;
    for await (const response of pool.run(call, request)) {
      if (response.length > MAX_REPLY_BYTES)
        throw replyTooLarge(response.length, this.definition.streamingForms?.[call.method.localName]);
      yield response;
    }
  }

  private isQuick({ method }: Call, request: Uint8Array): boolean {
    const test = this.definition.isQuick?.[method.localName];
    if (!test || request.length > MAX_QUICK_REQUEST_BYTES) return false;
    try {
      return test(fromBinary(method.input, request) as never);
    } catch {
      return true; // A request this faulty is quickly refused, by the handler and in its words.
    }
  }

  async close(): Promise<void> {
    await Promise.all([this.long.close(), this.quick?.close()]);
  }
}
