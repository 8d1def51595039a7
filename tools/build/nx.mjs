// Runs Nx with these arguments, after installing the dependencies if they are missing or stale.
// It needs nothing but Node, so that `npm start` and `npm test` work on a fresh clone.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("../..", import.meta.url));

/** @param {string} path */
function readJson(path) {
  try {
    return JSON.parse(readFileSync(join(root, path), "utf8"));
  } catch {
    return undefined;
  }
}

/** Whether each package of the lock file is there at its version. Optional ones are for other platforms. */
function isInstalled() {
  return Object.entries(readJson("package-lock.json").packages).every(([path, { version, optional, link }]) => {
    const installed = optional ? undefined : readJson(`${path}/package.json`);
    return optional || (link ? installed !== undefined : installed?.version === version);
  });
}

/**
 * @param {string} command
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} env
 */
function run(command, args, env) {
  const { status } = spawnSync(command, args, {
    cwd: root,
    env,
    stdio: "inherit",
    shell: command === "npm" && process.platform === "win32",
  });
  if (status !== 0) process.exit(status ?? 1);
}

if (!isInstalled()) {
  // A global install from git comes here with its own settings in the environment.
  const inherited = /^npm_config_(global|location|prefix|omit|install_links|dry_run|json)$/i;
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !inherited.test(name)));
  run("npm", ["ci", "--include=dev", "--ignore-scripts"], env);
}
const nx = join(root, "node_modules/nx", readJson("node_modules/nx/package.json").bin.nx);
run(process.execPath, [nx, ...process.argv.slice(2)], process.env);
