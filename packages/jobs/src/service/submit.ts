import { create } from "@bufbuild/protobuf";
import { timestampNow } from "@bufbuild/protobuf/wkt";
import { StoredRecordSchema } from "@puzzled/api/gen/jobstore/v1/record";
import { InputSchema, JobSchema, Kind } from "@puzzled/api/jobs";
import type { Call } from "@puzzled/rpc/server";
import { ConflictError, quote } from "@puzzled/runtime";
import { v7 as timeOrderedUuid } from "uuid";
import { LEASE_LOST, Lease, newLeaseToken } from "../lifecycle/lease.js";
import type { Allowance } from "../lifecycle/quotas.js";
import type { Repository } from "../lifecycle/repository.js";
import { Revision, WAITING_FOR_A_WORKER } from "../lifecycle/revision.js";
import { taskOf } from "../messages.js";
import type { Dispatcher } from "../run/dispatcher.js";
import type { HeadStart } from "../run/head-start.js";
import { free } from "../store/free.js";
import { type JobRecord, Log, Phase, type Segment } from "../store/record.js";
import { pack } from "../store/segments.js";
import { holdHeapHeadroom } from "./heap-headroom.js";
import { Submission } from "./submission.js";

const SEGMENT_BYTES = 4 * 2 ** 20;
/** Each message of a segment costs memory, however small it is. */
const SEGMENT_MESSAGES = 4096;
/** Segments that are written at once, while the next one arrives. */
const PARALLEL_PUTS = 3;

export interface Submitted {
  record: JobRecord;
  existed: boolean;
}

/** Stores a job, unless its idempotency key names one already. */
export async function submit(
  repository: Repository,
  dispatcher: Dispatcher,
  call: Call,
  caller: string,
): Promise<Submitted> {
  const submission = await Submission.open(call);
  const { idempotencyKey } = submission.settings;
  const findEarlier = async (): Promise<JobRecord | undefined> =>
    idempotencyKey ? repository.records.findByKey(caller, idempotencyKey) : undefined;

  let earlier = await findEarlier();
  if (earlier) {
    for await (const _ of submission.messages()); // Only the fingerprint is wanted.
  } else {
    const record = await new InputWriter(repository, dispatcher, call, caller, submission).store();
    if (record) return { record, existed: false };
    earlier = await findEarlier();
    if (!earlier) throw LEASE_LOST;
  }
  if (earlier.fingerprint === submission.fingerprint) return { record: earlier, existed: true };
  const message = `the idempotency key ${quote(idempotencyKey)} belongs to job ${earlier.job.id}, which has another task; use a new key`;
  throw new ConflictError("IDEMPOTENCY_KEY_REUSED", message, { field: "idempotencyKey", value: idempotencyKey });
}

/**
 * Writes one job's input. A small one is stored with its record, in one write. A large one first
 * gets a record in the phase UPLOADING, by which its blobs are removed if this gateway dies.
 */
class InputWriter {
  private readonly blank: JobRecord;
  private lease: Lease | undefined;
  private readonly puts: Promise<Segment>[] = [];
  private offset = 0;
  private headStart: HeadStart | undefined;
  private releaseHeadroom: (() => void) | undefined;

  constructor(
    private readonly repository: Repository,
    private readonly dispatcher: Dispatcher,
    private readonly call: Call,
    caller: string,
    private readonly submission: Submission,
  ) {
    const lease = { leaseToken: newLeaseToken(), leaseSeconds: repository.limits.jobLeaseSeconds };
    const job = create(JobSchema, { ...submission.settings, id: timeOrderedUuid(), caller, progress: {} });
    this.blank = { ...create(StoredRecordSchema, lease), job };
  }

  /** Returns undefined if another job has taken the idempotency key in the meantime. */
  async store(): Promise<JobRecord | undefined> {
    const allowance = await this.repository.quotas.allow(this.blank.job.caller, 1);
    let record: JobRecord | undefined;
    try {
      await this.putAll(allowance);
      this.headStart?.end();
      record = await this.accept(await Promise.all(this.puts));
      return record;
    } finally {
      this.releaseHeadroom?.();
      allowance.settle(record !== undefined);
      if (!record) this.headStart?.drop();
      else if (this.headStart) this.headStart.isReady = true;
      if (!record) await this.discard().catch(() => {}); // What is left is removed when the lease lapses.
    }
  }

  private async putAll(allowance: Allowance): Promise<void> {
    const pending: Uint8Array[] = [];
    let bytes = 0;
    for await (const message of this.submission.messages()) {
      this.dispatcher.checkRunnable(this.submission.kind);
      allowance.take(message.length);
      bytes += message.length;
      await this.passOn(message);
      if (pending.push(message) < SEGMENT_MESSAGES && bytes < SEGMENT_BYTES) continue;
      if (this.puts.length === 0) await this.beginLarge(pending);
      await this.put(pending.splice(0));
      bytes = 0;
    }
    if (pending.length > 0) await this.put(pending);
  }

  /** The input has turned out to be large. `messages` are all that have come so far. */
  private async beginLarge(messages: Uint8Array[]): Promise<void> {
    this.call.reserve?.((PARALLEL_PUTS + 2) * SEGMENT_BYTES);
    this.releaseHeadroom = holdHeapHeadroom();
    if (!this.submission.isUpload || this.submission.kind !== Kind.JIGSAW) return;
    this.headStart = this.dispatcher.headStart(this.blank.job.id, this.blank.job.caller);
    for (const message of messages) await this.passOn(message);
  }

  private async passOn(message: Uint8Array): Promise<void> {
    const request = this.headStart && taskOf(message, true)?.request;
    if (request) await this.headStart?.send(request);
  }

  private async put(messages: Uint8Array[]): Promise<void> {
    const { repository, blank } = this;
    const field = InputSchema.field[this.submission.isUpload ? "upload" : "request"];
    const packed = pack(Log.INPUT, this.offset, messages, blank.leaseToken, field.number);
    this.offset += messages.length;
    if (packed.segment.content.case === "blob" && !this.lease) {
      const uploading = new Revision(blank).set({ phase: Phase.UPLOADING });
      await repository.write(uploading);
      this.lease = new Lease(repository, uploading.next, { waitsForStore: false });
    }
    this.lease?.signal.throwIfAborted();
    await this.puts.at(-PARALLEL_PUTS);
    const put = repository.segments.put(blank.job.id, packed);
    // A failure is reported when it is waited for.
    put.then(({ content }) => content.case === "blob" && free(packed.bytes)).catch(() => {});
    this.puts.push(put);
  }

  private async accept(segments: Segment[]): Promise<JobRecord | undefined> {
    const { kind, fingerprint } = this.submission;
    const change = (revision: Revision): Revision =>
      revision
        .set({ fingerprint }, { kind, createTime: timestampNow() })
        .append(segments)
        .enqueue(WAITING_FOR_A_WORKER);
    if (!this.lease) {
      const revision = change(new Revision(this.blank));
      return (await this.repository.write(revision)) ? revision.next : undefined;
    }
    try {
      await this.lease.write(change);
      return this.lease.record;
    } catch (error) {
      if (error === LEASE_LOST) return undefined;
      throw error;
    }
  }

  private async discard(): Promise<void> {
    if (!this.lease) return;
    this.lease.end();
    await Promise.allSettled(this.puts);
    const { repository } = this;
    const { id } = this.blank.job;
    const stored = await repository.records.get(id);
    // If the answer to the last write was lost, the job may have been accepted after all.
    if (stored?.phase === Phase.UPLOADING && !(await repository.write(new Revision(stored).delete()))) return;
    if (!stored || stored.phase === Phase.UPLOADING || stored.phase === Phase.DELETING) await repository.purge(id);
  }
}
