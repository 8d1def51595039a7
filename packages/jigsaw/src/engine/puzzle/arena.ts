import { InputError } from "@puzzled/runtime";
import { createMemory, type KernelMemory, MAX_PAGES } from "./kernel.js";

const PAGE_BYTES = 2 ** 16;
const CACHE_LINE_BYTES = 64;
/** WebAssembly's addresses have 32 bits. */
const MAX_BYTES = MAX_PAGES * PAGE_BYTES;
/** Shared memory is filled from a pattern at full speed, but with a number only a byte at a time. */
const ZEROS = new Uint8Array(CACHE_LINE_BYTES);

export interface Region {
  readonly at: number;
  readonly bytes: number;
}

function roundUp(value: number, step: number): number {
  return Math.ceil(value / step) * step;
}

export function checkAddressable(bytes: number): void {
  if (bytes <= MAX_BYTES) return;
  throw new InputError(
    "LIMIT_EXCEEDED",
    `the puzzle needs ${bytes} bytes once packed, and the engine holds at most ${MAX_BYTES}; use fewer pieces or shorter words`,
    { value: bytes, expected: `at most ${MAX_BYTES}` },
  );
}

/**
 * Hands out zeroed regions of one WebAssembly memory. Pages cost nothing until they are written.
 * An allocation may grow the memory, which can empty every view made before it.
 */
export class Arena {
  readonly memory: KernelMemory;
  /** The kernel reads a little before the first region. */
  private top = CACHE_LINE_BYTES;
  private readonly freed: Region[] = [];

  constructor(
    expectedBytes: number,
    readonly isShared: boolean,
  ) {
    checkAddressable(expectedBytes);
    this.memory = createMemory(Math.ceil(expectedBytes / PAGE_BYTES), isShared);
  }

  allocate(wanted: number): Region {
    const bytes = roundUp(wanted, CACHE_LINE_BYTES);
    return this.reuse(bytes) ?? this.extend(bytes);
  }

  /** Keeps the first `wanted` bytes of a region, with zeros after them as `allocate` gives, and frees the rest. */
  shrink(region: Region, wanted: number): Region {
    const kept = { at: region.at, bytes: roundUp(wanted, CACHE_LINE_BYTES) };
    this.uint8(kept).fill(0, wanted);
    if (kept.bytes < region.bytes) this.free({ at: kept.at + kept.bytes, bytes: region.bytes - kept.bytes });
    return kept;
  }

  free(region: Region): void {
    const before = this.takeFreed(({ at, bytes }) => at + bytes === region.at);
    const after = this.takeFreed(({ at }) => at === region.at + region.bytes);
    this.freed.push({ at: before?.at ?? region.at, bytes: (before?.bytes ?? 0) + region.bytes + (after?.bytes ?? 0) });
    this.freed.sort((a, b) => a.bytes - b.bytes);
  }

  uint8(region: Region): Buffer {
    return Buffer.from(this.memory.buffer, region.at, region.bytes);
  }

  int32(region: Region): Int32Array {
    return new Int32Array(this.memory.buffer, region.at, region.bytes / Int32Array.BYTES_PER_ELEMENT);
  }

  /** The smallest free region that passes the test. */
  private takeFreed(test: (region: Region) => boolean): Region | undefined {
    const index = this.freed.findIndex(test);
    return index < 0 ? undefined : this.freed.splice(index, 1)[0];
  }

  private reuse(bytes: number): Region | undefined {
    const whole = this.takeFreed((region) => region.bytes >= bytes);
    if (!whole) return undefined;
    if (whole.bytes > bytes) this.free({ at: whole.at + bytes, bytes: whole.bytes - bytes });
    const region = { at: whole.at, bytes };
    this.uint8(region).fill(ZEROS);
    return region;
  }

  private extend(bytes: number): Region {
    const at = this.top;
    checkAddressable(at + bytes);
    const missing = at + bytes - this.memory.buffer.byteLength;
    if (missing > 0) this.memory.grow(Math.ceil(missing / PAGE_BYTES));
    this.top += bytes;
    return { at, bytes };
  }
}
