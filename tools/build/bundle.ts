// Bundles the packages into the folder that is run and published.
//   --source     read the TypeScript, not each package's build: quicker, while developing
//   --out DIR    default: dist
//   --only NAME  just one group of commands, and its service
import { chmodSync, existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { build } from "esbuild";
import { MANIFEST, nodeBundle, ROOT, workersIn } from "./esbuild-options.js";

const { values } = parseArgs({
  options: { source: { type: "boolean" }, out: { type: "string" }, only: { type: "string" } },
});
const outdir = resolve(values.out ?? join(ROOT, "dist"));
const extension = values.source ? "ts" : "js";
const folderOf = (name: string): string => join(ROOT, "packages", name, values.source ? "src" : "dist");
const common = {
  ...nodeBundle(values.source ?? false),
  outdir,
  define: { PUZZLED_VERSION: JSON.stringify(MANIFEST.version) },
};

const PACKAGES: Record<string, string> = { jigsaw: "jigsaw", csp: "csp-core", knight: "knight-graph" };
const groups = values.only ? [values.only, "help"] : ["jigsaw", "csp", "knight", "serve", "gateway", "help"];
const present = groups.filter(
  (group) => group === "help" || existsSync(join(folderOf("cli"), group, `commands.${extension}`)),
);

rmSync(outdir, { recursive: true, force: true });
mkdirSync(outdir, { recursive: true });
if (!outdir.startsWith(ROOT)) {
  symlinkSync(join(ROOT, "node_modules"), join(outdir, "node_modules"));
  writeFileSync(join(outdir, "package.json"), '{ "type": "module" }');
}

const results = await Promise.allSettled([
  build({
    ...common,
    format: "cjs",
    outExtension: { ".js": ".cjs" },
    entryPoints: { puzzled: join(folderOf("cli"), `launcher.${extension}`) },
  }),
  ...present.map((group) =>
    build({
      ...common,
      format: "cjs",
      outExtension: { ".js": ".cjs" },
      entryPoints: { [`cli-${group}`]: join(folderOf("cli"), `entries/${group}.${extension}`) },
      define: { ...common.define, "import.meta.url": "moduleUrl" },
      banner: { js: '"use strict"; const moduleUrl = require("node:url").pathToFileURL(__filename).href;' },
    }),
  ),
  ...groups
    .filter((group) => group in PACKAGES)
    .map((group) => build({ ...common, entryPoints: workersIn(folderOf(PACKAGES[group]), extension) })),
]);
chmodSync(join(outdir, "puzzled.cjs"), 0o755);
if (results.some(({ status }) => status === "rejected")) process.exitCode = 1;
