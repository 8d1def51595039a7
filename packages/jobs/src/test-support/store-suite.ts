import { randomBytes } from "node:crypto";
import { create } from "@bufbuild/protobuf";
import { StoredRecordSchema } from "@puzzled/api/gen/jobstore/v1/record";
import { JobSchema, Kind, State } from "@puzzled/api/jobs";
import { Random, resolveLimits } from "@puzzled/runtime";
import { v7 } from "uuid";
import { expect, onTestFinished, test, vi } from "vitest";
import { Revision } from "../lifecycle/revision.js";
import { JOB_LIMITS } from "../limits.js";
import { encodeRecord, Log, Phase } from "../store/record.js";
import { pack } from "../store/segments.js";

const LIMITS = resolveLimits(JOB_LIMITS);
const PATIENTLY = { timeout: 60_000 };

function queued(job = {}) {
  const blank = {
    ...create(StoredRecordSchema),
    job: create(JobSchema, { id: v7(), caller: "ann", kind: Kind.CSP, ...job }),
  };
  return new Revision(blank)
    .set({}, { createTime: { $typeName: "google.protobuf.Timestamp", seconds: 1n, nanos: 0 } })
    .enqueue("");
}

function write(records, { base, next, segments }) {
  return records.write(base.revision > 0 ? base : undefined, next, segments);
}

async function stored(records, revision) {
  expect(await write(records, revision)).toBe(true);
  return revision.next;
}

function claim(records, changes = {}, leaseSeconds = 1000) {
  const hold = (record) => new Revision(record).set({ phase: Phase.HELD, leaseSeconds }).next;
  return records.claim({ caller: "ann", service: "csp", count: 1, maxHeld: 1000, hold, ...changes });
}

const idsOf = (records) => records.map(({ job }) => job.id);

/** What every store must do. `newPlace` makes an empty location, and returns the way to open a store there. */
export function testStore(newPlace) {
  async function fresh(context) {
    const openAgain = await newPlace(context);
    let store = await openAgain();
    onTestFinished(() => store.records.close());
    async function reopen() {
      await store.records.close();
      store = await openAgain();
      return store;
    }
    return { ...store, reopen };
  }

  test("a write replaces only the revision that it names", async (context) => {
    const { records } = await fresh(context);
    expect(await records.get(v7())).toBeUndefined();
    const first = queued();
    await stored(records, first);
    expect(await write(records, first)).toBe(false);
    const [held] = await claim(records);
    const rivals = Array.from({ length: 8 }, (_, index) =>
      new Revision(held).append([pack(Log.EVENTS, 1, [Buffer.from([index])], "").segment]),
    );
    const outcomes = await Promise.all(rivals.map((rival) => write(records, rival)));
    expect(outcomes.filter(Boolean)).toHaveLength(1);
    const winner = rivals[outcomes.indexOf(true)];
    expect(encodeRecord(await records.get(held.job.id))).toEqual(encodeRecord(winner.next));
    expect((await records.segments(held.job.id, Log.EVENTS, 1, 10)).map(({ checksum }) => checksum)).toEqual([
      winner.segments[0].checksum,
    ]);
    expect(await records.usage()).toEqual(new Map([["ann", Number(winner.next.job.storedBytes)]]));
    expect(await records.revisions([held.job.id, v7()])).toEqual(new Map([[held.job.id, 3]]));
  });

  test("one job at a time holds a caller's idempotency key", async (context) => {
    const { records } = await fresh(context);
    const idempotencyKey = "'; \0 ключ";
    const rivals = Array.from({ length: 6 }, () => queued({ idempotencyKey }));
    const outcomes = await Promise.all(rivals.map((rival) => write(records, rival)));
    expect(outcomes.filter(Boolean)).toHaveLength(1);
    const holder = rivals[outcomes.indexOf(true)].next;
    expect((await records.findByKey("ann", idempotencyKey)).job.id).toBe(holder.job.id);
    expect(await records.queues()).toMatchObject([{ waiting: 1 }]);
    await stored(records, queued({ idempotencyKey, caller: "bob" }));
    await stored(records, new Revision(holder).delete());
    expect(await records.findByKey("ann", idempotencyKey)).toBeUndefined();
    await stored(records, queued({ idempotencyKey }));
  });

  test("claims go by priority and then by age, and a job that comes back keeps its place", async (context) => {
    const { records } = await fresh(context);
    const jobs = [];
    for (const priority of [0, -(2 ** 31), 7, 0, 0, 2 ** 31 - 1])
      jobs.push(await stored(records, queued({ priority })));
    await stored(records, queued({ caller: "bob", priority: 9 }));
    await stored(records, queued({ kind: Kind.TILES, priority: 9 }));
    await stored(records, new Revision(jobs[3]).finish(State.CANCELLED, LIMITS));
    const three = await claim(records, { count: 3 });
    expect(idsOf(three)).toEqual(idsOf([jobs[5], jobs[2], jobs[0]]));
    await stored(records, new Revision(three[2]).enqueue(""));
    const rest = [...(await claim(records)), ...(await claim(records, { count: 9 }))];
    expect(idsOf(rest)).toEqual(idsOf([jobs[0], jobs[4], jobs[1]]));
    expect(await records.queues("bob")).toEqual([
      { caller: "bob", service: "csp", waiting: 1, held: 0, running: 0, oldestSince: expect.any(Number) },
    ]);
  });

  test("claims made at once share no job, and together keep to the caller's limit", async (context) => {
    const { records } = await fresh(context);
    await Promise.all(
      Array.from({ length: 30 }, (_, index) => stored(records, queued({ kind: index % 2 ? Kind.CSP : Kind.JIGSAW }))),
    );
    const claims = Array.from({ length: 8 }, (_, index) =>
      claim(records, { service: index % 2 ? "csp" : "jigsaw", count: 4, maxHeld: 21 }),
    );
    const claimed = idsOf((await Promise.all(claims)).flat());
    expect([claimed.length, new Set(claimed).size]).toEqual([21, 21]);
  });

  test("every filter and page gives what a scan of all the jobs gives", async (context) => {
    const { records } = await fresh(context);
    const random = new Random(1);
    const pick = (choices) => choices[random.below(choices.length)];
    const labels = () =>
      Object.fromEntries(["a", "b", "c"].filter(() => pick([0, 1])).map((key) => [key, pick(["", "%\0"])]));
    const revisions = Array.from({ length: 90 }, () =>
      queued({ caller: pick(["ann", "ann", "bob"]), kind: pick([Kind.CSP, Kind.JIGSAW]), labels: labels() }),
    );
    const all = await Promise.all(
      revisions.map(async (revision, index) => {
        const next = new Revision(await stored(records, revision));
        if (index % 3 === 0) return revision.next;
        return stored(records, index % 7 === 0 ? next.delete() : next.finish(State.FAILED, LIMITS));
      }),
    );
    let matches = 0;
    for (let trial = 0; trial < 80; trial++) {
      const filter = {
        caller: pick(["ann", "bob"]),
        state: pick([0, State.QUEUED, State.FAILED]),
        kind: pick([0, Kind.CSP]),
        labels: labels(),
        before: pick([undefined, pick(all).job.id]),
      };
      const expected = all
        .toReversed()
        .filter(
          ({ job, phase }) =>
            phase !== Phase.DELETING &&
            job.caller === filter.caller &&
            (!filter.state || job.state === filter.state) &&
            (!filter.kind || job.kind === filter.kind) &&
            (!filter.before || job.id < filter.before) &&
            Object.entries(filter.labels).every(([key, value]) => job.labels[key] === value),
        );
      expect(idsOf(await records.list(filter, 5))).toEqual(idsOf(expected.slice(0, 5)));
      matches += expected.length;
    }
    expect(matches).toBeGreaterThan(100);
  });

  test("segments are found from any offset, survive a restart, and go with their job", async (context) => {
    const { records, reopen } = await fresh(context);
    const run = (log, offset, count) => pack(log, offset, Array(count).fill(Buffer.from("x")), "").segment;
    const record = await stored(
      records,
      queued().append([run(Log.INPUT, 0, 2), run(Log.EVENTS, 1, 3), run(Log.EVENTS, 4, 20)]),
    );
    const { id } = record.job;
    const again = (await reopen()).records;
    const offsets = async (log, offset, limit = 9) =>
      (await again.segments(id, log, offset, limit)).map(({ offset }) => offset);
    expect(await offsets(Log.EVENTS, 0, 2)).toEqual([0, 1]);
    expect(await offsets(Log.EVENTS, 3)).toEqual([1, 4]);
    expect(await offsets(Log.EVENTS, 4)).toEqual([4]);
    expect(await offsets(Log.EVENTS, 24)).toEqual([]);
    expect(await again.usage()).toEqual(new Map([["ann", Number(record.job.storedBytes)]]));
    await again.remove(id);
    expect(await offsets(Log.INPUT, 0)).toEqual([0]);
    await stored(again, new Revision(record).delete());
    await again.remove(id);
    expect([await again.get(id), await offsets(Log.INPUT, 0), await claim(again)]).toEqual([undefined, [], []]);
    expect(await again.usage()).toEqual(new Map([["ann", 0]]));
  });

  test("lapsed leases, expired jobs and deletions are overdue, and nothing else", async (context) => {
    const { records } = await fresh(context);
    const [expired, kept, deleted] = await Promise.all([1, 2, 3, 4, 5, 6].map(() => stored(records, queued())));
    await stored(records, new Revision(expired).finish(State.FAILED, { jobRetentionSeconds: 0.01 }));
    await stored(records, new Revision(kept).finish(State.FAILED, LIMITS));
    await stored(records, new Revision(deleted).delete());
    const [lapsed] = await claim(records, {}, 0.01);
    await claim(records);
    const expected = idsOf([expired, deleted, lapsed]).sort();
    await vi.waitFor(async () => expect(idsOf(await records.overdue(9)).sort()).toEqual(expected), PATIENTLY);
  });

  test("a sound store passes its check, and keeps the first marker that it is given", async (context) => {
    const { records, check } = await fresh(context);
    await check();
    const [first, second] = [crypto.randomUUID(), crypto.randomUUID()];
    expect([await records.marker(), await records.marker(first), await records.marker(second)]).toEqual([
      undefined,
      first,
      first,
    ]);
    await expect(check()).rejects.toMatchObject({ code: "UNAVAILABLE" });
  });

  test("blobs come back as they were put, and are removed by job", async (context) => {
    const { blobs } = await fresh(context);
    const [one, other, bytes] = [v7(), v7(), randomBytes(100_000)];
    await blobs.removeAll(one);
    await Promise.all([blobs.put(one, "a", bytes), blobs.put(one, "b", bytes), blobs.put(other, "a", bytes)]);
    await blobs.removeAll(one);
    expect(bytes.equals(await blobs.get(other, "a"))).toBe(true);
    for (const name of ["a", "b"])
      await expect(blobs.get(one, name)).rejects.toMatchObject({ reason: "STORE_DAMAGED" });
  });
}
