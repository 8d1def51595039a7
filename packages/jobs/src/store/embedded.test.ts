import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { FileKind } from "@puzzled/api/jobs";
import { collect, readMetric } from "@puzzled/rpc/testing";
import { ClassicLevel } from "classic-level";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { copyOfFormat1, expectFormat1ToOpen } from "../test-support/format-suite.js";
import { embeddedPlace, eventually, scratchFolder, search, startGateway } from "../test-support/gateway.js";
import { testService } from "../test-support/service-suite.js";
import { testStore } from "../test-support/store-suite.js";
import { openStore } from "./open.js";

describe("the store", () => testStore(embeddedPlace));
describe("the service", () => testService(embeddedPlace));

test("a store of format 1 opens whole", () => expectFormat1ToOpen({ dataDir: copyOfFormat1("embedded") }));

async function idleGateway(dataDir) {
  const store = await openStore({ dataDir });
  onTestFinished(() => store.records.close());
  const gateway = await startGateway(store, {});
  gateway.state.isServing = false;
  return gateway.client;
}

test("the folder is made at the first job, and is one server's alone", async () => {
  const dataDir = join(scratchFolder(), "data");
  const client = await idleGateway(dataDir);
  expect([(await client.list({})).jobs, existsSync(dataDir)]).toEqual([[], false]);
  await client.submit(search());
  const refusal = { code: "UNAVAILABLE", message: expect.stringContaining("another server is using it") };
  await expect((await idleGateway(dataDir)).list({})).rejects.toMatchObject(refusal);
});

test("a folder that cannot be made fails only the submission", async () => {
  const file = join(scratchFolder(), "file");
  writeFileSync(file, "");
  const client = await idleGateway(join(file, "data"));
  await expect(client.submit(search())).rejects.toMatchObject({
    reason: "STORE_UNAVAILABLE",
    message: expect.stringContaining("--data-dir"),
  });
  expect((await client.list({})).jobs).toEqual([]);
});

test("the store is reported as down while its bucket is, though no job needs it", async () => {
  const server = createServer((_, response) => response.writeHead(403).end("<Code>SignatureDoesNotMatch</Code>"));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const bucket = `http://127.0.0.1:${server.address().port}/jobs`;
  const store = await openStore(
    { dataDir: scratchFolder(), bucket },
    { AWS_ACCESS_KEY_ID: "a", AWS_SECRET_ACCESS_KEY: "b" },
  );
  const { telemetry } = await startGateway(store, {});
  await eventually(async () => expect(await readMetric(telemetry, "puzzled_job_store_up")).toBe(0));
});

test("a failed write keeps the jobs readable, and the next one works", async () => {
  const client = await idleGateway(scratchFolder());
  const first = (await client.submit(search())).job.id;
  const batch = vi
    .spyOn(ClassicLevel.prototype, "batch")
    .mockRejectedValueOnce(new Error("IO error: No space left on device"));
  onTestFinished(() => batch.mockRestore());
  await expect(client.submit(search())).rejects.toMatchObject({ reason: "STORE_FULL" });
  expect((await client.list({})).jobs).toHaveLength(1);
  const second = (await client.submit(search())).job.id;
  expect((await client.list({})).jobs.map(({ id }) => id)).toEqual([second, first]);
});

test("a store of a later format is refused and left alone", async () => {
  const dataDir = scratchFolder();
  const level = new ClassicLevel(join(dataDir, "records"));
  await level.put("format", "2");
  await level.close();
  await expect((await idleGateway(dataDir)).submit(search())).rejects.toMatchObject({ reason: "STORE_TOO_NEW" });
});

test("a blob that has changed on disk is reported, and not passed on", async () => {
  const dataDir = scratchFolder();
  const client = await idleGateway(dataDir);
  const { id } = (await client.submit(search(0, { start: Array(50_000).fill(1) }))).job;
  const path = join(dataDir, "blobs", id, readdirSync(join(dataDir, "blobs", id))[0]);
  writeFileSync(path, readFileSync(path).fill(4, 999, 1000));
  await expect(collect(client.download({ id, file: FileKind.INPUT }))).rejects.toMatchObject({ code: "DATA_LOSS" });
});

test.for([
  { databaseUrl: "mysql://user:secret@host" },
  { bucket: "https://user:secret@host/bucket" },
  { bucket: "s3://bucket" },
])("%o is refused without repeating a password", async (settings) => {
  const message = expect.not.stringContaining("secret@");
  await expect(openStore({ dataDir: "unused", ...settings }, {})).rejects.toMatchObject({
    reason: "BAD_OPTION",
    message,
  });
});
