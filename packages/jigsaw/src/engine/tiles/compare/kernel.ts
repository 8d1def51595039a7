import { PRIVATE_KERNEL, SHARED_KERNEL } from "../../../gen/tile-kernel-binary.js";
import type { KernelMemory } from "../../puzzle/kernel.js";

/** The exports of the WebAssembly module, which are documented in its source under kernel/tiles/. */
export interface TileKernel {
  useSides(records: number, features: number, errorUnit: number): void;
  useLists(length: number, coarseLimit: number): void;
  mismatch(sideA: number, sideB: number): number;
  compareTiles(first: number, end: number, tileCount: number, turned: boolean, table: number): void;
  mergeTable(first: number, end: number, table: number, other: number): void;
}

declare const WebAssembly: {
  Module: new (binary: Uint8Array) => object;
  Instance: new (module: object, imports: object) => { exports: TileKernel };
};

/** It can be posted to a thread if its memory is shared. */
export interface TileKernelSetup {
  memory: KernelMemory;
  sides: Parameters<TileKernel["useSides"]>;
  lists: Parameters<TileKernel["useLists"]>;
}

const compiled = new Map<string, object>();

export function createTileKernel({ memory, sides, lists }: TileKernelSetup): TileKernel {
  const binary = memory.buffer instanceof SharedArrayBuffer ? SHARED_KERNEL : PRIVATE_KERNEL;
  const module = compiled.get(binary) ?? new WebAssembly.Module(Buffer.from(binary, "base64"));
  compiled.set(binary, module);
  const kernel = new WebAssembly.Instance(module, { env: { memory } }).exports;
  kernel.useSides(...sides);
  kernel.useLists(...lists);
  return kernel;
}
