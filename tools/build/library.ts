import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { ROOT } from "./esbuild-options.js";

/** What users import as `puzzled/NAME`: the package, and the module in it. */
export const LIBRARIES: Record<string, [folder: string, module: string]> = {
  jigsaw: ["jigsaw", "index"],
  csp: ["csp-core", "index"],
  knight: ["knight-graph", "index"],
  client: ["rpc", "public/client"],
  "proto/jigsaw": ["api", "jigsaw"],
  "proto/csp": ["api", "csp"],
  "proto/knight": ["api", "gen/puzzled/knight/v1/knight_pb"],
  "proto/gateway": ["api", "gen/puzzled/gateway/v1/gateway_pb"],
  "proto/jobs": ["api", "gen/puzzled/jobs/v1/jobs_pb"],
};

const PACKAGES_WITH_TYPES = ["runtime", "text", "api", "rpc", "jigsaw", "csp-core", "knight-graph"];

/** Where `@puzzled/FOLDER/SUBPATH` lies among the gathered declarations. `subpath` is empty or starts with a slash. */
function declarationOf(folder: string, subpath: string): string {
  const { exports } = JSON.parse(readFileSync(join(ROOT, "packages", folder, "package.json"), "utf8"));
  const target =
    exports[`.${subpath}`]?.default ?? exports["./gen/*"].default.replace("*", subpath.slice("/gen/".length));
  return target.replace("./dist", folder);
}

/** Gathers the packages' declarations under `outdir`, with relative paths in place of the workspaces' names. */
export function gatherTypes(outdir: string): void {
  for (const folder of PACKAGES_WITH_TYPES) {
    const built = join(ROOT, "packages", folder, "dist");
    for (const file of readdirSync(built, { recursive: true, encoding: "utf8" }).filter((name) =>
      name.endsWith(".d.ts"),
    )) {
      const path = posix.join(folder, file.replaceAll("\\", "/"));
      const text = readFileSync(join(built, file), "utf8").replace(
        /"@puzzled\/([^"/]+)([^"]*)"/g,
        (_, name, subpath) => `"${posix.relative(posix.dirname(path), declarationOf(name, subpath))}"`,
      );
      mkdirSync(dirname(join(outdir, path)), { recursive: true });
      writeFileSync(join(outdir, path), text);
    }
  }
}
