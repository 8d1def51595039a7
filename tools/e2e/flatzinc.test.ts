import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { puzzled, scratchFolder } from "./support.js";

const cwd = scratchFolder();
const VARIABLES = "var 1..4: x :: output_var; var 1..4: y :: output_var; constraint int_lt(x, y);";
writeFileSync(join(cwd, "all.fzn"), `${VARIABLES} solve satisfy;`);
writeFileSync(join(cwd, "best.fzn"), `${VARIABLES} solve maximize x;`);
writeFileSync(join(cwd, "bad.fzn"), `${VARIABLES} solve;`);

// A flag that MiniZinc's standard lacks, such as --algorithm, takes the command line to the full command.
test.each([
  ["all.fzn", 0],
  ["-a all.fzn", 0],
  ["all.fzn -n 2 -r 7 -p 0", 0],
  ["-n 0 -t 60000 all.fzn", 0],
  ["-i -f best.fzn", 0],
  ["bad.fzn", 2],
  ["missing.fzn", 2],
  ["-p 2000 all.fzn", 2],
])("MiniZinc's call answers as the full command does: %s", async (line, status) => {
  const args = ["csp", "flatzinc", ...line.split(" ")];
  const [quick, full] = await Promise.all([puzzled(args, { cwd }), puzzled([...args, "--algorithm", "auto"], { cwd })]);
  expect([quick.status, quick.stdout, quick.stderr]).toEqual([status, full.stdout, full.stderr]);
});

test("MiniZinc's call keeps to a limit from the environment", async () => {
  const { status, stderr } = await puzzled(["csp", "flatzinc", "all.fzn"], {
    cwd,
    env: { PUZZLED_MAX_VARIABLES: "1" },
  });
  expect([status, stderr]).toEqual([2, expect.stringContaining("--max-variables")]);
});
