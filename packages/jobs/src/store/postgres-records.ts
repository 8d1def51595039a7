import { fromBinary, toBinary } from "@bufbuild/protobuf";
import { timestampDate } from "@bufbuild/protobuf/wkt";
import { State } from "@puzzled/api/jobs";
import { lock, PostgresDatabase, type Sql } from "./postgres-database.js";
import {
  bytesAdded,
  decodeRecord,
  digest,
  encodeRecord,
  isVisible,
  type JobRecord,
  keyTerm,
  type Log,
  labelTerms,
  Phase,
  type Segment,
  SegmentSchema,
  serviceOf,
} from "./record.js";
import type { Claim, JobFilter, Queue, RecordStore } from "./store.js";

const UNIQUE_VIOLATION = "23505";

const COLUMNS = "revision, caller, service, kind, phase, state, idempotency_key, queued_at, due_at, record";
const VALUES = "$2::bigint, $3, $4, $5, $6, $7, $8, $9, coalesce($10, now() + make_interval(secs => $11)), $12";

/** A write, with its segments, its labels and its share of the caller's total, as one statement. */
function writeStatement(change: string): string {
  return `
    WITH written AS (${change} RETURNING id),
    segments AS (
      INSERT INTO puzzled.segments
      SELECT id, added.* FROM written, unnest($13::smallint[], $14::bigint[], $15::bytea[]) AS added),
    labels AS (INSERT INTO puzzled.labels SELECT unnest($16::text[]), id FROM written),
    usage AS (
      INSERT INTO puzzled.usage AS usage
      SELECT $3, get_byte(uuid_send(id), 15) % 16, $17::bigint FROM written WHERE $17::bigint <> 0
      ON CONFLICT (caller, shard) DO UPDATE SET bytes = usage.bytes + excluded.bytes)
    SELECT id FROM written`;
}

const INSERT = writeStatement(`INSERT INTO puzzled.jobs (id, ${COLUMNS}) VALUES ($1, ${VALUES})`);
const UPDATE = writeStatement(
  `UPDATE puzzled.jobs SET (${COLUMNS}) = (${VALUES}) WHERE id = $1 AND revision = $2::bigint - 1`,
);

/** All of a claim's writes at once. Their rows are locked, so no revision needs comparing. */
const HOLD = `
  UPDATE puzzled.jobs
  SET revision = revision + 1, phase = ${Phase.HELD}, due_at = now() + make_interval(secs => seconds), record = next
  FROM unnest($1::uuid[], $2::float8[], $3::bytea[]) AS claimed (job, seconds, next)
  WHERE id = job AND id = ANY($1)`;

const QUEUES = `
  SELECT caller, service,
    count(*) FILTER (WHERE phase = ${Phase.WAITING})::integer AS waiting,
    count(*) FILTER (WHERE phase = ${Phase.HELD})::integer AS held,
    count(*) FILTER (WHERE state = ${State.RUNNING})::integer AS running,
    min(queued_at) FILTER (WHERE state = ${State.QUEUED}) AS oldest
  FROM puzzled.jobs WHERE phase IN (${Phase.WAITING}, ${Phase.HELD}) AND ($1::text IS NULL OR caller = $1)
  GROUP BY caller, service`;

/** Seconds from a write until its record is overdue, for the phases that go by the database's clock. */
function secondsUntilDue({ phase, leaseSeconds }: JobRecord): number | null {
  if (phase === Phase.DELETING) return 0;
  return phase === Phase.HELD || phase === Phase.UPLOADING ? leaseSeconds : null;
}

async function writeRow(
  sql: Sql,
  previous: JobRecord | undefined,
  next: JobRecord,
  segments: Segment[],
): Promise<boolean> {
  const { job, phase, queueTime } = next;
  const values = [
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
    encodeRecord(next),
    segments.map(({ log }) => log),
    segments.map(({ offset, count }) => offset + count),
    segments.map((segment) => Buffer.from(toBinary(SegmentSchema, segment))),
    isVisible(next) && !isVisible(previous) ? labelTerms(job.caller, job.labels) : [],
    bytesAdded(previous, next),
  ];
  try {
    return (await sql.executeSql(previous ? UPDATE : INSERT, values)).rows.length > 0;
  } catch (error) {
    if ((error as { code?: string }).code === UNIQUE_VIOLATION) return false;
    throw error;
  }
}

/**
 * The shared store's records. pg-boss keeps the waiting jobs in order, in one queue for each caller
 * and service. A job enters and leaves its queue in the transaction that changes its record, and
 * always before that change, so that locks are taken in one order.
 */
export class PostgresRecords implements RecordStore {
  private readonly database: PostgresDatabase;

  constructor(url: string) {
    this.database = new PostgresDatabase(url);
  }

  async write(previous: JobRecord | undefined, next: JobRecord, segments: Segment[] = []): Promise<boolean> {
    const joinsQueue = next.phase === Phase.WAITING;
    if (joinsQueue === (previous?.phase === Phase.WAITING))
      return this.database.use((sql) => writeRow(sql, previous, next, segments));
    const { id, caller, kind, priority } = next.job;
    const queue = await this.database.queueFor(caller, serviceOf(kind));
    return this.database.transaction(async (db, boss) => {
      if (!joinsQueue) await boss.deleteJob(queue, id, { db });
      else {
        await boss.send(queue, {}, { id, priority, db });
        // pg-boss orders equals by their arrival, and a job that comes back must keep its place.
        if (previous && previous.phase !== Phase.UPLOADING && next.job.createTime)
          await db.executeSql("UPDATE puzzled_queue.job SET created_on = $3 WHERE name = $1 AND id = $2", [
            queue,
            id,
            timestampDate(next.job.createTime),
          ]);
      }
      return writeRow(db, previous, next, segments);
    });
  }

  async remove(id: string): Promise<void> {
    await this.database.query(`DELETE FROM puzzled.jobs WHERE id = $1 AND phase = ${Phase.DELETING}`, [id]);
  }

  async get(id: string): Promise<JobRecord | undefined> {
    return (await this.select("id = $1", [id]))[0];
  }

  async findByKey(caller: string, idempotencyKey: string): Promise<JobRecord | undefined> {
    return (await this.select("idempotency_key = $1", [digest(caller, idempotencyKey)]))[0];
  }

  async revisions(ids: string[]): Promise<Map<string, number>> {
    const text = "SELECT id, revision FROM puzzled.jobs WHERE id = ANY($1)";
    const rows = await this.database.query<{ id: string; revision: string }>(text, [ids]);
    return new Map(rows.map(({ id, revision }) => [id, Number(revision)]));
  }

  list({ caller, state, kind, labels = {}, before }: JobFilter, limit: number): Promise<JobRecord[]> {
    const values: unknown[] = [];
    const parameter = (value: unknown): string => `$${values.push(value)}`;
    const conditions = [
      `caller = ${parameter(caller)}`,
      state ? `state = ${parameter(state)}::bigint` : "state IS NOT NULL",
      kind && `kind = ${parameter(kind)}::bigint`,
      before && `id < ${parameter(before)}`,
      ...labelTerms(caller, labels).map(
        (term) => `id IN (SELECT job FROM puzzled.labels WHERE term = ${parameter(term)})`,
      ),
    ];
    return this.select(
      `${conditions.filter(Boolean).join(" AND ")} ORDER BY id DESC LIMIT ${parameter(limit)}`,
      values,
    );
  }

  async segments(id: string, log: Log, offset: number, limit: number): Promise<Segment[]> {
    const rows = await this.database.query<{ segment: Buffer }>(
      "SELECT segment FROM puzzled.segments WHERE job = $1 AND log = $2 AND end_offset > $3 ORDER BY end_offset LIMIT $4",
      [id, log, offset, limit],
    );
    return rows.map(({ segment }) => fromBinary(SegmentSchema, segment));
  }

  async claim({ caller, service, count, maxHeld, hold }: Claim): Promise<JobRecord[]> {
    const queue = await this.database.queueFor(caller, service);
    return this.database.transaction(async (db, boss) => {
      await lock(db, `claims of ${caller}`);
      const { rows } = await db.executeSql<{ held: number }>(
        `SELECT count(*)::integer AS held FROM puzzled.jobs WHERE caller = $1 AND phase = ${Phase.HELD}`,
        [caller],
      );
      const batchSize = Math.min(count, maxHeld - rows[0].held);
      const ids = batchSize > 0 ? (await boss.fetch(queue, { batchSize, db })).map(({ id }) => id) : [];
      if (ids.length === 0) return [];
      await boss.deleteJob(queue, ids, { db });
      const waiting = await db.executeSql<{ record: Buffer }>(
        `SELECT record FROM puzzled.jobs WHERE id = ANY($1) AND phase = ${Phase.WAITING} ORDER BY id FOR UPDATE`,
        [ids],
      );
      const held = waiting.rows.map(({ record }) => hold(decodeRecord(record)));
      await db.executeSql(HOLD, [
        held.map(({ job }) => job.id),
        held.map(({ leaseSeconds }) => leaseSeconds),
        held.map((record) => Buffer.from(encodeRecord(record))),
      ]);
      return held.sort((a, b) => b.job.priority - a.job.priority);
    });
  }

  async queues(caller?: string): Promise<Queue[]> {
    const rows = await this.database.query<Queue & { oldest: Date | null }>(QUEUES, [caller]);
    return rows.map(({ oldest, ...queue }) => ({ ...queue, oldestSince: oldest?.getTime() }));
  }

  async usage(): Promise<Map<string, number>> {
    const text = "SELECT caller, sum(bytes) AS bytes FROM puzzled.usage GROUP BY caller";
    const rows = await this.database.query<{ caller: string; bytes: string }>(text);
    return new Map(rows.map(({ caller, bytes }) => [caller, Number(bytes)]));
  }

  /** Lapsed leases come first, so that a backlog of expired jobs delays no takeover. */
  async overdue(limit: number): Promise<JobRecord[]> {
    const [lapsed, others] = await Promise.all([
      this.select(`phase = ${Phase.HELD} AND due_at <= now() LIMIT $1`, [limit]),
      this.select(`phase <> ${Phase.HELD} AND due_at <= now() ORDER BY due_at LIMIT $1`, [limit]),
    ]);
    return [...lapsed, ...others].slice(0, limit);
  }

  close(): Promise<void> {
    return this.database.close();
  }

  private async select(where: string, values: unknown[]): Promise<JobRecord[]> {
    const rows = await this.database.query<{ record: Buffer }>(
      `SELECT record FROM puzzled.jobs WHERE ${where}`,
      values,
    );
    return rows.map(({ record }) => decodeRecord(record));
  }
}
