// What makes a local command start quickly.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import type { DescFile } from "@bufbuild/protobuf";
import type { Plugin } from "esbuild";
import { ROOT } from "./esbuild-options.js";

/** Commander loads child_process, and with it streams and sockets, for a kind of subcommand that we do not have. */
export const lazyChildProcess: Plugin = {
  name: "lazy-child-process",
  setup(build) {
    build.onResolve({ filter: /^node:child_process$/ }, ({ path, importer }) =>
      /[\\/]commander[\\/]/.test(importer) ? { path, namespace: "lazy" } : undefined,
    );
    build.onLoad({ filter: /./, namespace: "lazy" }, ({ path }) => ({
      contents: `module.exports = new Proxy({}, { get: (_, name) => process.getBuiltinModule("${path}")[name] });`,
    }));
  },
};

/** The entries of protobuf-es that generated code imports: its helpers, and the well-known types. */
const CODEGEN = "@bufbuild/protobuf/codegenv2";
const WELL_KNOWN = "@bufbuild/protobuf/wkt";

function filesIn(module: object): [name: string, file: DescFile][] {
  return Object.entries(module).filter(([, value]) => value?.kind === "file");
}

/** The source of a function that makes a file's descriptor, given the files that it imports. */
function fileMaker({ proto }: DescFile): string {
  return `(imports = []) => {
    const file = JSON.parse(${JSON.stringify(JSON.stringify(proto))});
    return createFileRegistry(file, (name) => imports.find(({ proto }) => proto.name === name)).getFile(file.name);
  }`;
}

/** What stands in for each entry, as the generated module at `importer` sees it. */
const STAND_INS: Record<string, (importer: string) => Promise<string>> = {
  async [CODEGEN](importer) {
    const [[, file]] = filesIn(await import(pathToFileURL(importer).href));
    // Exporting the helpers straight on would keep all of the entry in the bundle.
    return `import * as codegen from "${CODEGEN}";
      export const { enumDesc, messageDesc, serviceDesc } = {
        enumDesc: codegen.enumDesc, messageDesc: codegen.messageDesc, serviceDesc: codegen.serviceDesc,
      };
      export const fileDesc = (_, imports) => (${fileMaker(file)})(imports);`;
  },
  async [WELL_KNOWN]() {
    const files = filesIn(await import(WELL_KNOWN)).filter(([, { dependencies }]) => dependencies.length === 0);
    return files.map(([name, file]) => `export const ${name} = /* @__PURE__ */ (${fileMaker(file)})();`).join("\n");
  },
};

/**
 * Generated code decodes its descriptor when it loads, after building the schema of descriptors themselves. That is a
 * quarter of a small command's time, so this decodes it at build time. The result serves for messages and calls, but not
 * for reflection.
 */
export const decodedDescriptors: Plugin = {
  name: "decoded-descriptors",
  setup(build) {
    build.onResolve({ filter: /^@bufbuild\/protobuf\//, namespace: "file" }, ({ path, importer }) =>
      path in STAND_INS && /_pb\.[jt]s$/.test(importer)
        ? {
            path: `${path} in ${relative(ROOT, importer)}`,
            namespace: "decoded",
            pluginData: { entry: path, importer },
          }
        : undefined,
    );
    build.onLoad({ filter: /./, namespace: "decoded" }, async ({ pluginData: { entry, importer } }) => ({
      contents: `import { createFileRegistry } from "@bufbuild/protobuf";\n${await STAND_INS[entry](importer)}`,
      resolveDir: ROOT,
    }));
  },
};

/**
 * Turns a bundle into the script that the launcher runs: one function, in ASCII, which V8 holds in
 * half the space. esbuild has escaped everything but regular expressions.
 */
export function wrapForLauncher(bundle: string): void {
  const ascii = readFileSync(bundle, "utf8").replace(
    /[\u0080-\uffff]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  writeFileSync(bundle, `(function (require, __filename) {${ascii}\n})`);
}

/** Small runs of the usual commands. Each is given what the one before it printed. */
const SAMPLE_RUNS = [
  "help",
  "jigsaw generate --size 3x3 --out -",
  "jigsaw solve - --placements -",
  "csp queens 8",
  "csp magic 3 --json",
  "knight distance A1 H8",
  "knight path A1 H8",
  "knight walks A1 H8 --length 28",
  "knight tour",
];

/** Fills the launcher's code caches for this version of Node. */
export function fillCodeCaches(launcher: string): void {
  let input = Buffer.alloc(0);
  for (const args of SAMPLE_RUNS.map((run) => run.split(" "))) {
    const stdin = args[2] === "-" ? input : undefined;
    input = execFileSync(process.execPath, [launcher, ...args], {
      input: stdin,
      env: { PUZZLED_FILL_CODE_CACHE: "1" },
      stdio: "pipe",
    });
  }
  execFileSync(process.execPath, [launcher, "csp", "flatzinc", "-s", join(ROOT, "tools/build/sample.fzn")], {
    env: { PUZZLED_FILL_CODE_CACHE: "1" },
  });
}
