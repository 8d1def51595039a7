import pg from "pg";
import PgBoss from "pg-boss";
import { checkFormat, storeError } from "./errors.js";
import { digest, type Service } from "./record.js";
import { FORMAT_VERSION } from "./store.js";

const DATABASE = "the database (--database-url)";

/**
 * `record` is the truth, and the other columns of `jobs` repeat what queries need from it. `state`
 * is null for a record that is not visible. A caller's `usage` is spread over several rows, so that
 * its writes seldom wait for each other.
 */
const TABLES = `
  CREATE SCHEMA IF NOT EXISTS puzzled;
  CREATE TABLE puzzled.format (version integer NOT NULL);
  INSERT INTO puzzled.format VALUES (${FORMAT_VERSION});
  CREATE TABLE puzzled.jobs (
    id uuid PRIMARY KEY,
    revision bigint NOT NULL,
    caller text NOT NULL,
    service text NOT NULL,
    kind smallint NOT NULL,
    phase smallint NOT NULL,
    state smallint,
    idempotency_key text,
    queued_at timestamptz,
    due_at timestamptz,
    record bytea NOT NULL
  );
  CREATE UNIQUE INDEX jobs_by_key ON puzzled.jobs (idempotency_key) WHERE idempotency_key IS NOT NULL;
  CREATE INDEX jobs_by_caller ON puzzled.jobs (caller, id);
  CREATE INDEX jobs_by_state ON puzzled.jobs (caller, state, id);
  CREATE INDEX jobs_by_kind ON puzzled.jobs (caller, kind, id);
  CREATE INDEX jobs_unfinished ON puzzled.jobs (caller, phase) WHERE phase IN (2, 3);
  CREATE INDEX jobs_due ON puzzled.jobs (due_at) WHERE due_at IS NOT NULL;
  CREATE TABLE puzzled.labels (
    term text,
    job uuid REFERENCES puzzled.jobs ON DELETE CASCADE,
    PRIMARY KEY (term, job)
  );
  CREATE INDEX labels_by_job ON puzzled.labels (job);
  CREATE TABLE puzzled.segments (
    job uuid REFERENCES puzzled.jobs ON DELETE CASCADE,
    log smallint,
    end_offset bigint,
    segment bytea NOT NULL,
    PRIMARY KEY (job, log, end_offset)
  );
  CREATE TABLE puzzled.usage (caller text, shard smallint, bytes bigint NOT NULL, PRIMARY KEY (caller, shard));`;

/** At most one row, with the id of the blob store's marker. A store of format 1 may lack the table. */
const MARKER_TABLE = `
  CREATE TABLE IF NOT EXISTS puzzled.marker (singleton boolean PRIMARY KEY DEFAULT true, id uuid NOT NULL)`;

/** The server ends the transaction of a gateway that has frozen, so that its locks hold up no other. */
const BEGIN = "BEGIN; SET LOCAL idle_in_transaction_session_timeout = '10s'";

/** What both pg-boss and our own queries run on: the pool, or one transaction. */
export interface Sql {
  executeSql<Row = never>(text: string, values?: unknown[]): Promise<{ rows: Row[] }>;
}

const statementNames = new Map<string, string>();

/** Statements with parameters are prepared, since planning one takes longer than running it. */
function sqlOver(target: pg.Pool | pg.PoolClient): Sql {
  return {
    executeSql(text, values) {
      if (!values?.length) return target.query(text) as never;
      if (!statementNames.has(text)) statementNames.set(text, digest(text));
      return target.query({ name: statementNames.get(text), text, values }) as never;
    },
  };
}

/** Waits for a lock on `name`, which is held until the transaction ends. */
export async function lock(sql: Sql, name: string): Promise<void> {
  await sql.executeSql("SELECT pg_advisory_xact_lock(hashtextextended($1, 0))", [`puzzled ${name}`]);
}

/** The connections, the tables and pg-boss. It connects at first use, and again after any failure. */
export class PostgresDatabase {
  private readonly pool: pg.Pool;
  private starting: Promise<PgBoss> | undefined;
  private readonly madeQueues = new Map<string, Promise<void>>();

  constructor(connectionString: string) {
    this.pool = new pg.Pool({
      connectionString,
      application_name: "puzzled",
      connectionTimeoutMillis: 10_000,
      query_timeout: 15_000,
      keepAlive: true,
    });
    // A lost connection also fails the next query on it, which is where it is reported.
    this.pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
  }

  /** Plans the query afresh, for one whose best plan depends on its values or on the size of the tables. */
  query<Row>(text: string, values: unknown[] = []): Promise<Row[]> {
    return this.use(async () => (await this.pool.query(text, values)).rows);
  }

  /** Runs `action` outside any transaction. */
  async use<T>(action: (sql: Sql, boss: PgBoss) => Promise<T>): Promise<T> {
    try {
      this.starting ??= this.start();
      const boss = await this.starting.catch((error) => {
        this.starting = undefined;
        throw error;
      });
      return await action(sqlOver(this.pool), boss);
    } catch (error) {
      throw storeError(error, DATABASE);
    }
  }

  /** Commits what `action` does, unless it returns false. */
  transaction<T>(action: (sql: Sql, boss: PgBoss) => Promise<T>): Promise<T> {
    return this.use((_, boss) => this.inTransaction((sql) => action(sql, boss)));
  }

  /** The name of pg-boss's queue for one caller and service, which is made if need be. */
  async queueFor(caller: string, service: Service): Promise<string> {
    const name = `${service}-${digest(caller)}`;
    if (!this.madeQueues.has(name)) {
      // Each queue is a new partition, and two that are made at once would deadlock.
      const made = this.transaction(async (sql) => {
        await lock(sql, "tables");
        await sql.executeSql("SELECT puzzled_queue.create_queue($1, $2)", [name, { policy: "standard" }]);
      });
      this.madeQueues.set(name, made);
      made.catch(() => this.madeQueues.delete(name));
    }
    await this.madeQueues.get(name);
    return name;
  }

  close(): Promise<void> {
    return this.pool.end();
  }

  private async inTransaction<T>(action: (sql: Sql) => Promise<T>): Promise<T> {
    const client = await this.pool.connect();
    try {
      await client.query(BEGIN);
      const result = await action(sqlOver(client));
      const { command } = await client.query(result === false ? "ROLLBACK" : "COMMIT");
      if (result !== false && command !== "COMMIT") throw new Error("a statement of the transaction failed");
      client.release();
      return result;
    } catch (error) {
      client.release(true); // Closing the connection rolls back, whatever state it is in.
      throw error;
    }
  }

  private async start(): Promise<PgBoss> {
    await this.inTransaction(async (sql) => {
      await lock(sql, "tables");
      const { rows } = await sql.executeSql<{ found: string | null }>("SELECT to_regclass('puzzled.format') AS found");
      if (!rows[0].found) await sql.executeSql(TABLES);
      const format = await sql.executeSql<{ version: number }>("SELECT version FROM puzzled.format");
      checkFormat(format.rows[0].version, DATABASE);
      await sql.executeSql(MARKER_TABLE);
    });
    // Its own upkeep is off: that would expire jobs which have waited long, and it has no leases to look after.
    return new PgBoss({ db: sqlOver(this.pool), schema: "puzzled_queue", supervise: false, schedule: false }).start();
  }
}
