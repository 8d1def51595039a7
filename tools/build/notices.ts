import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { BuildResult } from "esbuild";
import { ROOT } from "./esbuild-options.js";

/** The licences of the other packages whose code is in these bundles. */
export function notices(results: BuildResult[]): string {
  const inputs = results.flatMap(({ metafile }) => Object.keys(metafile?.inputs ?? {}));
  const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
  const entries = [...folders].sort().map((folder) => {
    const read = (file: string): string => readFileSync(join(ROOT, folder, file), "utf8");
    const { name, version, license } = JSON.parse(read("package.json"));
    const texts = readdirSync(join(ROOT, folder)).filter((file) => /^(licen[cs]e|notice)/i.test(file));
    return [`== ${name} ${version}, ${license} ==`, ...texts.map(read)].join("\n\n");
  });
  return `${entries.join("\n\n")}\n`;
}
