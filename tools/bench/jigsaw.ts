// Jigsaws with distinct codes, from file to picture, each as a whole process.
//   distinct   1024×1024 beside the C++ hash table, locally and through the gateway
//   scale      growing sizes; with --full, up to 4096×4096, locally and through the gateway
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import {
  type BenchOptions,
  findProgram,
  type Measurement,
  measure,
  median,
  medianOf,
  printTable,
  puzzledCommand,
  ROOT,
  serve,
} from "./harness.js";

interface Contender {
  name: string;
  command: string[];
}

function generate(side: number, wordLength: number, options: BenchOptions): string {
  const file = join(options.scratch, `${side}.txt`);
  measure(
    puzzledCommand("jigsaw", "generate", "--size", `${side}x${side}`, "--word-length", wordLength, "--out", file),
    options,
  );
  return file;
}

function compileBaseline({ scratch }: BenchOptions): string {
  const compiler = findProgram("g++");
  if (!compiler) throw new Error("the jigsaw benchmark needs g++ for its baseline");
  const program = join(scratch, "baseline");
  execFileSync(compiler, ["-O2", "-o", program, join(ROOT, "tools/bench/peers/jigsaw/jigsaw_hash_table.cpp")]);
  return program;
}

/** Seconds from the start of the process to the first row of its placements. */
async function timeToFirstPiece(file: string, ...flags: string[]): Promise<number> {
  const [program, ...args] = puzzledCommand("jigsaw", "solve", file, "--placements", "-", ...flags);
  const start = performance.now();
  const child = spawn(program, args, { stdio: ["ignore", "pipe", "inherit"] });
  const closed = once(child, "close");
  let text = "";
  for await (const chunk of child.stdout) {
    text += chunk;
    if (text.split("\n", 3).length === 3) break;
  }
  const seconds = (performance.now() - start) / 1000;
  await closed;
  if (!text.includes("\n0,0,0,")) throw new Error(`no first piece came from ${file}`);
  return seconds;
}

async function medianTimeToFirstPiece(runs: number, file: string, ...flags: string[]): Promise<number> {
  const times: number[] = [];
  for (let run = 0; run < runs; run++) times.push(await timeToFirstPiece(file, ...flags));
  return median(times);
}

/** The most memory that a running process has held. Linux only. */
function peakMegabytes(pid: number | undefined): number {
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024;
}

/** A jigsaw service behind a gateway, each in its own process, for as long as `use` runs. */
async function withGateway<T>(use: (address: string, servicePid: number | undefined) => Promise<T>): Promise<T> {
  const service = await serve(["jigsaw"]);
  try {
    const gateway = await serve(["gateway", "--jigsaw", service.address]);
    return await use(gateway.address, service.process.pid).finally(() => gateway.stop());
  } finally {
    await service.stop();
  }
}

/** Runs them in turn, so that a busy spell slows them all, and checks that they draw the same picture. */
function race(contenders: Contender[], picture: string, runs: number, options: BenchOptions): Measurement[] {
  let expected: Buffer | undefined;
  const rounds = Array.from({ length: runs }, () =>
    contenders.map(({ name, command }) => {
      const measurement = measure(command, options);
      expected ??= readFileSync(picture);
      if (!expected.equals(readFileSync(picture))) throw new Error(`${name} drew another picture`);
      rmSync(picture);
      return measurement;
    }),
  );
  return contenders.map((_, index) => medianOf(runs, (run) => rounds[run][index]));
}

async function distinct(options: BenchOptions): Promise<void> {
  const runs = options.runs ?? 5;
  const file = generate(1024, 20, options);
  const picture = join(options.scratch, "picture.pgm");
  const solve = puzzledCommand("jigsaw", "solve", file, "--out", picture);
  const rows = await withGateway(async (address) => {
    const contenders = [
      { name: "C++ hash table, g++ -O2", command: [compileBaseline(options), file, picture] },
      { name: "puzzled", command: solve },
      { name: "puzzled --server, through the gateway", command: [...solve, "--server", address] },
    ];
    const results = race(contenders, picture, runs, options);
    const firsts = [
      "",
      await medianTimeToFirstPiece(runs, file),
      await medianTimeToFirstPiece(runs, file, "--server", address),
    ];
    return results.map(({ seconds, megabytes }, at) => [
      contenders[at].name,
      seconds,
      results[0].seconds / seconds,
      megabytes,
      firsts[at],
    ]);
  });
  printTable(
    "Jigsaw: 1024×1024, distinct words of 20",
    ["Program", "Seconds", "Times as fast", "MB", "First piece, s"],
    rows,
  );
}

async function scale(options: BenchOptions): Promise<void> {
  const runs = options.runs ?? 3;
  const picture = join(options.scratch, "picture.pgm");
  const rows: (string | number)[][] = [];
  // Up to 3238, each has ten times the pieces of the one before.
  for (const side of options.full ? [324, 1024, 3238, 4096] : [324, 1024]) {
    const file = generate(side, 24, options);
    const solve = puzzledCommand("jigsaw", "solve", file, "--out", picture);
    await withGateway(async (address, servicePid) => {
      const contenders = [
        { name: "local", command: solve },
        { name: "remote", command: [...solve, "--server", address] },
      ];
      const [local, remote] = race(contenders, picture, runs, options);
      const localFirst = await medianTimeToFirstPiece(runs, file);
      const remoteFirst = await medianTimeToFirstPiece(runs, file, "--server", address);
      rows.push([
        `${side}×${side}`,
        local.seconds,
        localFirst,
        local.megabytes,
        remote.seconds,
        remoteFirst,
        peakMegabytes(servicePid),
      ]);
    });
    rmSync(file);
  }
  const header = [
    "Size",
    "Local, s",
    "First piece, s",
    "MB",
    "Through the gateway, s",
    "First piece, s",
    "Service, MB",
  ];
  printTable("Jigsaw: growing sizes, distinct words of 24", header, rows);
}

export async function run(options: BenchOptions): Promise<void> {
  if (options.wants("distinct")) await distinct(options);
  if (options.wants("scale")) await scale(options);
}
