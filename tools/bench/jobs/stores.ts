import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { findPostgres, type Postgres, startPostgres, startSeaweed } from "../../support/stores.js";
import { type BenchOptions, findProgram } from "../harness.js";

export interface StoreKind {
  name: string;
  /** The environment of a gateway on a new, empty store. */
  create(): Promise<NodeJS.ProcessEnv>;
}

export interface Stores {
  /** The embedded store first, and the most widely shared last. */
  kinds: StoreKind[];
  postgres?: Postgres;
  close(): Promise<unknown>;
}

/** The embedded store, and the shared ones whose servers are installed. */
export async function startStores({ scratch }: BenchOptions): Promise<Stores> {
  const [programs, weed] = [findPostgres(), findProgram("weed")];
  const [postgres, seaweed] = await Promise.all([
    programs ? startPostgres(programs) : undefined,
    programs && weed ? startSeaweed(weed) : undefined,
  ]);
  const folder = (): NodeJS.ProcessEnv => ({ PUZZLED_DATA_DIR: mkdtempSync(join(scratch, "data-")) });
  const kinds: StoreKind[] = [{ name: "Embedded", create: async () => folder() }];
  if (postgres) {
    const database = async (): Promise<NodeJS.ProcessEnv> => ({
      ...folder(),
      PUZZLED_DATABASE_URL: await postgres.createDatabase(),
    });
    kinds.push({ name: "PostgreSQL and a folder", create: database });
    if (seaweed) {
      const create = async (): Promise<NodeJS.ProcessEnv> => ({
        ...(await database()),
        ...seaweed.env,
        PUZZLED_BUCKET: seaweed.newPrefix(),
      });
      kinds.push({ name: "PostgreSQL and SeaweedFS", create });
    }
  }
  return { kinds, postgres, close: () => Promise.all([postgres?.close(), seaweed?.close()]) };
}
