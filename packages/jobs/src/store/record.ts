import { createHash } from "node:crypto";
import { fromBinary, toBinary } from "@bufbuild/protobuf";
import { Phase, type Segment, type StoredRecord, StoredRecordSchema } from "@puzzled/api/gen/jobstore/v1/record";
import { type Job, JobSchema, Kind } from "@puzzled/api/jobs";

export { Log, Phase, type Segment, SegmentSchema } from "@puzzled/api/gen/jobstore/v1/record";

/** One revision of a job. It is never changed in place. */
export type JobRecord = Readonly<Omit<StoredRecord, "job"> & { job: Readonly<Job> }>;

/** The arguments of `RecordStore.write`. */
export interface Write {
  previous: JobRecord | undefined;
  next: JobRecord;
  segments: Segment[];
}

export function encodeRecord(record: JobRecord): Uint8Array {
  return toBinary(StoredRecordSchema, { ...record, job: toBinary(JobSchema, record.job) });
}

export function decodeRecord(bytes: Uint8Array): JobRecord {
  const stored = fromBinary(StoredRecordSchema, bytes);
  return { ...stored, job: fromBinary(JobSchema, stored.job) };
}

/** Whether its caller can see it: it has been accepted, and not deleted. */
export function isVisible(record: JobRecord | undefined): record is JobRecord {
  return record !== undefined && record.phase !== Phase.UPLOADING && record.phase !== Phase.DELETING;
}

/** The bytes that a write adds to its caller's total. */
export function bytesAdded(previous: JobRecord | undefined, next: JobRecord): number {
  return Number(next.job.storedBytes - (previous?.job.storedBytes ?? 0n));
}

/** Each has queues of its own, so that one service's backlog holds up no other's. A batch may use them all. */
export const SERVICES = ["jigsaw", "csp", "batch"] as const;
export type Service = (typeof SERVICES)[number];

export function serviceOf(kind: Kind): Service {
  if (kind === Kind.JIGSAW || kind === Kind.TILES) return "jigsaw";
  return kind === Kind.BATCH ? "batch" : "csp";
}

/** A short name for a tuple of callers' texts, which is safe in any key, index or identifier. */
export function digest(...parts: (string | number)[]): string {
  return createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 32);
}

/** What a job is indexed under, one term for each label. */
export function labelTerms(caller: string, labels: Record<string, string>): string[] {
  return Object.entries(labels).map(([key, value]) => digest(caller, key, value));
}

/** What a record's idempotency key is indexed under, if it holds one. */
export function keyTerm(record: JobRecord | undefined): string | undefined {
  if (!isVisible(record) || !record.job.idempotencyKey) return undefined;
  return digest(record.job.caller, record.job.idempotencyKey);
}

/** Writes that share no job and no idempotency key can be made together, and each be judged by itself. */
export function touchedBy({ next }: Write): string[] {
  return [next.job.id, keyTerm(next) ?? next.job.id];
}
