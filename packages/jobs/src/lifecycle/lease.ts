import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { untilAborted } from "@puzzled/rpc/server";
import { PuzzledError, toPuzzledError } from "@puzzled/runtime";
import { encodeRecord, type JobRecord } from "../store/record.js";
import type { Repository } from "./repository.js";
import { Revision } from "./revision.js";

const MAX_HEARTBEAT_MS = 1000;
const RETRY_MS = 250;

export const LEASE_LOST = new PuzzledError(
  "UNAVAILABLE",
  "LEASE_LOST",
  "this gateway lost its hold on the job, which was cancelled, deleted or taken over",
);

export function newLeaseToken(): string {
  return randomBytes(8).toString("hex");
}

export interface LeaseOptions {
  /** Whether a write waits for a store that is out of reach. Otherwise it fails. */
  waitsForStore: boolean;
  /** Adds to every write, heartbeats included. */
  stamp?(revision: Revision): void;
}

/**
 * The right to write to one job. Each write replaces the holder's own last revision, so it fails
 * once anyone else has written, whatever the holder believes. Any write also renews the lease.
 */
export class Lease {
  private readonly controller = new AbortController();
  /** Aborts once no more can be written. */
  readonly signal: AbortSignal = this.controller.signal;
  private lastWrite: Promise<unknown> = Promise.resolve();
  /** The revision of the latest write, which may still be under way. */
  private ownRevision: number;
  private writesWaiting = 0;
  private readonly heartbeat: NodeJS.Timeout;

  constructor(
    private readonly repository: Repository,
    public record: JobRecord,
    private readonly options: LeaseOptions,
  ) {
    this.ownRevision = record.revision;
    this.heartbeat = setInterval(
      () => this.writesWaiting > 0 || this.write(() => {}).catch(() => {}), // The next real write meets the same fault.
      Math.min(MAX_HEARTBEAT_MS, (1000 * record.leaseSeconds) / 3),
    );
    void this.watchForOtherWriters();
  }

  /** Writes run one after another. It throws LEASE_LOST if the job is no longer this holder's. */
  write(change: (revision: Revision) => unknown): Promise<void> {
    this.writesWaiting++;
    const written = this.lastWrite.then(async () => {
      this.signal.throwIfAborted();
      const revision = new Revision(this.record);
      this.options.stamp?.(revision);
      change(revision);
      await this.commit(revision);
      this.record = revision.next;
      this.heartbeat.refresh();
      if (revision.next.phase !== revision.base.phase) this.end();
    });
    this.lastWrite = written.catch(() => {}).then(() => this.writesWaiting--);
    return written;
  }

  /** Stops writing. If the job is still held, it goes to another gateway once the lease lapses. */
  end(): void {
    clearInterval(this.heartbeat);
    this.controller.abort(LEASE_LOST);
  }

  private async commit(revision: Revision): Promise<void> {
    this.ownRevision = revision.next.revision;
    for (let isInDoubt = false; ; isInDoubt = true) {
      try {
        if (await this.repository.write(revision)) return;
        if (isInDoubt && (await this.isStored(revision.next))) return this.repository.announce(revision);
        this.end();
        throw LEASE_LOST;
      } catch (error) {
        if (!this.options.waitsForStore || toPuzzledError(error).reason !== "STORE_UNAVAILABLE") throw error;
      }
      await untilAborted(this.signal, sleep(RETRY_MS));
    }
  }

  /** A write whose answer was lost with the connection may have been made all the same. */
  private async isStored(record: JobRecord): Promise<boolean> {
    const stored = await this.repository.records.get(record.job.id);
    return stored !== undefined && Buffer.compare(encodeRecord(stored), encodeRecord(record)) === 0;
  }

  /** Lets a cancellation stop the work at once, and not only at the next write. */
  private async watchForOtherWriters(): Promise<void> {
    const following = this.repository.feed.follow(this.record.job.id);
    let seen: JobRecord | undefined = this.record;
    while (!this.signal.aborted) {
      const known: JobRecord = seen;
      seen = await following.after(known, this.signal).catch(() => known); // An outage of the store changes nothing.
      if (!seen || seen.revision > this.ownRevision) break;
    }
    following.stop();
    // A write that is under way finds out for itself whether it was made.
    await this.lastWrite;
    this.end();
  }
}
