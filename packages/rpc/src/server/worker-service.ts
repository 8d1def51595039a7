import { type DescService, fromBinary } from "@bufbuild/protobuf";
import { resolveLimits, Stop } from "@puzzled/runtime";
import type { AnyService } from "../service/definition.js";
import type { MemoryBudget } from "../service/memory.js";
import { MAX_REPLY_BYTES, replyTooLarge, single, streamsIn } from "../service/methods.js";
import type { Call } from "../wire/call.js";
import { runTrial, type TrialBudget } from "../worker/trial.js";
import { Backlog } from "./backlog.js";
import type { Route } from "./router.js";
import type { Telemetry } from "./telemetry.js";
import { WorkerPool } from "./worker-pool.js";

/** Only requests this small are decoded on the main thread. */
const MAX_QUICK_REQUEST_BYTES = 4096;
const MAX_QUICK_WAITING = 4096;
/** Passing a call to a thread costs more than answering the cheapest ones, so they are tried on the event loop. */
const EVENT_LOOP_TRIAL: TrialBudget = { milliseconds: 2, bytes: 2 ** 20 };
const QUICK_THREAD_TRIAL: TrialBudget = { milliseconds: 50, bytes: 32 * 2 ** 20 };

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
  private readonly quickTrial: TrialBudget;
  readonly tryAtOnce: Route["tryAtOnce"];

  constructor(
    readonly definition: AnyService,
    options: WorkerOptions,
  ) {
    this.service = definition.descriptor;
    const { telemetry } = options;
    this.capacity = { workers: options.workers, maxQueuedCalls: options.maxQueuedCalls };
    const limits = resolveLimits(definition.limits, options.limits);
    // No trial may succeed where the call itself would be refused for lack of memory.
    const capped = (trial: TrialBudget): TrialBudget => ({
      ...trial,
      bytes: Math.min(trial.bytes, options.memory.capacity),
    });
    this.quickTrial = capped(QUICK_THREAD_TRIAL);
    const common = {
      shutdown: this.shutdown,
      worker: definition.worker,
      memory: options.memory,
      limits,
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
    if (definition.isQuick || definition.quickFirst) {
      this.quick = new WorkerPool({ ...common, threads: 1, maxWaiting: MAX_QUICK_WAITING, cpus: 1, isQuick: true });
    }
    if (definition.quickFirst) {
      const trial = capped(EVENT_LOOP_TRIAL);
      let handlers: object | undefined;
      void definition.loadHandlers().then((loaded) => {
        handlers = loaded;
      });
      this.tryAtOnce = async (method, request) =>
        handlers && request.length <= MAX_QUICK_REQUEST_BYTES
          ? await runTrial(handlers, method, request, limits, trial)
          : undefined;
    }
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
    const isSmall = request !== undefined && request.length <= MAX_QUICK_REQUEST_BYTES;
    const tried =
      isSmall && this.tryAtOnce
        ? ((await this.tryAtOnce(call.method, request)) ?? (await this.quick?.runTrial(call, request, this.quickTrial)))
        : undefined;
    const pool = this.quick && isSmall && this.isQuick(call, request) ? this.quick : this.long;
    for await (const response of tried ?? pool.run(call, request)) {
      if (response.length > MAX_REPLY_BYTES)
        throw replyTooLarge(response.length, this.definition.streamingForms?.[call.method.localName]);
      yield response;
    }
  }

  private isQuick({ method }: Call, request: Uint8Array): boolean {
    const test = this.definition.isQuick?.[method.localName];
    if (!test) return false;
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
