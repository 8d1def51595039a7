import { PuzzledError } from "@puzzled/rpc/core";
import { KERNEL_BASE64 } from "../gen/kernel-binary.js";

/**
 * The exports of the WebAssembly module, which are documented in its source under kernel/. Each
 * instance keeps its own settings and counters. Addresses come back signed.
 */
export interface Kernel {
  usePuzzle(width: number, height: number, wordLength: number, words: number, greys: number): void;

  parseLines(start: number, end: number): number;
  parsedCount(): number;
  fingerprint(): bigint;

  usePartitions(count: number, room: number, entries: number, counters: number): void;
  scatterSides(first: number, end: number): number;
  pairPartition(partition: number, table: number, slotCount: number): number;
  gatherLinks(end: number, links: number): void;

  useBoard(cells: number, order: number, usedBits: number): void;
  place(top: number, x: number, y: number): number;
  placedCount(): number;
  writeColumns(first: number, count: number, out: number): void;

  useLinks(links: number): void;
  sweep(left: number, top: number, right: number, bottom: number): void;
  flood(first: number, end: number): number;
}

export interface KernelMemory {
  readonly buffer: ArrayBuffer;
  grow(pages: number): number;
}

/** What is used of the global `WebAssembly`, whose types come only with those of the browser. */
declare const WebAssembly: {
  Memory: new (size: { initial: number }) => KernelMemory;
  Module: new (binary: Uint8Array) => object;
  Instance: new (module: object, imports: object) => { exports: Kernel };
};

let compiled: object | undefined;

export function createMemory(pages: number): KernelMemory {
  try {
    return new WebAssembly.Memory({ initial: pages });
  } catch (cause) {
    const message =
      "there is no address space for the puzzle's memory; WebAssembly asks for 10 GB of it, " +
      "so under `ulimit -v` set NODE_OPTIONS=--disable-wasm-trap-handler";
    throw new PuzzledError("RESOURCE_EXHAUSTED", "NO_ADDRESS_SPACE", message, {}, { cause });
  }
}

export function createKernel(memory: KernelMemory): Kernel {
  compiled ??= new WebAssembly.Module(Buffer.from(KERNEL_BASE64, "base64"));
  return new WebAssembly.Instance(compiled, { env: { memory } }).exports;
}
