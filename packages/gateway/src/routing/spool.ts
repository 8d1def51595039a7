import { randomUUID } from "node:crypto";
import { type FileHandle, open, unlink } from "node:fs/promises";
import { join } from "node:path";
import type { Stream } from "@puzzled/rpc/service";
import { messageOf, PuzzledError } from "@puzzled/runtime";

const LENGTH_BYTES = 4;

/** The disk that all of a gateway's spools share. */
export interface SpoolSpace {
  folder: string;
  quotaBytes: number;
  usedBytes: number;
}

/**
 * An upload that is copied to disk as it passes, so that it can be sent again to another replica.
 * If the disk or the quota is full, the upload is still forwarded, but it cannot be sent a second time.
 */
export class Spool {
  /** Why the upload cannot be sent again, if it cannot. */
  overflow: string | undefined;
  private readonly source: AsyncIterator<Uint8Array> | Iterator<Uint8Array>;
  private file: Promise<FileHandle> | undefined;
  private bytes = 0;
  private count = 0;
  private latest: Uint8Array = new Uint8Array(0);
  private pulling: Promise<void> | undefined;

  constructor(
    requests: Stream<Uint8Array>,
    private readonly space: SpoolSpace,
  ) {
    this.source = Symbol.asyncIterator in requests ? requests[Symbol.asyncIterator]() : requests[Symbol.iterator]();
  }

  /** The upload from its start: what has passed from the disk, and the rest as it arrives. */
  async *replay(): AsyncGenerator<Uint8Array> {
    for (let index = 0, position = 0; ; index++) {
      if (index === this.count) await this.pull();
      if (index === this.count) return;
      const message = index === this.count - 1 ? this.latest : await this.readMessage(position);
      position += LENGTH_BYTES + message.length;
      yield message;
    }
  }

  /** Reads and stores the client's next message. The replay of a failed attempt may already be waiting for it, so they share one read. */
  private pull(): Promise<void> {
    this.pulling ??= (async () => {
      const next = await this.source.next();
      if (next.done) return;
      if (!this.overflow) await this.append(next.value).catch((error) => this.drop(messageOf(error)));
      this.latest = next.value;
      this.count++;
      this.pulling = undefined;
    })();
    return this.pulling;
  }

  private async append(message: Uint8Array): Promise<void> {
    const size = LENGTH_BYTES + message.length;
    if (this.space.usedBytes + size > this.space.quotaBytes) {
      throw new Error(`the spool's quota of ${this.space.quotaBytes} bytes (--max-spool-bytes) is used up`);
    }
    const position = this.bytes;
    this.bytes += size;
    this.space.usedBytes += size;
    const length = Buffer.alloc(LENGTH_BYTES);
    length.writeUInt32LE(message.length);
    this.file ??= openNameless(this.space.folder);
    const { bytesWritten } = await (await this.file).writev([length, message], position);
    if (bytesWritten < size) throw new Error("the spool's disk is full");
  }

  private async readMessage(position: number): Promise<Uint8Array> {
    try {
      const file = await (this.file as Promise<FileHandle>);
      const read = async (length: number, at: number): Promise<Buffer> =>
        (await file.read(Buffer.allocUnsafe(length), 0, length, at)).buffer;
      return await read((await read(LENGTH_BYTES, position)).readUInt32LE(), position + LENGTH_BYTES);
    } catch (error) {
      throw notSpooled(this.overflow ?? messageOf(error));
    }
  }

  private drop(why: string): void {
    this.overflow ??= why;
    this.space.usedBytes -= this.bytes;
    this.bytes = 0;
    this.file?.then((file) => file.close()).catch(() => {}); // A file that would not open has nothing to free.
    this.file = undefined;
  }

  close(): void {
    this.drop("the call has ended");
  }
}

export function notSpooled(why: string): PuzzledError {
  const message = `a replica was lost, and the upload was not kept because ${why}; send it again, resuming from the last batch`;
  return new PuzzledError("UNAVAILABLE", "UPLOAD_NOT_SPOOLED", message);
}

/** A file that is unlinked at once, so that not even a crash leaves it behind. */
async function openNameless(folder: string): Promise<FileHandle> {
  const path = join(folder, `puzzled-spool-${randomUUID()}`);
  const file = await open(path, "wx+", 0o600);
  await unlink(path);
  return file;
}
