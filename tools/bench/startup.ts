import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type BenchOptions, measure, median, printTable, puzzledCommand } from "./harness.js";

/** Small local commands beside Node running an empty file. The rounds interleave them, so they share any noise. */
export function run(options: BenchOptions): void {
  const [empty, puzzle] = ["empty.cjs", "puzzle.txt"].map((name) => join(options.scratch, name));
  writeFileSync(empty, "");
  measure(puzzledCommand("jigsaw", "generate", "--size", "3x3", "--out", puzzle), options);
  const commands: Record<string, string[]> = {
    "bare Node": [process.execPath, empty],
    "`--help`": puzzledCommand("--help"),
    "`knight distance A1 H8`": puzzledCommand("knight", "distance", "A1", "H8"),
    "`csp queens 8`": puzzledCommand("csp", "queens", 8),
    "`jigsaw solve`, 3×3": puzzledCommand("jigsaw", "solve", puzzle, "--placements", "-"),
  };
  const rounds = Array.from({ length: options.runs ?? 41 }, () =>
    Object.values(commands).map(([program, ...args]) => {
      const start = performance.now();
      if (spawnSync(program, args).status !== 0) throw new Error(`${args.join(" ")} failed`);
      return performance.now() - start;
    }),
  );
  const times = Object.keys(commands).map((_, index) => median(rounds.map((round) => round[index])));
  printTable(
    "Start-up",
    ["Command", "ms", "× bare Node"],
    Object.keys(commands).map((name, index) => [name, times[index], times[index] / times[0]]),
  );
}
