import { createHash, randomUUID } from "node:crypto";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { toBinary } from "@bufbuild/protobuf";
import { type Job, JobService, State, type WatchResponse, WatchResponseSchema } from "@puzzled/api/jobs";
import { type Client, connect } from "@puzzled/rpc/client";
import { Random, toPuzzledError } from "@puzzled/runtime";
import { hardColoring, type Submission, uploadOf } from "../../support/jobs.js";
import type { RunningServer } from "../../support/puzzled.js";
import { freePorts } from "../../support/stores.js";
import { residentMegabytes } from "../gateway/memory.js";
import { type BenchOptions, measure, median, printTable, puzzledCommand, serve } from "../harness.js";
import type { Stores } from "./stores.js";

const KILL_EVERY_MS = 5000;
const SIDE = 400;
const ITEMS = 40;
/** The longest that a job may take, kills included, before it counts as lost. */
const PATIENCE_MS = 240_000;

type Jobs = Client<typeof JobService>;

/** A kind of job, and what must be true of its events. */
interface Workload {
  submit(jobs: Jobs, idempotencyKey: string): Promise<{ job?: Job }>;
  isRight(events: WatchResponse["event"][]): boolean;
}

function isEachOnce(numbers: number[], count: number): boolean {
  return numbers.length === count && new Set(numbers).size === count && numbers.every((number) => number < count);
}

function workloadsOn(puzzle: string): Workload[] {
  const submitting = (submission: Submission) => (jobs: Jobs, idempotencyKey: string) =>
    jobs.submit({ ...submission, idempotencyKey } as Submission);
  const value = { problem: { kind: { case: "queens", value: { size: 200 } } } } as const;
  const items = Array.from({ length: ITEMS }, () => ({ request: { case: "cspSolve", value } as const }));
  return [
    {
      submit: (jobs, key) => jobs.submitUpload(uploadOf(puzzle, key)),
      isRight(events) {
        const own = events.flatMap((event) => (event.case === "jigsaw" ? [event.value.event] : []));
        const pieces = own.flatMap((event) => (event.case === "batch" ? event.value.piece : []));
        const counts = ["header", "summary"].map((name) => own.filter((event) => event.case === name).length);
        return isEachOnce(pieces, SIDE * SIDE) && counts.every((count) => count === 1);
      },
    },
    {
      submit: submitting(hardColoring(4)),
      isRight(events) {
        const own = events.flatMap((event) => (event.case === "csp" ? [event.value.event] : []));
        const costsOf = (name: "solution" | "result"): number[] =>
          own.flatMap((event) => (event.case === name ? [Number(event.value.verdict?.cost)] : []));
        const [costs, results] = [costsOf("solution"), costsOf("result")];
        const isImproving = costs.every((cost, index) => index === 0 || cost < costs[index - 1]);
        // On a busy machine the time may run out before any solution, and then the result has no cost.
        return isImproving && results.length === 1 && costs.every((cost) => results[0] <= cost);
      },
    },
    {
      submit: submitting({ task: { case: "batch", value: { items } } }),
      isRight: (events) =>
        isEachOnce(
          events.flatMap((event) => (event.case === "batch" && !event.value.status?.code ? [event.value.index] : [])),
          ITEMS,
        ),
    },
  ];
}

/** Clients that try one gateway after the other until a call gets through. */
class Clients {
  private turn = 0;

  constructor(private readonly gateways: Jobs[]) {}

  async retrying<T>(call: (jobs: Jobs) => Promise<T>): Promise<T> {
    for (const giveUpAt = Date.now() + PATIENCE_MS; ; await sleep(200)) {
      try {
        return await call(this.gateways[this.turn++ % this.gateways.length]);
      } catch (error) {
        if (toPuzzledError(error).code !== "UNAVAILABLE" || Date.now() > giveUpAt) throw error;
      }
    }
  }

  /** All of a job's events. After each lost connection, it asks from the number that it has. */
  async watch(id: string): Promise<WatchResponse[]> {
    const events: WatchResponse[] = [];
    await this.retrying(async (jobs) => {
      for await (const event of jobs.watch({ id, offset: events.length }, { timeoutMs: PATIENCE_MS }))
        events.push(event);
    });
    return events;
  }
}

/** An event in a word or two, for the report of a job that went wrong. */
function outline({ event }: WatchResponse): string {
  if (event.case === "change") return State[event.value.state];
  if (event.case === "batch") return `${event.value.index}:${event.value.status?.reason}`;
  const part = event.value && "event" in event.value ? event.value.event : undefined;
  if (part?.case === "batch") return `${part.value.offset}+${part.value.count}`;
  return part?.case === "solution" || part?.case === "result"
    ? `${part.case}:${part.value.verdict?.cost}`
    : `${part?.case}`;
}

function digestOf(events: WatchResponse[]): string {
  return events
    .reduce((hash, event) => hash.update(toBinary(WatchResponseSchema, event)), createHash("md5"))
    .digest("hex");
}

/**
 * Two gateways on PostgreSQL, and two replicas of each service. Every few seconds one of them gets
 * SIGKILL and is started again, and the database crashes once. The second gateway is killed first
 * and then spared, so that its memory can be followed. It runs for five minutes with --full.
 */
export async function chaos(options: BenchOptions, { postgres, kinds }: Stores): Promise<void> {
  if (!postgres) return console.log("The chaos run needs PostgreSQL.");
  const seconds = options.full ? 300 : 40;
  const puzzle = join(options.scratch, "chaos.txt");
  measure(puzzledCommand("jigsaw", "generate", "--size", `${SIDE}x${SIDE}`, "--out", puzzle), options);
  const store = kinds[kinds.length - 1];
  const env = await store.create();
  const ports = await freePorts(6);
  const at = (...indexes: number[]): string => indexes.map((index) => `127.0.0.1:${ports[index]}`).join(",");
  const gateway = ["gateway", "--jigsaw", at(0, 1), "--csp", at(2, 3)];
  const roles = [["jigsaw"], ["jigsaw"], ["csp"], ["csp"], gateway, gateway];
  const start = (index: number): Promise<RunningServer> =>
    serve([...roles[index], "--port", String(ports[index])], env, { keepLogs: false });
  const servers = await Promise.all(roles.map((_, index) => start(index)));
  const clients = new Clients([4, 5].map((index) => connect(at(index)).client(JobService)));
  const endAt = Date.now() + 1000 * seconds;

  const digests = new Map<string, string>();
  const faults = { unfinished: 0, wrong: 0 };
  async function work({ submit, isRight }: Workload): Promise<void> {
    while (Date.now() < endAt) {
      const key = randomUUID();
      const id = (await clients.retrying((jobs) => submit(jobs, key))).job?.id ?? "";
      const events = await clients.watch(id).catch(() => []);
      digests.set(id, digestOf(events));
      const last = events.at(-1)?.event;
      if (last?.case !== "change" || last.value.state !== State.SUCCEEDED) faults.unfinished++;
      else if (events.some(({ offset }, index) => offset !== index) || !isRight(events.map(({ event }) => event))) {
        faults.wrong++;
        console.error(`job ${id} has wrong events: ${events.map(outline).join(" ")}`);
      }
    }
  }

  const kills = { gateways: 0, replicas: 0 };
  const memory: number[] = [];
  async function destroy(): Promise<void> {
    const random = new Random(1);
    for (let victim = 5; Date.now() < endAt - KILL_EVERY_MS; victim = Math.min(4, random.below(6))) {
      await sleep(KILL_EVERY_MS);
      if (victim < 5) memory.push(residentMegabytes(servers[5]));
      await servers[victim].stop("SIGKILL");
      servers[victim] = await start(victim);
      kills[victim < 4 ? "replicas" : "gateways"]++;
    }
  }
  const crashDatabase = sleep(500 * seconds)
    .then(postgres.crash)
    .then(() => sleep(3000))
    .then(postgres.start);
  await Promise.all([...workloadsOn(puzzle).map(work), destroy(), crashDatabase]);

  const listed: Job[] = [];
  let pageToken = "";
  do {
    const page = await clients.retrying((jobs) => jobs.list({ pageToken }));
    listed.push(...page.jobs);
    pageToken = page.nextPageToken;
  } while (pageToken);
  let changed = 0;
  for (const [id, digest] of digests) changed += Number(digestOf(await clients.watch(id)) !== digest);
  await Promise.all(servers.map((server) => server.stop("SIGINT")));

  const fifths = [0, 1, 2, 3, 4].map((part) =>
    median(memory.slice(Math.floor((part * memory.length) / 5), Math.ceil(((part + 1) * memory.length) / 5))),
  );
  printTable(
    `${seconds} s of kills, on ${store.name}`,
    ["", "Count"],
    [
      ["Gateways killed", kills.gateways],
      ["Replicas killed", kills.replicas],
      ["Jobs accepted", digests.size],
      ["Jobs listed afterwards", listed.length],
      ["Jobs that were resumed", listed.filter(({ attempts }) => attempts > 1).length],
      ["Jobs that did not succeed", faults.unfinished],
      ["Jobs with an event lost or doubled", faults.wrong],
      ["Jobs whose replay differs from what was seen live", changed],
      ["The spared gateway's memory in each fifth (MB)", fifths.map(Math.round).join(", ")],
    ],
  );
  if (faults.unfinished + faults.wrong + changed > 0 || listed.length !== digests.size) process.exitCode = 1;
}
