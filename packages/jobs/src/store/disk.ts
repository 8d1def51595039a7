import { access, constants, mkdir, statfs } from "node:fs/promises";
import { dirname } from "node:path";
import { storeError, storeFull } from "./errors.js";

export const DATA_FOLDER = "the data folder (--data-dir)";

/** New data leaves this much free, so that jobs can still be cancelled and deleted on a disk that they have filled. */
export const HEADROOM_BYTES = 8 * 2 ** 20;

/** Throws STORE_FULL unless the disk under `folder` has `bytes` free. */
export async function checkRoom(folder: string, bytes: number): Promise<void> {
  const { bavail, bsize, blocks } = await statfs(folder);
  // Some network file systems report no sizes at all.
  if (blocks > 0 && bavail * bsize < bytes) throw storeFull(DATA_FOLDER);
}

/** Throws if the data folder cannot take new data. One that has not been made yet passes. */
export async function checkDataFolder(folder: string): Promise<void> {
  try {
    await access(folder, constants.W_OK);
    await checkRoom(folder, HEADROOM_BYTES);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw storeError(error, DATA_FOLDER);
  }
}

/** Makes a folder and its parents, and returns those that were new. Node's own way reports a read-only disk as ENOENT. */
export async function makeFolders(folder: string, isParentMade = false): Promise<string[]> {
  try {
    await mkdir(folder);
    return [folder];
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "EEXIST") return [];
    if (code !== "ENOENT" || isParentMade || dirname(folder) === folder) throw error;
    return [...(await makeFolders(dirname(folder))), ...(await makeFolders(folder, true))];
  }
}
