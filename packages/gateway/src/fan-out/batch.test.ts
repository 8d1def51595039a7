import { CspService } from "@puzzled/api/csp";
import { BatchItemSchema, BatchResponseSchema } from "@puzzled/api/gateway";
import { JigsawService } from "@puzzled/api/jigsaw";
import { KnightService } from "@puzzled/api/knight";
import { busy } from "@puzzled/rpc/service";
import { collect, readMetric } from "@puzzled/rpc/testing";
import { InputError } from "@puzzled/runtime";
import { expect, test } from "vitest";
import { gate, startGateway, startReplica, untilCancelled } from "../test-support/cluster.js";

const distance = (source) => ({ request: { case: "knightGetDistance", value: { source } } });
const solve = { request: { case: "cspSolve", value: {} } };

test("every unary method of every service can be an item", () => {
  const unary = [JigsawService, CspService, KnightService]
    .flatMap(({ methods }) => methods)
    .filter(({ methodKind }) => methodKind === "unary");
  const pairs = BatchItemSchema.fields.map((field) => [
    field.message.typeName,
    BatchResponseSchema.field[field.localName].message.typeName,
  ]);
  expect(pairs.toSorted()).toEqual(unary.map(({ input, output }) => [input.typeName, output.typeName]).toSorted());
});

test("results come as they finish, and failures spoil no other", async () => {
  const slow = gate();
  let refusals = 1;
  const csp = await startReplica(CspService, { solve: () => slow.opened.then(() => ({ warnings: ["late"] })) });
  const knight = await startReplica(KnightService, {
    getDistance({ source }) {
      if (source === "bad") throw new InputError("OFF_BOARD", "no such square", { field: "source" });
      if (source === "9" && refusals-- > 0) throw busy("full");
      return { distance: Number(source) };
    },
  });
  const { gateway } = await startGateway({ csp: [csp], knight: [knight] });
  const items = [
    solve,
    solve,
    distance("bad"),
    {},
    { request: { case: "jigsawSolve", value: {} } },
    distance("5"),
    distance("9"),
  ];
  const results = [];
  for await (const result of gateway.batch({ items, concurrency: 1 })) if (results.push(result) === 5) slow.open();
  expect(results.slice(5).map(({ index, response }) => [index, response.value.warnings])).toEqual([
    [0, ["late"]],
    [1, ["late"]],
  ]);
  expect(results.slice(0, 5).toSorted((a, b) => a.index - b.index)).toMatchObject([
    { index: 2, status: { code: 3, reason: "OFF_BOARD", message: "no such square", metadata: { field: "source" } } },
    { index: 3, status: { code: 3, reason: "MISSING_FIELD" } },
    { index: 4, status: { code: 14, reason: "NO_REPLICA" } },
    { index: 5, status: { code: 0 }, response: { case: "knightGetDistance", value: { distance: 5 } } },
    { index: 6, status: { code: 0 }, response: { value: { distance: 9 } } },
  ]);
});

test("items spread over replicas within the concurrency, and end with the batch", async () => {
  let started = 0;
  const handlers = { getDistance: (_, call) => ++started && untilCancelled(call) };
  const replicas = [await startReplica(KnightService, handlers), await startReplica(KnightService, handlers)];
  const { gateway, telemetry } = await startGateway({ knight: replicas });
  const running = () =>
    Promise.all([...replicas, { telemetry }].map((each) => readMetric(each.telemetry, "puzzled_calls_in_flight")));
  const controller = new AbortController();
  const batch = collect(
    gateway.batch({ items: Array(100).fill(distance("1")), concurrency: 6 }, { signal: controller.signal }),
  );
  await expect.poll(running, { timeout: 30_000 }).toEqual([3, 3, 1]);
  controller.abort();
  await expect(batch).rejects.toMatchObject({ code: "CANCELLED" });
  await expect.poll(running, { timeout: 30_000 }).toEqual([0, 0, 0]);
  expect(started).toBe(6);
});

test("a batch past a limit is refused whole, and an empty one is empty", async () => {
  const { gateway } = await startGateway({}, { limits: { maxBatchItems: 2 } });
  await expect(collect(gateway.batch({ items: [solve, solve, solve] }))).rejects.toMatchObject({
    reason: "LIMIT_EXCEEDED",
  });
  await expect(collect(gateway.batch({ concurrency: 257 }))).rejects.toMatchObject({ reason: "LIMIT_EXCEEDED" });
  expect(await collect(gateway.batch({}))).toEqual([]);
});
