// Writes to the shared store's records, many to a statement.
import { toBinary } from "@bufbuild/protobuf";
import { timestampDate } from "@bufbuild/protobuf/wkt";
import pg from "pg";
import type { PostgresDatabase, Sql } from "./postgres-database.js";
import {
  bytesAdded,
  encodeRecord,
  isVisible,
  type JobRecord,
  keyTerm,
  labelTerms,
  Phase,
  SegmentSchema,
  serviceOf,
  type Write,
} from "./record.js";

const UNIQUE_VIOLATION = "23505";
const DEADLOCK = "40P01";

const COLUMNS = "revision, caller, service, kind, phase, state, idempotency_key, queued_at, due_at, record";
const VALUES = `next.revision, next.caller, next.service, next.kind, next.phase, next.state, next.key, next.queued_at,
  coalesce(next.expires_at, now() + make_interval(secs => next.seconds_until_due)), next.record`;

/** Each write that replaces the right revision, with its segments, its labels and its share of the caller's total. */
const WRITE = `
  WITH next AS (
    SELECT * FROM unnest(
      $1::uuid[], $2::bigint[], $3::text[], $4::text[], $5::smallint[], $6::smallint[], $7::smallint[], $8::text[],
      $9::timestamptz[], $10::timestamptz[], $11::float8[], $12::bytea[], $13::bigint[]
    ) AS next (job, revision, caller, service, kind, phase, state, key, queued_at, expires_at, seconds_until_due, record, bytes)),
  inserted AS (
    INSERT INTO puzzled.jobs (id, ${COLUMNS}) SELECT job, ${VALUES} FROM next WHERE revision = 1 RETURNING id),
  updated AS (
    UPDATE puzzled.jobs SET (${COLUMNS}) = (${VALUES})
    FROM next WHERE id = ANY($1) AND id = job AND jobs.revision = next.revision - 1 RETURNING id),
  written (job) AS (TABLE inserted UNION ALL TABLE updated),
  segments AS (
    INSERT INTO puzzled.segments
    SELECT * FROM written JOIN unnest($14::uuid[], $15::smallint[], $16::bigint[], $17::bytea[]) AS added (job, log, end_offset, segment) USING (job)),
  labels AS (
    INSERT INTO puzzled.labels SELECT term, job FROM written JOIN unnest($18::uuid[], $19::text[]) AS added (job, term) USING (job)),
  usage AS (
    INSERT INTO puzzled.usage AS usage
    SELECT caller, pg_backend_pid() % 16, sum(bytes) FROM written JOIN next USING (job) WHERE bytes <> 0 GROUP BY caller ORDER BY caller
    ON CONFLICT (caller, shard) DO UPDATE SET bytes = usage.bytes + excluded.bytes)
  TABLE written`;

/** Seconds from a write until its record is overdue, for the phases that go by the database's clock. */
function secondsUntilDue({ phase, leaseSeconds }: JobRecord): number | null {
  if (phase === Phase.DELETING) return 0;
  return phase === Phase.HELD || phase === Phase.UPLOADING ? leaseSeconds : null;
}

function jobRow({ previous, next }: Write): unknown[] {
  const { job, phase, queueTime } = next;
  return [
    job.id,
    next.revision,
    job.caller,
    serviceOf(job.kind),
    job.kind,
    phase,
    isVisible(next) ? job.state : null,
    keyTerm(next),
    queueTime && timestampDate(queueTime),
    phase === Phase.FINISHED ? job.expireTime && timestampDate(job.expireTime) : null,
    secondsUntilDue(next),
    Buffer.from(encodeRecord(next)),
    bytesAdded(previous, next),
  ];
}

function segmentRows({ next, segments }: Write): unknown[][] {
  return segments.map((each) => [
    next.job.id,
    each.log,
    each.offset + each.count,
    Buffer.from(toBinary(SegmentSchema, each)),
  ]);
}

function labelRows({ previous, next }: Write): unknown[][] {
  const { id, caller, labels } = next.job;
  return isVisible(next) && !isVisible(previous) ? labelTerms(caller, labels).map((term) => [id, term]) : [];
}

/** Rows as one array for each column, which is what `unnest` takes. */
function columnsOf(rows: unknown[][], width: number = rows[0].length): unknown[][] {
  return Array.from({ length: width }, (_, column) => rows.map((row) => row[column]));
}

async function writeRows(sql: Sql, writes: Write[]): Promise<boolean[]> {
  const { rows } = await sql.executeSql<{ job: string }>(WRITE, [
    ...columnsOf(writes.map(jobRow)),
    ...columnsOf(writes.flatMap(segmentRows), 4),
    ...columnsOf(writes.flatMap(labelRows), 2),
  ]);
  const written = new Set(rows.map(({ job }) => job));
  return writes.map(({ next }) => written.has(next.job.id));
}

function isWaiting(record: JobRecord | undefined): boolean {
  return record?.phase === Phase.WAITING;
}

/**
 * A job enters and leaves its queue in the transaction that changes its record, and always before that change, so that
 * locks are taken in one order. It returns false if it has written nothing.
 */
async function writeTogether(database: PostgresDatabase, writes: Write[]): Promise<boolean[] | false> {
  const moving = writes.filter(({ previous, next }) => isWaiting(previous) !== isWaiting(next));
  if (moving.length === 0) return database.use((sql) => writeRows(sql, writes));
  const moves = await Promise.all(
    moving.map(async ({ previous, next }) => {
      const { id, caller, kind, priority, createTime } = next.job;
      const name = await database.queueFor(caller, serviceOf(kind));
      const since = previous?.phase === Phase.HELD ? createTime : undefined;
      return { id, name, priority, since, joins: isWaiting(next) };
    }),
  );
  return database.transaction(async (db, boss) => {
    const joining = moves.flatMap(({ id, name, priority, joins }) => (joins ? [{ id, name, priority }] : []));
    if (joining.length > 0) await boss.insert(joining, { db });
    for (const { id, name, since, joins } of moves) {
      if (!joins) await boss.deleteJob(name, id, { db });
      // pg-boss orders equals by their arrival, and a job that comes back must keep its place.
      else if (since)
        await db.executeSql("UPDATE puzzled_queue.job SET created_on = $3 WHERE name = $1 AND id = $2", [
          name,
          id,
          timestampDate(since),
        ]);
    }
    const written = await writeRows(db, writes);
    return written.every(Boolean) && written;
  });
}

/** Says of each write whether it was made. If one spoils the group, each is tried by itself. */
export async function writeGroup(database: PostgresDatabase, writes: Write[]): Promise<(boolean | Promise<boolean>)[]> {
  const written = await writeTogether(database, writes).catch((error) => {
    const code = error.cause instanceof pg.DatabaseError ? error.cause.code : undefined;
    if (code === UNIQUE_VIOLATION || (code === DEADLOCK && writes.length > 1)) return false as const;
    throw error;
  });
  if (written || writes.length === 1) return written || [false];
  return writes.map(async (write) => (await writeGroup(database, [write]))[0]);
}
