import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { makeCertificate } from "../../support/certificate.js";
import { startDelayingProxy } from "../../support/delaying-proxy.js";
import { type BenchOptions, findPython, measure, median, printTable, puzzledCommand, ROOT, serve } from "../harness.js";
import { peakMegabytes } from "./memory.js";
import { withPair } from "./pair.js";

const run = promisify(execFile);
const CLIENT = join(ROOT, "tools/bench/peers/gateway/timed-upload.py");

/** Milliseconds of round trip between the client and the gateway, and between the gateway and the service. */
const DELAYS = [
  [0, 0],
  [2, 0],
  [20, 0],
  [80, 0],
  [0, 20],
  [0, 80],
];

/** A Python client's upload through a gateway, with a delay on one hop or the other. With `usesTls`, both hops have it. */
export async function overDistance(options: BenchOptions, usesTls: boolean): Promise<void> {
  const { scratch, runs = 3 } = options;
  const python = findPython("grpc", "google.protobuf");
  if (!python) throw new Error("this benchmark needs a python3 with grpcio and protobuf");
  const protos = readdirSync(join(ROOT, "proto/puzzled/jigsaw/v1")).map((name) => `puzzled/jigsaw/v1/${name}`);
  await run("protoc", ["-I", ".", `--python_out=${scratch}`, ...protos], { cwd: join(ROOT, "proto") });
  const puzzle = join(scratch, "puzzle.txt");
  measure(puzzledCommand("jigsaw", "generate", "--size", "1024x1024", "--word-length", 20, "--out", puzzle), options);
  const tls = usesTls ? await makeCertificate(scratch) : undefined;
  const serverFlags = tls ? ["--tls-cert", tls.cert, "--tls-key", tls.key] : [];

  const rows: number[][] = [];
  for (const [frontMs, backMs] of DELAYS) {
    const service = await serve(["jigsaw", ...serverFlags], {}, { keepLogs: false });
    const back = backMs ? await startDelayingProxy(service.address, backMs) : undefined;
    const gatewayFlags = ["--jigsaw", (back ?? service).address, ...(tls ? ["--backend-ca", tls.cert] : [])];
    const gateway = await serve(["gateway", ...serverFlags, ...gatewayFlags], {}, { keepLogs: false });
    const front = frontMs ? await startDelayingProxy(gateway.address, frontMs) : undefined;
    const args = [CLIENT, (front ?? gateway).address, puzzle, ...(tls ? [tls.cert] : [])];
    const times: number[] = [];
    // The first run only warms up.
    while (times.length <= runs) times.push(Number((await run(python, args, { env: { PYTHONPATH: scratch } })).stdout));
    const seconds = median(times.slice(1));
    rows.push([
      frontMs,
      backMs,
      seconds,
      seconds / (rows[0]?.[2] ?? seconds),
      peakMegabytes(gateway),
      peakMegabytes(service),
    ]);
    for (const proxy of [front, back]) proxy?.close();
    await Promise.all([gateway.stop("SIGKILL"), service.stop("SIGKILL")]);
  }
  printTable(
    `1024×1024 from Python through the gateway, ${usesTls ? "with" : "without"} TLS`,
    ["Client to gateway, ms", "Gateway to service, ms", "Seconds", "× no delay", "Gateway MB", "Service MB"],
    rows,
  );
}

/** The command with `--server` against the same command by itself, in turns. */
export async function remoteCommand(options: BenchOptions): Promise<void> {
  const [puzzle, ...pictures] = ["puzzle.txt", "local.pgm", "remote.pgm"].map((name) => join(options.scratch, name));
  measure(puzzledCommand("jigsaw", "generate", "--size", "2048x2048", "--word-length", 20, "--out", puzzle), options);
  const rows = await withPair("jigsaw", async (service, gateway) => {
    const solve = (side: number): string[] =>
      puzzledCommand(
        "jigsaw",
        "solve",
        puzzle,
        "--out",
        pictures[side],
        ...(side ? ["--server", gateway.address] : []),
      );
    const rounds = Array.from({ length: 1 + (options.runs ?? 5) }, () =>
      [0, 1].map((side) => measure(solve(side), options)),
    ).slice(1);
    if (!readFileSync(pictures[0]).equals(readFileSync(pictures[1]))) throw new Error("the pictures differ");
    const [local, remote] = [0, 1].map((side) => ({
      seconds: median(rounds.map((round) => round[side].seconds)),
      megabytes: median(rounds.map((round) => round[side].megabytes)),
    }));
    return [
      ["Local", local.seconds, 1, local.megabytes, "", ""],
      [
        "--server",
        remote.seconds,
        remote.seconds / local.seconds,
        remote.megabytes,
        peakMegabytes(gateway),
        peakMegabytes(service),
      ],
    ];
  });
  printTable(
    "2048×2048, from a file to a picture",
    ["Command", "Seconds", "× local", "Its MB", "Gateway MB", "Service MB"],
    rows,
  );
}
