import { once } from "node:events";
import { request } from "node:http";
import { connect as connectTcp } from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { createClient } from "@connectrpc/connect";
import { createConnectTransport, createGrpcWebTransport } from "@connectrpc/connect-node";
import { ErrorInfoSchema } from "@puzzled/api/gen/google/rpc/error_details";
import { JigsawService } from "@puzzled/api/jigsaw";
import { KnightService } from "@puzzled/api/knight";
import { MemoryBudget } from "@puzzled/rpc/service";
import { collect, readMetric } from "@puzzled/rpc/testing";
import { InputError } from "@puzzled/runtime";
import { describe, expect, test } from "vitest";
import { startGateway, startReplica, untilCancelled } from "../test-support/cluster.js";

const DISTANCE = "/puzzled.knight.v1.KnightService/GetDistance";
const SLOWLY = { timeout: 30_000 };

async function start(options) {
  const knight = await startReplica(KnightService, {
    getDistance({ source }, call) {
      if (source === "bad") throw new InputError("OFF_BOARD", "no such square", { field: "source" });
      return source === "hold" ? untilCancelled(call) : { distance: source.length };
    },
  });
  const jigsaw = await startReplica(JigsawService, {
    async *reconstruct({ options }, call) {
      yield { event: { case: "header", value: { width: 3 } } };
      if (options?.seed === 1) await untilCancelled(call);
      if (options?.seed === 2) throw new InputError("LATE", "too late");
      yield { event: { case: "summary", value: { placed: 9 } } };
    },
    *generate() {
      for (;;) yield { data: new Uint8Array(2 ** 20) };
    },
    async *reconstructUpload(requests) {
      const all = await collect(requests);
      if (!all.at(-1).last) throw new InputError("UPLOAD_CUT", "no last message");
      const width = all.reduce((sum, { chunk }) => sum + (chunk.content.value?.length ?? 0), 0);
      yield {
        event: {
          case: "header",
          value: { width, seed: all[0].options.seed, token: `${all.findIndex(({ last }) => last) === all.length - 1}` },
        },
      };
    },
  });
  const gateway = await startGateway({ knight: [knight], jigsaw: [jigsaw] }, options);
  async function post(path, body, headers = {}, method = "POST") {
    const sent = request(gateway.url + path, { method, headers }).end(body);
    const [[response]] = await Promise.all([once(sent, "response"), once(sent, "finish")]);
    const lines = (await text(response))
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line));
    return { status: response.statusCode, headers: response.headers, json: lines[0], lines };
  }
  const running = (replica) => expect.poll(() => readMetric(replica.telemetry, "puzzled_calls_in_flight"), SLOWLY);
  return { ...gateway, post, replicas: { knight, jigsaw }, running };
}

describe.each([
  ["Connect", createConnectTransport, true],
  ["Connect with JSON", createConnectTransport, false],
  ["gRPC-Web", createGrpcWebTransport, true],
])("%s", (_, createTransport, useBinaryFormat) => {
  const clientOf = (service, baseUrl) =>
    createClient(service, createTransport({ baseUrl, httpVersion: "1.1", useBinaryFormat }));
  const reasonOf = (promise) => promise.catch((error) => [error.code, error.findDetails(ErrorInfoSchema)[0]?.reason]);

  test("has the same answers, errors, limits and tokens", async () => {
    const { url } = await start({ settings: { tokens: ["secret"] } });
    const knight = clientOf(KnightService, url);
    const options = { headers: { authorization: "Bearer secret" } };
    expect((await knight.getDistance({ source: "abc" }, options)).distance).toBe(3);
    expect(
      (await collect(clientOf(JigsawService, url).reconstruct({}, options))).map(({ event }) => event.case),
    ).toEqual(["header", "summary"]);
    expect(await reasonOf(knight.getDistance({ source: "bad" }, options))).toEqual([3, "OFF_BOARD"]);
    expect(await reasonOf(knight.getDistance({ source: "a".repeat(2 ** 22) }, options))).toEqual([3, "LIMIT_EXCEEDED"]);
    expect(await reasonOf(knight.getDistance({}))).toEqual([16, "TOKEN_MISSING"]);
    expect(await reasonOf(collect(clientOf(JigsawService, url).reconstruct({})))).toEqual([16, "TOKEN_MISSING"]);
  });

  test("forgets a stream whose reader stops and then leaves", async () => {
    const { url, running, telemetry } = await start();
    const controller = new AbortController();
    await clientOf(JigsawService, url).generate({}, controller)[Symbol.asyncIterator]().next();
    await sleep(500); // The buffers fill, and a write waits.
    controller.abort();
    await running({ telemetry }).toBe(0);
  });

  test("passes a cancellation on", async () => {
    const { url, replicas, running, telemetry } = await start();
    const controller = new AbortController();
    const stream = clientOf(JigsawService, url).reconstruct({ options: { seed: 1 } }, { signal: controller.signal });
    await stream[Symbol.asyncIterator]().next();
    await running(replicas.jigsaw).toBe(1);
    controller.abort();
    await running(replicas.jigsaw).toBe(0);
    await running({ telemetry }).toBe(0);
  });
});

test("plain JSON needs no header, writes zeros out, and streams lines", async () => {
  const { post } = await start();
  expect(await post(DISTANCE, '\ufeff{"source": "ab"}', { "x-request-id": "r1" })).toMatchObject({
    json: { distance: 2 },
    headers: { "x-request-id": "r1" },
  });
  expect((await post(DISTANCE, gzipSync("{}"), { "content-encoding": "gzip" })).json.distance).toBe(0);
  const stream = (body) => post("/puzzled.jigsaw.v1.JigsawService/Reconstruct", body);
  expect((await stream("")).lines).toMatchObject([{ header: { width: 3, seed: 0 } }, { summary: { placed: 9 } }]);
  expect((await stream('{"options": {"seed": 2}}')).lines.at(-1)).toMatchObject({
    error: { code: "invalid_argument", reason: "LATE" },
  });
});

test.each([
  ["a misspelt field", DISTANCE, '{"sorce": "A1"}', {}, 400, /sorce/],
  ["broken JSON", DISTANCE, "{", {}, 400, /JSON/],
  ["JSON nested 100,000 deep", DISTANCE, `{"board": ${"[".repeat(1e5)}${"]".repeat(1e5)}}`, {}, 400, /board/i],
  ["a body past the limit", DISTANCE, " ".repeat(2 ** 22), {}, 400, /--max-request-bytes/],
  ["a gzip past the limit", DISTANCE, gzipSync(" ".repeat(2 ** 22)), {}, 400, /--max-request-bytes/],
  ["a large health check", "/grpc.health.v1.Health/Check", gzipSync(" ".repeat(2 ** 20)), {}, 400, /this method/],
  [
    "too much metadata",
    DISTANCE,
    "{}",
    Object.fromEntries(Array.from({ length: 121 }, (_, index) => [`x-${index}`, "1"])),
    400,
    /metadata/,
  ],
  ["a deadline", DISTANCE, '{"source": "hold"}', { "connect-timeout-ms": "200" }, 504, /deadline/i],
  ["an unknown route", "/nothing", "", {}, 404, /nothing/],
  ["a misspelt parameter", "/v1/jigsaw/reconstruct?sed=1", "", {}, 400, /sed/],
  ["a bad parameter", "/v1/jigsaw/reconstruct?seed=-1", "", {}, 400, /seed is "-1"/],
  ["a foreign Host", DISTANCE, "{}", { host: "evil.example:80" }, 403, /--allowed-hosts/],
  ["a Host that only starts like loopback", DISTANCE, "{}", { host: "127.0.0.1.evil.example" }, 403, /--allowed-hosts/],
  ["a foreign Origin", DISTANCE, "{}", { origin: "https://evil.example" }, 403, /--cors-origins/],
])("%s is an error that names it", async (_, path, body, headers, status, message) => {
  const { post } = await start();
  expect(await post(path, body, headers)).toMatchObject({ status, json: { message: expect.stringMatching(message) } });
});

test("the puzzle route takes a body of any size, and needs the token", async () => {
  const { post } = await start({ settings: { tokens: ["secret"] } });
  const route = "/v1/jigsaw/reconstruct?seed=7";
  expect((await post(route, Buffer.alloc(5e6), { authorization: "bearer secret" })).json.header).toMatchObject({
    width: 5e6,
    seed: 7,
    token: "true",
  });
  expect(await post(route, "x")).toMatchObject({ status: 401, headers: { "www-authenticate": "Bearer" } });
});

test("an upload that stalls frees its replica, and is not taken for whole", async () => {
  const { url, replicas, running } = await start({ settings: { maxStallSeconds: 1 } });
  const open = () => request(`${url}/v1/jigsaw/reconstruct`, { method: "POST" }).on("error", () => {});
  const stalled = open();
  stalled.write("3 3 10\n");
  const [response] = await once(stalled, "response");
  expect(JSON.parse(await text(response)).reason).toBe("STALLED");
  stalled.destroy();
  await running(replicas.jigsaw).toBe(0);
  expect(await readMetric(replicas.jigsaw.telemetry, "puzzled_calls_total", { code: "OK" })).toBe(0);
});

test("configured origins and hosts are let in", async () => {
  const origin = "https://app.example";
  const { post, url } = await start({ http: { corsOrigins: [origin], allowedHosts: ["proxy.example"] } });
  expect(await post(DISTANCE, "", { origin }, "OPTIONS")).toMatchObject({
    status: 204,
    headers: { "access-control-allow-origin": origin },
  });
  for (const headers of [{ origin }, { origin: url }, { host: "proxy.example" }])
    expect((await post(DISTANCE, "{}", headers)).status).toBe(200);
  expect((await post(DISTANCE, "{}", { origin: "https://other.example" })).status).toBe(403);
});

test("large JSON is converted on a thread, within the memory budget", async () => {
  const { post, memory } = await start({ memory: new MemoryBudget(100 * 2 ** 20) });
  expect((await post(DISTANCE, JSON.stringify({ source: "a".repeat(1e6) }))).json.distance).toBe(1e6);
  expect((await post(DISTANCE, JSON.stringify({ sorce: "a".repeat(1e6) }))).json.message).toMatch(/sorce/);
  expect((await post(DISTANCE, JSON.stringify({ source: Array(5e5).fill({}) }))).json.message).toMatch(
    /--max-memory-bytes/,
  );
  await expect.poll(() => memory.reservedBytes, SLOWLY).toBe(0);
});

test("a connection that was never used does not hold up a shutdown", async () => {
  const { url, server } = await start({ settings: { graceSeconds: 3600 } });
  const socket = connectTcp(new URL(url).port, "127.0.0.1").resume();
  await once(socket, "connect");
  await Promise.all([server.shutdown(0.1), once(socket, "close")]);
  expect(socket.destroyed).toBe(true);
});
