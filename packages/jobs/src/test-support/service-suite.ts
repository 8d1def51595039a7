import { randomBytes } from "node:crypto";
import { fromBinary } from "@bufbuild/protobuf";
import { FileKind, InputSchema, State } from "@puzzled/api/jobs";
import { collect, readMetric } from "@puzzled/rpc/testing";
import { InputError, PuzzledError } from "@puzzled/runtime";
import { expect, onTestFinished, test } from "vitest";
import { storeFull } from "../store/errors.js";
import {
  event,
  eventually,
  gate,
  intercepted,
  JIGSAW,
  outline,
  REPLICA_LOST,
  reconstruction,
  search,
  startGateway,
  untilCancelled,
  untilJob,
  watched,
} from "./gateway.js";

const WHOLE = ["header", 0, 5000, 10_000, 15_000, "summary"];
const UNAVAILABLE = new PuzzledError("UNAVAILABLE", "STORE_UNAVAILABLE", "the connection was lost");
const QUICK = { solveStream: () => [event("result", { status: 1 })] };

function upload(bytes, size, settings = {}, last = true) {
  const chunks = [];
  for (let at = 0; at < bytes.length; at += size)
    chunks.push({ chunk: { content: { case: "data", value: bytes.subarray(at, at + size) } } });
  return [settings, ...[...chunks, { last }].map((value) => ({ task: { case: "jigsaw", value } }))];
}

/** JobService over every store. `newPlace` is as for `testStore`. */
export function testService(newPlace) {
  async function fresh(context) {
    const store = await (await newPlace(context))();
    onTestFinished(() => store.records.close());
    return store;
  }

  test("live, late, stalled and returning viewers at any gateway get every event once", async (context) => {
    const store = await fresh(context);
    const halfway = gate();
    const { client } = await startGateway(store, {
      reconstruct: (request) => reconstruction(request, (offset) => offset === 10_000 && halfway.opened),
    });
    const other = await startGateway(store, {});
    other.state.isServing = false;
    const { id } = (await client.submit(JIGSAW)).job;
    const stalled = client.watch({ id })[Symbol.asyncIterator]();
    await stalled.next();
    const live = [watched(client, id), watched(other.client, id)];
    await untilJob(client, id, { state: State.RUNNING, progress: { completed: 10_000, total: 20_000 } });
    await expect(collect(client.download({ id, file: FileKind.PLACEMENTS }))).rejects.toMatchObject({
      reason: "JOB_NOT_DONE",
    });
    halfway.open();

    const [first, second] = await Promise.all(live);
    expect([first.states, outline(first.responses)]).toEqual([["QUEUED", "RUNNING", "SUCCEEDED"], WHOLE]);
    const times = (all) => all.map(({ offset, time }) => [offset, time]);
    expect(times(second.all)).toEqual(times(first.all));
    expect(times(await collect({ [Symbol.asyncIterator]: () => stalled }))).toEqual(times(first.all.slice(1)));
    for (const offset of [4, 9])
      expect(times(await collect(other.client.watch({ id, offset })))).toEqual(times(first.all.slice(offset)));
    await expect(collect(client.watch({ id, offset: 10 }))).rejects.toMatchObject({ code: "OUT_OF_RANGE" });
    expect((await other.client.get({ id })).result).toMatchObject({ case: "jigsaw", value: { placed: 20_000 } });
  });

  test("an upload reaches the solver whole, and its key finds it again however it is cut", async (context) => {
    const bytes = randomBytes(9 * 2 ** 20);
    const received = [];
    const { client } = await startGateway(await fresh(context), {
      async *reconstructUpload(requests) {
        const chunks = (await collect(requests)).flatMap(({ chunk }) => chunk?.content.value ?? []);
        received.push(Buffer.concat(chunks));
        yield* reconstruction({}, undefined, 1);
      },
    });
    const settings = { idempotencyKey: "k" };
    const twins = await Promise.all(
      [2 ** 20, 700_001].map((size) => client.submitUpload(upload(bytes, size, settings))),
    );
    const { id } = twins[0].job;
    expect([twins[1].job.id, twins[0].existed]).toEqual([id, !twins[1].existed]);
    await expect(client.submitUpload(upload(bytes.subarray(1), 2 ** 20, settings))).rejects.toMatchObject({
      reason: "IDEMPOTENCY_KEY_REUSED",
    });
    await watched(client, id);
    expect(new Set(received.map((each) => bytes.equals(each)))).toEqual(new Set([true]));
    const parts = await collect(client.download({ id, file: FileKind.INPUT }));
    const input = fromBinary(InputSchema, Buffer.concat(parts.map(({ data }) => data)));
    expect(
      bytes.equals(Buffer.concat(input.upload.flatMap(({ task }) => task.value?.chunk?.content.value ?? []))),
    ).toBe(true);
    expect((await client.list({})).jobs).toHaveLength(1);
  });

  test.for([0, 1])(
    "a solver reads a large upload as it comes, and is called again if it fails %i times",
    async (failures, context) => {
      const reading = gate();
      const sizes = [];
      const { client, state } = await startGateway(await fresh(context), {
        async *reconstructUpload(requests) {
          const call = sizes.push(0) - 1;
          for await (const { chunk } of requests) {
            reading.open();
            if (call < failures) throw REPLICA_LOST;
            sizes[call] += chunk?.content.value.length ?? 0;
          }
          yield* reconstruction({});
        },
      });
      async function* heldUp() {
        const messages = upload(Buffer.alloc(12 * 2 ** 20), 2 ** 20);
        yield* messages.slice(0, 6);
        await reading.opened;
        yield* messages.slice(6);
      }
      const { states, responses } = await watched(client, (await client.submitUpload(heldUp())).job.id);
      expect([states, outline(responses)]).toEqual([["QUEUED", "RUNNING", "SUCCEEDED"], WHOLE]);
      expect(sizes).toEqual([...Array(failures).fill(0), 12 * 2 ** 20]);
      await eventually(() => expect(state.active).toBe(0));
    },
  );

  test("an upload that is cut, or meets a full disk, leaves nothing behind", async (context) => {
    const store = await fresh(context);
    const blobs = [];
    let room = Infinity;
    const filling = intercepted(store, "blobs", ["put"], (put, id, name) =>
      blobs.push([id, name]) > room ? Promise.reject(storeFull("the disk")) : put(),
    );
    const { client } = await startGateway(filling, QUICK);
    const bytes = Buffer.alloc(9 * 2 ** 20);
    await expect(client.submitUpload(upload(bytes, 2 ** 20, {}, false))).rejects.toMatchObject({
      reason: "UPLOAD_INCOMPLETE",
    });
    room = blobs.length + 1;
    await expect(client.submitUpload(upload(bytes, 2 ** 20))).rejects.toMatchObject({
      code: "RESOURCE_EXHAUSTED",
      reason: "STORE_FULL",
    });
    expect(blobs.length).toBeGreaterThan(3);
    for (const [id, name] of blobs) {
      expect(await store.records.get(id)).toBeUndefined();
      await expect(store.blobs.get(id, name)).rejects.toMatchObject({ code: "DATA_LOSS" });
    }
  });

  test("a gateway that has lost a job cannot write to it, and the next resumes at the last stored batch", async (context) => {
    const store = await fresh(context);
    const [sent, thawed] = [gate(), gate()];
    let isFrozen = false;
    let zombieCall = { signal: { aborted: false } };
    const names = ["write", "revisions", "overdue", "queues", "claim"];
    const freezing = intercepted(store, "records", names, async (call) =>
      isFrozen ? thawed.opened.then(call) : call(),
    );
    const zombie = await startGateway(
      freezing,
      {
        reconstruct(request, call) {
          zombieCall = call;
          return reconstruction(request, (offset) =>
            offset === 5000 ? sent.opened : offset > 5000 && untilCancelled(call),
          );
        },
      },
      { jobLeaseSeconds: 1, maxJobAttempts: 99 },
    );
    const { id } = (await zombie.client.submit(JIGSAW)).job;
    await untilJob(zombie.client, id, { progress: { completed: 5000 } });
    isFrozen = true;
    zombie.state.isServing = false;
    sent.open();

    const resumes = [];
    const last = gate();
    const { client } = await startGateway(store, {
      reconstruct: (request) =>
        resumes.push(request.resume) && reconstruction(request, (offset) => offset === 15_000 && last.opened),
    });
    await untilJob(client, id, { progress: { completed: 15_000 } });
    thawed.open();
    await eventually(() => expect(zombieCall.signal.aborted).toBe(true));
    last.open();
    const { states, responses } = await watched(client, id);
    expect(resumes).toMatchObject([{ offset: 5000, token: "t" }]);
    expect([states.slice(-4), outline(responses)]).toEqual([["RUNNING", "QUEUED", "RUNNING", "SUCCEEDED"], WHOLE]);
  });

  test("writes that fail, or are made but not acknowledged, lose and double nothing", async (context) => {
    let writes = 0;
    const flaky = intercepted(await fresh(context), "records", ["write"], async (write, previous) => {
      const turn = previous ? writes++ % 3 : 2;
      if (turn === 1) await write();
      return turn === 2 ? write() : Promise.reject(UNAVAILABLE);
    });
    const { client } = await startGateway(flaky, { reconstruct: (request) => reconstruction(request) });
    const { states, responses } = await watched(client, (await client.submit(JIGSAW)).job.id);
    expect([states, outline(responses), writes >= 2]).toEqual([["QUEUED", "RUNNING", "SUCCEEDED"], WHOLE, true]);
  });

  test("a job whose events have no room says so, and goes on when there is some", async (context) => {
    let isFull = true;
    const filling = intercepted(await fresh(context), "blobs", ["put"], (put) =>
      isFull ? Promise.reject(storeFull("the disk")) : put(),
    );
    const { client, telemetry } = await startGateway(filling, { reconstruct: (request) => reconstruction(request) });
    const { id } = (await client.submit(JIGSAW)).job;
    await untilJob(client, id, { done: false, detail: expect.stringContaining("no space left") });
    expect(await readMetric(telemetry, "puzzled_job_store_up")).toBe(0);
    isFull = false;
    expect(outline((await watched(client, id)).responses)).toEqual(WHOLE);
    expect(await readMetric(telemetry, "puzzled_job_store_up")).toBe(1);
  });

  test("a job that keeps losing its worker fails and says so, and bad input fails at once", async (context) => {
    const calls = [0, 0];
    const refusal = new InputError("BAD_WORD", "found ?", { line: 7 });
    const solveStream = ({ options: { seed } }) => {
      calls[seed]++;
      throw [REPLICA_LOST, refusal][seed];
    };
    const { client } = await startGateway(await fresh(context), { solveStream }, { maxJobAttempts: 3 });
    const [killer, bad] = await Promise.all([0, 1].map(async (seed) => (await client.submit(search(seed))).job.id));
    await untilJob(client, killer, { state: State.FAILED, attempts: 3, error: { reason: "TOO_MANY_ATTEMPTS" } });
    await untilJob(client, bad, {
      error: { code: 3, reason: "BAD_WORD", message: "line 7: found ?", metadata: { line: "7" } },
    });
    expect(calls).toEqual([3, 1]);
  });

  test("a job that shares its replica with one that kills it does not fail with it", async (context) => {
    const calls = [0, 0];
    const [KILLER, BYSTANDER] = [0, 1];
    const started = [gate(), gate()];
    let running = 0;
    // Each of the first two attempts dies together with the other job's. A third is lost if the two meet again.
    const solveStream = async function* ({ options: { seed } }) {
      const attempt = calls[seed]++;
      running++;
      try {
        if (attempt < 2 && calls[1 - seed] > attempt) started[attempt].open();
        await (started[attempt]?.opened ?? new Promise((resolve) => setTimeout(resolve, 300)));
        if (attempt < 2 || seed === KILLER || running > 1) throw REPLICA_LOST;
        yield event("result", {});
      } finally {
        setImmediate(() => running--);
      }
    };
    const { client } = await startGateway(await fresh(context), { solveStream }, { maxJobAttempts: 3 });
    const bystander = (await client.submit(search(BYSTANDER))).job.id;
    const killer = (await client.submit(search(KILLER))).job.id;
    await untilJob(client, killer, { state: State.FAILED, error: { reason: "TOO_MANY_ATTEMPTS" } });
    await untilJob(client, bystander, { done: true });
    expect((await client.get({ id: bystander })).job).toMatchObject({ state: State.SUCCEEDED, attempts: 3 });
  });

  test("Cancel and Delete at one gateway stop the work at another, and only for the job's own caller", async (context) => {
    const store = await fresh(context);
    const runner = await startGateway(store, {
      solveStream: (_, call) =>
        (async function* () {
          yield await untilCancelled(call);
        })(),
    });
    const { client, as, state } = await startGateway(store, {});
    state.isServing = false;
    const [one, two] = await Promise.all([0, 1].map(async () => (await client.submit(search())).job.id));
    for (const id of [one, two]) await untilJob(client, id, { state: State.RUNNING });
    const bob = as("bob");
    for (const method of ["get", "cancel", "delete"])
      await expect(bob[method]({ id: one })).rejects.toMatchObject({ code: "NOT_FOUND" });
    for (const method of ["watch", "download"])
      await expect(collect(bob[method]({ id: one, file: FileKind.INPUT }))).rejects.toMatchObject({
        code: "NOT_FOUND",
      });
    expect((await bob.list({})).jobs).toEqual([]);

    const viewer = expect(watched(runner.client, two)).rejects.toMatchObject({ code: "NOT_FOUND" });
    expect((await client.cancel({ id: one })).job).toMatchObject({ state: State.CANCELLED, done: true });
    await client.delete({ id: two });
    await viewer;
    await eventually(() => expect(runner.state.active).toBe(0));
    await client.cancel({ id: one });
    expect((await watched(client, one)).states).toEqual(["QUEUED", "RUNNING", "CANCELLED"]);
    expect((await client.list({})).jobs.map(({ id }) => id)).toEqual([one]);
  });

  test("a backlog waits in the store, says so, and holds up neither another caller nor a higher priority", async (context) => {
    const started = [];
    const release = gate();
    async function* solveStream({ options: { seed } }) {
      if (started.push(seed) === 1) await release.opened;
      yield event("result", { status: 1 });
    }
    const { client, as, telemetry } = await startGateway(
      await fresh(context),
      { solveStream },
      { workers: 1, maxCallerJobs: 4 },
    );
    await untilJob(client, (await client.submit(search(1))).job.id, { state: State.RUNNING });
    const waiting = [];
    for (const [seed, priority] of [
      [2, 0],
      [3, 0],
      [4, 1],
    ])
      waiting.push((await client.submit({ ...search(seed), priority })).job);
    await expect(client.submit(search())).rejects.toMatchObject({
      reason: "QUOTA_EXCEEDED",
      facts: { limit: "--max-caller-jobs" },
    });
    await watched(as("bob"), (await as("bob").submit(search(9))).job.id);
    expect((await client.get(waiting[0])).job).toMatchObject({ state: State.QUEUED, detail: "waiting for a worker" });
    await eventually(async () => expect(await readMetric(telemetry, "puzzled_job_queue_depth")).toBe(3));
    expect(await readMetric(telemetry, "puzzled_job_oldest_wait_seconds")).toBeGreaterThan(0);
    release.open();
    for (const { id } of waiting) await watched(client, id);
    expect(started).toEqual([1, 9, 4, 2, 3]);
    expect(await readMetric(telemetry, "puzzled_jobs_total", { caller: "ann", state: "SUCCEEDED" })).toBe(4);
  });

  test("jobs that were claimed ahead go back to the queue once a long one holds them up", async (context) => {
    const store = await fresh(context);
    const started = [];
    async function* solveStream({ options: { seed } }, call) {
      if (seed > 0 && started.push(seed)) await untilCancelled(call);
      yield event("result", { status: 1 });
    }
    const { client, state } = await startGateway(store, { solveStream }, { workers: 1 });
    state.isServing = false;
    const ids = [];
    for (const seed of [...Array(12).fill(0), 1, 2, 2]) ids.push((await client.submit(search(seed))).job.id);
    state.isServing = true;
    await eventually(async () => expect([started, await store.records.queues()]).toMatchObject([[1], [{ held: 1 }]]));
    await client.submit({ ...search(3), priority: 1 });
    await client.cancel({ id: ids[12] });
    await eventually(() => expect(started).toEqual([1, 3]));
  });

  test("stored bytes keep to their quotas, and expiry frees them", async (context) => {
    const store = await fresh(context);
    const limits = { maxCallerStoredBytes: 100_000, maxStoredBytes: 150_000, jobRetentionSeconds: 0.01 };
    const handlers = { reconstruct: (request) => reconstruction(request, undefined, 1) };
    const { client, as, state } = await startGateway(store, handlers, limits);
    state.isServing = false;
    const sized = (bytes) => ({
      task: { case: "jigsaw", value: { puzzle: { source: { case: "file", value: Buffer.alloc(bytes) } } } },
    });
    await expect(client.submit(sized(100_001))).rejects.toMatchObject({ reason: "LIMIT_EXCEEDED" });
    const outcomes = await Promise.allSettled([1, 2, 3, 4, 5].map(() => client.submit(sized(45_000))));
    expect(outcomes.flatMap(({ reason }) => reason?.facts.limit ?? [])).toEqual(
      Array(3).fill("--max-caller-stored-bytes"),
    );
    await expect(as("bob").submit(sized(70_000))).rejects.toMatchObject({ facts: { limit: "--max-stored-bytes" } });
    state.isServing = true;
    await eventually(async () => expect((await store.records.usage()).get("ann")).toBe(0));
    expect((await client.list({})).jobs).toEqual([]);
  });

  test("a job whose events pass the quota fails and says so", async (context) => {
    const { client } = await startGateway(
      await fresh(context),
      { reconstruct: (request) => reconstruction(request) },
      { maxCallerStoredBytes: 70_000 },
    );
    await untilJob(client, (await client.submit(JIGSAW)).job.id, {
      state: State.FAILED,
      error: { reason: "QUOTA_EXCEEDED" },
    });
  });

  test("pages cover every job once, and bad requests name their field", async (context) => {
    const { client } = await startGateway(await fresh(context), QUICK);
    const ids = [];
    for (let count = 0; count < 4; count++) ids.unshift((await client.submit(search())).job.id);
    const first = await client.list({ pageSize: 2 });
    const second = await client.list({ pageSize: 2, pageToken: first.nextPageToken });
    expect([[...first.jobs, ...second.jobs].map(({ id }) => id), second.nextPageToken]).toEqual([ids, ""]);
    const refusals = [
      [() => client.list({ pageToken: "x" }), "pageToken"],
      [() => client.list({ state: 77 }), "state"],
      [() => client.get({}), "id"],
      [() => client.get({ id: "../x" }), "id"],
      [() => client.submit({}), "task"],
      [() => client.submit({ ...search(), labels: { "a=b": "" } }), "labels"],
      [() => client.submit({ ...search(), idempotencyKey: "k".repeat(257) }), "idempotencyKey"],
      [() => client.submitUpload([JIGSAW, { task: { case: "tiles", value: {} } }]), "task"],
      [() => collect(client.download({ id: ids[0] })), "file"],
    ];
    for (const [call, field] of refusals) await expect(call()).rejects.toMatchObject({ facts: { field } });
  });
}
