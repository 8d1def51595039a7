import { EventEmitter } from "node:events";
import { MessageChannel } from "node:worker_threads";
import { messageOf, PuzzledError, Stop, unpackError } from "@puzzled/runtime";
import { Piscina } from "piscina";
import type { Stream } from "../service/definition.js";
import type { MemoryBudget } from "../service/memory.js";
import { CANCELLED, type Call, onAbort, untilAborted } from "../wire/call.js";
import { PortStream } from "../worker/port-stream.js";
import type { Task, TaskResult } from "../worker/task.js";
import type { TrialBudget } from "../worker/trial.js";
import { ResumableUpload } from "./resumable-upload.js";
import { EXTRA_SLOTS, type HeldSlot, MAX_PARKED, type SlotOptions, Slots } from "./slots.js";

/** How long a cancelled call has to notice, before its thread is ended and replaced. */
const CANCEL_GRACE_MS = 60;
const IDLE_THREAD_MS = 60_000;
/** Enough for a thread to start, however small the memory budget. */
const MIN_HEAP_MB = 256;

export interface WorkerPoolOptions extends Pick<SlotOptions, "maxWaiting" | "isQuick" | "onWaited"> {
  worker: URL;
  threads: number;
  /** The cores that the pool's running calls share. */
  cpus: number;
  memory: MemoryBudget;
  limits: Task["limits"];
  shutdown: Stop;
  /** Told of a thread that fails between calls. */
  onError(error: unknown): void;
}

/** Ends the run of a call whose upload has fallen silent, and which will start again. */
const SUSPENDED = Symbol("suspended");

interface Started {
  result: Promise<TaskResult>;
  cancel(): void;
}

/** A pool of worker threads with its own queue. A thread runs one call at a time. */
export class WorkerPool {
  readonly slots: Slots;
  private readonly pool: Piscina<Task, TaskResult>;

  constructor(private readonly options: WorkerPoolOptions) {
    this.slots = new Slots({ ...options, size: options.threads });
    this.pool = new Piscina({
      filename: options.worker.href,
      minThreads: 1,
      maxThreads: options.threads + EXTRA_SLOTS + MAX_PARKED,
      idleTimeout: IDLE_THREAD_MS,
      atomics: "disabled",
      recordTiming: false,
      // Piscina tries `require` first. Node 20 aborts the whole process if a thread is ended while it requires an ES module,
      // as the thread of a cancelled call may be. With this flag Piscina uses `import`, which is safe to interrupt.
      execArgv: ["--no-experimental-require-module"],
      resourceLimits: { maxOldGenerationSizeMb: Math.max(MIN_HEAP_MB, Math.ceil(options.memory.capacity / 2 ** 20)) },
    });
    this.pool.on("error", options.onError);
  }

  /** Runs `call` on a worker. `request` is its one request, unless they stream. */
  async *run(call: Call, request: Uint8Array | undefined): AsyncGenerator<Uint8Array> {
    if (request) return yield* this.runOnce(call, request);
    const upload = new ResumableUpload(call.requests);
    try {
      for await (const response of this.runOnce(call, undefined, upload)) {
        upload.forgetStart();
        yield response;
      }
    } catch (error) {
      if (error !== SUSPENDED) throw error;
      await upload.suspend(call);
      yield* this.runOnce(call, undefined, upload);
    }
  }

  private async *runOnce(
    call: Call,
    request: Uint8Array | undefined,
    upload?: ResumableUpload,
  ): AsyncGenerator<Uint8Array> {
    const slot = await this.slots.acquire(call);
    call.onStart?.();
    const channel = call.method.methodKind === "unary" ? undefined : new MessageChannel();
    const stream = channel && new PortStream(channel.port1);
    const { result, cancel } = this.start(call, request, slot, { port: channel?.port2 });
    const abandon = (error: unknown): void => {
      stream?.close(error);
      cancel();
    };
    const stopListening = onAbort(call.signal, abandon);
    try {
      if (stream) {
        result.catch(abandon);
        const suspend = (): boolean => {
          if (!upload?.canRestart || !stream.isDrained) return false;
          abandon(SUSPENDED);
          return true;
        };
        if (upload) stream.send(fromClient(upload.messages(), slot, suspend)).then(() => stream.end(), abandon);
        yield* toClient(stream.receive(), slot);
      }
      const { responses = [], error } = await untilAborted(call.signal, result);
      if (error) throw unpackError(error);
      yield* responses;
    } finally {
      stopListening();
      abandon(CANCELLED);
    }
  }

  /** Runs `call` as a trial, and gives its responses if it stayed within `trial`. */
  async runTrial(call: Call, request: Uint8Array, trial: TrialBudget): Promise<Uint8Array[] | undefined> {
    const { result } = this.start(call, request, await this.slots.acquire(call), { trial });
    const { responses, error } = await untilAborted(call.signal, result);
    if (error) throw unpackError(error);
    return responses;
  }

  /** The slot and the memory are released once the thread has stopped, which may be after the call's end. */
  private start(
    call: Call,
    request: Uint8Array | undefined,
    slot: HeldSlot,
    { port, trial }: Pick<Task, "port" | "trial">,
  ): Started {
    const stop = new Stop();
    const memory = this.options.memory.open(call.reservedBytes?.());
    const copy = request && new Uint8Array(request);
    const task: Task = {
      method: call.method.localName,
      request: copy,
      port,
      trial,
      stop: stop.share(),
      deadline: call.deadline,
      shutdown: this.options.shutdown.share(),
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
        slot.release();
      });
    const cancel = (): void => {
      stop.request();
      if (!finished) timer ??= setTimeout(() => terminator.emit("abort"), CANCEL_GRACE_MS);
    };
    return { result, cancel };
  }

  close(): Promise<void> {
    return this.pool.destroy();
  }
}

async function* fromClient(
  requests: Stream<Uint8Array>,
  slot: HeldSlot,
  suspend: () => boolean,
): AsyncGenerator<Uint8Array> {
  slot.startWaiting(suspend);
  for await (const request of requests) {
    slot.stopWaiting();
    yield request;
    slot.startWaiting(suspend);
  }
  slot.stopWaiting();
}

async function* toClient(responses: Stream<Uint8Array>, slot: HeldSlot): AsyncGenerator<Uint8Array> {
  for await (const response of responses) {
    slot.startWaiting();
    yield response;
    slot.stopWaiting();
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
