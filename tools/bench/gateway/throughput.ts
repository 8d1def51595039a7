import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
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
import { type BenchOptions, median, printTable, ROOT } from "../harness.js";
import { residentMegabytes } from "./memory.js";
import { withPair } from "./pair.js";

interface Load {
  callsPerSecond: number;
  p99Ms: number;
}

const METHOD = KnightService.method.getDistance;
const ECHO_SERVER = join(ROOT, "tools/bench/peers/gateway/echo-server.mjs");

function framed(method: DescMethod, request: Record<string, unknown>): Buffer {
  const message = toBinary(method.input, create(method.input, request));
  const prefix = Buffer.alloc(5);
  prefix.writeUInt32BE(message.length, 1);
  return Buffer.concat([prefix, message]);
}

async function h2load(address: string, body: string): Promise<Load> {
  const log = `${body}.log`;
  rmSync(log, { force: true });
  const headers = ["-H", "content-type: application/grpc", "-H", "te: trailers"];
  const { stdout } = await promisify(execFile)("h2load", [
    ...["-n", "30000", "-c", "4", "-m", "16"],
    ...headers,
    "-d",
    body,
    `--log-file=${log}`,
    `http://${address}${pathOf(METHOD)}`,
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

/** Knight distances under h2load, beside a bare grpc-js server that echoes the same requests. */
export async function throughput(options: BenchOptions): Promise<void> {
  const body = join(options.scratch, "body");
  writeFileSync(body, framed(METHOD, { source: "A1", target: "H8" }));
  const echo = spawn(process.execPath, [ECHO_SERVER, pathOf(METHOD)], { stdio: ["ignore", "pipe", "inherit"] });
  const echoAddress = `127.0.0.1:${String((await once(echo.stdout, "data"))[0]).trim()}`;
  const loads = await withPair("knight", async (...servers) => {
    const sides = [echoAddress, ...servers.map(({ address }) => address)].map((address) => ({
      address,
      rounds: [] as Load[],
    }));
    // The first round only warms up.
    for (let round = 0; round <= (options.runs ?? 3); round++)
      for (const { address, rounds } of sides) rounds.push(await h2load(address, body));
    await Promise.all(servers.map(checkAllSucceeded));
    return sides.map(({ rounds }) => rounds.slice(1));
  }).finally(() => echo.kill());
  const rates = loads.map((rounds) => median(rounds.map(({ callsPerSecond }) => callsPerSecond)));
  printTable(
    "Unary calls, 64 at once",
    ["Server", "Calls/s", "p99 ms", "Share of the echo's"],
    ["Bare grpc-js echo", "A knight's distance, direct", "The same through a gateway"].map((name, side) => [
      name,
      rates[side],
      median(loads[side].map(({ p99Ms }) => p99Ms)),
      `${Math.round((100 * rates[side]) / rates[0])}%`,
    ]),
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
