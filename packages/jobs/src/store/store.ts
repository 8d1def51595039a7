// What jobs need of storage. Everything else, from leases to quotas, is built on these calls.
import type { Kind, State } from "@puzzled/api/jobs";
import type { JobRecord, Log, Segment, Service } from "./record.js";

/** The version of everything that a store holds: its tables or keys, its records and its blobs. */
export const FORMAT_VERSION = 1;

export interface JobFilter {
  caller: string;
  state?: State;
  kind?: Kind;
  labels?: Record<string, string>;
  /** Only ids below this. Ids grow with time. */
  before?: string;
}

/** One caller's unfinished jobs for one service. */
export interface Queue {
  caller: string;
  service: Service;
  waiting: number;
  /** Jobs that a gateway has taken from the queue. */
  held: number;
  /** Those of the held jobs that have reached a replica. */
  running: number;
  /** When the longest wait among the jobs that are not running began, in milliseconds since 1970. */
  oldestSince?: number;
}

export interface Claim {
  caller: string;
  service: Service;
  count: number;
  /** The most jobs of this caller that may be held at once, in all services and by all gateways. */
  maxHeld: number;
  /** Makes the revision that replaces a waiting record. It changes only the phase, to HELD, and the lease. */
  hold(record: JobRecord): JobRecord;
}

/** The records and the queue. Every failure is a PuzzledError from `errors.ts`. */
export interface RecordStore {
  /**
   * Replaces `previous` with `next` and adds `segments`, all or nothing, and durably. It returns
   * false if the stored revision is no longer that of `previous`, or if another job holds the
   * idempotency key. This compare-and-swap is what fences off a gateway that has lost a job.
   */
  write(previous: JobRecord | undefined, next: JobRecord, segments?: Segment[]): Promise<boolean>;
  /** Forgets a record in the phase DELETING, and its segments. */
  remove(id: string): Promise<void>;
  get(id: string): Promise<JobRecord | undefined>;
  findByKey(caller: string, idempotencyKey: string): Promise<JobRecord | undefined>;
  /** The revision of each of these records that exists. */
  revisions(ids: string[]): Promise<Map<string, number>>;
  /** Visible jobs, newest first. */
  list(filter: JobFilter, limit: number): Promise<JobRecord[]>;
  /** A log's segments in order, from the one that holds the message at `offset`. */
  segments(id: string, log: Log, offset: number, limit: number): Promise<Segment[]>;
  /** Takes waiting jobs, by priority and then by age. No two claims get the same one. */
  claim(claim: Claim): Promise<JobRecord[]>;
  /** The queues that have unfinished jobs: all, or one caller's. */
  queues(caller?: string): Promise<Queue[]>;
  /** Stored bytes by caller. */
  usage(): Promise<Map<string, number>>;
  /** Records whose lease has lapsed by the store's own clock, or which have expired or are being deleted. */
  overdue(limit: number): Promise<JobRecord[]>;
  /** The id of the blob that marks this store's blob store. If there is none yet, `proposed` becomes it. */
  marker(proposed?: string): Promise<string | undefined>;
  close(): Promise<void>;
}

/** Large segments. A blob is written once, and never changed. */
export interface BlobStore {
  /** Resolves once the blob is durable. */
  put(id: string, name: string, bytes: Uint8Array): Promise<void>;
  get(id: string, name: string): Promise<Uint8Array>;
  /** Removes all of a job's blobs, including those that no record names. */
  removeAll(id: string): Promise<void>;
  /** Throws if blobs are out of reach or have no room. It writes nothing. */
  check(): Promise<void>;
}

export interface JobStore {
  records: RecordStore;
  blobs: BlobStore;
  /** Whether other gateways may be using it too. */
  isShared: boolean;
  /** Throws if new jobs could not be stored, for a cause that reading the records would not show. */
  check(): Promise<void>;
}
