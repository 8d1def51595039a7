import { existsSync } from "node:fs";
import { toBinary } from "@bufbuild/protobuf";
import type { ClassicLevel } from "classic-level";
import { checkRoom, DATA_FOLDER, HEADROOM_BYTES, makeFolders } from "./disk.js";
import { checkFormat } from "./errors.js";
import { Groups } from "./groups.js";
import { pointersTo, segmentKey, under } from "./level-keys.js";
import {
  bytesAdded,
  decodeRecord,
  encodeRecord,
  type JobRecord,
  keyTerm,
  Phase,
  type Segment,
  SegmentSchema,
  touchedBy,
  type Write,
} from "./record.js";
import { FORMAT_VERSION } from "./store.js";

/** LevelDB's memory table, which it must be able to write out in order to open. */
const WRITE_BUFFER_BYTES = 2 * 2 ** 20;

type Operation = { type: "put"; key: string; value: Buffer } | { type: "del"; key: string };

function put(key: string, value: string | Uint8Array): Operation {
  return { type: "put", key, value: Buffer.from(value) };
}

/** An open LevelDB database, with its unfinished records and its totals in memory. */
export class LevelDatabase {
  /** Records that are not finished, each with the time at which its lease lapses, by `performance.now`. */
  readonly open = new Map<string, { record: JobRecord; lapsesAt: number }>();
  readonly usage = new Map<string, number>();
  /** After a failed write, LevelDB's journal may end in half an entry. Only opening it again mends that. */
  needsReopening = false;
  private readonly writes = new Groups((group: Write[]) => this.commit(group), { namesOf: touchedBy });

  private constructor(
    readonly level: ClassicLevel<string, Buffer>,
    private readonly folder: string,
  ) {}

  static exists(folder: string): boolean {
    return existsSync(folder);
  }

  static checkRoomToOpen(folder: string): Promise<void> {
    return checkRoom(folder, 2 * WRITE_BUFFER_BYTES);
  }

  static async openAt(folder: string): Promise<LevelDatabase> {
    await makeFolders(folder);
    const { ClassicLevel } = await import("classic-level");
    const level = new ClassicLevel<string, Buffer>(folder, {
      valueEncoding: "buffer",
      writeBufferSize: WRITE_BUFFER_BYTES,
    });
    const database = new LevelDatabase(level, folder);
    try {
      await level.open();
      await database.load();
      return database;
    } catch (error) {
      await level.close();
      if ((error as { cause?: { code?: string } }).cause?.code !== "LEVEL_LOCKED") throw error;
      throw new Error("another server is using it; give each its own, or share one store through --database-url");
    }
  }

  private async load(): Promise<void> {
    const version = this.level.getSync("format");
    if (version) checkFormat(Number(version), DATA_FOLDER);
    else await this.level.put("format", Buffer.from(String(FORMAT_VERSION)), { sync: true });
    for (const [key, bytes] of await this.level.iterator(under("usage/")).all())
      this.usage.set(key.slice("usage/".length), Number(bytes));
    // One process at a time has the database, so whoever held these leases is gone.
    for (const id of await this.level.values(under("open/")).all())
      this.open.set(String(id), { record: this.get(String(id)) as JobRecord, lapsesAt: 0 });
  }

  get(id: string): JobRecord | undefined {
    const kept = this.open.get(id);
    if (kept) return kept.record;
    const bytes = this.level.getSync(`job/${id}`);
    return bytes && decodeRecord(bytes);
  }

  async write(previous: JobRecord | undefined, next: JobRecord, segments: Segment[]): Promise<boolean> {
    const isNewData = next.phase !== Phase.FINISHED && bytesAdded(previous, next) > 0;
    if (isNewData) await checkRoom(this.folder, HEADROOM_BYTES);
    return this.writes.add({ previous, next, segments });
  }

  async remove(id: string): Promise<void> {
    if (this.get(id)?.phase !== Phase.DELETING) return;
    const keys = [`job/${id}`, `open/${id}`, ...(await this.level.keys(under(`segment/${id}/`)).all())];
    // A removal that a power cut undoes is simply done again.
    await this.apply(
      keys.map((key) => ({ type: "del", key })),
      false,
    );
    this.open.delete(id);
  }

  async mark(id: string): Promise<void> {
    if (!this.level.getSync("marker")) await this.apply([put("marker", id)], true);
  }

  private isCurrent({ previous, next }: Write): boolean {
    const term = keyTerm(next);
    const keyHolder = term && this.level.getSync(`key/${term}`)?.toString();
    return this.get(next.job.id)?.revision === previous?.revision && (!keyHolder || keyHolder === next.job.id);
  }

  private async commit(group: Write[]): Promise<boolean[]> {
    const current = group.filter((write) => this.isCurrent(write));
    const usage = new Map<string, number>();
    for (const { previous, next } of current) {
      const { caller } = next.job;
      usage.set(caller, (usage.get(caller) ?? this.usage.get(caller) ?? 0) + bytesAdded(previous, next));
    }
    const totals = [...usage].map(([caller, bytes]) => put(`usage/${caller}`, String(bytes)));
    await this.apply([...current.flatMap(operationsOf), ...totals], true);

    for (const [caller, bytes] of usage) this.usage.set(caller, bytes);
    for (const { next } of current) {
      if (next.phase === Phase.FINISHED) this.open.delete(next.job.id);
      else this.open.set(next.job.id, { record: next, lapsesAt: performance.now() + 1000 * next.leaseSeconds });
    }
    const written = new Set(current);
    return group.map((write) => written.has(write));
  }

  private async apply(operations: Operation[], sync: boolean): Promise<void> {
    if (this.needsReopening) throw new Error("an earlier write failed");
    await this.level.batch(operations, { sync }).catch((error) => {
      this.needsReopening = true;
      throw error;
    });
  }
}

function operationsOf({ previous, next, segments }: Write): Operation[] {
  const { id } = next.job;
  const [before, after] = [pointersTo(previous), pointersTo(next)];
  return [
    put(`job/${id}`, encodeRecord(next)),
    ...[...before].filter((key) => !after.has(key)).map((key): Operation => ({ type: "del", key })),
    ...[...after].filter((key) => !before.has(key)).map((key) => put(key, id)),
    ...segments.map((each) => put(segmentKey(id, each.log, each.offset + each.count), toBinary(SegmentSchema, each))),
  ];
}
