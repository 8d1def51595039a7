import { ResourceError } from "@puzzled/runtime";
import { PRIVATE_KERNEL, SHARED_KERNEL } from "../../gen/kernel-binary.js";

/**
 * The exports of the WebAssembly module, which are documented in its source under kernel/. Each
 * instance keeps its own settings and counters. Addresses come back signed.
 */
export interface Kernel {
  usePuzzle(width: number, height: number, wordLength: number, capacity: number, words: number, greys: number): void;

  parseLines(start: number, end: number): number;
  packLines(start: number, end: number, out: number): number;
  unpackPieces(start: number, count: number): number;
  parsedCount(): number;
  fingerprint(): bigint;

  useBuckets(partitions: number, segments: number, room: number, entries: number, counters: number): void;
  scatterSides(segment: number, first: number, end: number): number;
  pairPartition(partition: number, table: number, slotCount: number): number;
  gatherLinks(segment: number, first: number, end: number, links: number): void;

  useBoard(cells: number, order: number, usedBits: number): void;
  place(top: number, x: number, y: number): number;
  placedCount(): number;
  writeColumns(first: number, count: number, out: number): void;

  useLinks(links: number, forecast: number): void;
  scoutRow(y: number): void;
  sweep(left: number, top: number, right: number, bottom: number, scratch: number): void;
  flood(first: number, end: number): number;

  usePatch(
    mask: number,
    stride: number,
    poses: number,
    seams: number,
    taken: number,
    links: number,
    weight: number,
  ): void;
  sweepRow(first: number, count: number, base: number, filled: number, unlinked: number): void;
  admitRow(first: number, count: number, step: number, needed: number, states: number, member: number): void;
  listCells(first: number, count: number, supportBelow: number, states: number, except: number, out: number): number;
  copyRow(first: number, count: number, size: number, poses: number, x: number, open: number): number;
  listMisfits(row: number, below: number, count: number, out: number): number;
}

export interface KernelMemory {
  readonly buffer: ArrayBufferLike;
  grow(pages: number): number;
}

/** What is used of the global `WebAssembly`, whose types come only with those of the browser. */
declare const WebAssembly: {
  Memory: new (size: { initial: number; maximum: number; shared: boolean }) => KernelMemory;
  Module: new (binary: Uint8Array) => object;
  Instance: new (module: object, imports: object) => { exports: Kernel };
};

export const MAX_PAGES = 2 ** 16 - 1;

const compiled = new Map<string, object>();

/** Threads can work on a shared memory, but the garbage collector is in no hurry to free one. */
export function createMemory(pages: number, shared: boolean): KernelMemory {
  try {
    return new WebAssembly.Memory({ initial: pages, maximum: MAX_PAGES, shared });
  } catch (cause) {
    const message =
      "there is no address space for the puzzle's memory; WebAssembly asks for 10 GB of it, " +
      "so under `ulimit -v` set NODE_OPTIONS=--disable-wasm-trap-handler";
    throw new ResourceError("NO_ADDRESS_SPACE", message, {}, { cause });
  }
}

/** What a kernel needs to work on a puzzle. It can be posted to a thread if its memory is shared. */
export interface KernelSetup {
  memory: KernelMemory;
  puzzle: Parameters<Kernel["usePuzzle"]>;
}

export function createKernel({ memory, puzzle }: KernelSetup): Kernel {
  const binary = memory.buffer instanceof SharedArrayBuffer ? SHARED_KERNEL : PRIVATE_KERNEL;
  const module = compiled.get(binary) ?? new WebAssembly.Module(Buffer.from(binary, "base64"));
  compiled.set(binary, module);
  const kernel = new WebAssembly.Instance(module, { env: { memory } }).exports;
  kernel.usePuzzle(...puzzle);
  return kernel;
}
