// npm run bench -- [AREA[/CASE]...] [--runs N] [--data FOLDER] [--full]
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import type { BenchOptions } from "./harness.js";

const AREAS = readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith(".ts") && file !== "main.ts" && file !== "harness.ts")
  .map((file) => file.slice(0, -".ts".length));

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { runs: { type: "string" }, data: { type: "string" }, full: { type: "boolean", default: false } },
});

console.log(`${cpus()[0].model.trim()}, ${availableParallelism()} cores, Node ${process.version}`);
for (const choice of positionals.length > 0 ? positionals : AREAS) {
  const [area, only] = choice.split("/");
  if (!AREAS.includes(area)) throw new Error(`there is no benchmark ${area}; choose from ${AREAS.join(", ")}`);
  const options: BenchOptions = {
    scratch: mkdtempSync(join(tmpdir(), "puzzled-bench-")),
    runs: values.runs ? Number(values.runs) : undefined,
    data: values.data,
    full: values.full,
    wants: (name) => only === undefined || only === name,
  };
  try {
    await (await import(`./${area}.js`)).run(options);
  } finally {
    rmSync(options.scratch, { recursive: true, force: true });
  }
}
process.exit(); // Idle connections need not be waited for.
