import { createReadStream, existsSync } from "node:fs";
import { join } from "node:path";
import { fromBinary } from "@bufbuild/protobuf";
import { JigsawService, type ReconstructResponse } from "@puzzled/api/jigsaw";
import { JobService, WatchRequestSchema, WatchResponseSchema } from "@puzzled/api/jobs";
import { connect } from "@puzzled/rpc/client";
import { Channel, encode } from "@puzzled/rpc/server";
import { uploadOf } from "../../support/jobs.js";
import type { RunningServer } from "../../support/puzzled.js";
import { peakMegabytes, residentMegabytes } from "../gateway/memory.js";
import { type BenchOptions, measure, median, printTable, puzzledCommand, serve } from "../harness.js";
import type { StoreKind } from "./stores.js";

const PIECES = 1024 * 1024;
const VIEWERS = 100;
const WARM_UPS = 2;

function puzzleIn(options: BenchOptions): string {
  const path = join(options.scratch, "puzzle.txt");
  if (!existsSync(path))
    measure(puzzledCommand("jigsaw", "generate", "--size", "1024x1024", "--word-length", 20, "--out", path), options);
  return path;
}

/** A gateway on a new store, before one replica in a process of its own. */
async function withGateway<T>(store: StoreKind, use: (gateway: RunningServer) => Promise<T>): Promise<T> {
  const replica = await serve(["jigsaw"]);
  const gateway = await serve(["gateway", "--jigsaw", replica.address], await store.create());
  try {
    return await use(gateway);
  } finally {
    await Promise.all([gateway, replica].map((server) => server.stop("SIGINT")));
  }
}

/** Seconds until the last placement. The stream is then read to its end. */
async function timeToLastPlacement(
  events: () => AsyncIterable<ReconstructResponse["event"] | undefined>,
): Promise<number> {
  const start = performance.now();
  let [placed, seconds] = [0, 0];
  for await (const event of events()) {
    if (event?.case !== "batch") continue;
    placed += event.value.count;
    seconds = (performance.now() - start) / 1000;
  }
  if (placed !== PIECES) throw new Error(`${placed} of ${PIECES} pieces arrived`);
  return seconds;
}

/** A job and the direct call take turns on one gateway. */
export async function latency(options: BenchOptions, stores: StoreKind[]): Promise<void> {
  const puzzle = puzzleIn(options);
  const rows = [];
  for (const store of stores) {
    const times = await withGateway(store, async ({ address }) => {
      const connection = connect(address);
      const [jigsaw, jobs] = [connection.client(JigsawService), connection.client(JobService)];
      async function* direct(): AsyncGenerator<ReconstructResponse["event"]> {
        async function* upload(): AsyncGenerator<object> {
          for await (const value of createReadStream(puzzle, { highWaterMark: 2 ** 20 }))
            yield { chunk: { content: { case: "data", value } } };
          yield { last: true };
        }
        for await (const { event } of jigsaw.reconstructUpload(upload())) yield event;
      }
      const all = { direct: [] as number[], job: [] as number[], accepted: [] as number[] };
      async function* job(): AsyncGenerator<ReconstructResponse["event"] | undefined> {
        const start = performance.now();
        const id = (await jobs.submitUpload(uploadOf(puzzle))).job?.id;
        all.accepted.push((performance.now() - start) / 1000);
        for await (const { event } of jobs.watch({ id })) yield event.case === "jigsaw" ? event.value.event : undefined;
      }
      for (let run = 0; run < WARM_UPS + (options.runs ?? 5); run++) {
        all.direct.push(await timeToLastPlacement(direct));
        all.job.push(await timeToLastPlacement(job));
      }
      connection.close();
      return [all.direct, all.accepted, all.job].map((each) => median(each.slice(WARM_UPS)));
    });
    rows.push([store.name, ...times, times[2] / times[0]]);
  }
  printTable(
    "A 1024² job, to its last placement",
    ["Store", "Direct call (s)", "Job accepted (s)", "Job (s)", "Job ÷ direct"],
    rows,
  );
}

/** A job's events, undecoded, over a connection of its own. */
async function* rawEvents(address: string, id: string): AsyncGenerator<Uint8Array> {
  const channel = new Channel(address);
  try {
    yield* channel.invoke({
      method: JobService.method.watch,
      requests: [encode(WatchRequestSchema, { id })],
      signal: new AbortController().signal,
      deadline: Infinity,
      metadata: [],
      responseHeaders: [],
      responseTrailers: [],
    });
  } finally {
    channel.close();
  }
}

/** Each viewer's events are compared with the first's, byte for byte, and those are decoded and counted. */
async function countCompleteViewers(address: string, id: string): Promise<number> {
  const first: Uint8Array[] = [];
  const counts = await Promise.all(
    Array.from({ length: VIEWERS }, async () => {
      let offset = 0;
      for await (const event of rawEvents(address, id)) {
        first[offset] ??= event;
        if (Buffer.compare(first[offset++], event) !== 0) return -1;
      }
      return offset;
    }),
  );
  const arrivals = new Uint8Array(PIECES);
  for (const { event } of first.map((bytes) => fromBinary(WatchResponseSchema, bytes)))
    if (event.case === "jigsaw" && event.value.event.case === "batch")
      for (const piece of event.value.event.value.piece) arrivals[piece]++;
  return arrivals.every((times) => times === 1) ? counts.filter((count) => count === first.length).length : 0;
}

/** The viewers join as soon as the job is accepted. The growth is from the idle gateway to its peak, upload included. */
export async function viewers(options: BenchOptions, stores: StoreKind[]): Promise<void> {
  const puzzle = puzzleIn(options);
  const rows = [];
  for (const store of stores) {
    const row = await withGateway(store, async (gateway) => {
      const connection = connect(gateway.address);
      const idle = residentMegabytes(gateway);
      const start = performance.now();
      const { job } = await connection.client(JobService).submitUpload(uploadOf(puzzle));
      const complete = await countCompleteViewers(gateway.address, job?.id ?? "");
      connection.close();
      return [complete, (performance.now() - start) / 1000, idle, peakMegabytes(gateway) - idle];
    });
    rows.push([store.name, ...row]);
  }
  printTable(
    `${VIEWERS} viewers of a 1024² job`,
    ["Store", "Got every piece once", "Seconds", "Idle gateway (MB)", "Growth (MB)"],
    rows,
  );
}
