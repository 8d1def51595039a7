// The job store's suites, over PostgreSQL and an S3-compatible bucket.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { openStore } from "../../packages/jobs/src/index.js";
import { copyOfFormat1, expectFormat1ToOpen } from "../../packages/jobs/src/test-support/format-suite.js";
import {
  event,
  JIGSAW,
  reconstruction,
  scratchFolder,
  search,
  startGateway,
  untilJob,
  watched,
} from "../../packages/jobs/src/test-support/gateway.js";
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

test("waiting jobs outlive the loss of the queue's own schema", async (context) => {
  postgres ??= startPostgres(needs(context, "PostgreSQL", findPostgres() ?? ""));
  const { createDatabase, psql } = await postgres;
  const databaseUrl = await createDatabase();
  async function start() {
    const store = await openStore({ dataDir: "unused", databaseUrl });
    onTestFinished(() => store.records.close());
    return startGateway(store, { solveStream: () => [event("result", { status: 1 })] });
  }
  const first = await start();
  await first.drain();
  const { id } = (await first.client.submit(search())).job;
  await psql(databaseUrl, "-c", "DROP SCHEMA puzzled_queue CASCADE");
  expect((await watched((await start()).client, id)).states).toEqual(["QUEUED", "RUNNING", "SUCCEEDED"]);
});

test("a gateway with the wrong folder leaves the jobs and their files to the others", async (context) => {
  postgres ??= startPostgres(needs(context, "PostgreSQL", findPostgres() ?? ""));
  const databaseUrl = await (await postgres).createDatabase();
  const handlers = {
    solveStream: () => [event("result", { status: 1 })],
    reconstruct: (request) => reconstruction(request),
  };
  const [right, wrong] = await Promise.all([0, 1].map(() => openStore({ dataDir: scratchFolder(), databaseUrl })));
  for (const { records } of [right, wrong]) onTestFinished(() => records.close());
  const { client, state } = await startGateway(right, handlers);
  state.isServing = false;
  // The first has its input in a file, and the second will have its events in one.
  const large = search(0, { start: Array(50_000).fill(1) });
  const ids = [(await client.submit(large)).job.id, (await client.submit(JIGSAW)).job.id];
  const mismatch = { reason: "STORE_MISMATCH" };
  await expect(wrong.check()).rejects.toMatchObject(mismatch);
  await expect(wrong.blobs.removeAll(ids[0])).rejects.toMatchObject(mismatch);

  // Until its next check, a gateway may still claim jobs, and must hand them back.
  const odd = await startGateway({ ...wrong, check: async () => {} }, handlers);
  await expect(odd.client.submit(large)).rejects.toMatchObject(mismatch);
  for (const id of ids) await untilJob(odd.client, id, { done: false, detail: expect.stringContaining("--data-dir") });
  await odd.drain();
  state.isServing = true;
  for (const id of ids) expect((await watched(client, id)).states.at(-1)).toBe("SUCCEEDED");
});

test("a store of format 1 opens whole", async (context) => {
  postgres ??= startPostgres(needs(context, "PostgreSQL", findPostgres() ?? ""));
  const { createDatabase, psql } = await postgres;
  const [dataDir, databaseUrl] = [copyOfFormat1("postgres"), await createDatabase()];
  const lapse = "UPDATE puzzled.jobs SET due_at = now() WHERE phase = 3";
  await psql(databaseUrl, "-c", readFileSync(join(dataDir, "database.sql"), "utf8"), "-c", lapse);
  await expectFormat1ToOpen({ dataDir, databaseUrl });
});
