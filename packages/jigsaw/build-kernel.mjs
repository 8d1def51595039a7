// Compiles kernel/ to WebAssembly, and embeds it in a module so that bundles need no extra file.
import { mkdirSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import asc from "assemblyscript/asc";

const FLAGS = "--optimizeLevel 3 --noAssert --enable simd --runtime stub --importMemory --noExportMemory --use abort=";

let binary;
const { error } = await asc.main(
  [
    "index.ts",
    "--baseDir",
    fileURLToPath(new URL("kernel", import.meta.url)),
    "--outFile",
    "kernel.wasm",
    ...FLAGS.split(" "),
  ],
  {
    stderr: process.stderr,
    writeFile(_name, contents) {
      binary = contents;
    },
  },
);
if (error) throw error;

mkdirSync(new URL("src/gen", import.meta.url), { recursive: true });
writeFileSync(
  new URL("src/gen/kernel-binary.ts", import.meta.url),
  `// Generated from kernel/ by build-kernel.mjs.\nexport const KERNEL_BASE64: string = "${Buffer.from(binary).toString("base64")}";\n`,
);
