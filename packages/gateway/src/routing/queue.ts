import { type Call, callerOf, FairQueue, type Telemetry } from "@puzzled/rpc/server";
import { busy } from "@puzzled/rpc/service";
import { now } from "@puzzled/runtime";
import type { ReplicaPool } from "../replicas/pool.js";

const TICK_MS = 100;
/** How often a waiting call is sent though no worker is known to be free. A replica's last report may be a second old. */
const PROBE_MS = 500;
/** Calls that wait for their clients lend their workers out, so a replica may take this many for each. */
const CALLS_PER_WORKER = 4;

/**
 * The calls of one service that every replica has refused for want of a free worker. They wait here and not in a replica's
 * own queue, so that whichever replica is free first can take them, a new one included.
 */
export class WaitingCalls {
  private readonly queue = new FairQueue();
  private timer: NodeJS.Timeout | undefined;
  private refusedAt = 0;

  constructor(
    private readonly pool: ReplicaPool,
    private readonly metrics: Telemetry["metrics"],
  ) {
    if (pool.isLocal) return;
    const labels = { service: pool.name };
    pool.backlog = () => this.queue.size;
    metrics.watch("puzzled_gateway_queue_depth", "Calls that wait in this gateway for a worker.", labels, pool.backlog);
    metrics.watch(
      "puzzled_gateway_queue_oldest_wait_seconds",
      "How long the oldest of them has waited.",
      labels,
      () => this.queue.oldestWaitSeconds,
    );
  }

  get size(): number {
    return this.queue.size;
  }

  /** Throws BUSY if the caller already has its quota of waiting calls. */
  checkQuota(call: Call): void {
    const waiting = this.queue.waitingOf(callerOf(call));
    if (waiting >= this.pool.maxQueuedCalls) throw busy(`no worker is free, and ${waiting} of your calls are waiting`);
  }

  /** Whether a new call of this caller would very likely be refused by the replicas, and has room to wait. */
  isCrowded(call: Call): boolean {
    const { workers, maxQueuedCalls } = this.pool;
    const [waiting, running] = [this.queue.waitingOf(callerOf(call)), this.queue.runningOf(callerOf(call))];
    return waiting < maxQueuedCalls && (waiting > 0 || running >= CALLS_PER_WORKER * workers);
  }

  noteRefused(): void {
    this.refusedAt = now();
  }

  /** Resolves when the call should be sent again. `since` is when it first waited, which keeps its place. */
  wait(call: Call, since: number): Promise<void> {
    this.timer ??= setInterval(() => this.tick(), TICK_MS).unref();
    return this.queue.wait(callerOf(call), call, since);
  }

  recordWait(seconds: number): void {
    this.metrics.observeWait(this.pool.name, seconds);
  }

  noteSent(call: Call): void {
    this.queue.countRunning(callerOf(call), 1);
  }

  /** `heldWorker` says whether the attempt may have freed a worker by ending. */
  noteEnded(call: Call, heldWorker: boolean): void {
    const caller = callerOf(call);
    this.queue.countRunning(caller, -1);
    if (!heldWorker || this.queue.size === 0) return;
    // A replica lets a caller's only call start in an extra slot.
    const hasRoom = this.pool.freeWorkers > 0 || now() - this.refusedAt > PROBE_MS;
    this.queue.wakeNext((waiting) => hasRoom || (waiting === caller && this.queue.runningOf(caller) === 0));
  }

  private tick(): void {
    const probes = now() - this.refusedAt > PROBE_MS ? 1 : 0;
    for (let left = Math.max(probes, this.pool.freeWorkers); left > 0 && this.queue.size > 0; left--) {
      this.queue.wakeNext();
    }
    if (this.queue.size > 0) return;
    clearInterval(this.timer);
    this.timer = undefined;
  }
}
