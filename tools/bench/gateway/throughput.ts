import { execFile } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { create, type DescMethod, toBinary } from "@bufbuild/protobuf";
import { JigsawService } from "@puzzled/api/jigsaw";
import { KnightService } from "@puzzled/api/knight";
import { connect } from "@puzzled/rpc/client";
import { pathOf } from "@puzzled/rpc/service";
import type { RunningServer } from "../../support/puzzled.js";
import { type BenchOptions, measure, median, printTable, puzzledCommand, serve } from "../harness.js";
import { residentMegabytes } from "./memory.js";

interface Load {
  callsPerSecond: number;
  p99Ms: number;
}

interface Case {
  name: string;
  service: "jigsaw" | "knight";
  method: DescMethod;
  /** The messages of one call. */
  requests(): Record<string, unknown>[];
  /** How much load h2load makes. */
  flags: string[];
}

function framed(method: DescMethod, request: Record<string, unknown>): Buffer {
  const message = toBinary(method.input, create(method.input, request));
  const prefix = Buffer.alloc(5);
  prefix.writeUInt32BE(message.length, 1);
  return Buffer.concat([prefix, message]);
}

async function h2load({ address }: RunningServer, { method, flags }: Case, body: string): Promise<Load> {
  const log = `${body}.log`;
  rmSync(log, { force: true });
  const headers = ["-H", "content-type: application/grpc", "-H", "te: trailers"];
  const { stdout } = await promisify(execFile)("h2load", [
    ...flags,
    ...headers,
    "-d",
    body,
    `--log-file=${log}`,
    `http://${address}${pathOf(method)}`,
  ]);
  const microseconds = readFileSync(log, "utf8")
    .trim()
    .split("\n")
    .map((line) => Number(line.split("\t")[2]))
    .sort((a, b) => a - b);
  return {
    callsPerSecond: Number(/([\d.]+) req\/s/.exec(stdout)?.[1]),
    p99Ms: microseconds[Math.ceil(0.99 * microseconds.length) - 1] / 1000,
  };
}

/** h2load sees only HTTP statuses, so the servers' own counts show that the calls succeeded. */
async function checkAllSucceeded(server: RunningServer): Promise<void> {
  const metrics = await (await fetch(`${server.adminUrl}/metrics`)).text();
  const codes = [...metrics.matchAll(/^puzzled_calls_total\{.*code="(\w+)"/gm)].map(([, code]) => code);
  if (codes.join() !== "OK") throw new Error(`calls ended with ${codes}`);
}

/** A service, and a gateway before it. Both log every call, as they do by default. */
async function withPair<T>(
  service: string,
  use: (direct: RunningServer, gateway: RunningServer) => Promise<T>,
): Promise<T> {
  const flags = ["--admin-port", "0"];
  const direct = await serve([service, ...flags], {}, { keepLogs: false });
  const gateway = await serve(["gateway", `--${service}`, direct.address, ...flags], {}, { keepLogs: false });
  try {
    return await use(direct, gateway);
  } finally {
    await Promise.all([direct.stop("SIGKILL"), gateway.stop("SIGKILL")]);
  }
}

export async function throughput(options: BenchOptions): Promise<void> {
  const [puzzle, body] = ["puzzle.txt", "body"].map((name) => join(options.scratch, name));
  function upload(): Record<string, unknown>[] {
    measure(puzzledCommand("jigsaw", "generate", "--size", "1024x1024", "--word-length", 20, "--out", puzzle), options);
    const file = readFileSync(puzzle);
    const chunks = Array.from({ length: Math.ceil(file.length / 2 ** 20) }, (_, index) =>
      file.subarray(index * 2 ** 20, (index + 1) * 2 ** 20),
    );
    return [...chunks.map((value) => ({ chunk: { content: { case: "data", value } } })), { last: true }];
  }
  const cases: Case[] = [
    {
      name: "Unary: a knight's distance, 64 at once",
      service: "knight",
      method: KnightService.method.getDistance,
      requests: () => [{ source: "A1", target: "H8" }],
      flags: ["-n", "30000", "-c", "4", "-m", "16"],
    },
    {
      name: "Streaming: 1024×1024, 92 MB up and a million placements down",
      service: "jigsaw",
      method: JigsawService.method.reconstructUpload,
      requests: upload,
      flags: ["-n", "3"],
    },
  ];
  const rows: (string | number)[][] = [];
  for (const each of cases) {
    writeFileSync(body, Buffer.concat(each.requests().map((request) => framed(each.method, request))));
    const [direct, through] = await withPair(each.service, async (...servers) => {
      const rounds: Load[][] = [];
      // The first round only warms up.
      for (let round = 0; round <= (options.runs ?? 3); round++)
        rounds.push([await h2load(servers[0], each, body), await h2load(servers[1], each, body)]);
      await Promise.all(servers.map(checkAllSucceeded));
      const medianOf = (side: number, figure: keyof Load): number =>
        median(rounds.slice(1).map((round) => round[side][figure]));
      return [0, 1].map((side) => [medianOf(side, "callsPerSecond"), medianOf(side, "p99Ms")]);
    });
    rows.push([each.name, ...direct, ...through, `${Math.round((100 * through[0]) / direct[0])}%`]);
  }
  printTable(
    "Direct and through the gateway",
    ["Call", "Direct calls/s", "p99 ms", "Gateway calls/s", "p99 ms", "Kept"],
    rows,
  );
}

export async function stalledReader(): Promise<void> {
  const row = await withPair("jigsaw", async (_, gateway) => {
    const connection = connect(gateway.address);
    const before = residentMegabytes(gateway);
    const stream = connection.client(JigsawService).generate({ recipe: { width: 4096, height: 4096, wordLength: 24 } });
    await stream[Symbol.asyncIterator]().next();
    let peak = before;
    for (let sample = 0; sample < 100; sample++)
      peak = Math.max(peak, await sleep(100).then(() => residentMegabytes(gateway)));
    connection.close();
    return [before, peak, peak - before];
  });
  printTable(
    "The gateway under a reader that stalls for 10 s on a stream of 1.7 GB",
    ["MB before", "Peak MB", "Growth"],
    [row],
  );
}
