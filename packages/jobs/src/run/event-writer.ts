import { setTimeout as sleep } from "node:timers/promises";
import { create } from "@bufbuild/protobuf";
import { timestampNow } from "@bufbuild/protobuf/wkt";
import { type Job, ProgressSchema, State, WatchResponseSchema } from "@puzzled/api/jobs";
import { encode, untilAborted, withField } from "@puzzled/rpc/server";
import { toPuzzledError } from "@puzzled/runtime";
import { fieldFor } from "../kinds.js";
import type { Lease } from "../lifecycle/lease.js";
import type { Repository } from "../lifecycle/repository.js";
import { changeEvent, type Revision } from "../lifecycle/revision.js";
import { isStoreOutage } from "../store/errors.js";
import { Log } from "../store/record.js";
import { type Packed, pack } from "../store/segments.js";
import type { Entry } from "../tasks/task.js";

/** How long an entry waits for others to share its write. A small job then needs only one. */
const LINGER_MS = 20;
/** The same for progress reports and solutions, of which only the latest is kept. */
const REPLACEABLE_LINGER_MS = 250;
/** A slow viewer holds one segment in memory, so they are kept small. */
const SEGMENT_BYTES = 2 ** 20;
/** With this much unwritten, the solver waits for the store. */
const MAX_PENDING_BYTES = 8 * 2 ** 20;
/** What an entry counts for beyond its bytes, so that tiny ones are bounded too. */
const ENTRY_OVERHEAD_BYTES = 256;
/** The quotas are checked each time that a job's events have grown by this much. */
const QUOTA_STEP_BYTES = 64 * 2 ** 10;
const RETRY_MS = 1000;

function sizeOf({ responses }: Entry): number {
  return responses.reduce((sum, { length }) => sum + length, ENTRY_OVERHEAD_BYTES);
}

/** Appends one attempt's entries to a job's events, in as few writes as keep viewers up to date. */
export class EventWriter {
  private readonly controller = new AbortController();
  /** Aborts with the cause if a write fails for good. */
  readonly failed: AbortSignal = this.controller.signal;
  private pending: Entry[] = [];
  private pendingBytes = 0;
  private uncheckedBytes = 0;
  private isStartPending = false;
  private timer: NodeJS.Timeout | undefined;
  private dueAt = Infinity;
  private flushing: Promise<void> = Promise.resolve();

  constructor(
    private readonly repository: Repository,
    private readonly lease: Lease,
  ) {}

  /** The job has reached a replica. */
  started(): void {
    this.isStartPending = true;
    this.flushWithin(LINGER_MS);
  }

  /** The replica turned the job away, so if its start is not yet written there was none. */
  withdrawStart(): void {
    if (this.pending.length === 0) this.isStartPending = false;
  }

  async add(entry: Entry): Promise<void> {
    const isReplaceable = entry.role === "progress" || entry.role === "solution";
    const replaced = isReplaceable ? this.pending.findLastIndex(({ role }) => role === entry.role) : -1;
    if (replaced >= 0) this.pendingBytes -= sizeOf(this.pending.splice(replaced, 1)[0]);
    this.pending.push(entry);
    this.pendingBytes += sizeOf(entry);
    // The result is written with the job's end, so that no attempt can follow one that gave it.
    if (entry.role === "result") return this.cancelTimer();
    if (this.pendingBytes >= MAX_PENDING_BYTES) await this.flush();
    else if (isReplaceable) this.flushWithin(REPLACEABLE_LINGER_MS);
    else this.flushWithin(this.pendingBytes >= SEGMENT_BYTES ? 0 : LINGER_MS);
  }

  /** Writes what is pending, together with the change that ends the attempt. */
  async end(change: (revision: Revision) => unknown): Promise<void> {
    await this.flush(change);
    this.failed.throwIfAborted();
  }

  private flushWithin(milliseconds: number): void {
    if (performance.now() + milliseconds >= this.dueAt) return;
    this.cancelTimer();
    this.dueAt = performance.now() + milliseconds;
    this.timer = setTimeout(() => this.flush(), milliseconds);
  }

  private cancelTimer(): void {
    clearTimeout(this.timer);
    this.dueAt = Infinity;
  }

  private flush(ending?: (revision: Revision) => unknown): Promise<void> {
    this.cancelTimer();
    this.flushing = this.flushing.then(() => this.writePending(ending)).catch((error) => this.controller.abort(error));
    return this.flushing;
  }

  private async writePending(ending?: (revision: Revision) => unknown): Promise<void> {
    const isIdle = this.pending.length === 0 && !this.isStartPending;
    if (this.failed.aborted || (!ending && (isIdle || this.pending.at(-1)?.role === "result"))) return;
    const entries = this.pending.splice(0);
    this.pendingBytes = 0;
    const { events, changes } = this.number(entries);
    const packed = this.segmentsOf(events);
    await this.untilStored(async () => {
      const { repository, lease } = this;
      const { id, caller } = lease.record.job;
      const bytes = packed.reduce((sum, { segment }) => sum + segment.size, this.uncheckedBytes);
      const allowance = bytes >= QUOTA_STEP_BYTES ? await repository.quotas.allow(caller, 0) : undefined;
      let isStored = false;
      try {
        allowance?.take(bytes - this.uncheckedBytes);
        const segments = await Promise.all(packed.map((each) => repository.segments.put(id, each)));
        await lease.write((revision) => {
          revision.append(segments).set(entries.some(({ advances }) => advances) ? { lostAttempts: 0 } : {}, changes);
          ending?.(revision);
        });
        isStored = true;
      } finally {
        allowance?.settle(isStored);
      }
      for (const each of packed) if (each.segment.content.case === "blob") repository.segments.remember(id, each);
      this.uncheckedBytes = allowance ? 0 : bytes;
    });
  }

  /** Gives the entries their offsets, and works out what they change in the job. */
  private number(entries: Entry[]): { events: Uint8Array[]; changes: Partial<Job> } {
    const { job } = this.lease.record;
    const time = timestampNow();
    const events: Uint8Array[] = [];
    const changes: Partial<Job> = { progress: { ...create(ProgressSchema), ...job.progress } };
    if (this.isStartPending) {
      events.push(changeEvent(job.eventCount, { state: State.RUNNING }));
      Object.assign(changes, { state: State.RUNNING, attempts: job.attempts + 1, startTime: job.startTime ?? time });
      this.isStartPending = false;
    }
    if (events.length + entries.length > 0) changes.detail = "";
    const field = fieldFor(WatchResponseSchema, job.kind);
    for (const { responses, role, progress } of entries) {
      if (role === "solution") changes.bestSolutionOffset = job.eventCount + events.length;
      if (role === "result") changes.resultOffset = job.eventCount + events.length;
      Object.assign(changes.progress as object, progress);
      for (const response of responses)
        events.push(
          withField(encode(WatchResponseSchema, { offset: job.eventCount + events.length, time }), field, response),
        );
    }
    return { events, changes };
  }

  private segmentsOf(events: Uint8Array[]): Packed[] {
    const { job, leaseToken } = this.lease.record;
    const packed: Packed[] = [];
    for (let start = 0, end = 0, bytes = 0; end < events.length; ) {
      bytes += events[end++].length;
      if (bytes < SEGMENT_BYTES && end < events.length) continue;
      packed.push(pack(Log.EVENTS, job.eventCount + start, events.slice(start, end), leaseToken));
      [start, bytes] = [end, 0];
    }
    return packed;
  }

  /** A full disk or a lost bucket only holds the job up. Meanwhile its detail says why. */
  private async untilStored(write: () => Promise<void>): Promise<void> {
    for (;;) {
      try {
        return await write();
      } catch (error) {
        const failure = toPuzzledError(error);
        if (!isStoreOutage(failure)) throw failure;
        const detail = `waiting to store its events: ${failure.message}`;
        await this.lease.write((revision) => revision.set({}, { detail })).catch(() => {}); // There may be no room even for this.
      }
      await untilAborted(this.lease.signal, sleep(RETRY_MS));
    }
  }
}
