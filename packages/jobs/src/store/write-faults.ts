import { toPuzzledError } from "@puzzled/runtime";
import { isStoreOutage } from "./errors.js";

/** With no later write to show whether a fault has passed, it is taken to last this long. */
const LASTS_MS = 30_000;

type Part = "records" | "blobs";

/** Remembers failed writes. They are the only sign of a store that can be read but not written. */
export class WriteFaults {
  private readonly failedAt = new Map<Part, number>();

  /** Whether the latest write to either part of the store failed, not long ago. */
  get isFailing(): boolean {
    return [...this.failedAt.values()].some((time) => performance.now() - time < LASTS_MS);
  }

  async watch<T>(part: Part, write: Promise<T>): Promise<T> {
    try {
      const result = await write;
      this.failedAt.delete(part);
      return result;
    } catch (error) {
      if (isStoreOutage(toPuzzledError(error))) this.failedAt.set(part, performance.now());
      throw error;
    }
  }
}
