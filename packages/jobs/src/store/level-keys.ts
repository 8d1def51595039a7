// The keys of the embedded store, which are part of its format.
//
//   format                     the format's version
//   job/ID                     a StoredRecord
//   segment/ID/LOG/END         a Segment; END is the offset after its last message
//   usage/CALLER               the caller's stored bytes
//   key/TERM                   the id of the job that holds an idempotency key
//   index/TERM/ID              a visible job, by caller, state, kind and label
//   open/ID                    a record that is not finished, and so is kept in memory
//   expiry/MILLISECONDS/ID     a finished job
import { timestampMs } from "@bufbuild/protobuf/wkt";
import { digest, isVisible, type JobRecord, keyTerm, type Log, labelTerms, Phase } from "./record.js";
import type { JobFilter } from "./store.js";

/** Sorts after every character that follows a prefix in a key. */
export const LAST = "\u{10ffff}";

export const ID_LENGTH = 36;

/** Numbers sort as text only if they have one width. */
function padded(value: number): string {
  return String(value).padStart(16, "0");
}

export function under(prefix: string): { gt: string; lt: string } {
  return { gt: prefix, lt: prefix + LAST };
}

export function segmentKey(id: string, log: Log, end: number): string {
  return `segment/${id}/${log}/${padded(end)}`;
}

export function expiryPrefix(milliseconds: number): string {
  return `expiry/${padded(milliseconds)}/`;
}

/** The prefixes of the indexes that a job must be in to pass the filter. */
export function indexPrefixes({ caller, state, kind, labels = {} }: JobFilter): string[] {
  const terms = labelTerms(caller, labels);
  if (state) terms.push(digest(caller, "state", state));
  if (kind) terms.push(digest(caller, "kind", kind));
  return (terms.length > 0 ? terms : [digest(caller)]).map((term) => `index/${term}/`);
}

/** Every key that points at a record. The value of each is the job's id. */
export function pointersTo(record: JobRecord | undefined): Set<string> {
  if (!record) return new Set();
  const { job, phase } = record;
  const prefixes = [phase === Phase.FINISHED && job.expireTime ? expiryPrefix(timestampMs(job.expireTime)) : "open/"];
  if (isVisible(record)) prefixes.push(...indexPrefixes({ caller: job.caller }), ...indexPrefixes(job));
  const keys = new Set(prefixes.map((prefix) => prefix + job.id));
  const term = keyTerm(record);
  return term ? keys.add(`key/${term}`) : keys;
}
