import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import type { Plugin } from "vitest/config";
import { nodeBundle, ROOT, workersIn } from "./esbuild-options.js";

const WORKER_URL = /(new URL\(\s*"\.\/[\w-]+\.worker\.js",\s*)import\.meta\.url/g;

/**
 * Node cannot start a thread from TypeScript. When a module under test names a worker, this
 * bundles its package's workers from source, and points the module at the bundles.
 */
export function bundledWorkers(): Plugin {
  const folders = new Map<string, Promise<string>>();

  async function bundle(sources: string): Promise<string> {
    const cache = join(ROOT, "node_modules/.cache/test-workers");
    mkdirSync(cache, { recursive: true });
    const outdir = mkdtempSync(`${cache}/`);
    process.once("exit", () => rmSync(outdir, { recursive: true, force: true }));
    writeFileSync(join(outdir, "package.json"), '{ "type": "module" }');
    await build({ ...nodeBundle(true), entryPoints: workersIn(sources, "ts"), outdir });
    return pathToFileURL(`${outdir}/`).href;
  }

  return {
    name: "bundled-workers",
    enforce: "pre",
    async transform(code, id) {
      if (code.search(WORKER_URL) < 0) return undefined;
      const sources = /^.*\/packages\/[^/]+\/src/.exec(id)?.[0] ?? dirname(id);
      if (!folders.has(sources)) folders.set(sources, bundle(sources));
      const folder = JSON.stringify(await folders.get(sources));
      return { code: code.replace(WORKER_URL, (_, start) => start + folder), map: null };
    },
  };
}
