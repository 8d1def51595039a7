import { once } from "node:events";
import { readdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { GatewayService, Health } from "@puzzled/api/gateway";
import { JigsawService } from "@puzzled/api/jigsaw";
import { connect } from "@puzzled/rpc/client";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { receive } from "../support/reconstruction.js";
import { generatePuzzle, puzzled, scratchFolder, serve } from "./support.js";

const folder = scratchFolder();
const spool = scratchFolder();
const SLOWLY = { timeout: 60_000 };
const WHOLE = { once: 2_000_000, placements: 2_000_000, isComplete: true };
/** Its stream is larger than all the buffers on the way, so a reader that waits holds its replica. */
let puzzle = "";

beforeAll(async () => {
  puzzle = await generatePuzzle(folder, "1600x1250");
});

async function start(args, env) {
  const server = await serve(args, env);
  const connection = connect(server.address);
  onTestFinished(() => connection.close() ?? server.stop("SIGKILL"));
  return { ...server, jigsaw: connection.client(JigsawService), gateway: connection.client(GatewayService) };
}

test.each([
  ["killed", "SIGKILL"],
  ["frozen", "SIGSTOP"],
])("the stream of a replica that is %s goes on from another", async (_, signal) => {
  const replicas = await Promise.all([start(["jigsaw"]), start(["jigsaw"])]);
  const { jigsaw, gateway } = await start([
    "gateway",
    "--jigsaw",
    replicas.map(({ address }) => address).join(","),
    "--spool-dir",
    spool,
  ]);
  const status = async () => (await gateway.getStatus({})).services[0].replicas;
  await expect
    .poll(async () => (await status()).map(({ health }) => health), SLOWLY)
    .toEqual([Health.SERVING, Health.SERVING]);
  const received = await receive(jigsaw, puzzle, async () => {
    replicas[(await status()).findIndex(({ activeCalls }) => activeCalls === 1)].process.kill(signal);
  });
  expect(received).toMatchObject(WHOLE);
  expect((await status()).map(({ totalCalls }) => totalCalls)).toEqual([1n, 1n]);
  expect(readdirSync(spool)).toEqual([]);
});

test("on SIGTERM each server reports not serving, finishes its calls and exits 0", async () => {
  const replica = await start(["jigsaw", "--admin-port", "0", "--drain-seconds", "0", "--grace-seconds", "100"]);
  const gateway = await start([
    "gateway",
    "--jigsaw",
    replica.address,
    "--admin-port",
    "0",
    "--drain-seconds",
    "0",
    "--grace-seconds",
    "100",
  ]);
  const probes = (path) =>
    Promise.all([replica, gateway].map(async ({ adminUrl }) => (await fetch(adminUrl + path)).status));
  expect(await probes("/readyz")).toEqual([200, 200]);
  const exits = [];
  const received = await receive(gateway.jigsaw, puzzle, async () => {
    exits.push(replica.stop(), gateway.stop());
    await expect.poll(() => probes("/readyz"), SLOWLY).toEqual([503, 503]);
    expect(await probes("/healthz")).toEqual([200, 200]);
  });
  expect(received).toMatchObject(WHOLE);
  expect(await Promise.all(exits)).toEqual([0, 0]);
});

test("one call shows in the logs, metrics and traces of both hops, and its token in none", async () => {
  const spans = [];
  const collector = createServer(async (request, response) => {
    spans.push(
      ...(await json(request)).resourceSpans.flatMap(({ scopeSpans }) => scopeSpans.flatMap((scope) => scope.spans)),
    );
    response.end("{}");
  }).listen(0, "127.0.0.1");
  await once(collector, "listening");
  onTestFinished(() => collector.close());
  writeFileSync(join(folder, "tokens"), "\ufeffold-secret\r\nnew-secret\r\n");
  const env = {
    PUZZLED_OTLP_ENDPOINT: `http://127.0.0.1:${collector.address().port}`,
    PUZZLED_ADMIN_PORT: "0",
    PUZZLED_DRAIN_SECONDS: "0",
  };
  const knight = await start(["knight"], env);
  const gateway = await start(["gateway", "--knight", knight.address, "--token-file", join(folder, "tokens")], env);

  const distance = (...flags) => puzzled(["knight", "distance", "A1", "H8", "--server", gateway.address, ...flags]);
  expect(await distance("--token", "new-secret")).toMatchObject({ status: 0, stdout: "6\n" });
  expect(await distance("--token", "wrong-secret")).toMatchObject({
    status: 3,
    stderr: expect.stringContaining("token"),
  });
  const metrics = await (await fetch(`${knight.adminUrl}/metrics`)).text();
  expect(metrics).toMatch(/^puzzled_calls_total\{.*GetDistance.*"OK",caller="anonymous"\} 1$/m);
  for (const name of ["call_duration_seconds_bucket", "queue_depth", "busy_workers"])
    expect(metrics).toContain(`\npuzzled_${name}{`);
  expect(
    (await fetch(`${gateway.adminUrl}/puzzled.gateway.v1.GatewayService/GetStatus`, { method: "POST" })).status,
  ).toBe(404);

  await Promise.all([gateway.stop(), knight.stop()]);
  const [outer, inner] = [gateway, knight].map(({ logs }) => logs.find(({ code }) => code === "OK"));
  expect(inner).toMatchObject({ requestId: outer.requestId, traceId: outer.traceId, method: "GetDistance" });
  const [root, child] = spans
    .filter(({ traceId }) => traceId === outer.traceId)
    .toSorted((a) => (a.parentSpanId ? 1 : -1));
  expect(child.parentSpanId).toBe(root.spanId);
  expect(JSON.stringify([gateway.logs, knight.logs, spans, metrics])).not.toContain("secret");
  expect([...gateway.logs, ...knight.logs].filter(({ level }) => level === undefined)).toEqual([]);
});

test("batch, race and status have commands", async () => {
  const { address } = await start([]);
  const call = (args, input) => puzzled([...args, "--server", address], { input });
  const items = [
    '{"knightCountWalks": {"source": "A1", "target": "H8", "length": 10}}',
    '{"knightGetPath": {"source": "A1", "target": "Z9"}}',
  ];
  for (const file of [`# two items\r\n${items.join("\r\n")}`, `[${items}]`, `{"items": [${items}]}`]) {
    const { status, stdout } = await call(["gateway", "batch", "-"], file);
    expect(status).toBe(2);
    expect(
      stdout
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line))
        .toSorted((a, b) => a.index - b.index),
    ).toMatchObject([{ knightCountWalks: { count: "198364" } }, { status: { reason: "SQUARE_OFF_BOARD" } }]);
  }
  expect((await call(["gateway", "batch", "-"], `${items[0]}\n{"knightDistance": {}}`)).stderr).toMatch(
    /line 2: .*knightDistance/,
  );

  const model = {
    variables: [{ name: "x", min: 0, max: 9 }],
    constraints: [{ expression: "x * x < 50" }],
    maximize: "x",
  };
  const race = await call(["gateway", "race", "-", "--json", "--entrants", "3"], JSON.stringify(model));
  expect([JSON.parse(race.stdout), race.stderr]).toMatchObject([
    { status: "optimal", values: [7] },
    expect.stringMatching(/best of 3 was \S+ with seed \d/),
  ]);
  expect((await call(["csp", "magic", "2", "--race"])).status).toBe(1);
  expect((await call(["gateway", "status"])).stdout).toMatch(/^knight +in-process +serving/m);
});

test.each([
  [["--port", "70000"], {}, /--port.*65535/],
  [[], { PUZZLED_WORKERS: "none" }, /PUZZLED_WORKERS/],
  [["--jigsaw", "nowhere"], {}, /HOST:PORT/],
  [["--tls-cert", "a.pem"], {}, /--tls-cert needs --tls-key/],
  [["--tls-cert", "a.pem", "--tls-key", "b.pem"], {}, /a\.pem/],
  [[], { PUZZLED_TOKEN: "" }, /--token is empty/],
  [["--token", "two words"], {}, /^(?!.*two words).*--token/],
  [["--spool-dir", "no-such-folder"], {}, /no-such-folder/],
  [["--max-stall-seconds", "1e9"], {}, /--max-stall-seconds/],
])("serve %j with %j is refused at the start", async (args, env, message) => {
  const outcome = await puzzled(["serve", "--port", "0", "--http-port", "0", ...args], { env, cwd: folder });
  expect(outcome).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
});

test("a port in use names its flag", async () => {
  const { address, logs } = await start(["knight"]);
  const port = address.split(":")[1];
  expect(await puzzled(["serve", "csp", "--port", port])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/in use.*--port/),
  });
  expect((await puzzled(["serve", "csp", "--port", "0", "--http-port", port])).stderr).toMatch(/in use.*--http-port/);
  expect(logs.filter(({ level }) => level === "warn")).toEqual([]);
});
