import { open, readFile, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { checkDataFolder, checkRoom, DATA_FOLDER, HEADROOM_BYTES, makeFolders } from "./disk.js";
import { damaged, storeError } from "./errors.js";
import type { BlobStore } from "./store.js";

/** A new file survives a power cut only once its folder has been flushed too. */
async function flushFolder(path: string): Promise<void> {
  if (process.platform === "win32") return; // Windows cannot open a folder, and has no need to.
  const folder = await open(path, "r");
  await folder.sync().finally(() => folder.close());
}

/** Blobs as the files `ROOT/ID/NAME`. Several gateways may share the folder. */
export class FolderBlobs implements BlobStore {
  constructor(private readonly root: string) {}

  async put(id: string, name: string, bytes: Uint8Array): Promise<void> {
    const folder = join(this.root, id);
    try {
      const made = await makeFolders(folder);
      await checkRoom(folder, bytes.length + HEADROOM_BYTES);
      await writeFile(join(folder, name), bytes, { flush: true });
      await flushFolder(folder);
      for (const each of made) await flushFolder(dirname(each));
    } catch (error) {
      throw storeError(error, DATA_FOLDER);
    }
  }

  get(id: string, name: string): Promise<Uint8Array> {
    return readFile(join(this.root, id, name)).catch((error) => {
      if (error.code !== "ENOENT") throw storeError(error, DATA_FOLDER);
      throw damaged(`${DATA_FOLDER} has no ${id}/${name}; gateways on one database must share it, or use --bucket`);
    });
  }

  check(): Promise<void> {
    return checkDataFolder(dirname(this.root));
  }

  removeAll(id: string): Promise<void> {
    return rm(join(this.root, id), { recursive: true, force: true }).catch((error) => {
      throw storeError(error, DATA_FOLDER);
    });
  }
}
