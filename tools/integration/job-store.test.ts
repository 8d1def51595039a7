// The job store's suites, over PostgreSQL and an S3-compatible bucket.
import { afterAll, describe } from "vitest";
import { openStore } from "../../packages/jobs/src/index.js";
import { testService } from "../../packages/jobs/src/test-support/service-suite.js";
import { testStore } from "../../packages/jobs/src/test-support/store-suite.js";
import { findPostgres, startPostgres, startSeaweed } from "../support/stores.js";
import { needs } from "./support.js";

let postgres: ReturnType<typeof startPostgres> | undefined;
let seaweed: ReturnType<typeof startSeaweed> | undefined;
afterAll(() => Promise.all([postgres, seaweed].map(async (server) => (await server)?.close())));

async function sharedPlace(context) {
  const [programs, weed] = [needs(context, "PostgreSQL", findPostgres() ?? ""), needs(context, "weed")];
  postgres ??= startPostgres(programs);
  seaweed ??= startSeaweed(weed);
  const { env, newPrefix } = await seaweed;
  const settings = { dataDir: "unused", databaseUrl: await (await postgres).createDatabase(), bucket: newPrefix() };
  return () => openStore(settings, env);
}

describe("the store", () => testStore(sharedPlace));
describe("the service", () => testService(sharedPlace));
