// What makes a local command start quickly.
import { execFileSync } from "node:child_process";
import type { Plugin } from "esbuild";

/** Commander loads child_process, and with it streams and sockets, for a kind of subcommand that we do not have. */
export const lazyChildProcess: Plugin = {
  name: "lazy-child-process",
  setup(build) {
    build.onResolve({ filter: /^node:child_process$/ }, ({ path, importer }) =>
      /[\\/]commander[\\/]/.test(importer) ? { path, namespace: "lazy" } : undefined,
    );
    build.onLoad({ filter: /./, namespace: "lazy" }, ({ path }) => ({
      contents: `module.exports = new Proxy({}, { get: (_, name) => process.getBuiltinModule("${path}")[name] });`,
    }));
  },
};

/** Small runs of the usual commands. Each is given what the one before it printed. */
const SAMPLE_RUNS = [
  "help",
  "jigsaw generate --size 3x3 --out -",
  "jigsaw solve - --placements -",
  "csp queens 8",
  "csp magic 3 --json",
  "knight distance A1 H8",
  "knight path A1 H8",
  "knight walks A1 H8 --length 28",
  "knight tour",
];

/** Fills the launcher's code caches for this version of Node, in the given groups of commands. */
export function fillCodeCaches(launcher: string, groups: string[]): void {
  let input = Buffer.alloc(0);
  for (const args of SAMPLE_RUNS.map((run) => run.split(" ")).filter(([group]) => groups.includes(group))) {
    const stdin = args[2] === "-" ? input : undefined;
    input = execFileSync(process.execPath, [launcher, ...args], {
      input: stdin,
      env: { PUZZLED_FILL_CODE_CACHE: "1" },
      stdio: "pipe",
    });
  }
}
