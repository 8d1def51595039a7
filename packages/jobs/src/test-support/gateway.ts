import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { JobService, State } from "@puzzled/api/jobs";
import { clientOf, invokerOf } from "@puzzled/rpc/server";
import { collect, quietTelemetry } from "@puzzled/rpc/testing";
import { PuzzledError, resolveLimits } from "@puzzled/runtime";
import { expect, onTestFinished, vi } from "vitest";
import { JOB_LIMITS, openStore, startJobs } from "../index.js";

export const REPLICA_LOST = new PuzzledError("UNAVAILABLE", "REPLICA_LOST", "the replica was lost");

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "puzzled-jobs-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export async function embeddedPlace() {
  const dataDir = join(scratchFolder(), "data");
  return () => openStore({ dataDir });
}

/** JobService over `store`, with `handlers` standing in for the solvers. It leaves the store open. */
export async function startGateway(store, handlers, { workers = 2, ...limits } = {}) {
  const invoke = invokerOf(handlers);
  const state = { isServing: true, active: 0, notConfigured: {} };
  const solvers = {
    async *invoke(call) {
      state.active++;
      try {
        call.onStart?.();
        yield* invoke(call);
      } finally {
        state.active--;
      }
    },
    isServing: () => state.isServing,
    notConfigured: (service) => state.notConfigured[service],
    freeWorkers: () => workers - state.active,
  };
  const telemetry = await quietTelemetry();
  const jobs = startJobs({
    store,
    solvers,
    telemetry,
    limits: resolveLimits(JOB_LIMITS, { jobLeaseSeconds: 1000, ...limits }),
  });
  onTestFinished(jobs.drain);
  const as = (caller) => clientOf(JobService, (call) => jobs.route.invoke({ ...call, caller }));
  return { client: as("ann"), as, drain: jobs.drain, telemetry, state };
}

/** A view of `store` whose calls of the given names go through `around`. */
export function intercepted(store, part, names, around) {
  const target = store[part];
  const get =
    (_, name) =>
    (...args) =>
      names.includes(name) ? around(() => target[name](...args), ...args) : target[name](...args);
  return { ...store, [part]: new Proxy(target, { get }) };
}

export function eventually(check) {
  return vi.waitFor(check, { timeout: 60_000, interval: 20 });
}

export function untilJob(client, id, expected) {
  return eventually(async () => expect((await client.get({ id })).job).toMatchObject(expected));
}

/** Watches a job to its end, and checks that its offsets count up from zero. */
export async function watched(client, id) {
  const all = await collect(client.watch({ id }));
  expect(all.map(({ offset }) => offset)).toEqual(all.map((_, index) => index));
  return {
    all,
    states: all.flatMap(({ event }) => (event.case === "change" ? [State[event.value.state]] : [])),
    responses: all.flatMap(({ event }) => (event.case === "change" ? [] : [event.value])),
  };
}

/** Waits until the call is cancelled, and then fails. */
export function untilCancelled({ signal }) {
  return new Promise((_, reject) =>
    signal.aborted ? reject(signal.reason) : signal.addEventListener("abort", () => reject(signal.reason)),
  );
}

export function gate() {
  let open = () => {};
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return { open, opened };
}

export const event = (name, value) => ({ event: { case: name, value } });

export const search = (seed = 0, options = {}) => ({ task: { case: "csp", value: { options: { seed, ...options } } } });

/** A reconstruction of `4 * size` pieces in four batches, which honours `resume`. `before` is awaited before each. */
export async function* reconstruction({ resume }, before = async (_offset) => {}, size = 5000) {
  yield event("header", { width: 4, height: size, token: "t" });
  for (let offset = resume?.offset ?? 0; offset < 4 * size; offset += size) {
    await before(offset);
    const piece = Array.from({ length: size }, (_, index) => offset + index);
    const [x, y, zeros] = [piece.map((each) => each % 4), piece.map((each) => each >> 2), piece.map(() => 0)];
    yield event("batch", { offset, count: size, token: "t", piece, x, y, turns: zeros, grey: x });
  }
  yield event("summary", { outcome: 1, placed: 4 * size });
}

export const JIGSAW = { task: { case: "jigsaw", value: {} } };

export function outline(responses) {
  return responses.map(({ event }) => (event.case === "batch" ? event.value.offset : event.case));
}
