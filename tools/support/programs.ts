import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

function allOnPath(name: string): string[] {
  return (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, name))
    .filter(existsSync);
}

/** The full path of a program on PATH. */
export function findProgram(name: string): string | undefined {
  return allOnPath(name)[0];
}

/** The first python3 on PATH that can import all of `modules`. */
export function findPython(...modules: string[]): string | undefined {
  return allOnPath("python3").find((python) => spawnSync(python, ["-c", `import ${modules.join(", ")}`]).status === 0);
}
