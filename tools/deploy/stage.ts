// Gathers the context of an image: tsx tools/deploy/stage.ts FOLDER [PART]
// With no part, the image holds the whole command. PUZZLED_IMAGE_ARCH (x64 or arm64) is its processor; the default is this one.
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { ROOT } from "../support/puzzled.js";

/** Types, source maps and manuals, which nothing loads. */
const UNUSED = /(\.[cm]?ts|\.map|(?<!licen[cs]e)\.md)$/i;

function copy(from: string, to: string): void {
  cpSync(from, to, { recursive: true, verbatimSymlinks: true, filter: (path) => !UNUSED.test(path) });
}

/** Installs the manifest's dependencies at their locked versions, with native code for Linux with this C library. */
function install(manifest: string, libc: string, target: string): void {
  const folder = mkdtempSync(join(tmpdir(), "puzzled-image-"));
  try {
    writeFileSync(join(folder, "package.json"), manifest);
    for (const file of ["package-lock.json", ".npmrc"]) cpSync(join(ROOT, file), join(folder, file));
    const platform = ["--os=linux", `--cpu=${process.env.PUZZLED_IMAGE_ARCH ?? process.arch}`, `--libc=${libc}`];
    const flags = ["--prefix=.", "--ignore-scripts", "--prefer-offline", "--no-bin-links", "--loglevel=error"];
    execFileSync("npm", ["install", ...flags, ...platform], { cwd: folder, shell: process.platform === "win32" });
    copy(join(folder, "node_modules"), target);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

const [destination, part] = process.argv.slice(2);
const home = part ? join(ROOT, "build/parts", part) : ROOT;
const app = join(resolve(destination), "app");
rmSync(app, { recursive: true, force: true });
mkdirSync(app, { recursive: true });

const { name, version, type, dependencies } = JSON.parse(readFileSync(join(home, "package.json"), "utf8"));
const manifest = JSON.stringify({ name, version, type, dependencies });
writeFileSync(join(app, "package.json"), manifest);
copy(join(home, "dist"), join(app, "dist"));
cpSync(join(ROOT, "LICENSE"), join(app, "LICENSE"));
cpSync(join(ROOT, "tools/deploy/Dockerfile"), join(app, "../Dockerfile"));
// sharp has a build for each C library, and picks one when it loads. With both, any base image will do.
for (const libc of "sharp" in dependencies ? ["glibc", "musl"] : ["glibc"])
  install(manifest, libc, join(app, "node_modules"));
mkdirSync(join(app, "../data"), { recursive: true });
writeFileSync(join(app, "../data/.keep"), ""); // Some builders leave out an empty folder.
console.log(`Ready for: docker build --tag ${name} ${destination}`);
