import { PuzzledError, quote } from "@puzzled/runtime";
import { validate as isUuid } from "uuid";
import type { JobLimits } from "../limits.js";
import { isVisible, type JobRecord, Log, Phase } from "../store/record.js";
import { Segments } from "../store/segments.js";
import type { JobStore, RecordStore } from "../store/store.js";
import { WriteFaults } from "../store/write-faults.js";
import { ChangeFeed } from "./feed.js";
import { Quotas } from "./quotas.js";
import { Revision } from "./revision.js";

export function notFound(id: string): PuzzledError {
  const message = `there is no job ${quote(id)} of yours; it may have been deleted, or have expired`;
  return new PuzzledError("NOT_FOUND", "JOB_NOT_FOUND", message, { field: "id", value: id });
}

/** A store, with what one gateway keeps beside it. Every write but a claim passes through here. */
export class Repository {
  readonly records: RecordStore;
  readonly segments: Segments;
  readonly feed: ChangeFeed;
  readonly quotas: Quotas;
  readonly writeFaults = new WriteFaults();
  /** Told of each of this gateway's writes. */
  readonly onWrite: ((revision: Revision) => void)[] = [];

  constructor(
    readonly store: JobStore,
    readonly limits: JobLimits,
  ) {
    this.records = store.records;
    this.segments = new Segments(store, this.writeFaults);
    this.feed = new ChangeFeed(store.records);
    this.quotas = new Quotas(store.records, limits);
  }

  /** Another caller's job is no more found than one that does not exist. */
  async find(id: string, caller: string): Promise<JobRecord> {
    const record = isUuid(id) ? await this.records.get(id.toLowerCase()) : undefined;
    if (isVisible(record) && record.job.caller === caller) return record;
    throw notFound(id);
  }

  /** Returns false if the job has changed since the revision's base was read. */
  async write(revision: Revision): Promise<boolean> {
    const { base, next, segments } = revision;
    const written = this.records.write(base.revision > 0 ? base : undefined, next, segments);
    if (!(await this.writeFaults.watch("records", written))) return false;
    this.announce(revision);
    return true;
  }

  announce(revision: Revision): void {
    const isInputWhole = revision.segments.filter(({ log }) => log === Log.INPUT).length === 1;
    for (const segment of revision.segments) {
      if (segment.content.case === "inline" && (segment.log === Log.EVENTS || isInputWhole))
        this.segments.remember(revision.next.job.id, { segment, bytes: segment.content.value });
    }
    if (revision.next.phase === Phase.DELETING) this.quotas.forgetReadings();
    this.feed.publish(revision.next.job.id, revision.next);
    for (const listener of this.onWrite) listener(revision);
  }

  /** Applies `change` to the job as it is now, whoever else is writing to it. A change may return undefined to do nothing. */
  async update(id: string, caller: string, change: (revision: Revision) => Revision | undefined): Promise<JobRecord> {
    for (;;) {
      const record = await this.find(id, caller);
      const revision = change(new Revision(record));
      if (!revision) return record;
      if (await this.write(revision)) return revision.next;
    }
  }

  /** Removes what is left of a job in the phase DELETING. The record goes last, so a failure is tried again. */
  async purge(id: string): Promise<void> {
    await this.store.blobs.removeAll(id);
    await this.records.remove(id);
  }
}
