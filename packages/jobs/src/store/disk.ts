import { statfs } from "node:fs/promises";
import { storeFull } from "./errors.js";

export const DATA_FOLDER = "the data folder (--data-dir)";

/** New data leaves this much free, so that jobs can still be cancelled and deleted on a disk that they have filled. */
export const HEADROOM_BYTES = 8 * 2 ** 20;

/** Throws STORE_FULL unless the disk under `folder` has `bytes` free. */
export async function checkRoom(folder: string, bytes: number): Promise<void> {
  const { bavail, bsize, blocks } = await statfs(folder);
  // Some network file systems report no sizes at all.
  if (blocks > 0 && bavail * bsize < bytes) throw storeFull(DATA_FOLDER);
}
