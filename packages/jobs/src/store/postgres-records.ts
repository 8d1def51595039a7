import { fromBinary } from "@bufbuild/protobuf";
import { State } from "@puzzled/api/jobs";
import { Groups } from "./groups.js";
import { lock, PostgresDatabase } from "./postgres-database.js";
import { writeGroup } from "./postgres-writes.js";
import {
  decodeRecord,
  digest,
  encodeRecord,
  type JobRecord,
  type Log,
  labelTerms,
  Phase,
  type Segment,
  SegmentSchema,
  touchedBy,
  type Write,
} from "./record.js";
import type { Claim, JobFilter, Queue, RecordStore } from "./store.js";

/** How long one round trip may hold up the next. */
const PATIENCE_MS = 100;

/** All of a claim's writes at once. Their rows are locked, so no revision needs comparing. */
const HOLD = `
  UPDATE puzzled.jobs
  SET revision = revision + 1, phase = ${Phase.HELD}, due_at = now() + make_interval(secs => seconds), record = next
  FROM unnest($1::uuid[], $2::float8[], $3::bytea[]) AS claimed (job, seconds, next)
  WHERE id = job AND id = ANY($1)`;

/** The records are the truth, so a queue that was lost, as in a partial restore, is filled again from them. */
const NOT_IN_QUEUE = `
  SELECT record FROM puzzled.jobs WHERE caller = $1 AND service = $2 AND phase = ${Phase.WAITING}
  AND NOT EXISTS (SELECT FROM puzzled_queue.job WHERE name = $3 AND job.id = jobs.id)`;

const QUEUES = `
  SELECT caller, service,
    count(*) FILTER (WHERE phase = ${Phase.WAITING})::integer AS waiting,
    count(*) FILTER (WHERE phase = ${Phase.HELD})::integer AS held,
    count(*) FILTER (WHERE state = ${State.RUNNING})::integer AS running,
    min(queued_at) FILTER (WHERE state = ${State.QUEUED}) AS oldest
  FROM puzzled.jobs WHERE phase IN (${Phase.WAITING}, ${Phase.HELD}) AND ($1::text IS NULL OR caller = $1)
  GROUP BY caller, service`;

/** The shared store's records. pg-boss keeps the waiting jobs in order, in one queue for each caller and service. */
export class PostgresRecords implements RecordStore {
  private readonly database: PostgresDatabase;
  private readonly writes = new Groups<Write, boolean>((group) => writeGroup(this.database, group), {
    namesOf: touchedBy,
    patienceMs: PATIENCE_MS,
  });
  private readonly reads = new Groups((ids: string[]) => this.getAll(ids), { patienceMs: PATIENCE_MS });

  constructor(url: string) {
    this.database = new PostgresDatabase(url);
  }

  write(previous: JobRecord | undefined, next: JobRecord, segments: Segment[] = []): Promise<boolean> {
    return this.writes.add({ previous, next, segments });
  }

  async remove(id: string): Promise<void> {
    await this.database.query(`DELETE FROM puzzled.jobs WHERE id = $1 AND phase = ${Phase.DELETING}`, [id]);
  }

  get(id: string): Promise<JobRecord | undefined> {
    return this.reads.add(id);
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
      if (batchSize <= 0) return [];
      const ids = (await boss.fetch(queue, { batchSize, db })).map(({ id }) => id);
      if (ids.length === 0) {
        const missing = await db.executeSql<{ record: Buffer }>(NOT_IN_QUEUE, [caller, service, queue]);
        const jobs = missing.rows.map(({ record }) => decodeRecord(record).job);
        if (jobs.length > 0)
          await boss.insert(
            jobs.map(({ id, priority }) => ({ name: queue, id, priority })),
            { db },
          );
        return [];
      }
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

  async marker(proposed?: string): Promise<string | undefined> {
    if (proposed)
      await this.database.query("INSERT INTO puzzled.marker (id) VALUES ($1) ON CONFLICT DO NOTHING", [proposed]);
    return (await this.database.query<{ id: string }>("SELECT id FROM puzzled.marker"))[0]?.id;
  }

  close(): Promise<void> {
    return this.database.close();
  }

  private async getAll(ids: string[]): Promise<(JobRecord | undefined)[]> {
    const found = new Map((await this.select("id = ANY($1)", [ids])).map((record) => [record.job.id, record]));
    return ids.map((id) => found.get(id));
  }

  private async select(where: string, values: unknown[]): Promise<JobRecord[]> {
    const rows = await this.database.query<{ record: Buffer }>(
      `SELECT record FROM puzzled.jobs WHERE ${where}`,
      values,
    );
    return rows.map(({ record }) => decodeRecord(record));
  }
}
