// Jigsaws with distinct codes, from file to picture, each as a whole process.
//   distinct   1024×1024 beside the C++ hash table, locally and through the gateway
//   limit      1024×1024 and 2048×2048 beside a C++ program that is near the limit of one core
//   damaged    the share placed rightly and wrongly, and the time for a million pieces beside a whole puzzle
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

function compilePeer(name: string, flags: string[], { scratch }: BenchOptions): string {
  const compiler = findProgram("g++");
  if (!compiler) throw new Error("the jigsaw benchmark needs g++ for its baseline");
  const program = join(scratch, name);
  execFileSync(compiler, [...flags, "-o", program, join(ROOT, `tools/bench/peers/jigsaw/${name}.cpp`)]);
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
      { name: "C++ hash table, g++ -O2", command: [compilePeer("jigsaw_hash_table", ["-O2"], options), file, picture] },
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

function limit(options: BenchOptions): void {
  const peer = compilePeer("jigsaw_avx2", ["-O3", "-march=native"], options);
  const picture = join(options.scratch, "picture.pgm");
  const rows = [1024, 2048].map((side) => {
    const file = generate(side, 20, options);
    const contenders = [
      { name: "C++", command: [peer, file, picture] },
      { name: "puzzled", command: puzzledCommand("jigsaw", "solve", file, "--out", picture) },
    ];
    const [theirs, ours] = race(contenders, picture, options.runs ?? 7, options);
    rmSync(file);
    return [
      `${side}×${side}`,
      theirs.seconds,
      theirs.megabytes,
      ours.seconds,
      ours.megabytes,
      ours.seconds / theirs.seconds,
    ];
  });
  printTable("Jigsaw: distinct words of 20, beside AVX2", ["Size", "C++, s", "MB", "puzzled, s", "MB", "Ratio"], rows);
}

const DAMAGE_CASES = [
  "--lost 10%",
  "--strays 20%",
  "--misread 50%",
  "--lost 10% --strays 20% --misread 50%",
  "--lost 30%",
  "--lost 10% --word-length 14",
  "--lost 5% --codes 4000",
];

function damaged(options: BenchOptions): void {
  const [file, answer, placements, picture] = ["damaged.txt", "answer.csv", "found.csv", "picture.pgm"].map((name) =>
    join(options.scratch, name),
  );
  const jigsaw = (...args: (string | number)[]): Measurement =>
    measure(puzzledCommand("jigsaw", ...args), options, [0, 1]);
  function score(size: string, flags: string, seed: number): { right: number; wrong: number; truePieces: number } {
    jigsaw("generate", "--size", size, ...flags.split(" "), "--seed", seed, "--out", file, "--answer", answer);
    const { mayBeTurned } = JSON.parse(
      jigsaw("solve", file, "--damaged", "--placements", placements, "--json").stdout,
    ).damage;
    // A picture that the solver says may be turned is scored in its best turn.
    const flag = mayBeTurned ? ["--any-first-piece"] : [];
    return JSON.parse(jigsaw("check", file, placements, "--damaged", "--answer", answer, "--json", ...flag).stdout)
      .score;
  }
  const runs = options.runs ?? 5;
  const rows = DAMAGE_CASES.map((flags) => {
    const scores = Array.from({ length: runs }, (_, seed) => score("64x64", flags, seed));
    const percents = scores.map(({ right, truePieces }) => (100 * right) / truePieces);
    return [
      `\`${flags}\``,
      median(percents).toFixed(1),
      Math.min(...percents).toFixed(1),
      scores.reduce((sum, { wrong }) => sum + wrong, 0),
    ];
  });
  printTable("Jigsaw: damaged, 64×64", ["Damage", "Placed rightly, median %", "Worst %", "Placed wrongly"], rows);

  const whole = generate(1024, 24, options);
  const { right, wrong, truePieces } = score("1024x1024", "--lost 1% --misread 1%", 0);
  const rounds = Array.from({ length: runs }, () => [
    jigsaw("solve", whole, "--out", picture),
    jigsaw("solve", file, "--damaged", "--out", picture),
  ]);
  const [clean, harmed] = [0, 1].map((index) => medianOf(runs, (run) => rounds[run][index]));
  printTable(
    "Jigsaw: 1024×1024, words of 24, 1% lost and 1% misread",
    ["Whole, s", "Damaged, s", "Ratio", "MB", "Placed rightly", "Placed wrongly"],
    [
      [
        clean.seconds,
        harmed.seconds,
        harmed.seconds / clean.seconds,
        harmed.megabytes,
        `${right} of ${truePieces}`,
        wrong,
      ],
    ],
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
  if (options.wants("limit")) limit(options);
  if (options.wants("damaged")) damaged(options);
  if (options.wants("scale")) await scale(options);
}
