import { readFile } from "node:fs/promises";
import { relative } from "node:path";
import type { Plugin } from "esbuild";

const CONSTANT = /^(export )?const ([A-Z][A-Z\d_]*) = (-?\d[\d_]*);$/gm;
const NAMESPACE = "constants";

/**
 * A bundle holds each module's constants in a `var`, which V8 loads and checks at every use. That costs the constraint
 * kernel, whose tight loops are full of named offsets, about a tenth of its time. With `minifySyntax`, esbuild writes a
 * constant's value in its place, but only if its module imports nothing. So this moves each engine file's integer
 * constants to a module of their own.
 */
export const inlineConstants: Plugin = {
  name: "inline-constants",
  setup(build) {
    build.onLoad({ filter: /[\\/]csp-core[\\/](src|dist)[\\/]engine[\\/]/, namespace: "file" }, async ({ path }) => {
      const declarations: string[] = [];
      const source = (await readFile(path, "utf8")).replace(CONSTANT, (_, exported, name, value) => {
        declarations.push(`export const ${name} = ${value};`);
        return `import { ${name} } from "${NAMESPACE}:"; ${exported ? `export { ${name} };` : ""}`;
      });
      return { contents: source, loader: path.endsWith(".ts") ? "ts" : "js", pluginData: declarations.join("\n") };
    });
    build.onResolve({ filter: /^constants:$/ }, ({ importer, pluginData }) => ({
      path: relative(build.initialOptions.absWorkingDir ?? "", importer),
      namespace: NAMESPACE,
      pluginData,
    }));
    build.onLoad({ filter: /./, namespace: NAMESPACE }, ({ pluginData }) => ({ contents: pluginData }));
  },
};
