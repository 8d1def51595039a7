import { EventEmitter } from "node:events";
import { MessageChannel } from "node:worker_threads";
import { Piscina } from "piscina";
import { messageOf, PuzzledError, Stop, unpackError } from "../core/index.js";
import type { Reservation } from "../service/memory.js";
import { CANCELLED, type Call, onAbort, untilAborted } from "../wire/call.js";
import { PortStream } from "../worker/port-stream.js";
import type { Task, TaskResult } from "../worker/task.js";
import { Slots } from "./slots.js";

/** How long a cancelled call has to notice, before its thread is ended and replaced. */
const PATIENCE_MS = 60;
const IDLE_THREAD_MS = 60_000;

export interface LaneOptions {
  worker: URL;
  threads: number;
  maxWaiting: number;
  /** The cores that the lane's running calls share. */
  cpus: number;
  maxHeapBytes: number;
  limits: Task["limits"];
  /** Told of a thread that fails between calls. */
  onError(error: unknown): void;
}

/** A pool of worker threads with its own queue. A thread runs one call at a time. */
export class Lane {
  readonly slots: Slots;
  private readonly pool: Piscina<Task, TaskResult>;

  constructor(private readonly options: LaneOptions) {
    this.slots = new Slots(options.threads, options.maxWaiting);
    this.pool = new Piscina({
      filename: options.worker.href,
      minThreads: 1,
      maxThreads: options.threads,
      idleTimeout: IDLE_THREAD_MS,
      atomics: "disabled",
      recordTiming: false,
      resourceLimits: { maxOldGenerationSizeMb: Math.ceil(options.maxHeapBytes / 2 ** 20) },
    });
    this.pool.on("error", options.onError);
  }

  /**
   * Runs `call` on a worker; `request` is its one request, unless they stream. It releases `memory`
   * once the thread has stopped, which after a cancellation is later than the call's end.
   */
  async *run(call: Call, request: Uint8Array | undefined, memory: Reservation): AsyncGenerator<Uint8Array> {
    await this.slots.acquire(call.signal).catch((error) => {
      memory.release();
      throw error;
    });
    const channel = call.method.methodKind === "unary" ? undefined : new MessageChannel();
    const stream = channel && new PortStream(channel.port1);
    const { result, cancel } = this.start(call, request, memory, channel?.port2);
    const abandon = (error: unknown): void => {
      stream?.close(error);
      cancel();
    };
    const stopListening = onAbort(call.signal, abandon);
    try {
      if (stream) {
        result.catch(abandon);
        if (!request) stream.send(call.requests).then(() => stream.end(), abandon);
        yield* stream.receive();
      }
      const { response, error } = await untilAborted(call.signal, result);
      if (error) throw unpackError(error);
      if (response) yield response;
    } finally {
      stopListening();
      abandon(CANCELLED);
    }
  }

  private start(
    call: Call,
    request: Uint8Array | undefined,
    memory: Reservation,
    port: Task["port"],
  ): { result: Promise<TaskResult>; cancel(): void } {
    const stop = new Stop();
    const copy = request && new Uint8Array(request);
    const task: Task = {
      method: call.method.localName,
      request: copy,
      port,
      stop: stop.share(),
      memory: memory.shared,
      limits: this.options.limits,
      threads: Math.max(1, Math.floor(this.options.cpus / this.slots.running)),
    };
    const terminator = new EventEmitter();
    const transferList = [port, copy?.buffer].filter((item) => item !== undefined);
    let finished = false;
    let timer: NodeJS.Timeout | undefined;
    const result = this.pool
      .run(task, { transferList: transferList as never, signal: terminator })
      .catch((error): TaskResult => {
        if (timer) return {};
        throw crashed(error);
      })
      .finally(() => {
        finished = true;
        clearTimeout(timer);
        memory.release();
        this.slots.release();
      });
    const cancel = (): void => {
      stop.request();
      if (!finished) timer ??= setTimeout(() => terminator.emit("abort"), PATIENCE_MS);
    };
    return { result, cancel };
  }

  close(): Promise<void> {
    return this.pool.destroy();
  }
}

function crashed(cause: unknown): PuzzledError {
  return new PuzzledError(
    "INTERNAL",
    "WORKER_CRASHED",
    `the call's worker crashed: ${messageOf(cause)}`,
    {},
    { cause },
  );
}
