// Gathers what the image holds into the folder named: the Dockerfile, the bundles and the runtime
// dependencies. It is all JavaScript and WebAssembly, so any base image with Node will do.
import { cpSync, readFileSync, rmSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { PUZZLED, ROOT } from "../support/puzzled.js";

interface LockEntry {
  dev?: boolean;
  optional?: boolean;
  devOptional?: boolean;
  link?: boolean;
}

/** Types, source maps and manuals, which nothing loads. */
const UNUSED = /(\.[cm]?ts|\.map|(?<!licen[cs]e)\.md)$/i;

function copyPackage(from: string, to: string): void {
  cpSync(from, to, {
    recursive: true,
    filter: (path) => !UNUSED.test(path) && basename(relative(from, path)) !== "node_modules",
  });
}

const context = resolve(process.argv[2]);
const app = join(context, "app");
rmSync(app, { recursive: true, force: true });
copyPackage(dirname(PUZZLED), join(app, "dist"));
for (const file of ["package.json", "LICENSE"]) cpSync(join(ROOT, file), join(app, file));
cpSync(join(ROOT, "tools/deploy/Dockerfile"), join(context, "Dockerfile"));

const locked: Record<string, LockEntry> = JSON.parse(readFileSync(join(ROOT, "package-lock.json"), "utf8")).packages;
for (const [path, { dev, optional, devOptional, link }] of Object.entries(locked)) {
  if (path.startsWith("node_modules/") && !(dev || optional || devOptional || link))
    copyPackage(join(ROOT, path), join(app, path));
}
console.log(`Ready for: docker build --tag puzzled ${process.argv[2]}`);
