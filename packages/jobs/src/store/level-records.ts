import { fromBinary } from "@bufbuild/protobuf";
import { timestampMs } from "@bufbuild/protobuf/wkt";
import { State } from "@puzzled/api/jobs";
import { DATA_FOLDER } from "./disk.js";
import { storeError } from "./errors.js";
import { LevelDatabase } from "./level-database.js";
import { expiryPrefix, ID_LENGTH, indexPrefixes, LAST, segmentKey, under } from "./level-keys.js";
import {
  digest,
  isVisible,
  type JobRecord,
  type Log,
  Phase,
  type Segment,
  SegmentSchema,
  serviceOf,
} from "./record.js";
import type { Claim, JobFilter, Queue, RecordStore } from "./store.js";

function byTurn(a: JobRecord, b: JobRecord): number {
  return b.job.priority - a.job.priority || (a.job.id < b.job.id ? -1 : 1);
}

/** The embedded store's records: a LevelDB database, which is made at the first write. */
export class LevelRecords implements RecordStore {
  private database: Promise<LevelDatabase> | undefined;
  private lastClaim: Promise<unknown> = Promise.resolve();
  private isClosed = false;

  constructor(private readonly folder: string) {}

  write(previous: JobRecord | undefined, next: JobRecord, segments: Segment[] = []): Promise<boolean> {
    return this.change((database) => database.write(previous, next, segments));
  }

  remove(id: string): Promise<void> {
    return this.change((database) => database.remove(id));
  }

  get(id: string): Promise<JobRecord | undefined> {
    return this.read(undefined, (database) => database.get(id));
  }

  async marker(proposed?: string): Promise<string | undefined> {
    if (proposed) await this.change((database) => database.mark(proposed));
    return this.read(undefined, ({ level }) => level.getSync("marker")?.toString());
  }

  findByKey(caller: string, idempotencyKey: string): Promise<JobRecord | undefined> {
    return this.read(undefined, (database) => {
      const id = database.level.getSync(`key/${digest(caller, idempotencyKey)}`);
      return id && database.get(String(id));
    });
  }

  revisions(ids: string[]): Promise<Map<string, number>> {
    return this.read(new Map(), (database) => {
      const records = ids.flatMap((id) => database.get(id) ?? []);
      return new Map(records.map(({ job, revision }) => [job.id, revision]));
    });
  }

  /** Intersects the filter's indexes by a leapfrog join: each in turn skips down to the id that the last one reached. */
  list(filter: JobFilter, limit: number): Promise<JobRecord[]> {
    return this.read([], async (database) => {
      const indexes = indexPrefixes(filter).map((prefix) => ({
        prefix,
        keys: database.level.keys({ gt: prefix, lt: prefix + (filter.before ?? LAST), reverse: true }),
      }));
      const found: JobRecord[] = [];
      let candidate: string | undefined;
      try {
        for (let turn = 0, agreeing = 0; found.length < limit; turn++) {
          const { prefix, keys } = indexes[turn % indexes.length];
          if (candidate) keys.seek(prefix + candidate);
          const id = (await keys.next())?.slice(-ID_LENGTH);
          if (!id) break;
          agreeing = id === candidate ? agreeing + 1 : 1;
          candidate = id;
          if (agreeing < indexes.length) continue;
          const record = database.get(id);
          // The indexes are a snapshot, and the job may have moved on since.
          if (isVisible(record) && (!filter.state || record.job.state === filter.state)) found.push(record);
          candidate = undefined;
        }
      } finally {
        await Promise.all(indexes.map(({ keys }) => keys.close()));
      }
      return found;
    });
  }

  segments(id: string, log: Log, offset: number, limit: number): Promise<Segment[]> {
    return this.read([], async ({ level }) => {
      const range = { ...under(`segment/${id}/${log}/`), gt: segmentKey(id, log, offset), limit };
      return (await level.values(range).all()).map((bytes) => fromBinary(SegmentSchema, bytes));
    });
  }

  /** Claims take turns, so that each counts the jobs that the one before it took. */
  claim({ caller, service, count, maxHeld, hold }: Claim): Promise<JobRecord[]> {
    const claim = (): Promise<JobRecord[]> =>
      this.read([], async ({ open }) => {
        const waiting: JobRecord[] = [];
        let room = maxHeld;
        for (const { record } of open.values()) {
          if (record.job.caller !== caller) continue;
          if (record.phase === Phase.HELD) room--;
          else if (record.phase === Phase.WAITING && serviceOf(record.job.kind) === service) waiting.push(record);
        }
        const chosen = waiting.sort(byTurn).slice(0, Math.max(0, Math.min(count, room)));
        const held = chosen.map(hold);
        const written = await Promise.all(chosen.map((record, index) => this.write(record, held[index])));
        return held.filter((_, index) => written[index]);
      });
    const claimed = this.lastClaim.then(claim, claim);
    this.lastClaim = claimed;
    return claimed;
  }

  queues(only?: string): Promise<Queue[]> {
    return this.read([], ({ open }) => {
      const queues = new Map<string, Queue>();
      for (const { record } of open.values()) {
        const { caller, kind, state } = record.job;
        if (!isVisible(record) || (only !== undefined && caller !== only)) continue;
        const service = serviceOf(kind);
        const queue = queues.get(service + caller) ?? { caller, service, waiting: 0, held: 0, running: 0 };
        queues.set(service + caller, queue);
        queue[record.phase === Phase.HELD ? "held" : "waiting"]++;
        if (state === State.RUNNING) queue.running++;
        else if (record.queueTime)
          queue.oldestSince = Math.min(queue.oldestSince ?? Infinity, timestampMs(record.queueTime));
      }
      return [...queues.values()];
    });
  }

  usage(): Promise<Map<string, number>> {
    return this.read(new Map(), ({ usage }) => new Map(usage));
  }

  overdue(limit: number): Promise<JobRecord[]> {
    return this.read([], async (database) => {
      const now = performance.now();
      const lapsed = [...database.open.values()]
        .filter(
          ({ record: { phase }, lapsesAt }) => phase === Phase.DELETING || (phase !== Phase.WAITING && lapsesAt <= now),
        )
        .map(({ record }) => record);
      const expired = await database.level.values({ gt: "expiry/", lt: expiryPrefix(Date.now()), limit }).all();
      return [...lapsed, ...expired.flatMap((id) => database.get(String(id)) ?? [])].slice(0, limit);
    });
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await this.database?.then(({ level }) => level.close()).catch(() => {}); // One that never opened needs no closing.
  }

  /** `empty` is the answer while there is no database. */
  private async read<T>(empty: T, query: (database: LevelDatabase) => T | Promise<T>): Promise<T> {
    if (!this.database && !LevelDatabase.exists(this.folder)) return empty;
    try {
      return await query(await this.opened());
    } catch (error) {
      throw storeError(error, DATA_FOLDER);
    }
  }

  /** A database that a write has failed on goes on serving reads until the disk has room to open it again. */
  private async change<T>(action: (database: LevelDatabase) => Promise<T>): Promise<T> {
    try {
      const opening = this.opened();
      const database = await opening;
      if (database.needsReopening) {
        await LevelDatabase.checkRoomToOpen(this.folder);
        if (this.database === opening) this.openAfter(database.level.close());
      }
      return await action(await this.opened());
    } catch (error) {
      throw storeError(error, DATA_FOLDER);
    }
  }

  private opened(): Promise<LevelDatabase> {
    if (this.isClosed) throw new Error("the server is shutting down");
    return this.database ?? this.openAfter(Promise.resolve());
  }

  private openAfter(closing: Promise<void>): Promise<LevelDatabase> {
    this.database = closing.then(() => LevelDatabase.openAt(this.folder));
    this.database.catch(() => {
      this.database = undefined;
    });
    return this.database;
  }
}
