import { create } from "@bufbuild/protobuf";
import { timestampNow } from "@bufbuild/protobuf/wkt";
import { StoredRecordSchema } from "@puzzled/api/gen/jobstore/v1/record";
import { JobSchema, JobService, Kind, State } from "@puzzled/api/jobs";
import { connect } from "@puzzled/rpc/client";
import { resolveLimits } from "@puzzled/runtime";
import { v7 as timeOrderedUuid } from "uuid";
import { JOB_LIMITS, openStore } from "../../../packages/jobs/src/index.js";
import { Revision } from "../../../packages/jobs/src/lifecycle/revision.js";
import { queens } from "../../support/jobs.js";
import type { Postgres } from "../../support/stores.js";
import { median, printTable, serve } from "../harness.js";
import type { StoreKind } from "./stores.js";

const CLIENTS = 32;
const WARM_UP_MS = 10_000;
const MEASURED_MS = 8000;
const STORED_JOBS = 100_000;
/** Stored jobs come in groups of this many that are alike. In PostgreSQL, one of each is written and then copied. */
const COPIES = 100;

/** Each client submits 8-queens, watches it to its end, and submits the next. */
export async function throughput(stores: StoreKind[]): Promise<void> {
  const rows = [];
  for (const store of stores) {
    const replica = await serve(["csp"], {}, { keepLogs: false });
    const gateway = await serve(["gateway", "--csp", replica.address], await store.create(), { keepLogs: false });
    const connection = connect(gateway.address);
    const jobs = connection.client(JobService);
    const start = performance.now() + WARM_UP_MS;
    const times: number[] = [];
    async function client(): Promise<void> {
      while (performance.now() < start + MEASURED_MS) {
        const submitted = performance.now();
        let values: number[] = [];
        for await (const { event } of jobs.watch({ id: (await jobs.submit(queens(8))).job?.id }))
          if (event.case === "csp" && event.value.event.case === "result") values = event.value.event.value.values;
        if (new Set(values).size !== 8) throw new Error("a job ended without its solution");
        const ended = performance.now();
        if (ended > start && ended < start + MEASURED_MS) times.push(ended - submitted);
      }
    }
    await Promise.all(Array.from({ length: CLIENTS }, client));
    rows.push([store.name, (1000 * times.length) / MEASURED_MS, median(times)]);
    connection.close();
    await Promise.all([gateway, replica].map((server) => server.stop("SIGINT")));
  }
  printTable(`Small jobs, from ${CLIENTS} clients`, ["Store", "Jobs a second", "Median, submit to end (ms)"], rows);
}

/** Makes 99 copies of each job and its labels, under ids that sort beside it. */
const MULTIPLY = `
  CREATE TEMPORARY TABLE copies AS
    SELECT id AS original, (left(id::text, 30) || lpad(to_hex(copy), 6, '0'))::uuid AS copy
    FROM puzzled.jobs, generate_series(1, ${COPIES - 1}) AS copy;
  INSERT INTO puzzled.jobs
    SELECT copy, revision, caller, service, kind, phase, state, idempotency_key, queued_at, due_at, record
    FROM puzzled.jobs JOIN copies ON id = original;
  INSERT INTO puzzled.labels SELECT term, copy FROM puzzled.labels JOIN copies ON job = original;
  ANALYZE`;

/** Writes finished jobs straight to the store, since running them would take a quarter of an hour. */
async function fill(env: NodeJS.ProcessEnv, postgres: Postgres | undefined): Promise<string[]> {
  const url = env.PUZZLED_DATABASE_URL;
  const copies = url ? COPIES : 1;
  const { records } = await openStore({ dataDir: env.PUZZLED_DATA_DIR ?? "", databaseUrl: env.PUZZLED_DATABASE_URL });
  const limits = resolveLimits(JOB_LIMITS);
  const ids = Array.from({ length: STORED_JOBS / copies }, () => timeOrderedUuid());
  const unwritten = ids.entries();
  async function writer(): Promise<void> {
    for (const [index, id] of unwritten) {
      const group = Math.floor((index * copies) / COPIES);
      const labels = { order: String(group), team: `t${group % 10}` };
      const job = create(JobSchema, { id, caller: "anonymous", kind: Kind.CSP, labels, createTime: timestampNow() });
      const state = group === 0 ? State.FAILED : State.SUCCEEDED;
      const { next, segments } = new Revision({ ...create(StoredRecordSchema), job }).finish(state, limits);
      await records.write(undefined, next, segments);
    }
  }
  await Promise.all(Array.from({ length: 64 }, writer));
  await records.close();
  if (url) await postgres?.psql(url, "-c", MULTIPLY);
  return ids;
}

export async function listing(stores: StoreKind[], postgres: Postgres | undefined): Promise<void> {
  const rows = [];
  for (const store of stores) {
    const env = await store.create();
    const ids = await fill(env, postgres);
    const gateway = await serve(["gateway"], env);
    const connection = connect(gateway.address);
    const queries: [request: object, expected: number][] = [
      [{}, 50],
      [{ pageToken: ids[ids.length / 1000] }, 50],
      [{ state: State.FAILED }, 50],
      [{ labels: { order: "7" } }, 50],
      [{ state: State.FAILED, labels: { team: "t1" } }, 0],
    ];
    const row: (string | number)[] = [store.name];
    for (const [request, expected] of queries) {
      const times = [];
      for (let run = 0; run < 21; run++) {
        const start = performance.now();
        const { jobs } = await connection.client(JobService).list(request);
        times.push(performance.now() - start);
        if (jobs.length !== expected) throw new Error(`${JSON.stringify(request)} listed ${jobs.length} jobs`);
      }
      row.push(median(times));
    }
    rows.push(row);
    connection.close();
    await gateway.stop("SIGINT");
  }
  const header = [
    "Store",
    "First page",
    "A page near the end",
    "A rare state",
    "A rare label",
    "Two filters, no match",
  ];
  printTable(`Listing with ${STORED_JOBS} jobs stored (ms)`, header, rows);
}
