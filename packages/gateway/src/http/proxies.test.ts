// What the HTTP port does for proxies, balancers and browsers.
import { once } from "node:events";
import { request } from "node:http";
import { networkInterfaces } from "node:os";
import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { createClient } from "@connectrpc/connect";
import { compressionGzip, createConnectTransport, createGrpcWebTransport } from "@connectrpc/connect-node";
import { JigsawService } from "@puzzled/api/jigsaw";
import { GetDistanceRequestSchema, KnightService } from "@puzzled/api/knight";
import { encode, enveloped } from "@puzzled/rpc/server";
import { MemoryBudget } from "@puzzled/rpc/service";
import { collect } from "@puzzled/rpc/testing";
import { InputError } from "@puzzled/runtime";
import { expect, test } from "vitest";
import { gate, startGateway, startReplica } from "../test-support/cluster.js";
import { checkHost } from "./origins.js";

const KNIGHT = "/puzzled.knight.v1.KnightService";
const RECONSTRUCT = "/puzzled.jigsaw.v1.JigsawService/Reconstruct";

async function start(options) {
  const gates = [gate(), gate()];
  const knight = await startReplica(KnightService, {
    getDistance({ source }) {
      if (source === "bad") throw new InputError("OFF_BOARD", "no such square: é");
      return { distance: source.length };
    },
    countWalks: ({ source }) => ({ count: "7".repeat(Number(source)) }),
  });
  const jigsaw = await startReplica(JigsawService, {
    async *reconstruct() {
      await gates[0].opened;
      yield { event: { case: "header", value: { width: 3 } } };
      await gates[1].opened;
      yield { event: { case: "summary", value: { placed: 9 } } };
    },
  });
  const gateway = await startGateway({ knight: [knight], jigsaw: [jigsaw] }, options);
  const send = async (path, body, headers = {}, method = "POST") =>
    (await once(request(gateway.url + path, { method, headers }).end(body), "response"))[0];
  return { ...gateway, gates, send };
}

test("a quiet JSON stream has heartbeats, and each of its lines is still one message", async () => {
  const { send, gates } = await start({ http: { heartbeatMs: 10 } });
  const response = await send(RECONSTRUCT, "{}");
  expect(response.headers["x-accel-buffering"]).toBe("no");
  let body = "";
  for await (const chunk of response) {
    body += chunk;
    if (/^ {3}/.test(body)) gates[0].open();
    if (/\n {3}/.test(body)) gates[1].open();
  }
  const lines = body.split("\n").slice(0, -1);
  expect(lines.map((line) => Object.keys(JSON.parse(line)))).toEqual([["header"], ["summary"]]);
});

test("large JSON is gzipped for a client that accepts it", async () => {
  const { send, gates } = await start();
  const count = (digits, accepted) =>
    send(`${KNIGHT}/CountWalks`, `{"source": "${digits}"}`, { "accept-encoding": accepted });
  const zipped = await count(1e5, "br, gzip;q=0.5");
  expect(zipped.headers).toMatchObject({ "content-encoding": "gzip", vary: "accept-encoding" });
  expect(JSON.parse(gunzipSync(await buffer(zipped))).count).toHaveLength(1e5);
  for (const plain of [await count(10, "gzip"), await count(1e5, "identity"), await count(1e5, "gzip;q=0, br")])
    expect(JSON.parse(await buffer(plain)).count).toMatch(/^7+$/);
  for (const { open } of gates) open();
  const stream = await send(RECONSTRUCT, "{}", { "accept-encoding": "gzip" });
  expect(String(gunzipSync(await buffer(stream)))).toMatch(/^{"header".*\n{"summary".*\n$/);
});

test("grpc-web-text is base64 both ways, with padding anywhere", async () => {
  const { send } = await start();
  async function call(body) {
    const response = await send(`${KNIGHT}/GetDistance`, body, { "content-type": "application/grpc-web-text" });
    expect(response.headers["content-type"]).toBe("application/grpc-web-text+proto");
    const groups = String(await buffer(response)).match(/..../g);
    return Buffer.concat(groups.map((group) => Buffer.from(group, "base64")));
  }
  const requestFor = (source) => enveloped(0, encode(GetDistanceRequestSchema, { source }));
  const inTwoParts = (bytes) => bytes.toString("base64", 0, 4) + bytes.toString("base64", 4);
  const answer = enveloped(0, encode(KnightService.method.getDistance.output, { distance: 3 }));
  expect(await call(inTwoParts(requestFor("abc")))).toEqual(
    Buffer.concat([answer, enveloped(0x80, Buffer.from("grpc-status: 0\r\n"))]),
  );
  expect(String(await call(requestFor("bad").toString("base64")))).toMatch(
    /grpc-status: 3\r\ngrpc-message: no%20such.*%C3%A9\r\n/,
  );
  expect(String(await call("not base64!"))).toMatch(/grpc-status: 3\r\n.*base64/);
});

test.each([
  ["Connect", createConnectTransport],
  ["gRPC-Web", createGrpcWebTransport],
])("%s takes compressed messages and deadlines, within the memory budget", async (_, createTransport) => {
  const memory = new MemoryBudget(3 * 2 ** 20);
  const { url } = await start({ memory });
  const transport = createTransport({
    baseUrl: url,
    httpVersion: "1.1",
    sendCompression: compressionGzip,
    compressMinBytes: 0,
  });
  const [knight, jigsaw] = [KnightService, JigsawService].map((service) => createClient(service, transport));
  expect((await knight.getDistance({ source: "a".repeat(5000) })).distance).toBe(5000);
  await expect(knight.getDistance({ source: "a".repeat(2e6) })).rejects.toThrow(/--max-memory-bytes/);
  await expect(collect(jigsaw.reconstruct({}, { timeoutMs: 100 }))).rejects.toMatchObject({ code: 4 });
  await expect.poll(() => memory.reservedBytes, { timeout: 30_000 }).toBe(0);
});

test.each([
  [`${KNIGHT}/GetDistance`, "application/grpc", 415],
  [`${KNIGHT}/GetDistance`, "application/connect+proto", 415],
  [RECONSTRUCT, "application/proto", 415],
  [`${RECONSTRUCT}Upload`, "application/connect+proto", 505],
])("%s as %s is refused with %s", async (path, type, status) => {
  const { send } = await start();
  expect((await send(path, "", { "content-type": type })).statusCode).toBe(status);
});

test("a balancer's probe needs no token or Host, its connection is kept, and baggage may cross origins", async () => {
  const origin = "https://app.example";
  const { send } = await start({ settings: { tokens: [{ name: "a", secret: "s" }] }, http: { corsOrigins: [origin] } });
  const probe = await send("/healthz", "", { host: "192.0.2.1", connection: "keep-alive" }, "GET");
  expect(probe.statusCode).toBe(200);
  expect(Number(/timeout=(\d+)/.exec(probe.headers["keep-alive"])[1])).toBeGreaterThan(600);
  const preflight = await send(`${KNIGHT}/GetDistance`, "", { origin }, "OPTIONS");
  expect(preflight.headers["access-control-allow-headers"]).toMatch(/\bbaggage\b/);
});

const page = (host) => ({ host: `${host}:8080`, origin: `http://${host}:8080` });

test.each([
  [page("evil.example"), {}, false],
  [{ host: "evil.example", "user-agent": "Mozilla/5.0" }, {}, false],
  [{ host: "evil.example" }, { allowedHosts: ["puzzled.example"] }, false],
  [page("evil.example"), { allowedHosts: ["puzzled.example"], isSecured: true }, false],
  [page("Puzzled.example"), { allowedHosts: ["puzzled.example"] }, true],
  [page("192.0.2.1"), { allowedHosts: ["puzzled.example"] }, true],
  [page("[2001:db8::1]"), {}, true],
  [page("localhost"), {}, true],
  [page("gateway"), {}, true],
  [page("puzzled.example"), { isSecured: true }, true],
  [page("puzzled.example"), { allowedHosts: ["*"] }, true],
  [{ host: "puzzled.example" }, {}, true],
])("on every address, whether %j with %j is let in is %s", (headers, policy, isAllowed) => {
  for (const host of ["0.0.0.0", "::"]) {
    const check = expect(() => checkHost({ headers }, { host, allowedHosts: [], corsOrigins: [], ...policy }));
    (isAllowed ? check.not : check).toThrow(/--allowed-hosts/);
  }
});

test("the host :: takes IPv4, and IPv6 where the machine has it", async () => {
  const { url, knight } = await start({ settings: { host: "::" } });
  const hasIpv6 = Object.values(networkInterfaces())
    .flat()
    .some(({ address }) => address === "::1");
  for (const host of hasIpv6 ? ["127.0.0.1", "[::1]"] : ["127.0.0.1"])
    expect((await fetch(`http://${host}:${new URL(url).port}/healthz`)).status).toBe(200);
  expect((await knight.getDistance({ source: "ab" })).distance).toBe(2);
});
