// Compiles kernel/ to WebAssembly, and embeds it in a module so that bundles need no extra file.
import { mkdirSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import asc from "assemblyscript/asc";

const FLAGS = "--optimizeLevel 3 --noAssert --enable simd --runtime stub --importMemory --noExportMemory --use abort=";
/** A module states whether its memory is shared, so there is one for each kind. */
const VARIANTS = {
  PRIVATE_KERNEL: FLAGS,
  SHARED_KERNEL: `${FLAGS} --enable threads --sharedMemory --maximumMemory 65536`,
};

async function compile(entry, flags) {
  let binary;
  const folder = fileURLToPath(new URL("kernel", import.meta.url));
  const { error } = await asc.main([entry, "--baseDir", folder, "--outFile", "kernel.wasm", ...flags.split(" ")], {
    stderr: process.stderr,
    writeFile(_name, contents) {
      binary = contents;
    },
  });
  if (error) throw error;
  return Buffer.from(binary).toString("base64");
}

const KERNELS = { "kernel-binary.ts": "index.ts", "tile-kernel-binary.ts": "tiles/index.ts" };

mkdirSync(new URL("src/gen", import.meta.url), { recursive: true });
for (const [file, entry] of Object.entries(KERNELS)) {
  let source = "// Generated from kernel/ by build-kernel.mjs. Each module is in base64.\n";
  for (const [name, flags] of Object.entries(VARIANTS))
    source += `export const ${name}: string = "${await compile(entry, flags)}";\n`;
  writeFileSync(new URL(`src/gen/${file}`, import.meta.url), source);
}
