// A job has two logs, its input and its events. Each is a list of messages, stored in segments.
import { crc32 } from "node:zlib";
import { create } from "@bufbuild/protobuf";
import { BinaryWriter, WireType } from "@bufbuild/protobuf/wire";
import { fieldsOf } from "@puzzled/rpc/server";
import { LRUCache } from "lru-cache";
import { damaged } from "./errors.js";
import { Log, type Segment, SegmentSchema } from "./record.js";
import type { JobStore } from "./store.js";
import type { WriteFaults } from "./write-faults.js";

/** A segment up to this size lies with the records, which spares a small job any blob. */
export const MAX_INLINE_BYTES = 32 * 2 ** 10;
const SEGMENTS_PER_PAGE = 64;
const CACHE_BYTES = 32 * 2 ** 20;
/** What a cached segment costs beyond its bytes, for itself and for each message. */
const OVERHEAD_BYTES = 256;

export interface Packed {
  /** It names a blob if the bytes are too many to be inline. */
  segment: Segment;
  bytes: Uint8Array;
}

/** `writer` makes the blob's name unique, so a gateway that has lost a job cannot overwrite its successor's. */
export function pack(log: Log, offset: number, messages: Uint8Array[], writer: string, fieldNumber = 1): Packed {
  const prefix = (length: number): Uint8Array =>
    new BinaryWriter().tag(fieldNumber, WireType.LengthDelimited).uint32(length).finish();
  const bytes = Buffer.concat(messages.flatMap((message) => [prefix(message.length), message]));
  const segment = create(SegmentSchema, {
    log,
    offset,
    count: messages.length,
    size: bytes.length,
    checksum: crc32(bytes),
    content:
      bytes.length <= MAX_INLINE_BYTES
        ? { case: "inline", value: bytes }
        : { case: "blob", value: `${log === Log.INPUT ? "input" : "events"}-${offset}-${writer}` },
  });
  return { segment, bytes };
}

/** Writes and reads segments. Viewers of one job share each read, and the memory that it takes. */
export class Segments {
  private readonly cache = new LRUCache<string, Promise<Uint8Array[]>>({ maxSize: CACHE_BYTES });
  private readonly pagesInFlight = new Map<string, Promise<Segment[]>>();

  constructor(
    private readonly store: JobStore,
    private readonly faults: WriteFaults,
  ) {}

  /** Stores the segment's blob, if it has one. It joins the log only when a record's write names it. */
  async put(id: string, { segment, bytes }: Packed): Promise<Segment> {
    if (segment.content.case === "blob")
      await this.faults.watch("blobs", this.store.blobs.put(id, segment.content.value, bytes));
    return segment;
  }

  /** Keeps events, or an input that is one segment, which have just been stored and are about to be needed. */
  remember(id: string, { segment, bytes }: Packed): void {
    this.keep(id, segment, Promise.resolve(segment.log === Log.EVENTS ? messagesIn(bytes) : [bytes]));
  }

  /** The events from `offset` up to `end`, which must not pass the job's event count. */
  async *events(id: string, offset: number, end: number): AsyncGenerator<Uint8Array> {
    let page: Segment[] = [];
    for (let next = offset; next < end; ) {
      let start = next;
      let messages = this.cache.get(keyOf(id, Log.EVENTS, start));
      if (!messages) {
        const holdsNext = ({ offset, count }: Segment): boolean => offset <= next && next < offset + count;
        if (!page.some(holdsNext)) page = await this.page(id, next);
        const segment = page.find(holdsNext);
        if (!segment) throw damaged(`job ${id} has no event ${next}`);
        start = segment.offset;
        messages =
          this.cache.get(keyOf(id, Log.EVENTS, start)) ??
          this.keep(id, segment, this.bytesOf(id, segment).then(messagesIn));
      }
      for (const event of (await messages).slice(next - start, end - start)) {
        next++;
        yield event;
      }
    }
  }

  /** The input's segments. Each is fetched while the one before it is in use. */
  async *input(id: string): AsyncGenerator<Uint8Array> {
    const whole = this.cache.get(keyOf(id, Log.INPUT, 0));
    if (whole) return yield* await whole;
    for (let offset = 0; ; ) {
      const page = await this.store.records.segments(id, Log.INPUT, offset, SEGMENTS_PER_PAGE);
      if (offset === 0 && page.length === 0) throw damaged(`job ${id} has no input`);
      let ahead: Promise<Uint8Array> | undefined;
      for (const [index, segment] of page.entries()) {
        const bytes = await (ahead ?? this.bytesOf(id, segment));
        ahead = page[index + 1] && this.bytesOf(id, page[index + 1]);
        ahead?.catch(() => {}); // It is reported when its turn comes.
        offset += segment.count;
        yield bytes;
      }
      if (page.length < SEGMENTS_PER_PAGE) return;
    }
  }

  private page(id: string, offset: number): Promise<Segment[]> {
    const key = `${id}/${offset}`;
    const page =
      this.pagesInFlight.get(key) ??
      this.store.records
        .segments(id, Log.EVENTS, offset, SEGMENTS_PER_PAGE)
        .finally(() => this.pagesInFlight.delete(key));
    this.pagesInFlight.set(key, page);
    return page;
  }

  private keep(id: string, segment: Segment, messages: Promise<Uint8Array[]>): Promise<Uint8Array[]> {
    const key = keyOf(id, segment.log, segment.offset);
    // A small Buffer is a view of one of Node's shared pools, and keeps all of that alive.
    const size = Math.max(segment.size, Buffer.poolSize) + OVERHEAD_BYTES * (segment.count + 1);
    this.cache.set(key, messages, { size });
    messages.catch(() => this.cache.delete(key));
    return messages;
  }

  private async bytesOf(id: string, { content, size, checksum }: Segment): Promise<Uint8Array> {
    const bytes = content.case === "blob" ? await this.store.blobs.get(id, content.value) : content.value;
    if (bytes?.length === size && crc32(bytes) === checksum) return bytes;
    throw damaged(`${content.case === "blob" ? content.value : "a segment"} of job ${id} fails its checksum`);
  }
}

function keyOf(id: string, log: Log, offset: number): string {
  return `${id}/${log}/${offset}`;
}

function messagesIn(bytes: Uint8Array): Uint8Array[] {
  return Array.from(fieldsOf(bytes), ({ content }) => content);
}
