import { once } from "node:events";
import { createServer as createHttpServer } from "node:http";
import { createServer as createHttp2Server } from "node:http2";
import { connect as connectTcp, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { Probe } from "@puzzled/api/gen/testing/probe";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { connect } from "./connection.js";
import { proxyVariableFor } from "./proxy.js";

const SLOWLY = { timeout: 60_000 };

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
});

async function listen(server) {
  server.on("connection", (socket) => onTestFinished(() => void socket.on("error", () => {}).destroy()));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return server.address().port;
}

function clientAt(address) {
  const connection = connect(address);
  onTestFinished(connection.close);
  return connection.client(Probe);
}

/** A bare HTTP/2 server, with none of this project's defences. Its calls wait until they are answered by hand. */
async function startBare() {
  const streams = [];
  const checks = [];
  const server = createHttp2Server({ maxSessionMemory: 1000 }).on("stream", (stream, headers) => {
    stream.on("error", () => {}).resume();
    if (!headers[":path"].includes("Health")) return streams.push(stream);
    checks.push(stream);
    stream.respond({ ":status": 200, "grpc-status": "12" }, { endStream: true });
  });
  function answer(stream) {
    stream.respond({ ":status": 200, "content-type": "application/grpc" }, { waitForTrailers: true });
    stream.on("wantTrailers", () => stream.sendTrailers({ "grpc-status": "0" })).end(Buffer.of(0, 0, 0, 0, 0));
  }
  return { port: await listen(server), server, streams, checks, answer };
}

test("thousands of cancelled calls do not cost another call its connection", async () => {
  const { port, streams, answer } = await startBare();
  const client = clientAt(`127.0.0.1:${port}`);
  const survivor = client.one({});
  await expect.poll(() => streams.length, SLOWLY).toBe(1);
  for (const count of [300, 1300]) {
    const controllers = Array.from({ length: count }, () => new AbortController());
    const expected = streams.length + count;
    const calls = controllers.map((controller) => client.one({}, controller).catch(({ code }) => code));
    await expect.poll(() => streams.length, SLOWLY).toBe(expected);
    for (const controller of controllers) controller.abort();
    expect(new Set(await Promise.all(calls))).toEqual(new Set(["CANCELLED"]));
  }
  await expect.poll(() => streams.filter(({ closed }) => !closed).length, SLOWLY).toBe(1);
  answer(streams[0]);
  expect(await survivor).toMatchObject({ number: 0 });
});

test("a quiet call lives while its server answers checks, even once the server is draining", async () => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  const { port, server, streams, checks, answer } = await startBare();
  const call = clientAt(`127.0.0.1:${port}`).one({});
  while (streams.length === 0) await sleep(10);
  while (checks.length < 5) vi.advanceTimersByTime(await sleep(100, 1000));
  server.close();
  streams[0].session.close();
  for (let second = 0; second < 15; second++) vi.advanceTimersByTime(await sleep(100, 1000));
  answer(streams[0]);
  expect(await call).toMatchObject({ number: 0 });
});

test.each(["before it answers", "during a call"])("a connection that falls silent %s fails its calls", async (when) => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  const { port, streams } = await startBare();
  const sockets = [];
  const relay = createServer((socket) => {
    if (when === "during a call")
      sockets.push(socket, socket.pipe(connectTcp(port, "127.0.0.1").on("error", () => {})));
    sockets[1]?.pipe(socket);
  });
  let failure: unknown;
  clientAt(`127.0.0.1:${await listen(relay)}`)
    .one({})
    .catch((error) => {
      failure = error;
    });
  while (when === "during a call" && streams.length === 0) await sleep(10);
  for (const socket of sockets) socket.unpipe();
  for (let second = 0; second < 15; second++) vi.advanceTimersByTime(await sleep(20, 1000));
  expect(failure).toMatchObject({ reason: "UNREACHABLE", message: expect.stringMatching(/not answered for 10 s/) });
});

test.each([
  ["localhost:1", {}, false],
  ["LOCALHOST:1", {}, false],
  ["127.8.0.1:1", {}, false],
  ["[::1]:1", {}, false],
  ["[::ffff:127.0.0.1]:1", {}, false],
  ["0.0.0.0:1", {}, false],
  ["api.example:1", {}, true],
  ["api.example:1", { NO_PROXY: "other.test, Example" }, false],
  ["api.example:1", { no_proxy: "other.test", NO_PROXY: ".example" }, false],
  ["api.example:1", { no_proxy: "*" }, false],
  ["api.example:1", { NO_PROXY: "*.example:1" }, false],
  ["api.example:1", { NO_PROXY: "api.example:2,pi.example," }, true],
  ["192.0.2.7:1", { NO_PROXY: "192.0.2.0/24" }, false],
  ["192.0.2.7:1", { NO_PROXY: "192.0.3.0/24,2.7,192.0.2.0/99" }, true],
  ["[2001:db8::1]:1", { NO_PROXY: "2001:db8::/32" }, false],
])("whether %s with %j goes through the proxy is %s", (address, env, expected) => {
  expect(proxyVariableFor(address, { https_proxy: "http://proxy.test", ...env })).toBe(
    expected ? "https_proxy" : undefined,
  );
});

test("loopback never reaches a proxy, and a proxy's refusal names its variable", async () => {
  const asked = [];
  const proxy = createHttpServer().on("connect", ({ url }, socket) => {
    asked.push(url);
    socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
  });
  for (const name of ["grpc_proxy", "no_grpc_proxy", "no_proxy", "NO_PROXY"]) vi.stubEnv(name, "");
  vi.stubEnv("https_proxy", `http://127.0.0.1:${await listen(proxy)}`);
  const { port, server, answer } = await startBare();
  server.on("stream", answer);
  expect(await clientAt(`localhost:${port}`).one({})).toMatchObject({ number: 0 });
  await expect(clientAt("puzzled.invalid:1").one({})).rejects.toThrow(
    /proxy in https_proxy.*the proxy made no connection/,
  );
  expect(new Set(asked)).toEqual(new Set(["puzzled.invalid:1"]));
});
