// What makes a local command start quickly.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fromBinary } from "@bufbuild/protobuf";
import { protoCamelCase } from "@bufbuild/protobuf/reflect";
import { type DescriptorProto, FileDescriptorProtoSchema } from "@bufbuild/protobuf/wkt";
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

const REGISTRY = JSON.stringify(join(ROOT, "node_modules/@bufbuild/protobuf/dist/esm/registry.js"));

/** What protobuf-es's `fileDesc` does, from the point at which it has decoded its descriptor. */
const DECODED_FILE_DESC = `
import { createEmbeddedFileRegistry } from ${REGISTRY};
function decodedFileDesc(json, imports = []) {
  const root = { ...JSON.parse(json), dependency: imports.map((file) => file.proto.name) };
  return createEmbeddedFileRegistry(root, (name) => imports.find((file) => file.proto.name === name)).getFile(root.name);
}`;

function addJsonNames({ field: fields, nestedType }: DescriptorProto): void {
  for (const field of fields) field.jsonName ||= protoCamelCase(field.name);
  nestedType.forEach(addJsonNames);
}

/**
 * Generated code decodes its descriptors when it loads, after building the schema of descriptors
 * themselves. That is a fifth of a small command's time, so this does it beforehand. The results
 * serve for messages and calls, but not for reflection.
 */
export const decodedDescriptors: Plugin = {
  name: "decoded-descriptors",
  setup(build) {
    build.onLoad({ filter: /_pb\.[jt]s$/ }, ({ path }) => {
      const code = readFileSync(path, "utf8").replace(/\bfileDesc\("([^"]+)"/, (_, base64) => {
        const file = fromBinary(FileDescriptorProtoSchema, Buffer.from(base64, "base64"));
        file.messageType.forEach(addJsonNames);
        return `decodedFileDesc(${JSON.stringify(JSON.stringify(file))}`;
      });
      return { contents: code + DECODED_FILE_DESC, loader: "default" };
    });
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

/** Fills the launcher's code caches for this version of Node, in the given groups of commands. */
export function fillCodeCaches(launcher: string, groups: string[]): void {
  let input = Buffer.alloc(0);
  for (const args of SAMPLE_RUNS.map((run) => run.split(" ")).filter(([group]) => groups.includes(group))) {
    const stdin = args[2] === "-" ? input : undefined;
    input = execFileSync(process.execPath, [launcher, ...args], {
      input: stdin,
      env: { PUZZLED_FILL_CODE_CACHE: "1" },
      stdio: "pipe",
    });
  }
}
