// Bundles one service, or the gateway, with none of the others: tsx tools/build/part.ts PART
// The result in build/parts/PART has the shape of the root package: dist/puzzled.cjs, and a manifest of what it needs.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join } from "node:path";
import { type BuildResult, build } from "esbuild";
import { COMMON_JS, MANIFEST, nodeBundle, ROOT, workersIn } from "./esbuild-options.js";
import { notices } from "./notices.js";
import { buildPage } from "./page.js";

/** Each part's package, and the module in it that is the program. */
const PARTS: Record<string, [folder: string, main: string]> = {
  gateway: ["gateway", "main.ts"],
  jigsaw: ["jigsaw", "service/main.ts"],
  csp: ["csp-core", "service/main.ts"],
  knight: ["knight-graph", "service/main.ts"],
};

/** The root's dependencies that these bundles leave to be installed. */
function dependenciesOf(results: BuildResult[]): Record<string, string> {
  const imports = results.flatMap(({ metafile }) =>
    Object.values(metafile?.outputs ?? {}).flatMap(({ imports }) => imports),
  );
  const names = imports.filter(({ external, path }) => external && !isBuiltin(path)).map(({ path }) => path);
  const isUsed = (name: string): boolean => names.some((path) => path === name || path.startsWith(`${name}/`));
  return Object.fromEntries(Object.entries(MANIFEST.dependencies).filter(([name]) => isUsed(name)));
}

const [part] = process.argv.slice(2);
if (!Object.hasOwn(PARTS, part)) throw new Error(`name one of ${Object.keys(PARTS).join(", ")}`);
const [folder, main] = PARTS[part];
const sources = join(ROOT, "packages", folder, "src");
const home = join(ROOT, "build/parts", part);
const outdir = join(home, "dist");
rmSync(home, { recursive: true, force: true });
mkdirSync(outdir, { recursive: true });

const common = { ...nodeBundle(true), outdir, metafile: true };
const results = await Promise.all([
  build({ ...common, ...COMMON_JS, entryPoints: { puzzled: join(sources, main) } }),
  build({ ...common, entryPoints: workersIn(sources, "ts") }),
  ...(part === "gateway" ? [buildPage(join(outdir, "web"), true)] : []),
]);
writeFileSync(join(outdir, "NOTICES.txt"), notices(results));
const manifest = {
  name: `puzzled-${part}`,
  version: MANIFEST.version,
  type: "module",
  dependencies: dependenciesOf(results),
};
writeFileSync(join(home, "package.json"), `${JSON.stringify(manifest, undefined, 2)}\n`);
