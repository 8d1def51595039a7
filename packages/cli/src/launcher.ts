#!/usr/bin/env node
// Runs the bundle for the command's group. Compiling one takes longer than a small command does, so
// V8's compiled code is kept beside it, as Python keeps .pyc files.
import { accessSync, constants, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";
import { GROUPS } from "./groups.js";

const [first, second] = process.argv.slice(2);
const group = first === "help" ? second : first;
const bundle = join(__dirname, `cli-${Object.hasOwn(GROUPS, group) ? group : "help"}.cjs`);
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

const cachedData = readCache();
const script = new Script(readFileSync(bundle, "latin1"), { filename: bundle, cachedData });
// At the exit, the cache also takes the functions that this run has compiled. The build uses that to fill it.
if (!cachedData || script.cachedDataRejected || process.env.PUZZLED_FILL_CODE_CACHE) process.once("exit", writeCache);
script.runInThisContext()(require, bundle);
