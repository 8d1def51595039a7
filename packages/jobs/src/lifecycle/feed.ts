import { type CallSignal, untilAborted } from "@puzzled/rpc/server";
import { type PuzzledError, toPuzzledError } from "@puzzled/runtime";
import type { JobRecord } from "../store/record.js";
import type { RecordStore } from "../store/store.js";

/** Other gateways' writes are found by one query for all followed jobs. This gateway's own arrive at once. */
const POLL_MS = 100;
/** A shorter outage of the store, such as a restart, goes unnoticed by those who follow a job. */
const TOLERATED_OUTAGE_MS = 10_000;

/** The newest known revision of one job. */
class Topic {
  followers = 0;
  record: JobRecord | undefined;
  isGone = false;
  readonly listeners = new Set<(error?: PuzzledError) => void>();

  notify(error?: PuzzledError): void {
    for (const listener of [...this.listeners]) listener(error);
  }
}

export interface Following {
  /** Waits for a later revision than `known`. Undefined means that the record has been removed. */
  after(known: JobRecord, signal: CallSignal): Promise<JobRecord | undefined>;
  stop(): void;
}

/** Tells viewers and lease holders when a job's record changes. */
export class ChangeFeed {
  private readonly topics = new Map<string, Topic>();
  private isPolling = false;
  private failingSince: number | undefined;

  constructor(private readonly records: RecordStore) {}

  /** Call it before reading the record, so that no write falls between the two. */
  follow(id: string): Following {
    const topic = this.topics.get(id) ?? new Topic();
    this.topics.set(id, topic);
    topic.followers++;
    this.schedule();
    return {
      async after(known, signal) {
        if (!topic.record || topic.record.revision < known.revision) topic.record = known;
        while (!topic.isGone && topic.record.revision <= known.revision) {
          let listener = (_?: PuzzledError): void => {};
          const changed = new Promise<void>((resolve, reject) => {
            listener = (error) => (error ? reject(error) : resolve());
          });
          topic.listeners.add(listener);
          await untilAborted(signal, changed).finally(() => topic.listeners.delete(listener));
        }
        return topic.isGone ? undefined : topic.record;
      },
      stop: () => {
        if (--topic.followers === 0) this.topics.delete(id);
      },
    };
  }

  publish(id: string, record: JobRecord | undefined): void {
    const topic = this.topics.get(id);
    if (!topic || (record && topic.record && record.revision <= topic.record.revision)) return;
    if (record) topic.record = record;
    else topic.isGone = true;
    topic.notify();
  }

  private schedule(): void {
    if (this.isPolling || this.topics.size === 0) return;
    this.isPolling = true;
    setTimeout(async () => {
      await this.poll().catch((error) => this.reportOutage(toPuzzledError(error)));
      this.isPolling = false;
      this.schedule();
    }, POLL_MS).unref();
  }

  private async poll(): Promise<void> {
    const known = [...this.topics].flatMap(([id, topic]) => (topic.record && !topic.isGone ? [{ id, topic }] : []));
    if (known.length === 0) return;
    const revisions = await this.records.revisions(known.map(({ id }) => id));
    this.failingSince = undefined;
    const stale = known.filter(({ id, topic }) => (revisions.get(id) ?? Infinity) > (topic.record?.revision ?? 0));
    await Promise.all(stale.map(async ({ id }) => this.publish(id, await this.records.get(id))));
  }

  private reportOutage(error: PuzzledError): void {
    this.failingSince ??= performance.now();
    if (performance.now() - this.failingSince < TOLERATED_OUTAGE_MS) return;
    for (const topic of this.topics.values()) topic.notify(error);
  }
}
