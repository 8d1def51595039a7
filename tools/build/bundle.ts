// Bundles the packages into the folder that is run and published. Scripts lie flat in it, so that
// each finds its workers beside itself.
//   --source     read the TypeScript and not each package's build: quicker, but makes no types
//   --out DIR    default: dist
//   --only NAME  just one group of commands, and its service
import { chmodSync, cpSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { type BuildOptions, build } from "esbuild";
import { MANIFEST, nodeBundle, ROOT, workersIn } from "./esbuild-options.js";
import { gatherTypes, LIBRARIES } from "./library.js";
import { fillCodeCaches, lazyChildProcess } from "./start-up.js";

const { values } = parseArgs({
  options: { source: { type: "boolean", default: false }, out: { type: "string" }, only: { type: "string" } },
});
const outdir = resolve(values.out ?? join(ROOT, "dist"));
const extension = values.source ? "ts" : "js";
const folderOf = (name: string): string => join(ROOT, "packages", name, values.source ? "src" : "dist");
const moduleOf = (name: string, module: string): string => join(folderOf(name), `${module}.${extension}`);
const common: BuildOptions = { ...nodeBundle(values.source), outdir };

const DOMAINS = ["jigsaw", "csp", "knight"];
const groups = values.only ? [values.only] : [...DOMAINS, "serve", "gateway"];

/** Commands are CommonJS, which Node starts sooner. */
function bundleCommand(name: string, module: string): Promise<unknown> {
  return build({
    ...common,
    format: "cjs",
    outExtension: { ".js": ".cjs" },
    entryPoints: { [name]: moduleOf("cli", module) },
    define: { PUZZLED_VERSION: JSON.stringify(MANIFEST.version), "import.meta.url": "moduleUrl" },
    banner: { js: '"use strict"; const moduleUrl = require("node:url").pathToFileURL(__filename).href;' },
    // The launcher runs a bundle as a script, which cannot `import()`.
    supported: { "dynamic-import": false },
    plugins: [lazyChildProcess],
    // Less to read at each start. Names stay, for stacks and profiles.
    minifyWhitespace: true,
    minifySyntax: true,
  });
}

/** Shared chunks give all the entries the same error classes. */
function bundleLibraries(): Promise<unknown> {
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

const results = await Promise.allSettled([
  bundleCommand("puzzled", "launcher").then(() => chmodSync(join(outdir, "puzzled.cjs"), 0o755)),
  ...[...groups, "help"].map((group) => bundleCommand(`cli-${group}`, `entries/${group}`)),
  ...DOMAINS.filter((name) => groups.includes(name)).map((name) =>
    build({ ...common, entryPoints: workersIn(folderOf(LIBRARIES[name][0]), extension) }),
  ),
  build({ ...common, entryPoints: workersIn(folderOf("gateway"), extension) }),
  ...(values.only
    ? []
    : [bundleLibraries(), import("./page.js").then(({ buildPage }) => buildPage(join(outdir, "web"), values.source))]),
]);
if (!values.source) gatherTypes(join(outdir, "types"));
for (const result of results) {
  if (result.status === "fulfilled") continue;
  if (!result.reason.errors) console.error(result.reason); // esbuild has printed its own.
  process.exitCode = 1;
}
if (!process.exitCode) fillCodeCaches(join(outdir, "puzzled.cjs"), [...groups, "help"]);
