import { randomUUID } from "node:crypto";
import { toPuzzledError } from "@puzzled/runtime";
import { mismatch } from "./errors.js";
import type { BlobStore, RecordStore } from "./store.js";

const MARKER = "marker";

function isMissing(error: unknown): boolean {
  return toPuzzledError(error).code === "DATA_LOSS";
}

/**
 * Ties a blob store to its records. Before the first blob, it writes a marker blob, whose id the
 * records keep. A gateway that cannot find that marker has been given the wrong folder or bucket.
 * Its calls fail with STORE_MISMATCH, so that it neither scatters blobs nor reports intact ones as lost.
 */
export class MarkedBlobs implements BlobStore {
  /** Resolves once the marker is known to be in this blob store. */
  private marked: Promise<void> | undefined;

  /** Without `writesMarker`, it only honours a marker that the records have already. */
  constructor(
    private readonly blobs: BlobStore,
    private readonly records: RecordStore,
    private readonly writesMarker: boolean,
  ) {}

  async put(id: string, name: string, bytes: Uint8Array): Promise<void> {
    this.marked ??= this.mark().catch((error) => {
      this.marked = undefined;
      throw error;
    });
    await this.marked;
    await this.blobs.put(id, name, bytes);
  }

  get(id: string, name: string): Promise<Uint8Array> {
    return this.blobs.get(id, name).catch(async (error) => {
      if (isMissing(error)) await this.verify();
      throw error;
    });
  }

  async removeAll(id: string): Promise<void> {
    await (this.marked ?? this.verify());
    await this.blobs.removeAll(id);
  }

  async check(): Promise<void> {
    await this.verify();
    await this.blobs.check();
  }

  private async mark(): Promise<void> {
    if (this.writesMarker && !(await this.records.marker())) {
      const id = randomUUID();
      await this.blobs.put(id, MARKER, Buffer.from(id));
      await this.records.marker(id);
    }
    // Another gateway's marker may have been recorded first.
    await this.verify();
  }

  /** Throws unless the records have no marker yet, or it is in this blob store. */
  private async verify(): Promise<void> {
    const id = await this.records.marker();
    try {
      if (id) await this.blobs.get(id, MARKER);
      this.marked = id ? Promise.resolve() : undefined;
    } catch (error) {
      if (!isMissing(error)) throw error;
      this.marked = undefined;
      throw mismatch();
    }
  }
}
