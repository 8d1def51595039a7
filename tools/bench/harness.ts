import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PUZZLED } from "../support/puzzled.js";

export { findProgram, findPython } from "../support/programs.js";
export { PUZZLED, ROOT, serve } from "../support/puzzled.js";

/** What each benchmark's `run` is given. */
export interface BenchOptions {
  /** An empty folder, removed afterwards. */
  scratch: string;
  /** How many runs or seeds to take a median over, if the user chose. */
  runs?: number;
  /** The folder of public data (with `coloring/` and `edge-matching/`), if the user gave one. */
  data?: string;
  /** Whether to include the cases that take minutes or gigabytes. */
  full: boolean;
  /** Whether the user asked for the case of this name, or for all. */
  wants(name: string): boolean;
}

export interface Measurement {
  seconds: number;
  /** Peak resident memory. */
  megabytes: number;
  status: number | null;
  stdout: string;
  stderr: string;
}

/** The command line that runs the built `puzzled`. */
export function puzzledCommand(...args: (string | number)[]): string[] {
  return [process.execPath, PUZZLED, ...args.map(String)];
}

/** Times a whole process. Its peak memory comes from GNU time. */
export function measure(command: string[], { scratch }: BenchOptions, allowedStatuses: number[] = [0]): Measurement {
  const report = join(scratch, "time.txt");
  const start = performance.now();
  const { status, stdout, stderr, error } = spawnSync("time", ["-f", "%M", "-o", report, ...command], {
    encoding: "utf8",
    maxBuffer: 2 ** 29,
  });
  const seconds = (performance.now() - start) / 1000;
  if (error) throw new Error(`could not run GNU time: ${error.message}`);
  if (!allowedStatuses.includes(status ?? -1)) throw new Error(`${command.join(" ")} ended with ${status}: ${stderr}`);
  const kilobytes = Number(readFileSync(report, "utf8").trim().split("\n").at(-1));
  return { seconds, megabytes: kilobytes / 1024, status, stdout, stderr };
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** The last of `runs` measurements, with the median time and memory of them all. */
export function medianOf(runs: number, take: (run: number) => Measurement): Measurement {
  const all = Array.from({ length: runs }, (_, run) => take(run));
  return {
    ...all[runs - 1],
    seconds: median(all.map((m) => m.seconds)),
    megabytes: median(all.map((m) => m.megabytes)),
  };
}

/** Prints a Markdown table, with fractions rounded to three figures. */
export function printTable(title: string, header: string[], rows: (string | number)[][]): void {
  const show = (cell: string | number): string =>
    typeof cell === "number" && !Number.isInteger(cell)
      ? cell >= 100
        ? cell.toFixed(0)
        : cell.toPrecision(3)
      : String(cell);
  const lines = [header, header.map(() => "---"), ...rows].map((row) => `| ${row.map(show).join(" | ")} |`);
  console.log(`\n### ${title}\n\n${lines.join("\n")}`);
}
