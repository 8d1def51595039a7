import { setTimeout as sleep } from "node:timers/promises";
import { untilAborted } from "@puzzled/rpc/server";
import { PuzzledError } from "@puzzled/runtime";
import type { ReplicaPool } from "../replicas/pool.js";
import { REPLICA_LOST } from "../replicas/remote-replica.js";
import type { Replica } from "../replicas/replica.js";

/** Replicas that one call may lose without advancing. It bounds the harm of a request that kills them. */
const MAX_LOSSES = 3;
/** How long a stream that is under way waits for a replica to take it up. */
const RESUME_WAIT_MS = 5000;
const RESUME_POLL_MS = 200;

export function isBusy(error: PuzzledError): boolean {
  return error.code === "RESOURCE_EXHAUSTED" && error.facts.retryAfterMs !== undefined;
}

/** Where one call has been sent, and whether it may be sent anywhere else. */
export class Attempts {
  /** Whether the client has had a response. Such a call is worth waiting for a replica. */
  isUnderWay = false;
  private readonly tried = new Set<Replica>();
  private failure: PuzzledError | undefined;
  private losses = 0;
  private giveUpAt = 0;

  constructor(private readonly pool: ReplicaPool) {}

  /** The least busy replica that has not had the call, if there is one just now. */
  pick(): Replica | undefined {
    const replica = this.pool.pick(this.tried);
    if (replica) this.tried.add(replica);
    return replica;
  }

  /** For when `pick` finds none: looks again, and throws if the call must fail. */
  async waitForReplica(signal: AbortSignal): Promise<void> {
    if (this.isUnderWay) {
      if (Date.now() >= this.giveUpAt) throw this.failure;
      await untilAborted(signal, sleep(RESUME_POLL_MS));
      this.tried.clear();
      return;
    }
    if (this.failure && isBusy(this.failure)) throw this.failure;
    await untilAborted(signal, this.pool.refresh());
    if (!this.pool.pick(this.tried)) throw this.failure ?? this.noReplica();
  }

  /** Notes a failed attempt, and says whether another may follow. */
  mayRetry(failure: PuzzledError, hasAdvanced: boolean): boolean {
    if (hasAdvanced) this.losses = 0;
    if (this.isUnderWay && (hasAdvanced || !this.giveUpAt)) this.giveUpAt = Date.now() + RESUME_WAIT_MS;
    // A replica of another version refuses the stream's token, though the client did nothing wrong.
    const isOtherVersion = this.isUnderWay && failure.code === "FAILED_PRECONDITION";
    this.failure = isOtherVersion
      ? new PuzzledError(
          "UNAVAILABLE",
          REPLICA_LOST,
          "a replica was lost, and the others run another version of the engine",
        )
      : failure;
    return isOtherVersion || isBusy(failure) || (failure.code === "UNAVAILABLE" && ++this.losses < MAX_LOSSES);
  }

  private noReplica(): PuzzledError {
    const { name, isConfigured, replicas } = this.pool;
    const why = isConfigured
      ? `no replica is serving, of ${replicas.length} known`
      : `the gateway was started without --${name}`;
    return new PuzzledError("UNAVAILABLE", "NO_REPLICA", `the ${name} service is unavailable: ${why}`);
  }
}
