import { resolve } from "node:path";
import { InputError } from "@puzzled/runtime";
import { checkDataFolder } from "./disk.js";
import { FolderBlobs } from "./folder-blobs.js";
import { LevelRecords } from "./level-records.js";
import { MarkedBlobs } from "./marked-blobs.js";
import type { JobStore } from "./store.js";

export interface StoreSettings {
  /** Holds whatever the database and the bucket do not. It is made at the first job. */
  dataDir: string;
  /** A PostgreSQL database for the queue and the records. */
  databaseUrl?: string;
  /** An S3-compatible bucket for large inputs and events. */
  bucket?: string;
}

/** Checks the settings, and loads only the drivers that they call for. It touches neither disk nor network. */
export async function openStore(
  { dataDir, databaseUrl, bucket }: StoreSettings,
  env: NodeJS.ProcessEnv = process.env,
): Promise<JobStore> {
  // The address holds a password, so no message repeats it.
  if (databaseUrl && !/^postgres(ql)?:\/\//.test(databaseUrl))
    throw new InputError("BAD_OPTION", "--database-url must be like postgres://USER:PASSWORD@HOST:5432/DATABASE");
  const files = bucket
    ? new (await import("./bucket-blobs.js")).BucketBlobs(bucket, env)
    : new FolderBlobs(resolve(dataDir, "blobs"));
  const records = databaseUrl
    ? new (await import("./postgres-records.js")).PostgresRecords(databaseUrl)
    : new LevelRecords(resolve(dataDir, "records"));
  // Blobs that lie in one folder with their records cannot be parted from them by a wrong setting.
  const blobs = new MarkedBlobs(files, records, Boolean(databaseUrl || bucket));
  async function check(): Promise<void> {
    await blobs.check();
    if (bucket && !databaseUrl) await checkDataFolder(dataDir);
  }
  return { records, blobs, isShared: Boolean(databaseUrl), check };
}
