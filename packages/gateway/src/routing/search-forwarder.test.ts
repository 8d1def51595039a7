import { CspService, Ending, Status } from "@puzzled/api/csp";
import { expect, test } from "vitest";
import { startGateway, startReplica, untilCancelled } from "../test-support/cluster.js";

const event = (kind, value) => ({ event: { case: kind, value } });
const header = event("header", { variables: [{ name: "x", shape: [3] }], warnings: ["odd"], optimization: true });
const verdict = (cost) => ({ feasible: true, cost });
const REQUEST = {
  problem: { kind: { case: "model", value: {} } },
  options: { timeLimitSeconds: 500, seed: 4, start: [9, 9, 9] },
};

/** Finds [1, 2, 3] at a cost of 10, and then searches until it is cancelled. */
async function startFirst() {
  const replica = await startReplica(CspService, {
    async *solveStream(_, call) {
      yield* [header, event("chunk", { values: [1, 2] }), event("solution", { values: [3], verdict: verdict(10n) })];
      yield event("progress", { steps: 70n, costBound: 5n, bound: 5n });
      await untilCancelled(call);
    },
  });
  return replica;
}

async function startSecond() {
  const requests = [];
  function* solveStream(request) {
    requests.push(request);
    yield* [header, event("solution", { values: request.options.start, verdict: verdict(10n) })];
    yield event("solution", { values: [4, 5, 6], verdict: verdict(7n) });
    yield event("chunk", { values: [4] });
    yield event("result", { status: Status.OPTIMAL, values: [5, 6], verdict: verdict(7n), steps: 30n });
  }
  return { ...(await startReplica(CspService, { solveStream }, { load: () => 1 })), requests };
}

test.each([false, true])("a stream goes on from its best solution (values omitted: %s)", async (omitSolutionValues) => {
  const [first, second] = [await startFirst(), await startSecond()];
  const { csp } = await startGateway({ csp: [first, second] });
  const seen = [];
  for await (const { event } of csp.solveStream({ ...REQUEST, omitSolutionValues })) {
    seen.push(`${event.case} ${event.value.values ?? ""}`.trim());
    if (event.case === "progress") await first.close();
    if (event.case === "result") expect(event.value).toMatchObject({ status: Status.OPTIMAL, steps: 100n });
  }
  const solutions = omitSolutionValues
    ? ["solution", "progress", "solution"]
    : ["chunk 1,2", "solution 3", "progress", "solution 4,5,6"];
  expect(seen).toEqual(["header", ...solutions, "chunk 4", "result 5,6"]);
  expect(second.requests[0].options).toMatchObject({ start: [1, 2, 3], seed: 4 });
  expect(second.requests[0].options.timeLimitSeconds).toBeLessThan(500);
});

test("a Solve whose replica shuts down goes on from that replica's last solution", async () => {
  let isServing = true;
  const stopped = { status: Status.FOUND, ending: Ending.STOPPED, values: [3, 2, 1], verdict: verdict(9n) };
  const first = await startReplica(
    CspService,
    {
      async *solveStream() {
        yield header;
        isServing = false;
        await expect.poll(() => healths(), { timeout: 30_000 }).not.toEqual([true, true]);
        yield event("result", stopped);
      },
    },
    { isServing: () => isServing },
  );
  const second = await startSecond();
  const { csp, gateway } = await startGateway({ csp: [first, second] });
  const healths = async () => (await gateway.getStatus({})).services[1].replicas.map(({ health }) => health === 1);
  expect(await csp.solve(REQUEST)).toMatchObject({
    result: { status: Status.OPTIMAL, values: [4, 5, 6] },
    variables: [{ name: "x", shape: [3] }],
    warnings: ["odd"],
  });
  expect(second.requests[0].options.start).toEqual([3, 2, 1]);
});

test.each(["replica", "gateway"])("the best solution is the answer when the only %s goes", async (which) => {
  const first = await startFirst();
  const { csp, server } = await startGateway({ csp: [first] }, { settings: { graceSeconds: 0 } });
  const events = [];
  for await (const { event } of csp.solveStream(REQUEST)) {
    events.push(event);
    if (event.case === "progress") void (which === "replica" ? first.close() : server.shutdown());
  }
  expect(events.slice(-2)).toMatchObject([
    { case: "chunk", value: { values: [1, 2] } },
    { case: "result", value: { status: Status.FOUND, ending: Ending.STOPPED, values: [3], gap: 0.5, seed: 4 } },
  ]);
});

const printed = (value) => `x = ${value};\n----------\n`;
const improved = (cost) => [
  event("output", printed(cost)),
  event("checkpoint", { values: [cost], verdict: verdict(BigInt(cost)) }),
];

/** Its first replica sends `events` and is then lost. Returns the output, and the last event. */
async function flatZincAcross(events, request, others = []) {
  const first = await startReplica(CspService, {
    async *solveFlatZinc(_, call) {
      yield* [event("warning", "odd"), ...events, event("log", "now")];
      await untilCancelled(call);
    },
  });
  const { csp, server } = await startGateway({ csp: [first, ...others] }, { settings: { graceSeconds: 0 } });
  const seen = [];
  for await (const { event } of csp.solveFlatZinc(request)) {
    if (event.case === "log") void (others.length > 0 ? first.close() : server.shutdown());
    else seen.push(event.value);
  }
  return { summary: seen.pop(), text: seen.join("") };
}

async function startSecondFlatZinc() {
  const requests = [];
  function* solveFlatZinc(request) {
    requests.push(request);
    yield* [event("warning", "odd"), ...improved(8), ...improved(5), event("output", "==========\n")];
    yield* [event("output", "%%%mzn-stat: nSolutions=2\n"), event("summary", { status: Status.OPTIMAL })];
  }
  return { ...(await startReplica(CspService, { solveFlatZinc }, { load: () => 1 })), requests };
}

test.for([
  [false, [5]],
  [true, [9, 8, 5]],
])("FlatZinc goes on from its best solution (each one printed: %s)", async ([allSolutions, costs]) => {
  const second = await startSecondFlatZinc();
  const events = [...improved(9), ...improved(8), event("output", printed(7)), event("output", "x = ")];
  const { text, summary } = await flatZincAcross(events, { allSolutions, options: REQUEST.options }, [second]);
  expect(text).toBe(`odd${costs.map(printed).join("")}==========\n%%%mzn-stat: nSolutions=${costs.length}\n`);
  expect(summary).toMatchObject({ status: Status.OPTIMAL, solutionCount: BigInt(costs.length) });
  expect(second.requests[0].options.start).toEqual([8]);
  expect(second.requests[0].options.timeLimitSeconds).toBeLessThan(500);
});

test("FlatZinc prints its best solution when the gateway shuts down", async () => {
  expect(await flatZincAcross([...improved(9), ...improved(8)], {})).toMatchObject({
    text: `odd${printed(8)}`,
    summary: { status: Status.FOUND, ending: Ending.STOPPED, solutionCount: 1n },
  });
});

test("a FlatZinc listing that has printed a solution is not started again", async () => {
  const listing = flatZincAcross([event("output", printed(1))], { allSolutions: true }, [await startSecondFlatZinc()]);
  await expect(listing).rejects.toMatchObject({ code: "UNAVAILABLE" });
});
