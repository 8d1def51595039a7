import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { JobService, State } from "@puzzled/api/jobs";
import { connect } from "@puzzled/rpc/client";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { hardColoring, queens } from "../support/jobs.js";
import { generatePuzzle, puzzled, scratchFolder, serve } from "./support.js";

const folder = scratchFolder();
const PATIENTLY = { timeout: 100_000, interval: 50 };
let server = {};
let puzzle = "";

beforeAll(async () => {
  const tokens = join(folder, "tokens");
  writeFileSync(tokens, "ann: ann-secret-token\nbob: bob-secret-token\n");
  [server, puzzle] = await Promise.all([serve(["--token-file", tokens]), generatePuzzle(folder, "12x9")]);
});
afterAll(() => server.stop("SIGINT"));

const remote = (args, caller = "ann") =>
  puzzled([...args, "--server", server.address, "--token", `${caller}-secret-token`], { cwd: folder });
const http = (path, init = {}) =>
  fetch(`${server.httpUrl}/v1/jobs/${path}`, {
    ...init,
    headers: { authorization: "Bearer ann-secret-token", ...init.headers },
  });
const fileIn = (name) => readFileSync(join(folder, name));

async function detached(...args) {
  const { status, stdout, stderr } = await remote([...args, "--detach"]);
  expect({ status, stdout, stderr }).toEqual({
    status: 0,
    stdout: expect.stringMatching(/^[\da-f-]{36}\n$/),
    stderr: "",
  });
  return stdout.trim();
}

async function expectSameFiles(command, picture) {
  const files = (name) => ["--out", `${name}.${picture}`, "--placements", `${name}.csv`];
  const [id] = await Promise.all([detached(...command), remote([...command, ...files("direct")])]);
  expect((await remote(["job", "watch", id, ...files("job")])).status).toBe(0);
  for (const extension of [picture, "csv"]) expect(fileIn(`job.${extension}`)).toEqual(fileIn(`direct.${extension}`));
  expect(await (await http(`${id}/placements`)).text()).toBe(String(fileIn("direct.csv")));
  const response = await http(`${id}/picture`);
  expect(response.headers.get("content-type")).toBe("image/png");
  if (picture === "png") expect(Buffer.from(await response.arrayBuffer())).toEqual(fileIn("direct.png"));
}

test("job watch and the downloads give the files of a direct call", async () => {
  await expectSameFiles(["jigsaw", "solve", puzzle], "svg");
  await expectSameFiles(["jigsaw", "solve", puzzle], "png");
  await remote(["jigsaw", "generate", "--size", "9x7", "--lost", "0.1", "--misread", "0.2", "--out", "damaged.txt"]);
  await expectSameFiles(["jigsaw", "solve", "damaged.txt", "--damaged"], "svg");
  await remote(["jigsaw", "generate", "--image", "direct.png", "--tile", "3", "--out", "tiles"]);
  await expectSameFiles(["jigsaw", "solve", "tiles"], "png");
});

test("the ids of structured pieces are a last column of the placements", async () => {
  const pieceList = { width: 1, height: 1, pieces: [{ sides: ["=", "=", "=", "="], grey: 7, id: "a,b" }] };
  const submitted = await fetch(`${server.httpUrl}/puzzled.jobs.v1.JobService/Submit`, {
    method: "POST",
    headers: { authorization: "Bearer ann-secret-token", "content-type": "application/json" },
    body: JSON.stringify({ jigsaw: { puzzle: { pieceList } } }),
  });
  const { id } = (await submitted.json()).job;
  const csv = 'piece,x,y,turns,grey,id\n0,0,0,0,7,"a,b"\n';
  expect((await remote(["job", "watch", id, "--placements", "-"])).stdout).toBe(csv);
  expect(await (await http(`${id}/placements`)).text()).toBe(csv);
});

test.for([
  ["a solution", ["csp", "queens", "8", "--threads", "1"], 0],
  ["no solution", ["csp", "queens", "3"], 1],
  ["a count", ["csp", "queens", "6", "--count"], 0],
  ["a listing", ["csp", "queens", "6", "--all", "--max-solutions", "3"], 0],
  ["an explanation", ["csp", "queens", "3", "--explain"], 1],
  ["a race", ["csp", "queens", "1", "--race", "2"], 0],
  ["FlatZinc", ["csp", "flatzinc", "-a", "model.fzn"], 0],
  ["a batch", ["gateway", "batch", "batch.jsonl"], 0],
  ["a file that cannot be read", ["jigsaw", "solve", "bad.txt"], 2],
])("job watch prints and exits as the command would, for %s", async ([, command, status]) => {
  writeFileSync(join(folder, "model.fzn"), "var 1..3: x :: output_var;\nsolve satisfy;\n");
  writeFileSync(join(folder, "batch.jsonl"), '{"knightGetDistance": {"source": "A1", "target": "H8"}}\n');
  writeFileSync(join(folder, "bad.txt"), "1 1 1\n= = ? = 0\n");
  const [direct, id] = await Promise.all([remote(command), detached(...command)]);
  const watched = await remote(["job", "watch", id]);
  expect([direct.status, watched.status, watched.stdout]).toEqual([status, status, direct.stdout]);
  if (status > 0) expect(watched.stderr).toContain(direct.stderr);
});

test("job show prints a FlatZinc job's best solution", async () => {
  writeFileSync(join(folder, "best.fzn"), "var 1..3: x :: output_var;\nsolve maximize x;\n");
  const id = await detached("csp", "flatzinc", "best.fzn");
  await remote(["job", "watch", id]);
  expect((await remote(["job", "show", id])).stdout).toMatch(/^best solution +x = 3;$/m);
});

test("a gateway keeps jobs queued while its replica refuses its token, and refuses those for a service that it lacks", async () => {
  const gateway = await serve([
    "gateway",
    "--csp",
    server.address,
    "--backend-token",
    "stale",
    "--data-dir",
    join(folder, "stale"),
  ]);
  const connection = connect(gateway.address);
  onTestFinished(() => gateway.stop("SIGKILL").then(connection.close));
  const jobs = connection.client(JobService);
  for (let count = 0; count < 6; count++) await jobs.submit(queens(8));
  const queued = { state: State.QUEUED, detail: expect.stringContaining("refused the gateway's --backend-token") };
  await vi.waitFor(async () => expect((await jobs.list({})).jobs).toMatchObject(Array(6).fill(queued)), PATIENTLY);

  const lacking = { reason: "NO_REPLICA", message: expect.stringContaining("started without") };
  await expect(jobs.submit({ task: { case: "jigsaw", value: {} } })).rejects.toMatchObject(lacking);
  const items = [{ request: { case: "knightGetDistance", value: {} } }];
  const { job } = await jobs.submit({ task: { case: "batch", value: { items } } });
  const results = [];
  for await (const { event } of jobs.watch(job)) if (event.case === "batch") results.push(event.value.status);
  expect(results).toMatchObject([lacking]);
});

test("a caller lists, shows, cancels and deletes its own jobs, and no other's", async () => {
  const id = await detached("csp", "queens", "8", "--label", "team=a=b", "--priority", "-2");
  const [listed, shown, hidden] = await Promise.all([
    remote(["job", "list", "--label", "team=a=b", "--kind", "csp"]),
    remote(["job", "show", id, "--json"]),
    remote(["job", "delete", id], "bob"),
  ]);
  expect(listed.stdout).toMatch(new RegExp(`^ID .*\\n${id}  csp .* team=a=b\\n$`));
  expect(JSON.parse(shown.stdout).job).toMatchObject({ caller: "ann", priority: -2 });
  expect(hidden).toMatchObject({ status: 2, stderr: expect.stringContaining("there is no job") });
  for (const verb of ["cancel", "delete"]) expect((await remote(["job", verb, id])).status).toBe(0);
  expect((await http(`${id}/events`)).status).toBe(404);
  expect(server.logs).toContainEqual(expect.objectContaining({ msg: "job", job: id, caller: "ann" }));
});

test("server-sent events resume at Last-Event-ID, and tell a browser when to stop", async () => {
  const submit = async () =>
    (
      await http("jigsaw?label=a=b&seed=3", {
        method: "POST",
        body: readFileSync(puzzle),
        headers: { "idempotency-key": "k" },
      })
    ).json();
  const { job } = await submit();
  expect(await submit()).toMatchObject({ existed: true, job: { id: job.id, labels: { a: "b" } } });
  const response = await fetch(`${server.httpUrl}/v1/jobs/${job.id}/events?access_token=ann-secret-token`);
  expect(response.headers.get("content-type")).toBe("text/event-stream");
  const eventsIn = (text) =>
    [...text.matchAll(/^id: (\d+)\ndata: (.*)\n\n/gm)].map(([, id, data]) => [Number(id), JSON.parse(data)]);
  const all = eventsIn(await response.text());
  expect(all.map(([id, { offset }]) => [id, offset])).toEqual(all.map((_, index) => [index, index]));
  expect([all[2][1].jigsaw.header.seed, all.at(-1)[1].change.state]).toEqual([3, "STATE_SUCCEEDED"]);
  const after = (id) => http(`${job.id}/events?offset=0`, { headers: { "last-event-id": String(id) } });
  expect(eventsIn(await (await after(2)).text())).toEqual(all.slice(3));
  expect([(await after(all.length - 1)).status, (await after("x")).status]).toEqual([204, 400]);
  expect((await fetch(`${server.httpUrl}/v1/jobs/${job.id}/events`)).status).toBe(401);
});

test.for(["csp", "race"])(
  "after SIGKILL, a %s job goes on from its best solution, and a queued one is still there",
  async (kind) => {
    async function start() {
      const running = await serve(["--workers", "1", "--data-dir", join(folder, `data-${kind}`)]);
      const connection = connect(running.address);
      onTestFinished(() => running.stop("SIGKILL").then(connection.close));
      return { running, jobs: connection.client(JobService) };
    }
    const first = await start();
    const { id } = (await first.jobs.submit(hardColoring(1000, kind))).job;
    await vi.waitFor(
      async () => expect((await first.jobs.get({ id })).bestSolution?.values).toHaveLength(200),
      PATIENTLY,
    );
    const queued = (await first.jobs.submit(queens(8))).job;
    await first.running.stop("SIGKILL");

    const { jobs } = await start();
    const resumed = { state: State.RUNNING, attempts: 2 };
    await vi.waitFor(async () => expect((await jobs.get({ id })).job).toMatchObject(resumed), PATIENTLY);
    await jobs.cancel({ id });
    const costs = [];
    for await (const { event } of jobs.watch({ id }))
      if (event.value.event?.case === "solution") costs.push(Number(event.value.event.value.verdict.cost));
    expect(costs).toEqual([...new Set(costs)].sort((a, b) => b - a));
    await vi.waitFor(async () => expect((await jobs.get(queued)).result.value?.values).toHaveLength(8), PATIENTLY);
  },
);
