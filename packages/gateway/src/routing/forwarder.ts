import type { Call } from "@puzzled/rpc/server";
import { type Stream, single, streamsIn } from "@puzzled/rpc/service";
import { toPuzzledError } from "@puzzled/runtime";
import type { ReplicaPool } from "../replicas/pool.js";
import type { Replica } from "../replicas/replica.js";
import { Attempts, isBusy } from "./attempts.js";
import { type Continuation, continuationOf } from "./continuation.js";
import { notSpooled, Spool, type SpoolSpace } from "./spool.js";

export interface ForwarderOptions {
  spoolSpace: SpoolSpace;
  countRetry(service: string, reason: string): void;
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
  constructor(
    readonly pool: ReplicaPool,
    private readonly options: ForwarderOptions,
  ) {}

  /** `onReplica` is told of each replica that the call is sent to. */
  async *invoke(call: Call, onReplica?: (replica: Replica) => void): AsyncGenerator<Uint8Array> {
    if (this.pool.isLocal) {
      const [replica] = this.pool.replicas;
      onReplica?.(replica);
      yield* replica.invoke(call);
      return;
    }
    const requests = streamsIn(call.method)
      ? new Spool(call.requests, this.options.spoolSpace)
      : held(await single(call.requests));
    try {
      yield* this.send(call, requests, onReplica);
    } finally {
      requests.close();
    }
  }

  private async *send(
    call: Call,
    requests: Requests,
    onReplica?: (replica: Replica) => void,
  ): AsyncGenerator<Uint8Array> {
    const continuation = continuationOf(call.method);
    const attempts = new Attempts(this.pool);
    for (;;) {
      const replica = attempts.pick();
      if (!replica) {
        await attempts.waitForReplica(call.signal);
        continue;
      }
      onReplica?.(replica);
      const progressBefore = continuation.progress;
      const attempt: Call = {
        ...call,
        requests: continued(requests.replay(), continuation),
        responseHeaders: [],
        responseTrailers: [],
      };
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
        if (
          call.signal.aborted ||
          !continuation.canContinue ||
          !attempts.mayRetry(failure, continuation.progress > progressBefore)
        ) {
          passMetadata(attempt, call, "responseHeaders", "responseTrailers");
          throw failure;
        }
        if (requests.overflow) throw isBusy(failure) ? failure : notSpooled(requests.overflow);
        this.options.countRetry(this.pool.name, failure.reason);
      }
    }
  }
}

async function* continued(requests: Stream<Uint8Array>, continuation: Continuation): AsyncGenerator<Uint8Array> {
  let isFirst = true;
  for await (const request of requests) {
    yield isFirst ? continuation.firstRequest(request) : request;
    isFirst = false;
  }
}

/** Passes a replica's response metadata on. The gateway's own entries, such as the request id, stand. */
function passMetadata(from: Call, to: Call, ...parts: ("responseHeaders" | "responseTrailers")[]): void {
  for (const part of parts) {
    const own = new Set([...to.responseHeaders, ...to[part]].map(([name]) => name));
    to[part].push(...from[part].filter(([name]) => !own.has(name)));
  }
}
