import { mkdirSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { ALGORITHM_CODES } from "@puzzled/csp-core/service";
import { note, warn, writeOutput } from "../shared/index.js";
import type { ServerOptions } from "../shared/options.js";

/** Set by the bundler. */
declare const PUZZLED_VERSION: string;

/** The bundler puts the command and the solver library beside this module's bundle. */
function installed(name: string): string {
  return fileURLToPath(new URL(name, import.meta.url));
}

/** Prints the configuration or saves it. Saving gives UTF-8, where PowerShell's `>` gives UTF-16, which MiniZinc refuses. */
export function writeConfiguration(options: ServerOptions & { install?: boolean; out?: string }): void {
  const text = JSON.stringify(solverConfiguration(options), undefined, 2);
  const path = options.install ? join(userSolversFolder(), "puzzled.msc") : (options.out ?? "-");
  if (options.install) mkdirSync(dirname(path), { recursive: true });
  writeOutput(path, `${text}\n`);
  if (path !== "-") note(`saved ${path}`);
}

/** Where MiniZinc looks for a user's own solvers. */
function userSolversFolder(): string {
  const windows = process.platform === "win32" ? process.env.APPDATA : undefined;
  return windows ? join(windows, "MiniZinc", "solvers") : join(homedir(), ".minizinc", "solvers");
}

/** The contents of a `.msc` file. Its paths are absolute, so it can be saved anywhere. */
function solverConfiguration(options: ServerOptions): object {
  if (options.token !== undefined) warn("the token is not saved in the file; set PUZZLED_TOKEN when you run minizinc");
  return {
    id: "dev.puzzled.puzzled",
    name: "puzzled",
    description: "Complete and local search for integer and Boolean models",
    version: PUZZLED_VERSION,
    executable: [process.execPath, installed("puzzled.cjs"), "csp", "flatzinc", ...serverFlags(options)],
    mznlib: installed("minizinc"),
    tags: ["cp", "lcg", "int"],
    stdFlags: ["-a", "-n", "-i", "-f", "-s", "-v", "-p", "-r", "-t"],
    extraFlags: [
      ["--algorithm", "How to search", `opt:${Object.keys(ALGORITHM_CODES).join(":")}`, "auto"],
      ["--steps", "Stop after this many search steps", "int", ""],
      ["--gap", "Stop once the solution is proved to be within this fraction of the optimum", "float", "0"],
      ["--server", "Solve on this gateway or service (HOST:PORT)", "string", ""],
    ],
    supportsMzn: false,
    supportsFzn: true,
    needsSolns2Out: true,
  };
}

function serverFlags({ server, tls, tlsCa, tlsCert, tlsKey, compress }: ServerOptions): string[] {
  const files = Object.entries({ "--tls-ca": tlsCa, "--tls-cert": tlsCert, "--tls-key": tlsKey });
  return [
    ...(server === undefined ? [] : ["--server", server]),
    ...(tls ? ["--tls"] : []),
    ...(compress ? ["--compress"] : []),
    ...files.flatMap(([flag, path]) => (path === undefined ? [] : [flag, resolve(path)])),
  ];
}
