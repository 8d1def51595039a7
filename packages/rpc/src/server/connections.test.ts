// These use real sockets, so they also fail if an upgrade of grpc-js moves what wire/grpc-internals.ts relies on.
import { once } from "node:events";
import { connect as connectHttp2, constants } from "node:http2";
import { setTimeout as sleep } from "node:timers/promises";
import { threadId } from "node:worker_threads";
import { deflateSync, gzipSync } from "node:zlib";
import { OrderSchema, Probe } from "@puzzled/api/gen/testing/probe";
import { expect, onTestFinished, test } from "vitest";
import { MemoryBudget } from "../service/memory.js";
import { probeService } from "../test-support/probe.js";
import { collect, readMetric, startRoutes, startService } from "../testing/index.js";
import { encode, invokerOf } from "../wire/codec.js";
import { enveloped } from "../wire/envelopes.js";

const MB = 2 ** 20;
const SLOWLY = { timeout: 60_000 };

async function start(options = {}, service = probeService) {
  const running = await startService(service, options);
  onTestFinished(running.close);
  const metric = (name) => expect.poll(() => readMetric(running.telemetry, name), SLOWLY);
  return { ...running, metric };
}

function rawSession(address) {
  const session = connectHttp2(`http://${address}`).on("error", () => {});
  onTestFinished(() => session.destroy());
  function call(method, headers = {}) {
    const stream = session
      .request({
        ":method": "POST",
        ":path": `/testing.Probe/${method}`,
        "content-type": "application/grpc",
        ...headers,
      })
      .on("error", () => {});
    const ending = new Promise((resolve) => {
      const note = (fields) =>
        fields["grpc-status"] && resolve(`${fields["grpc-status"]} ${decodeURI(fields["grpc-message"])}`);
      stream
        .on("response", note)
        .on("trailers", note)
        .on("close", () => resolve("broken"));
    });
    return { stream, ending };
  }
  return { session, call };
}

/** A server whose uploads are left unread after their first message, until `release`. */
async function startUnread(memoryBytes) {
  const memory = new MemoryBudget(memoryBytes);
  let release: () => void;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  const upload = async (orders) => ({ number: await released.then(async () => (await collect(orders)).length) });
  const server = await startRoutes({ routes: [{ service: Probe, invoke: invokerOf({ upload }) }], memory });
  onTestFinished(server.close);
  return { ...server, memory, release };
}

test("a client gets a wide window, which counts against the budget while its upload waits", async () => {
  const { address, memory, release } = await startUnread(2 ** 30);
  const { session, call } = rawSession(address);
  await expect.poll(() => session.remoteSettings?.initialWindowSize, SLOWLY).toBeGreaterThanOrEqual(MB);
  await expect.poll(() => session.state.remoteWindowSize, SLOWLY).toBeGreaterThanOrEqual(16 * MB);
  const { stream, ending } = call("Upload");
  for (let sent = 0; sent < 100; sent++) stream.write(enveloped(0, encode(OrderSchema, { data: new Uint8Array(1e4) })));
  await expect.poll(() => memory.reservedBytes, SLOWLY).toBeGreaterThanOrEqual(MB);
  release();
  stream.end().resume();
  expect(await ending).toBe("0 ");
  await expect.poll(() => memory.reservedBytes, SLOWLY).toBe(0);
});

test("when windows would take too much of the budget they narrow, and no upload fails", async () => {
  const { address, memory, release } = await startUnread(32 * MB);
  const { session, call } = rawSession(address);
  const uploads = Array.from({ length: 30 }, () => call("Upload"));
  for (const { stream } of uploads) {
    for (let sent = 0; sent < 30; sent++)
      stream.write(enveloped(0, encode(OrderSchema, { data: new Uint8Array(1e4) })));
  }
  await expect.poll(() => memory.reservedBytes, SLOWLY).toBeGreaterThan(2 * MB);
  await expect.poll(() => session.remoteSettings.initialWindowSize, SLOWLY).toBeLessThan(MB / 4);
  expect(memory.reservedBytes).toBeLessThanOrEqual(4 * MB);
  release();
  expect(await Promise.all(uploads.map(({ stream, ending }) => stream.end().resume() && ending))).toEqual(
    Array(30).fill("0 "),
  );
});

test("a burst of resets does not end the other calls of its connection", async () => {
  const { address, metric } = await start();
  const { session, call } = rawSession(address);
  const survivor = call("Upload");
  const doomed = Array.from({ length: 1500 }, () => call("Upload"));
  await metric("puzzled_calls_in_flight").toBe(1501);
  const goaway = once(session, "goaway");
  for (const { stream } of doomed) stream.destroy();
  expect((await goaway)[0]).toBe(constants.NGHTTP2_NO_ERROR);
  await metric("puzzled_calls_in_flight").toBe(1);
  survivor.stream.end().resume();
  expect(await survivor.ending).toBe("0 ");
});

test("uploads that send nothing take no thread and no place in the queue", async () => {
  const { address, client, metric } = await start({ workers: 1 });
  const { call } = rawSession(address);
  for (let opened = 0; opened < 100; opened++) call("Upload");
  await metric("puzzled_calls_in_flight").toBe(100);
  await metric("puzzled_busy_workers").toBe(0);
  expect((await client.one({ size: 1 })).data).toHaveLength(1);
});

test("uploads that fall silent block no other call, and finish whole when they go on", async () => {
  const { client, metric, memory } = await start({ workers: 1, memoryBytes: 256 * MB });
  let resume: (rest: object[]) => void;
  const resumed = new Promise((resolve) => {
    resume = resolve;
  });
  async function* pausing(firstBytes) {
    yield { data: new Uint8Array(firstBytes) };
    yield* await resumed;
  }
  // Large starts are not kept, so these hold threads, and the last one pays for its own.
  const large = Array.from({ length: 17 }, () => client.upload(pausing(300_000)));
  await metric("puzzled_parked_workers").toBe(17);
  expect(memory.reservedBytes).toBeGreaterThan(24 * MB);
  const small = Array.from({ length: 3 }, () => client.upload(pausing(5)));
  await metric("puzzled_calls_in_flight").toBe(20);
  expect((await client.one({ size: 1 })).data).toHaveLength(1);
  await metric("puzzled_busy_workers").toBe(17);
  resume([{ data: new Uint8Array(400_000) }, { data: new Uint8Array(7) }]);
  expect((await Promise.all([...large, ...small])).map(({ number }) => number)).toEqual([
    ...Array(17).fill(700_007),
    ...Array(3).fill(400_012),
  ]);
  await expect.poll(() => memory.reservedBytes, SLOWLY).toBe(0);
});

test.each([{}, { parts: [{ parts: [{}] }] }])(
  "empty messages such as %j do not put off the stall limit",
  async (empty) => {
    const { client } = await start({ settings: { maxStallSeconds: 0.5 } });
    async function* forever() {
      for (;;) yield await sleep(50, empty);
    }
    await expect(client.upload(forever())).rejects.toMatchObject({ reason: "STALLED" });
  },
);

test.each([
  ["Download", { count: 1000, size: 3 * MB }],
  ["One", { size: 3 * MB }],
])("a response to %s that is never read is counted, and freed at the stall limit", async (method, order) => {
  const { address, memory, metric } = await start({ settings: { maxStallSeconds: 2 } });
  const { stream, ending } = rawSession(address).call(method);
  stream.end(enveloped(0, encode(OrderSchema, order)));
  await expect.poll(() => memory.reservedBytes, { ...SLOWLY, interval: 10 }).toBeGreaterThan(3 * MB);
  await metric("puzzled_calls_in_flight").toBe(0);
  await expect.poll(() => memory.reservedBytes, SLOWLY).toBeLessThan(MB / 8);
  const received = Buffer.concat(await collect(stream));
  expect(received.length).toBeLessThan(MB / 4);
  expect(await ending).toMatch(/^4 the reader took no response/);
});

test("a compressed message reserves memory as it expands", async () => {
  const { address, memory } = await start({ memoryBytes: 30 * MB });
  const { call } = rawSession(address);
  function send(encoding, bytes) {
    const { stream, ending } = call("One", { "grpc-encoding": encoding });
    stream.end(enveloped(1, bytes)).resume();
    return ending;
  }
  // Its end is damaged, which only a server that expanded all of it would find.
  const bomb = gzipSync(Buffer.alloc(40 * MB)).subarray(0, -8);
  expect(await send("gzip", bomb)).toMatch(/^3 .*--max-memory-bytes/);
  const small = encode(OrderSchema, { size: 1 });
  expect(await send("gzip", gzipSync(small))).toBe("0 ");
  expect(await send("deflate", deflateSync(small))).toBe("0 ");
  expect(await send("gzip", small)).toMatch(/^3 the request is not valid gzip/);
  expect(await send("snappy", small)).toMatch(/^12 .*snappy/);
  await expect.poll(() => memory.reservedBytes, SLOWLY).toBe(0);
});

test("with quickFirst, a call runs on the event loop, the quick thread or a worker, as its cost turns out", async () => {
  const { client, metric } = await start({ workers: 1 }, { ...probeService, isQuick: undefined, quickFirst: true });
  const threadOf = async (size) => (await client.one({ action: "reserve", size })).number;
  const worker = await threadOf(100 * MB);
  // On a loaded machine a trial may run out of time, and the call then moves on.
  await expect.poll(() => threadOf(1), SLOWLY).toBe(threadId);
  await expect.poll(async () => [threadId, worker].includes(await threadOf(10 * MB)), SLOWLY).toBe(false);
  await expect(client.one({ action: "refuse" })).rejects.toMatchObject({ reason: "BAD_PROBE" });
  expect(await collect(client.download({ count: 3 }))).toHaveLength(3);
  expect(await collect(client.download({ count: 30, size: 1e5 }))).toHaveLength(30);

  // This call returns only when it is stopped, and the trials' stopped answers must not be taken for its own.
  const endless = client.one({ action: "wait" }, { timeoutMs: 1000 });
  await expect(endless).rejects.toMatchObject({ code: "DEADLINE_EXCEEDED" });
  await metric("puzzled_busy_workers").toBe(0);
});
