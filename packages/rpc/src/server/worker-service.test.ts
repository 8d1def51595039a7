import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { connect as connectHttp2 } from "node:http2";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { Health } from "@puzzled/api/gen/grpc/health/v1/health";
import { Probe } from "@puzzled/api/gen/testing/probe";
import { describe, expect, onTestFinished, test } from "vitest";
import { connect } from "../client/index.js";
import { createLocalClient } from "../service/index.js";
import { probeService } from "../test-support/probe.js";
import { collect, readMetric, startService } from "../testing/index.js";

const MB = 2 ** 20;

async function start(options = {}) {
  const running = await startService(probeService, options);
  onTestFinished(running.close);
  const until = (name, value) =>
    expect.poll(() => readMetric(running.telemetry, name), { timeout: 30_000 }).toBe(value);
  return { ...running, until };
}

/** Starts a call that runs until it is cancelled. */
function hold(client, order = { action: "wait" }) {
  const controller = new AbortController();
  const ended = client.one(order, { signal: controller.signal }).catch((error) => error);
  return { ended, cancel: () => controller.abort() };
}

describe.each([
  ["over a socket", async () => (await start({ limits: { maxCount: 500 } })).client],
  ["in process", () => createLocalClient(probeService, { limits: { maxCount: 500 } })],
])("calls %s", (_, open) => {
  test("all four kinds keep their messages whole and in order", async () => {
    const client = await open();
    expect((await client.one({ size: 5 })).data).toHaveLength(5);
    expect((await collect(client.download({ count: 500, size: 9000 }))).map((reply) => reply.number)).toEqual([
      ...Array(500).keys(),
    ]);
    const chunks = Array.from({ length: 20 }, (_, index) => ({ data: new Uint8Array(MB).fill(index) }));
    expect((await client.upload(chunks)).number).toBe(20 * MB);
    expect((await collect(client.echo(chunks))).map(({ data }) => data[MB - 1])).toEqual([...chunks.keys()]);
    expect(await collect(client.echo([]))).toEqual([]);
  });

  test("an error keeps its reason and facts", async () => {
    const client = await open();
    const facts = { field: "action", line: 7, value: "x" };
    await expect(client.one({ action: "refuse", size: 50_000 })).rejects.toMatchObject({
      code: "INVALID_ARGUMENT",
      reason: "BAD_PROBE",
      facts,
    });
    await expect(client.upload([{ action: "refuse" }])).rejects.toMatchObject({ reason: "BAD_PROBE" });
    await expect(collect(client.download({ action: "refuse", count: 3 }))).rejects.toMatchObject({
      reason: "BAD_PROBE",
    });
    await expect(client.one({ count: 501 })).rejects.toMatchObject({
      reason: "LIMIT_EXCEEDED",
      facts: { limit: "--max-count" },
    });
  });
});

test.each(["wait", "hang"])("a cancellation frees a worker that is told to %s", async (action) => {
  const { client, until } = await start({ workers: 1 });
  const call = hold(client, { action });
  await until("puzzled_busy_workers", 1);
  call.cancel();
  expect(await call.ended).toMatchObject({ code: "CANCELLED" });
  await until("puzzled_busy_workers", 0);
  expect((await client.one({ size: 1 })).data).toHaveLength(1);
});

test("a deadline ends the work", async () => {
  const { client, until } = await start();
  await expect(client.one({ action: "hang" }, { timeoutMs: 300 })).rejects.toMatchObject({ code: "DEADLINE_EXCEEDED" });
  await until("puzzled_busy_workers", 0);
});

test("a crash fails its one call, gives back its memory, and the worker is replaced", async () => {
  const { client, memory, until } = await start();
  const other = hold(client);
  await until("puzzled_busy_workers", 1);
  await expect(client.one({ action: "crash" })).rejects.toMatchObject({ code: "INTERNAL", reason: "WORKER_CRASHED" });
  await expect(client.upload([{ action: "reserve", size: MB }, { action: "crash" }])).rejects.toMatchObject({
    reason: "WORKER_CRASHED",
  });
  await expect(client.one({ action: "bug" })).rejects.toMatchObject({ code: "INTERNAL", reason: "INTERNAL" });
  expect((await client.one({ size: 1 })).data).toHaveLength(1);
  other.cancel();
  expect(await other.ended).toMatchObject({ code: "CANCELLED" });
  await expect.poll(() => memory.reservedBytes).toBe(0);
});

test("a full queue is BUSY, while quick calls and health checks are still answered", async () => {
  const { client, connection, until } = await start({ workers: 1, settings: { maxQueuedCalls: 1 } });
  const running = hold(client);
  await until("puzzled_busy_workers", 1);
  const waiting = client.one({ size: 2 });
  await until("puzzled_queue_depth", 1);
  await expect(client.one({})).rejects.toMatchObject({
    code: "RESOURCE_EXHAUSTED",
    reason: "BUSY",
    facts: { retryAfterMs: 1000 },
  });
  expect((await client.one({ action: "quick" })).number).toBeGreaterThan(0);
  expect((await connection.client(Health).check({})).status).toBe(1);
  running.cancel();
  expect((await waiting).data).toHaveLength(2);
});

test("a call that is cancelled in the queue leaves it", async () => {
  const { client, until } = await start({ workers: 1 });
  const calls = [hold(client), hold(client), hold(client)];
  await until("puzzled_queue_depth", 2);
  for (const call of calls.reverse()) call.cancel();
  await until("puzzled_queue_depth", 0);
  await until("puzzled_busy_workers", 0);
});

test("memory that could never fit is a limit, and memory that others hold is BUSY", async () => {
  const { client, memory } = await start({ memoryBytes: 200 * MB });
  await expect(client.one({ action: "reserve", size: 201 * MB })).rejects.toMatchObject({
    code: "INVALID_ARGUMENT",
    reason: "LIMIT_EXCEEDED",
  });
  // The copies of a call's own request are not memory that waiting would free.
  await expect(client.one({ action: "reserve", size: 195 * MB, data: new Uint8Array(2 * MB) })).rejects.toMatchObject({
    reason: "LIMIT_EXCEEDED",
  });
  await expect.poll(() => memory.reservedBytes).toBe(0);
  const holder = hold(client, { action: "reserve and wait", size: 150 * MB });
  await expect.poll(() => memory.reservedBytes, { timeout: 30_000 }).toBe(150 * MB);
  await expect(client.one({ action: "reserve", size: 100 * MB })).rejects.toMatchObject({ reason: "BUSY" });
  holder.cancel();
  await expect.poll(() => memory.reservedBytes).toBe(0);
});

test("a reader that stops stops the producer, and then loses its call", async () => {
  const { client, until } = await start({ workers: 1, settings: { maxStallSeconds: 1 } });
  const replies = client.download({ count: 1000, size: MB })[Symbol.asyncIterator]();
  await replies.next();
  await until("puzzled_busy_workers", 0);
  expect((await client.one({ action: "produced" })).number).toBeLessThan(32);
  await expect(collect({ [Symbol.asyncIterator]: () => replies })).rejects.toMatchObject({
    code: "DEADLINE_EXCEEDED",
    reason: "STALLED",
  });
});

test("an upload that stalls loses its call, and one that keeps moving does not", async () => {
  const { client, until } = await start({ settings: { maxStallSeconds: 1 } });
  async function* chunks(count, pauseMs) {
    for (let sent = 0; sent < count; sent++) {
      yield { data: new Uint8Array(1) };
      await sleep(pauseMs, undefined, { ref: false });
    }
  }
  await expect(client.upload(chunks(1, 1e6))).rejects.toMatchObject({ reason: "STALLED" });
  await until("puzzled_busy_workers", 0);
  expect((await client.upload(chunks(30, 50))).number).toBe(30);
});

test("oversized requests and replies name the way out", async () => {
  const { client, address } = await start({ settings: { maxRequestBytes: MB } });
  const tooLarge = { code: "INVALID_ARGUMENT", reason: "LIMIT_EXCEEDED", facts: { limit: "--max-request-bytes" } };
  await expect(client.one({ data: new Uint8Array(2 * MB) })).rejects.toMatchObject(tooLarge);
  const compressing = connect(address, { compress: true });
  onTestFinished(compressing.close);
  await expect(compressing.client(Probe).one({ data: new Uint8Array(2 * MB) })).rejects.toMatchObject(tooLarge);
  expect((await compressing.client(Probe).upload([{ data: new Uint8Array(1000) }])).number).toBe(1000);
  await expect(client.one({ size: 5 * MB })).rejects.toThrow(/call Download/);
});

test("a shutdown ends watches, lets calls finish, and cuts off those that outlast the grace", async () => {
  const { client, connection, server, until } = await start({ settings: { graceSeconds: 2 } });
  const watch = collect(connection.client(Health).watch({}));
  const endless = hold(client);
  const finishing = {};
  const gate = new Promise((resolve) => Object.assign(finishing, { resolve }));
  const upload = client.upload(
    (async function* () {
      yield { data: new Uint8Array(1) };
      yield await gate;
    })(),
  );
  await until("puzzled_busy_workers", 2);
  const stopped = server.shutdown();
  expect((await watch).map(({ status }) => status)).toEqual([1, 2]);
  finishing.resolve({ data: new Uint8Array(2) });
  expect((await upload).number).toBe(3);
  expect(await endless.ended).toMatchObject({ code: "UNAVAILABLE", reason: "SHUTTING_DOWN" });
  await stopped;
});

test("tokens guard calls, but not health checks", async () => {
  const { client, connection } = await start({ settings: { tokens: ["first", "second"] } });
  const withToken = (token) => client.one({ size: 1 }, { metadata: { authorization: `Bearer ${token}` } });
  await expect(client.one({})).rejects.toMatchObject({ code: "UNAUTHENTICATED", reason: "TOKEN_MISSING" });
  await expect(withToken("firs")).rejects.toMatchObject({ reason: "TOKEN_INVALID" });
  expect((await withToken("second")).data).toHaveLength(1);
  expect((await connection.client(Health).check({ service: Probe.typeName })).status).toBe(1);
  await expect(connection.client(Health).check({ service: "none" })).rejects.toMatchObject({ code: "NOT_FOUND" });
});

test("calls that wait for their clients lend their slots to others", async () => {
  const { client, until } = await start({ workers: 1 });
  const controller = new AbortController();
  async function* silent() {
    yield {};
    yield await sleep(1e6, {}, { signal: controller.signal });
  }
  const upload = client.upload(silent(), controller).catch(() => "ended");
  await client.download({ count: 1000, size: MB }, controller)[Symbol.asyncIterator]().next();
  expect((await client.one({ size: 1 })).data).toHaveLength(1);
  await until("puzzled_parked_workers", 2);
  controller.abort();
  await upload;
  await until("puzzled_busy_workers", 0);
  const calls = [hold(client), hold(client)];
  await until("puzzled_queue_depth", 1);
  for (const call of calls) call.cancel();
});

test("a request is weighed as it would be decoded", async () => {
  const { client } = await start({ memoryBytes: 50 * MB });
  const tooHeavy = { reason: "LIMIT_EXCEEDED", facts: { limit: "--max-memory-bytes" } };
  await expect(client.one({ numbers: Array(3e6).fill(0) })).rejects.toMatchObject(tooHeavy);
  await expect(client.upload([{ parts: Array(3e5).fill({}) }])).rejects.toMatchObject(tooHeavy);
  expect((await client.upload(Array(30).fill({ data: new Uint8Array(3e6) }))).number).toBe(9e7);
});

/** Starts a call to One by hand, with the prefix of a message of `length` bytes. */
function rawCall(address, length, headers = {}) {
  const session = connectHttp2(`http://${address}`).on("error", () => {});
  onTestFinished(() => session.destroy());
  const stream = session.request({
    ":method": "POST",
    ":path": "/testing.Probe/One",
    "content-type": "application/grpc",
    ...headers,
  });
  const prefix = Buffer.alloc(5);
  prefix.writeUInt32BE(length, 1);
  stream
    .on("error", () => {})
    .resume()
    .write(prefix);
  const status = once(stream, "response").then(
    async ([first]) => first["grpc-status"] ?? (await once(stream, "trailers"))[0]["grpc-status"],
  );
  return { stream, status: status.catch(() => "broken") };
}

test("memory is reserved when a message's size is known, before it has arrived", async () => {
  const { address, memory } = await start({ memoryBytes: 200 * MB });
  const first = rawCall(address, 40 * MB);
  await expect.poll(() => memory.reservedBytes).toBeGreaterThan(40 * MB);
  expect(await rawCall(address, 40 * MB).status).toBe("8");
  first.stream.destroy();
  await expect.poll(() => memory.reservedBytes).toBe(0);
});

test("one message that keeps coming is no stall, and a deadline a month away has not passed", async () => {
  const { address } = await start({ settings: { maxStallSeconds: 1 } });
  const { stream, status } = rawCall(address, 40, { "grpc-timeout": "720H" });
  for (let field = 0; field < 20; field++) stream.write(await sleep(100, Buffer.of(0x10, 1)));
  stream.end();
  expect(await status).toBe("0");
});

test("a thread loads no ES module by require, since ending it meanwhile would abort the process", async () => {
  const folder = mkdtempSync(join(tmpdir(), "puzzled-worker-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const worker = pathToFileURL(join(folder, "strict.mjs"));
  const source = `import run from "${probeService.worker}";
    export default (task) => process.features.require_module ? Promise.reject(new Error("require is on")) : run(task);`;
  writeFileSync(worker, source);
  const { client, close } = await startService({ ...probeService, worker }, {});
  onTestFinished(close);
  expect((await client.one({ size: 5 })).data).toHaveLength(5);
});
