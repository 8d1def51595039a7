// Bundles the packages into the folder that is run and published. Scripts lie flat in it, so that
// each finds its workers beside itself.
//   --source     read the TypeScript and not each package's build: quicker, but makes no types
//   --out DIR    default: dist
import { chmodSync, cpSync, mkdirSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { type BuildOptions, type BuildResult, build } from "esbuild";
import { COMMON_JS, MANIFEST, nodeBundle, ROOT, workersIn } from "./esbuild-options.js";
import { inlineConstants } from "./inline-constants.js";
import { gatherTypes, LIBRARIES } from "./library.js";
import { notices } from "./notices.js";
import { buildPage } from "./page.js";
import { decodedDescriptors, fillCodeCaches, lazyChildProcess, wrapForLauncher } from "./start-up.js";

const { values } = parseArgs({
  options: { source: { type: "boolean", default: false }, out: { type: "string" } },
});
const outdir = resolve(values.out ?? join(ROOT, "dist"));
const extension = values.source ? "ts" : "js";
const folderOf = (name: string): string => join(ROOT, "packages", name, values.source ? "src" : "dist");
const moduleOf = (name: string, module: string): string => join(folderOf(name), `${module}.${extension}`);
const common: BuildOptions = { ...nodeBundle(values.source), outdir, metafile: true };

const WITH_WORKERS = ["gateway", "jigsaw", "csp-core", "knight-graph"];
/** Each group of commands has an entry. So have `help`, for a command line that names no group, and MiniZinc's call. */
const groups = readdirSync(join(ROOT, "packages/cli/src/entries")).map((file) => basename(file, ".ts"));

function bundleCommand(name: string, module: string): Promise<BuildResult> {
  return build({
    ...common,
    ...COMMON_JS,
    entryPoints: { [name]: moduleOf("cli", module) },
    plugins: [inlineConstants, ...(name === "cli-serve" ? [] : [lazyChildProcess, decodedDescriptors])],
    // Less to read at each start. Names stay, for stacks and profiles.
    minifyWhitespace: true,
  });
}

/** Shared chunks give all the entries the same error classes. */
function bundleLibraries(): Promise<BuildResult> {
  const entries = Object.entries(LIBRARIES).map(([name, [folder, module]]) => [
    name.replace("/", "-"),
    moduleOf(folder, module),
  ]);
  return build({
    ...common,
    external: Object.keys(MANIFEST.dependencies),
    splitting: true,
    entryPoints: Object.fromEntries(entries),
  });
}

rmSync(outdir, { recursive: true, force: true });
mkdirSync(outdir, { recursive: true });
if (!outdir.startsWith(ROOT)) {
  symlinkSync(join(ROOT, "node_modules"), join(outdir, "node_modules"));
  writeFileSync(join(outdir, "package.json"), '{ "type": "module" }');
}
cpSync(join(ROOT, "packages/csp-core/minizinc"), join(outdir, "minizinc"), { recursive: true });
mkdirSync(join(outdir, "web"));

const results = await Promise.all([
  bundleCommand("puzzled", "launcher"),
  ...groups.map((group) => bundleCommand(`cli-${group}`, `entries/${group}`)),
  ...WITH_WORKERS.map((name) => build({ ...common, entryPoints: workersIn(folderOf(name), extension) })),
  bundleLibraries(),
  buildPage(join(outdir, "web"), values.source),
]);
writeFileSync(join(outdir, "NOTICES.txt"), notices(results));
if (!values.source) gatherTypes(join(outdir, "types"));
for (const group of groups) wrapForLauncher(join(outdir, `cli-${group}.cjs`));
chmodSync(join(outdir, "puzzled.cjs"), 0o755);
fillCodeCaches(join(outdir, "puzzled.cjs"));
