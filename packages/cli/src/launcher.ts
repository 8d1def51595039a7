#!/usr/bin/env node
// Runs the bundle for the command's group. Compiling one takes longer than a small command does, so
// V8's compiled code is kept beside it, as Python keeps .pyc files.
import { accessSync, constants, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";
import { readStandardCall } from "./csp/minizinc-flags.js";
import { GROUPS } from "./groups.js";

const [first, second] = process.argv.slice(2);
const group = first === "help" ? second : first;
const isMiniZincCall = readStandardCall(process.argv.slice(2)) !== undefined;
const entry = isMiniZincCall ? "flatzinc" : Object.hasOwn(GROUPS, group) ? group : "help";
const bundle = join(__dirname, `cli-${entry}.cjs`);
const cache = `${bundle}.${process.version}-${process.arch}.cache`;

function readCache(): Buffer | undefined {
  try {
    return readFileSync(cache);
  } catch {
    return undefined;
  }
}

function writeCache(): void {
  try {
    accessSync(__dirname, constants.W_OK);
    writeFileSync(`${cache}.${process.pid}`, script.createCachedData());
    renameSync(`${cache}.${process.pid}`, cache);
  } catch {
    // A read-only installation only starts a little later.
  }
}

// Node 20 sends a function to its slow optimising compiler so early that a short solve loses more time than it gains.
// Waiting six times as long saves about a quarter. A cache is valid for one set of flags, so this comes before it is read.
if (isMiniZincCall && process.version.startsWith("v20."))
  process.getBuiltinModule("node:v8").setFlagsFromString("--interrupt-budget=400000");

const cachedData = readCache();
const script = new Script(readFileSync(bundle, "latin1"), { filename: bundle, cachedData });
// At the exit, the cache also takes the functions that this run has compiled. The build uses that to fill it.
if (!cachedData || script.cachedDataRejected || process.env.PUZZLED_FILL_CODE_CACHE) process.once("exit", writeCache);
script.runInThisContext()(require, bundle);
