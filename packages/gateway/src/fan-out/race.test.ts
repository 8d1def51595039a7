import { Algorithm, CspService, Ending, Status } from "@puzzled/api/csp";
import { collect } from "@puzzled/rpc/testing";
import { InputError } from "@puzzled/runtime";
import { expect, test } from "vitest";
import { startGateway, startReplica, untilCancelled } from "../test-support/cluster.js";

const problem = { kind: { case: "queens", value: { size: 8 } } };

/** Two replicas, on which the entrant with seed i ends as `endings[i]` says: a result, an error, or never. */
async function raceOf(endings) {
  async function* solveStream(request, call) {
    const { seed, algorithm } = request.options;
    const ending = endings[seed] ?? (await untilCancelled(call));
    if (ending instanceof Error) throw ending;
    yield { event: { case: "header", value: { variables: [{ name: `size ${request.problem.kind.value.size}` }] } } };
    for (const values of ending.chunks ?? []) yield { event: { case: "chunk", value: { values } } };
    yield { event: { case: "result", value: { values: [seed], ...ending, seed, algorithm } } };
  }
  const csp = [await startReplica(CspService, { solveStream }), await startReplica(CspService, { solveStream })];
  return (await startGateway({ csp })).gateway;
}

const found = (cost) => ({ status: Status.FOUND, optimization: true, verdict: { cost } });
const missed = (conflicts) => ({ status: Status.NOT_FOUND, verdict: { conflicts } });

test("the first solution wins, is named, and cancels the rest", async () => {
  const gateway = await raceOf({ 11: { status: Status.FOUND } });
  const { result, winner, entrants, variables } = await gateway.race({ problem, options: { seed: 10 }, entrants: 4 });
  expect([winner, result.seed, result.algorithm, variables[0].name]).toEqual([1, 11, Algorithm.TABU, "size 8"]);
  expect(entrants.map(({ status }) => status.code)).toEqual([1, 0, 1, 1]);
  expect(new Set(entrants.map(({ replica }) => replica)).size).toBe(2);
  expect(new Set(entrants.map(({ algorithm }) => algorithm)).size).toBe(4);
});

test.each([
  ["a proof of impossibility", [missed(1n), undefined, { status: Status.IMPOSSIBLE }], 2],
  ["a proof of optimality", [found(5n), undefined, { ...found(5n), status: Status.OPTIMAL }], 2],
  ["the cheapest solution", [found(-3n), found(-7n), missed(1n), found(2n)], 1],
  ["the nearest miss", [{ status: Status.NOT_FOUND }, missed(4n), missed(2n)], 2],
  ["the one that did not fail", [new Error("a bug"), found(1n)], 1],
])("%s wins", async (_, endings, winner) => {
  const gateway = await raceOf(endings);
  expect((await gateway.race({ problem, entrants: endings.length })).winner).toBe(winner);
});

test("the winner is judged by the tightest bound of any entrant, and reaching the gap ends the race", async () => {
  const bounded = (cost, costBound) => ({ ...found(cost), costBound, bound: -costBound });
  const race = async (endings) => (await (await raceOf(endings)).race({ problem, entrants: 2 })).result;
  expect(await race([bounded(-80n, -200n), bounded(-50n, -100n)])).toMatchObject({ seed: 0, bound: 100n, gap: 0.25 });
  expect(await race([bounded(-80n, -200n), bounded(-50n, -80n)])).toMatchObject({ status: Status.OPTIMAL, gap: 0 });
  expect(await race([undefined, { ...bounded(-50n, -51n), ending: Ending.GAP_LIMIT }])).toMatchObject({ seed: 1 });
});

test("a bad problem is the race's error", async () => {
  const gateway = await raceOf([new Error("a bug"), new InputError("EMPTY_DOMAIN", "x has no values")]);
  await expect(gateway.race({ problem })).rejects.toMatchObject({ reason: "EMPTY_DOMAIN" });
  await expect(gateway.race({ problem, entrants: 65 })).rejects.toMatchObject({ reason: "LIMIT_EXCEEDED" });
});

test("a result too large for one message needs the streaming form", async () => {
  const chunk = Array(500_000).fill(2 ** 30);
  const gateway = await raceOf([{ status: Status.FOUND, chunks: [chunk, chunk] }]);
  await expect(gateway.race({ problem })).rejects.toThrow(/call RaceStream/);
  const events = (await collect(gateway.raceStream({ race: { problem } }))).map(({ event }) => event);
  expect(events.map(({ value }) => (value.result ?? value).values.length)).toEqual([500_000, 500_000, 1]);
});
