import { setTimeout as sleep } from "node:timers/promises";
import { type Call, isBusy, isRefusal, NO_FREE_WORKER, untilAborted } from "@puzzled/rpc/server";
import { streamsIn } from "@puzzled/rpc/service";
import { now, PuzzledError } from "@puzzled/runtime";
import type { ReplicaPool } from "../replicas/pool.js";
import { REPLICA_LOST } from "../replicas/remote-replica.js";
import type { Replica } from "../replicas/replica.js";
import type { WaitingCalls } from "./queue.js";

/** Replicas that one call may lose without advancing. It bounds the harm of a request that kills them. */
export const MAX_LOSSES = 3;
/** How long a call that has begun, or has queued, waits for a replica while there is none. */
export const RESUME_WAIT_MS = 5000;
export const RESUME_POLL_MS = 200;

export const NO_REPLICA = "NO_REPLICA";

/** The failure of a call for which `pool` has no replica. */
export function noReplica({ name, isConfigured, replicas }: ReplicaPool): PuzzledError {
  const why = isConfigured
    ? `no replica is serving, of ${replicas.length} known`
    : `the gateway was started without --${name}`;
  return new PuzzledError("UNAVAILABLE", NO_REPLICA, `the ${name} service is unavailable: ${why}`, { value: name });
}

/**
 * Where one call has been sent, and whether it may be sent anywhere else. A round offers the call to each replica once. A
 * new round starts after a loss or a wait, since a replica that was busy before may be idle by then.
 */
export class Attempts {
  /** Whether the client has had a response. Such a call is worth waiting for a replica. */
  isUnderWay = false;
  /** The replicas that have had the call in this round. */
  private readonly tried = new Set<Replica>();
  private latest: Replica | undefined;
  private failure: PuzzledError | undefined;
  /** Whether a replica in this round lacked only a free worker. */
  private mayQueue = false;
  private readonly queuesFirst: boolean;
  private queued: { since: number; until: number } | undefined;
  private losses = 0;
  private giveUpAt = 0;

  constructor(
    private readonly pool: ReplicaPool,
    private readonly waiting: WaitingCalls,
    private readonly call: Call,
  ) {
    // By the time that a replica has refused a large upload, megabytes of it have been read and sent.
    const isLargeUpload = streamsIn(call.method) && (call.reservedBytes?.() ?? 0) > 0;
    this.queuesFirst = isLargeUpload && waiting.isCrowded(call);
  }

  /** The least busy replica that has not had the call in this round, if there is one just now. */
  pick(): Replica | undefined {
    if (this.queuesFirst && !this.queued) return undefined;
    this.latest = this.pool.pick(this.tried);
    if (this.latest) this.tried.add(this.latest);
    return this.latest;
  }

  /** For when `pick` finds none: waits until it is worth asking again, and throws if the call must fail. */
  async waitForReplica(): Promise<void> {
    const { signal } = this.call;
    if (this.mayQueue || (this.queuesFirst && !this.queued)) {
      if (this.mayQueue) this.waiting.noteRefused();
      await this.waitInQueue();
    } else if (this.isUnderWay || this.queued) {
      this.giveUpAt ||= now() + RESUME_WAIT_MS;
      if (now() >= this.giveUpAt) throw this.finalFailure();
      await untilAborted(signal, sleep(RESUME_POLL_MS));
      this.tried.clear();
    } else {
      if (this.failure && isBusy(this.failure)) throw this.failure;
      await untilAborted(signal, this.pool.refresh());
      if (!this.pool.pick(this.tried)) throw this.finalFailure();
    }
  }

  private async waitInQueue(): Promise<void> {
    if (!this.queued && !this.isUnderWay) this.waiting.checkQuota(this.call);
    this.queued ??= { since: now(), until: now() };
    try {
      await this.waiting.wait(this.call, this.queued.since);
    } finally {
      this.queued.until = now();
    }
    this.tried.clear();
    [this.mayQueue, this.failure, this.giveUpAt] = [false, undefined, 0];
  }

  /** Notes a failed attempt, and says whether another may follow. */
  mayRetry(failure: PuzzledError, hasAdvanced: boolean): boolean {
    if (hasAdvanced) [this.losses, this.giveUpAt] = [0, 0];
    this.failure = failure;
    if (failure.reason === NO_FREE_WORKER) this.mayQueue = true;
    if (isRefusal(failure)) return true;
    // A replica of another version refuses the stream's token, though the client did nothing wrong.
    if (this.isUnderWay && failure.code === "FAILED_PRECONDITION") {
      const message = "a replica was lost, and the others run another version of the engine";
      this.failure = new PuzzledError("UNAVAILABLE", REPLICA_LOST, message);
      return true;
    }
    if (failure.code !== "UNAVAILABLE") return false;
    for (const replica of this.tried) if (replica !== this.latest) this.tried.delete(replica);
    return ++this.losses < MAX_LOSSES;
  }

  close(): void {
    if (this.queued) this.waiting.recordWait((this.queued.until - this.queued.since) / 1000);
  }

  private finalFailure(): PuzzledError {
    return this.failure ?? noReplica(this.pool);
  }
}
