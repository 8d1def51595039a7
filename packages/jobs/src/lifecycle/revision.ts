import { create, type MessageInitShape } from "@bufbuild/protobuf";
import { timestampFromMs, timestampNow } from "@bufbuild/protobuf/wkt";
import { CallStatusSchema } from "@puzzled/api/gateway";
import { type Job, State, type StateChangeSchema, WatchResponseSchema } from "@puzzled/api/jobs";
import { codeNumber, encode, factsAsText, statusMessage } from "@puzzled/rpc/server";
import { PuzzledError } from "@puzzled/runtime";
import type { JobLimits } from "../limits.js";
import { type JobRecord, Log, Phase, type Segment } from "../store/record.js";
import { pack } from "../store/segments.js";

export const WAITING_FOR_A_WORKER = "waiting for a worker";

export function waitingBecause({ message }: PuzzledError): string {
  return `${WAITING_FOR_A_WORKER}, because ${message}`;
}

export function changeEvent(offset: number, value: MessageInitShape<typeof StateChangeSchema>): Uint8Array {
  return encode(WatchResponseSchema, { offset, time: timestampNow(), event: { case: "change", value } });
}

/**
 * Builds one write: a job's next record, and the segments that go with it. These are a job's
 * moves, where "lost" is a worker or a gateway that died:
 *
 *     UPLOADING → WAITING ⇄ HELD → FINISHED → DELETING
 *                    ↑ lost ┘
 *
 * Cancel finishes a job that is waiting or held, and Delete takes it from any phase.
 */
export class Revision {
  next: JobRecord;
  readonly segments: Segment[] = [];

  /** `base` is a record at revision 0 for a job that is not stored yet. */
  constructor(readonly base: JobRecord) {
    this.next = { ...base, revision: base.revision + 1 };
  }

  set(change: Partial<Omit<JobRecord, "job">>, job: Partial<Job> = {}): this {
    this.next = { ...this.next, ...change, job: { ...this.next.job, ...job } };
    return this;
  }

  append(segments: Segment[]): this {
    for (const segment of segments) {
      const { storedBytes, eventCount } = this.next.job;
      const events = segment.log === Log.EVENTS ? segment.count : 0;
      this.set({}, { storedBytes: storedBytes + BigInt(segment.size), eventCount: eventCount + events });
      this.segments.push(segment);
    }
    return this;
  }

  /** Puts the job in the queue. One that never reached a replica is still queued, and gets no event. */
  enqueue(detail: string): this {
    this.set({ phase: Phase.WAITING }, { detail });
    return this.next.job.state === State.QUEUED ? this : this.set({ queueTime: timestampNow() }).enter(State.QUEUED);
  }

  /** Queues the job again after `cause`, a clause, unless that has happened too often. */
  lose(cause: string, limits: JobLimits): this {
    const lostAttempts = this.next.lostAttempts + 1;
    this.set({ lostAttempts });
    if (lostAttempts < limits.maxJobAttempts) return this.enqueue(`${WAITING_FOR_A_WORKER} again, because ${cause}`);
    const message =
      `the job lost its worker ${lostAttempts} times in a row (--max-job-attempts), and may be what kills it; ` +
      `the last time, ${cause}`;
    const error = new PuzzledError("ABORTED", "TOO_MANY_ATTEMPTS", message, { limit: "--max-job-attempts" });
    return this.finish(State.FAILED, limits, error);
  }

  finish(state: State, { jobRetentionSeconds }: JobLimits, failure?: PuzzledError): this {
    const error =
      failure &&
      create(CallStatusSchema, {
        code: codeNumber(failure),
        reason: failure.reason,
        message: statusMessage(failure),
        metadata: factsAsText(failure),
      });
    // A timestamp cannot pass the year 9999.
    const expireTime = timestampFromMs(
      Math.min(Math.round(Date.now() + 1000 * jobRetentionSeconds), Date.UTC(9999, 0)),
    );
    this.set({ phase: Phase.FINISHED }, { done: true, detail: "", error, endTime: timestampNow(), expireTime });
    return this.enter(state);
  }

  /** Hides the job and frees its quota. Its files are removed afterwards. */
  delete(): this {
    return this.set({ phase: Phase.DELETING }, { storedBytes: 0n });
  }

  private enter(state: State): this {
    const { eventCount, detail, error } = this.next.job;
    const { segment } = pack(Log.EVENTS, eventCount, [changeEvent(eventCount, { state, detail, error })], "");
    return this.set({}, { state }).append([segment]);
  }
}
