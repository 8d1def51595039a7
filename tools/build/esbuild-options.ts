import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import type { BuildOptions } from "esbuild";
import { inlineConstants } from "./inline-constants.js";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** The export condition under which a workspace package resolves to its TypeScript source. */
export const SOURCE_CONDITION = "@puzzled/source";

export const MANIFEST: { version: string; dependencies: Record<string, string> } = JSON.parse(
  readFileSync(join(ROOT, "package.json"), "utf8"),
);

/** Small and needed at every start, so reading them from one file saves time. */
const INLINED = ["@bufbuild/protobuf", "commander", "jsonc-parser"];

/**
 * Bundles for Node, and leaves the root's `dependencies` to be installed. OpenTelemetry and Connect are
 * not among them: their thousands of files would slow every install, and make npm's global install
 * from git race with itself.
 */
export function nodeBundle(fromSource: boolean): BuildOptions {
  return {
    absWorkingDir: ROOT,
    bundle: true,
    platform: "node",
    target: "node20",
    format: "esm",
    mainFields: ["module", "main"],
    conditions: fromSource ? [SOURCE_CONDITION] : [],
    external: Object.keys(MANIFEST.dependencies).filter((name) => !INLINED.includes(name)),
    plugins: [inlineConstants],
    minifySyntax: true,
    logLevel: "error",
  };
}

/** Programs are CommonJS, which Node starts sooner. */
export const COMMON_JS: BuildOptions = {
  format: "cjs",
  outExtension: { ".js": ".cjs" },
  define: { PUZZLED_VERSION: JSON.stringify(MANIFEST.version), "import.meta.url": "moduleUrl" },
  banner: { js: '"use strict"; const moduleUrl = require("node:url").pathToFileURL(__filename).href;' },
  // The launcher runs a bundle as a script, which cannot `import()`.
  supported: { "dynamic-import": false },
};

/** Entry points for every `*.worker` module under `folder`, each named as its file is. */
export function workersIn(folder: string, extension: "ts" | "js"): Record<string, string> {
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" });
  const workers = files.filter((file) => file.endsWith(`.worker.${extension}`));
  return Object.fromEntries(workers.map((file) => [basename(file, `.${extension}`), join(folder, file)]));
}
