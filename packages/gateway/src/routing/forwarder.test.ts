import { Health } from "@puzzled/api/gateway";
import { Health as HealthService } from "@puzzled/api/gen/grpc/health/v1/health";
import { JigsawService } from "@puzzled/api/jigsaw";
import { KnightService } from "@puzzled/api/knight";
import { Channel, encode, metadataValue } from "@puzzled/rpc/server";
import { busy, single } from "@puzzled/rpc/service";
import { collect, readMetric } from "@puzzled/rpc/testing";
import { InputError } from "@puzzled/runtime";
import { expect, onTestFinished, test } from "vitest";
import { SLOW_UPLOADS } from "../replicas/pool.js";
import { gate, startGateway, startReplica, untilCancelled } from "../test-support/cluster.js";

const SLOWLY = { timeout: 30_000 };

/** Answers with its own number, or holds the call open if the source is "hold". */
function numbered(number, options) {
  const getDistance = (request, call) => (request.source === "hold" ? untilCancelled(call) : { distance: number });
  return startReplica(KnightService, { getDistance }, options);
}

const answerer = async (knight) => (await knight.getDistance({})).distance;
const knightReplicas = async (gateway) =>
  (await gateway.getStatus({})).services.find(({ name }) => name === "knight").replicas;

test.for(["stale", undefined])(
  "a replica that refuses the backend token %s is passed over, or named",
  async (token) => {
    const [strict, open] = await Promise.all([numbered(1, { settings: { tokens: ["inner"] } }), numbered(2)]);
    const alone = await startGateway({ knight: [strict] }, { security: { token } });
    await expect(answerer(alone.knight)).rejects.toMatchObject({
      code: "UNAVAILABLE",
      reason: "BACKEND_TOKEN_REFUSED",
      message: expect.stringMatching(new RegExp(`${strict.address} .*--backend-token`)),
    });
    const { knight } = await startGateway({ knight: [strict, open] }, { security: { token } });
    expect([await answerer(knight), await answerer(knight), await answerer(knight)]).toEqual([2, 2, 2]);
  },
);

test("deadlines and metadata pass both ways, but the caller's token stays behind", async () => {
  let seen = {};
  const replica = await startReplica(
    KnightService,
    {
      getDistance(_, call) {
        seen = call;
        call.responseHeaders.push(["x-early", "1"]);
        call.responseTrailers.push(["x-late-bin", "AAE="]);
        return {};
      },
    },
    { settings: { tokens: ["inner"] } },
  );
  const { address } = await startGateway(
    { knight: [replica] },
    { settings: { tokens: ["outer"] }, security: { token: "inner" } },
  );
  const channel = new Channel(address);
  onTestFinished(() => channel.close());
  const call = {
    method: KnightService.method.getDistance,
    requests: [new Uint8Array(0)],
    signal: new AbortController().signal,
    deadline: Date.now() + 3_600_000,
    metadata: [
      ["authorization", "Bearer outer"],
      ["x-tenant", "a"],
      ["x-tenant-bin", "/w=="],
      ["x-request-id", "r1"],
    ],
    responseHeaders: [],
    responseTrailers: [],
  };
  await single(channel.invoke(call));
  expect(seen.metadata.toSorted()).toEqual(
    [...call.metadata.slice(1), ["puzzled-caller", "anonymous"], ["puzzled-no-wait", "true"]].toSorted(),
  );
  expect(Math.abs(seen.deadline - call.deadline)).toBeLessThan(60_000);
  expect(call.responseHeaders).toEqual([
    ["x-request-id", "r1"],
    ["x-early", "1"],
  ]);
  expect(metadataValue(call.responseTrailers, "x-late-bin")).toBe("AAE=");
});

test("an error passes with its details, and is not retried", async () => {
  let calls = 0;
  function getDistance() {
    calls++;
    throw new InputError("OFF_BOARD", "no such square", { field: "source", line: 2 });
  }
  const { knight } = await startGateway({
    knight: [await startReplica(KnightService, { getDistance }), await startReplica(KnightService, { getDistance })],
  });
  await expect(knight.getDistance({})).rejects.toMatchObject({
    reason: "OFF_BOARD",
    message: "line 2: no such square",
    facts: { field: "source", line: 2 },
  });
  expect(calls).toBe(1);
});

test("a call goes to the least busy replica, and a cancellation reaches it", async () => {
  const replicas = [await numbered(0), await numbered(1), await numbered(2)];
  const { knight, gateway } = await startGateway({ knight: replicas });
  const controller = new AbortController();
  const held = [0, 1].map(() =>
    knight.getDistance({ source: "hold" }, { signal: controller.signal }).catch(({ code }) => code),
  );
  const running = async () =>
    (await Promise.all(replicas.map(({ telemetry }) => readMetric(telemetry, "puzzled_calls_in_flight")))).toSorted();
  await expect.poll(running, SLOWLY).toEqual([0, 1, 1]);
  const idle = (await knightReplicas(gateway)).findIndex(({ activeCalls }) => activeCalls === 0);
  for (let round = 0; round < 5; round++) expect(await answerer(knight)).toBe(idle);
  controller.abort();
  expect(await Promise.all(held)).toEqual(["CANCELLED", "CANCELLED"]);
  await expect.poll(running, SLOWLY).toEqual([0, 0, 0]);
});

test("work that other gateways gave a replica counts too", async () => {
  const { knight } = await startGateway({
    knight: [await numbered(0, { load: () => 3 }), await numbered(1, { load: () => 0 })],
  });
  for (let round = 0; round < 4; round++) expect(await answerer(knight)).toBe(1);
});

test("a busy replica's refusal is retried on another, and passed on if all refuse", async () => {
  const refusing = await startReplica(KnightService, { getDistance: () => Promise.reject(busy("full")) });
  const { knight } = await startGateway({ knight: [refusing, await numbered(1)] });
  for (let round = 0; round < 4; round++) expect(await answerer(knight)).toBe(1);
  const alone = await startGateway({ knight: [refusing] });
  await expect(answerer(alone.knight)).rejects.toMatchObject({
    code: "RESOURCE_EXHAUSTED",
    facts: { retryAfterMs: 1000 },
  });
});

test("a unary call keeps its response if its replica is lost before the status", async () => {
  async function* invoke(call) {
    yield encode(call.method.output, { distance: 5 });
    await untilCancelled(call);
  }
  const doomed = await startReplica(KnightService, {}, { invoke });
  const channel = new Channel((await startGateway({ knight: [doomed] })).address);
  onTestFinished(() => channel.close());
  const responses = channel.invoke({
    method: KnightService.method.getDistance,
    requests: [new Uint8Array(0)],
    signal: new AbortController().signal,
    deadline: Number.POSITIVE_INFINITY,
    metadata: [],
    responseHeaders: [],
    responseTrailers: [],
  });
  expect((await responses.next()).done).toBe(false);
  await doomed.close();
  expect((await responses.next()).done).toBe(true);
});

test("a lost replica's call moves to another; with none left the service alone is down, until one returns", async () => {
  const arrived = gate();
  const doomed = await startReplica(KnightService, {
    getDistance: (_, call) => Promise.all([arrived.open(), untilCancelled(call)]),
  });
  const spare = await numbered(1, { load: () => 1 });
  const jigsawReplica = await startReplica(JigsawService, { solve: () => ({ header: { width: 3 } }) });
  const { knight, jigsaw, csp, gateway, connection } = await startGateway({
    knight: [doomed, spare],
    jigsaw: [jigsawReplica],
  });
  const answer = answerer(knight);
  await arrived.opened;
  await doomed.close();
  expect(await answer).toBe(1);

  await spare.close();
  await expect(answerer(knight)).rejects.toMatchObject({ code: "UNAVAILABLE" });
  await expect(csp.solve({})).rejects.toThrow(/started without --csp/);
  expect((await jigsaw.solve({})).header.width).toBe(3);
  expect((await knightReplicas(gateway)).map(({ health }) => health)).toEqual([Health.UNREACHABLE, Health.UNREACHABLE]);
  const statusOf = async (service) => (await connection.client(HealthService).check({ service })).status;
  expect([await statusOf(""), await statusOf(JigsawService.typeName), await statusOf(KnightService.typeName)]).toEqual([
    1, 1, 2,
  ]);

  await numbered(7, { settings: { port: Number(spare.address.split(":")[1]) } });
  await expect.poll(() => answerer(knight), SLOWLY).toBe(7);
});

test("replicas come and go with a DNS name, and a failed lookup keeps the known ones", async () => {
  const replica = await numbered(4);
  let lookUp = async () => [];
  const { knight, gateway } = await startGateway(
    { knight: `dns:///knight.test:${replica.address.split(":")[1]}` },
    { lookup: () => lookUp() },
  );
  await expect(answerer(knight)).rejects.toMatchObject({ reason: "NO_REPLICA" });
  lookUp = async () => ["::1", "127.0.0.1"];
  expect(await answerer(knight)).toBe(4);
  const failed = gate();
  lookUp = () => Promise.reject(failed.open() ?? new Error("EAI_AGAIN"));
  await failed.opened;
  expect((await knightReplicas(gateway)).map(({ address }) => address)).toEqual([replica.address]);
  lookUp = async () => [];
  await expect.poll(() => knightReplicas(gateway), SLOWLY).toEqual([]);
});

test("a reader that stops stops the replica", async () => {
  let produced = 0;
  const replica = await startReplica(JigsawService, {
    *generate() {
      for (; produced < 1000; produced++) yield { data: new Uint8Array(2 ** 20) };
    },
  });
  const { jigsaw, telemetry } = await startGateway({ jigsaw: [replica] }, { settings: { maxStallSeconds: 1 } });
  const parts = jigsaw.generate({})[Symbol.asyncIterator]();
  await parts.next();
  await expect.poll(() => readMetric(telemetry, "puzzled_calls_total", { code: "DEADLINE_EXCEEDED" }), SLOWLY).toBe(1);
  expect(produced).toBeLessThan(32);
  await expect(collect({ [Symbol.asyncIterator]: () => parts })).rejects.toMatchObject({ reason: "STALLED" });
});

test("a stream that cannot resume fails, and does not start again", async () => {
  const replicas = [];
  async function* generate(_, call) {
    yield { data: Uint8Array.of(1) };
    await untilCancelled(call);
  }
  for (const load of [0, 1]) replicas.push(await startReplica(JigsawService, { generate }, { load: () => load }));
  const { jigsaw } = await startGateway({ jigsaw: replicas });
  const parts = jigsaw.generate({})[Symbol.asyncIterator]();
  await parts.next();
  await replicas[0].close();
  await expect(parts.next()).rejects.toMatchObject({ code: "UNAVAILABLE", reason: "REPLICA_LOST" });
});

test("a replica that was busy gets the call after another is lost", async () => {
  let isBusy = true;
  const first = await startReplica(KnightService, {
    getDistance: () => (isBusy ? Promise.reject(busy("full")) : { distance: 5 }),
  });
  const arrived = gate();
  const getDistance = (_, call) => Promise.all([arrived.open(), untilCancelled(call)]);
  const second = await startReplica(KnightService, { getDistance }, { load: () => 1 });
  const answer = answerer((await startGateway({ knight: [first, second] })).knight);
  await arrived.opened;
  isBusy = false;
  await second.close();
  expect(await answer).toBe(5);
});

test("a draining replica takes calls only while no other serves, even once DNS has dropped it", async () => {
  const draining = await numbered(0, { isServing: () => false });
  const both = await startGateway({ knight: [draining, await numbered(1, { load: () => 9 })] });
  expect(await answerer(both.knight)).toBe(1);
  let addresses = ["127.0.0.1"];
  const { knight, gateway } = await startGateway(
    { knight: `dns:///knight.test:${draining.address.split(":")[1]}` },
    { lookup: async () => addresses },
  );
  addresses = [];
  await expect.poll(() => knightReplicas(gateway), SLOWLY).toEqual([]);
  expect(await answerer(knight)).toBe(0);
});

test("a caller's large uploads are refused once they are more than the replicas could hold", async () => {
  let arrived = 0;
  async function* reconstructUpload(_, call) {
    arrived++;
    yield await untilCancelled(call);
  }
  const capacity = { workers: 1, maxQueuedCalls: 1 };
  const { jigsaw } = await startGateway({
    jigsaw: [await startReplica(JigsawService, { reconstructUpload }, { capacity })],
  });
  const upload = () =>
    collect(jigsaw.reconstructUpload([{ chunk: { content: { case: "data", value: new Uint8Array(2 ** 17) } } }]));
  for (let count = 0; count < 2 + SLOW_UPLOADS; count++) upload().catch(() => {});
  await expect.poll(() => arrived, SLOWLY).toBe(2 + SLOW_UPLOADS);
  await expect(upload()).rejects.toMatchObject({ reason: "BUSY", message: expect.stringContaining("uploads") });
});
