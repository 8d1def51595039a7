import {
  CALLER_HEADER,
  type Call,
  callerOf,
  isBusy,
  isRefusal,
  metadataValue,
  NO_FREE_WORKER,
  NO_WAIT_HEADER,
  type Telemetry,
} from "@puzzled/rpc/server";
import { busy, mapStream, type Stream, single, streamsIn } from "@puzzled/rpc/service";
import { toPuzzledError } from "@puzzled/runtime";
import type { ReplicaPool } from "../replicas/pool.js";
import type { Replica } from "../replicas/replica.js";
import { Attempts } from "./attempts.js";
import { type Continuation, continuationOf } from "./continuation.js";
import { WaitingCalls } from "./queue.js";
import { notSpooled, Spool, type SpoolSpace } from "./spool.js";

/** A replica with no free worker says so at once, so one that has been silent for this long has started the call. */
const REFUSAL_MS = 100;

export interface ForwarderOptions {
  spoolSpace: SpoolSpace;
  countRetry(service: string, reason: string): void;
  metrics: Telemetry["metrics"];
}

export interface ForwardOptions {
  /** Told of each replica that the call is offered to. One with no free worker may still refuse it. */
  onReplica?(replica: Replica): void;
  /** Gives the requests again from their start, in place of a copy on the spool. */
  replay?(): Stream<Uint8Array>;
  /** Whether a call that loses its replica is sent to another. Default: true. */
  failover?: boolean;
}

/** A call's requests, in a form that can be sent more than once. */
interface Requests {
  replay(): Stream<Uint8Array>;
  /** Why they cannot be sent again, if they cannot. */
  readonly overflow?: string;
  close(): void;
}

function held(request: Uint8Array): Requests {
  return { replay: () => [request], close() {} };
}

/** Sends a service's calls to its replicas, and to another when one is busy or lost. */
export class Forwarder {
  private readonly waiting: WaitingCalls;

  constructor(
    readonly pool: ReplicaPool,
    protected readonly options: ForwarderOptions,
  ) {
    this.waiting = new WaitingCalls(pool, options.metrics);
  }

  /** The workers that are thought to be idle, less the calls that wait for them. */
  get freeWorkers(): number {
    return this.pool.freeWorkers - this.waiting.size;
  }

  async *invoke(call: Call, options: ForwardOptions = {}): AsyncGenerator<Uint8Array> {
    if (this.pool.isLocal) {
      const [replica] = this.pool.replicas;
      options.onReplica?.(replica);
      yield* replica.invoke(call);
      return;
    }
    let requests: Requests;
    if (options.replay) requests = { replay: options.replay, close() {} };
    else if (streamsIn(call.method)) requests = new Spool(call.requests, this.options.spoolSpace);
    else requests = held(await single(call.requests));
    const attempts = new Attempts(this.pool, this.waiting, call);
    try {
      yield* this.send(call, requests, attempts, options);
    } finally {
      requests.close();
      attempts.close();
    }
  }

  /** Tells running calls that the gateway is about to close. */
  wrapUp(): void {
    for (const replica of this.pool.replicas) replica.wrapUp();
  }

  private async *send(
    call: Call,
    requests: Requests,
    attempts: Attempts,
    { onReplica, failover = true }: ForwardOptions,
  ): AsyncGenerator<Uint8Array> {
    const continuation = continuationOf(call.method);
    const metadata = call.metadata.filter(([name]) => name !== CALLER_HEADER && name !== NO_WAIT_HEADER);
    metadata.push([CALLER_HEADER, callerOf(call)], [NO_WAIT_HEADER, "true"]);
    for (;;) {
      const replica = attempts.pick();
      if (!replica) {
        await attempts.waitForReplica();
        continue;
      }
      onReplica?.(replica);
      const progressBefore = continuation.progress;
      const attempt: Call = {
        ...call,
        metadata,
        requests: continued(requests.replay(), continuation),
        responseHeaders: [],
        responseTrailers: [],
      };
      let wasRefused = false;
      this.waiting.noteSent(call);
      const starting = call.onStart && setTimeout(call.onStart, REFUSAL_MS);
      try {
        for await (const response of replica.invoke(attempt)) {
          if (!continuation.accept(response)) continue;
          if (!attempts.isUnderWay) passMetadata(attempt, call, "responseHeaders");
          attempts.isUnderWay = true;
          yield response;
        }
        return passMetadata(attempt, call, "responseHeaders", "responseTrailers");
      } catch (error) {
        if (continuation.isFinished) return;
        const failure = toPuzzledError(error);
        wasRefused = isRefusal(failure);
        if (
          call.signal.aborted ||
          !continuation.canContinue ||
          !(failover || wasRefused) ||
          !attempts.mayRetry(failure, continuation.progress > progressBefore)
        ) {
          passMetadata(attempt, call, "responseHeaders", "responseTrailers");
          throw failure;
        }
        if (requests.overflow) {
          if (isBusy(failure)) throw busy("no replica can take the upload just now");
          throw wasRefused ? failure : notSpooled(requests.overflow);
        }
        if (failure.reason !== NO_FREE_WORKER) this.options.countRetry(this.pool.name, failure.reason);
      } finally {
        clearTimeout(starting);
        this.waiting.noteEnded(call, !wasRefused);
      }
    }
  }
}

/** The requests of an attempt, whose first one says where to go on from. */
function continued(requests: Stream<Uint8Array>, continuation: Continuation): Stream<Uint8Array> {
  let count = 0;
  const convert = (request: Uint8Array): Uint8Array => (count++ === 0 ? continuation.firstRequest(request) : request);
  return Array.isArray(requests) ? requests.map(convert) : mapStream(requests, convert);
}

/** Passes a replica's response metadata on. The gateway's own entries, such as the request id, stand. */
function passMetadata(from: Call, to: Call, ...parts: ("responseHeaders" | "responseTrailers")[]): void {
  for (const part of parts) {
    const own = part === "responseHeaders" ? to.responseHeaders : to.responseHeaders.concat(to[part]);
    to[part].push(...from[part].filter(([name]) => metadataValue(own, name) === undefined));
  }
}
