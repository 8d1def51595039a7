import { GetDistanceRequestSchema, KnightService } from "@puzzled/api/knight";
import { decodeRequest, encode } from "@puzzled/rpc/server";
import { readMetric } from "@puzzled/rpc/testing";
import { InputError } from "@puzzled/runtime";
import { expect, test } from "vitest";
import { gate, startGateway, startReplica } from "../test-support/cluster.js";

/** Its trials answer only even numbers. `ways` says how each number was answered. */
async function startKnight({ settings = {}, beforeTrial = () => {} } = {}) {
  const ways = new Map();
  function answer({ source }, way) {
    if (source === "7" || source === "8") throw new InputError("OFF_BOARD", source);
    ways.set(source, [...(ways.get(source) ?? []), way]);
    return { distance: Number(source) };
  }
  async function tryAtOnce(method, bytes) {
    await beforeTrial();
    const request = decodeRequest(GetDistanceRequestSchema, bytes);
    return request.source % 2 === 0 ? [encode(method.output, answer(request, "coalesced"))] : undefined;
  }
  const replica = await startReplica(
    KnightService,
    { getDistance: (request) => answer(request, "alone") },
    { settings, tryAtOnce },
  );
  return { ...replica, ways };
}

const askAll = ({ knight }, count, options) =>
  Promise.all(
    Array.from({ length: count }, (_, index) =>
      knight.getDistance({ source: String(index) }, options).then(
        ({ distance }) => distance,
        ({ reason }) => reason,
      ),
    ),
  );
const expected = (count) =>
  Array.from({ length: count }, (_, index) => (index === 7 || index === 8 ? "OFF_BOARD" : index));

test("coalesced calls get their own answers and errors, and each is counted once under its caller", async () => {
  const replica = await startKnight({ settings: { tokens: ["inner"] } });
  const gateway = await startGateway(
    { knight: [replica] },
    { security: { token: "inner" }, settings: { tokens: [{ name: "billing", secret: "outer" }] } },
  );
  expect(await askAll(gateway, 200, { metadata: { authorization: "Bearer outer" } })).toEqual(expected(200));
  expect(new Set([...replica.ways.values()].map(String))).toEqual(new Set(["coalesced", "alone"]));
  expect(await readMetric(replica.telemetry, "puzzled_calls_total")).toBe(200);
  expect(await readMetric(replica.telemetry, "puzzled_calls_total", { caller: "billing" })).toBeGreaterThan(0);
});

test("coalesced calls need the replica's token", async () => {
  const replica = await startKnight({ settings: { tokens: ["inner"] } });
  expect(new Set(await askAll(await startGateway({ knight: [replica] }), 50))).toEqual(
    new Set(["BACKEND_TOKEN_REFUSED"]),
  );
  expect(replica.ways.size).toBe(0);
});

test("coalesced calls move to another replica when theirs is lost", async () => {
  const reached = gate();
  const doomed = await startKnight({ beforeTrial: () => new Promise(reached.open) });
  const answers = askAll(await startGateway({ knight: [doomed, await startKnight()] }), 100);
  await reached.opened;
  await doomed.close();
  expect(await answers).toEqual(expected(100));
});
