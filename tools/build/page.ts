import { cpSync } from "node:fs";
import { join } from "node:path";
import { type BuildResult, build } from "esbuild";
import { ROOT, SOURCE_CONDITION } from "./esbuild-options.js";

const WEB = join(ROOT, "packages/web");

/** Writes the page into one flat folder, from the TypeScript or else from the package's build. */
export function buildPage(outdir: string, fromSource: boolean): Promise<BuildResult> {
  cpSync(join(WEB, "static"), outdir, { recursive: true });
  return build({
    absWorkingDir: ROOT,
    entryPoints: [
      { in: join(WEB, fromSource ? "src/main.tsx" : "dist/main.js"), out: "page" },
      { in: join(WEB, "styles/index.css"), out: "page" },
    ],
    outdir,
    bundle: true,
    minify: true,
    metafile: true,
    format: "esm",
    target: ["chrome123", "firefox128", "safari17.5"],
    conditions: fromSource ? [SOURCE_CONDITION] : [],
    logLevel: "error",
  });
}
