// Each kind of job, resumed after its first attempt has lost its replica.
import { setTimeout as sleep } from "node:timers/promises";
import { Ending, Status } from "@puzzled/api/csp";
import { FileKind, State } from "@puzzled/api/jobs";
import { collect } from "@puzzled/rpc/testing";
import { ConflictError } from "@puzzled/runtime";
import { expect, onTestFinished, test } from "vitest";
import {
  embeddedPlace,
  event,
  JIGSAW,
  outline,
  REPLICA_LOST,
  reconstruction,
  search,
  startGateway,
  untilCancelled,
  untilJob,
  watched,
} from "../test-support/gateway.js";

async function newStore() {
  const store = await (await embeddedPlace())();
  onTestFinished(() => store.records.close());
  return store;
}

/** Runs a job whose attempts send these responses in turn. All but the last then lose their replica. */
async function run(method, submission, ...attempts) {
  const requests = [];
  async function* handler(request) {
    const attempt = attempts[requests.push(request) - 1];
    yield* typeof attempt === "function" ? attempt(request) : attempt;
    if (requests.length < attempts.length) throw REPLICA_LOST;
  }
  const { client } = await startGateway(await newStore(), { [method]: handler });
  const { id } = (await client.submit(submission)).job;
  const download = async (file) =>
    Buffer.concat((await collect(client.download({ id, file }))).map(({ data }) => data)).toString();
  return { ...(await watched(client, id)), ...(await client.get({ id })), requests, download };
}

const solution = (cost, values, name = "solution") =>
  event(name, { values, verdict: { feasible: true, cost: BigInt(cost) } });
const result = (fields = {}) => event("result", { status: Status.FOUND, ending: Ending.TIME_LIMIT, ...fields });

test("an optimisation goes on from its best whole solution, with the time that it has left", async () => {
  async function* first() {
    yield* [
      event("header", {}),
      event("chunk", { values: [1, 2] }),
      solution(9, [3]),
      event("chunk", { values: [7, 7] }),
    ];
    await sleep(50);
  }
  const second = [event("header", {}), solution(9, [1, 2, 3]), solution(5, [4, 5, 6]), result({ values: [4, 5, 6] })];
  const submission = search(3, { timeLimitSeconds: 1000, start: [0, 0, 0] });
  submission.task.value.omitSolutionValues = true;
  const { requests, responses, job, bestSolution, result: last } = await run("solveStream", submission, first, second);
  expect(requests).toMatchObject([{ omitSolutionValues: false }, { options: { seed: 3, start: [1, 2, 3] } }]);
  const used = 1000 - requests[1].options.timeLimitSeconds;
  expect(used).toBeGreaterThan(0.04);
  expect(last.value.seconds).toBeCloseTo(used);
  expect(outline(responses)).toEqual(["header", "chunk", "solution", "solution", "result"]);
  expect([job.progress.cost, job.attempts, bestSolution.values]).toEqual([5n, 2, [4, 5, 6]]);
});

test("a resumed search keeps the steps that it has spent and the bound that it has proved", async () => {
  const first = [solution(9, [1]), event("progress", { steps: 600n, bound: 5n, costBound: 5n })];
  const verdict = { feasible: true, cost: 5n };
  const second = [
    event("progress", { steps: 10n, cost: 8n, bound: 1n, costBound: 1n }),
    result({ steps: 20n, bound: 2n, costBound: 2n, verdict }),
  ];
  const submission = search(0, { steps: 1000n, threads: 2 });
  const { requests, responses, job, result: last } = await run("solveStream", submission, first, second);
  expect(requests[1].options.steps).toBe(700n);
  expect(responses.at(-2).event.value).toMatchObject({ steps: 610n, bound: 5n, gap: 3 / 8 });
  expect(last.value).toMatchObject({ status: Status.OPTIMAL, steps: 620n, bound: 5n, gap: 0 });
  expect(job.progress).toMatchObject({ steps: 620n, bound: 5n });
});

test("a count that a shutdown stopped starts over", async () => {
  const answers = [Ending.STOPPED, Ending.FINISHED].map((ending) => ({ tally: { count: `${ending}`, ending } }));
  const { client } = await startGateway(await newStore(), { countSolutions: () => answers.shift() });
  const { id } = (await client.submit({ task: { case: "count", value: {} } })).job;
  expect((await watched(client, id)).responses).toMatchObject([{ tally: { ending: Ending.FINISHED } }]);
  expect((await client.get({ id })).result.value.tally.count).toBe(`${Ending.FINISHED}`);
});

test("a listing has each solution once, and fails if another engine lists in another order", async () => {
  const listing = { task: { case: "listing", value: {} } };
  const listed = (...values) => [event("header", {}), ...values.map((value) => solution(0, [value]))];
  const tally = event("tally", { count: "3", exact: true });
  const first = [...listed(1, 2), event("chunk", { values: [3] })];
  const { responses, result: last } = await run("listSolutions", listing, first, [...listed(1, 2, 3), tally]);
  expect(responses.map(({ event }) => event.value.values?.[0] ?? event.case)).toEqual(["header", 1, 2, 3, "tally"]);
  expect(last).toMatchObject({ case: "listing", value: { count: "3", exact: true } });
  const { job } = await run("listSolutions", listing, first, [...listed(1, 3, 2), tally]);
  expect(job.error.reason).toBe("ENGINE_CHANGED");
});

test("a search that a shutdown stopped, or that had no time to read its model again, is not the answer", async () => {
  const stopped = [solution(9, [1]), result({ ending: Ending.STOPPED })];
  const { responses, result: last } = await run(
    "solveStream",
    search(),
    stopped,
    [result({ status: Status.NOT_FOUND })],
    [result({ values: [1] })],
  );
  expect([outline(responses), last.value.values]).toEqual([["solution", "result"], [1]]);
});

test("a gateway that shuts down hands its jobs on, with their latest solutions and no strike against them", async () => {
  const store = await newStore();
  async function* solveStream(_, call) {
    yield solution(9, [1]);
    await untilCancelled(call);
  }
  const leaving = await startGateway(store, { solveStream }, { maxJobAttempts: 1 });
  const { id } = (await leaving.client.submit(search())).job;
  await untilJob(leaving.client, id, { state: State.RUNNING });
  const viewer = expect(watched(leaving.client, id)).rejects.toMatchObject({
    code: "UNAVAILABLE",
    reason: "SHUTTING_DOWN",
  });
  await leaving.drain();
  await viewer;
  const { client } = await startGateway(store, { solveStream: ({ options }) => [result({ values: options.start })] });
  await watched(client, id);
  expect((await client.get({ id })).result.value.values).toEqual([1]);
});

test("Get leaves out values that came in chunks, and says where they are", async () => {
  const {
    all,
    job,
    valuesOmitted,
    result: last,
  } = await run("solveStream", search(), [event("chunk", { values: [1] }), result({ values: [2] })]);
  expect([valuesOmitted, last.value.values, all[job.resultOffset].event.value.event.case]).toEqual([true, [], "chunk"]);
});

test("a race goes on from its best solution", async () => {
  const ending = event("race", { winner: 1, result: result({ values: [1] }).event.value });
  const { requests, result: last } = await run(
    "raceStream",
    { task: { case: "race", value: { entrants: 3 } } },
    [solution(9, [1])],
    [ending],
  );
  expect(requests[1]).toMatchObject({ solutions: true, race: { entrants: 3, options: { start: [1] } } });
  expect(last).toMatchObject({ case: "race", value: { winner: 1 } });
});

const output = (text) => event("output", text);
const printed = (value) => output(`x = ${value};\n----------\n`);
const textOf = (responses) => responses.map(({ event }) => (event.case === "output" ? event.value : "")).join("");
const flatZinc = (value) => ({ task: { case: "flatZinc", value } });

test("a FlatZinc listing prints each solution once, in whatever order the next attempt finds them", async () => {
  const first = [event("warning", "w"), printed(1), printed(2), output("x = 3")];
  const second = [
    event("warning", "w"),
    printed(2),
    output("x = 3"),
    output(";\n----------\n"),
    printed(1),
    printed(1),
    printed(5),
    output("==========\n"),
    event("summary", {}),
  ];
  const { responses, result: last } = await run("solveFlatZinc", flatZinc({ maxSolutions: 4n }), first, second);
  expect(textOf(responses)).toBe(`${textOf([1, 2, 3, 1].map(printed))}==========\n`);
  expect([last.value.solutionCount, outline(responses).filter((name) => name === "warning").length]).toEqual([4n, 1]);
});

test("a FlatZinc optimisation goes on from its checkpoint, and prints only its last solution", async () => {
  const { requests, responses } = await run(
    "solveFlatZinc",
    flatZinc({}),
    [solution(9, [4], "checkpoint"), printed(9)],
    [printed(5), event("summary", {})],
  );
  expect(requests[1]).toMatchObject({ checkpoints: true, options: { start: [4] } });
  expect(textOf(responses)).toBe(textOf([printed(5)]));
});

test("a batch runs again only the items that have no result, and keeps their numbers", async () => {
  const items = [10, 11, 12, 13].map((seed) => ({ request: { case: "cspSolve", value: { options: { seed } } } }));
  const first = [
    { index: 1, status: { code: 3 } },
    { index: 0, status: { code: 14 } },
    { index: 2, status: {} },
  ];
  const second = ({ items }) =>
    items.map(({ request }, index) => ({ index, status: { message: `${request.value.options.seed}` } }));
  const { responses, job } = await run("batch", { task: { case: "batch", value: { items } } }, first, second);
  expect(responses.map(({ index, status }) => [index, status.message])).toEqual([
    [1, ""],
    [2, ""],
    [0, "10"],
    [3, "13"],
  ]);
  expect(job.progress).toMatchObject({ completed: 4, total: 4 });
});

test("a FlatZinc job's statistics count the solutions of every attempt", async () => {
  const statistics = (count) => output(`%%%mzn-stat: nSolutions=${count}\n%%%mzn-stat-end\n`);
  const second = [printed(2), printed(3), statistics(2), event("summary", {})];
  const { responses } = await run("solveFlatZinc", flatZinc({ allSolutions: true }), [printed(1), printed(2)], second);
  expect(textOf(responses)).toBe(textOf([printed(1), printed(2), printed(3), statistics(3)]));
});

const BATCH_OF_ONE = { task: { case: "batch", value: { items: [{}] } } };

test.for([
  ["cspSolve", (ending) => ({ result: { ending } })],
  ["cspCountSolutions", (ending) => ({ tally: { ending } })],
  ["cspExplainConflict", (ending) => ({ ending })],
])("a %s item that a clean shutdown stops is run again, and costs no attempt", async ([name, answer]) => {
  const endings = [Ending.STOPPED, Ending.TIME_LIMIT];
  const batch = () => [{ status: {}, response: { case: name, value: answer(endings.shift()) } }];
  const { client } = await startGateway(await newStore(), { batch }, { maxJobAttempts: 1 });
  const { states } = await watched(client, (await client.submit(BATCH_OF_ONE)).job.id);
  expect([states.at(-1), endings]).toEqual(["SUCCEEDED", []]);
});

test.for([
  [false, 14],
  [true, 0],
])(
  "on a store that is shared (%s), an item for a service that the gateway lacks ends with code %i",
  async ([isShared, code]) => {
    const statuses = [{ code: 14, reason: "NO_REPLICA", metadata: { value: "knight" } }, {}];
    const batch = () => [{ status: statuses.shift() }];
    const { client, state } = await startGateway({ ...(await newStore()), isShared }, { batch });
    state.notConfigured.knight = REPLICA_LOST;
    const { responses } = await watched(client, (await client.submit(BATCH_OF_ONE)).job.id);
    expect(responses).toMatchObject([{ status: { code } }]);
  },
);

test("tiles start over, and their files are those of the last attempt", async () => {
  const attempt = (x, text) => [
    event("header", { tiles: 1 }),
    event("placements", {
      piece: [0],
      x: [x],
      y: [0],
      turns: [0],
      confidence: [1],
      picture: [0],
      group: [0],
      id: ["=a,b"],
    }),
    event("picture", Buffer.from(text)),
  ];
  const { requests, download } = await run("rebuildTiles", { task: { case: "tiles", value: {} } }, attempt(1, "old"), [
    ...attempt(2, "new"),
    event("summary", {}),
  ]);
  expect([requests[0].options.pictureFormat, await download(FileKind.PICTURE)]).toEqual([1, "new"]);
  expect(await download(FileKind.PLACEMENTS)).toBe(
    `piece,x,y,turns,confidence,picture,group,id\n0,2,0,0,1,0,0,"'=a,b"\n`,
  );
});

/** An upgraded engine, which refuses old tokens and sends its batches in reverse. */
function upgraded(change = (batch) => batch) {
  return async function* (request) {
    if (request.resume) throw new ConflictError("RESUME_MISMATCH", "another version");
    const [header, ...rest] = await collect(reconstruction({}, undefined, 2));
    const summary = rest.pop();
    yield* [header, ...rest.toReversed().map(({ event: { value } }) => event("batch", change(value))), summary];
  };
}
const firstBatch = (request) => reconstruction(request, (offset) => offset > 0 && Promise.reject(REPLICA_LOST), 2);

test("a reconstruction survives an upgrade of the engine", async () => {
  const { responses, download } = await run("reconstruct", JIGSAW, firstBatch, upgraded(), upgraded());
  expect(outline(responses)).toEqual(["header", 0, 2, 4, 6, "summary"]);
  const rows = (await download(FileKind.PLACEMENTS)).trim().split("\n").slice(1);
  expect(rows).toEqual([0, 1, 6, 7, 4, 5, 2, 3].map((piece) => `${piece},${piece % 4},${piece >> 2},0,${piece % 4}`));
});

test("it fails, and takes nothing back, if the new engine finds another assembly", async () => {
  const other = upgraded((batch) => ({ ...batch, turns: [1, 1] }));
  expect((await run("reconstruct", JIGSAW, firstBatch, other, other)).job.error.reason).toBe("ENGINE_CHANGED");
});
