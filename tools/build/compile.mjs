// Compiles one package to JavaScript and declarations in its dist/. Checking types is a target of its own.
import { spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

const folder = process.argv[2];
const outDir = join(folder, "dist");
rmSync(outDir, { recursive: true, force: true });

const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
const emit = ["--noEmit", "false", "--noCheck", "--rootDir", join(folder, "src"), "--outDir", outDir];
// Without the source condition, other packages are read from their builds.
const { status } = spawnSync(process.execPath, [tsc, "-p", folder, ...emit, "--customConditions", "null"], {
  stdio: "inherit",
});
process.exitCode = status ?? 1;
