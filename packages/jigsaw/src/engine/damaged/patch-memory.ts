import { Arena } from "../puzzle/arena.js";
import { createKernel, type Kernel } from "../puzzle/kernel.js";
import type { Evidence } from "./evidence.js";

/**
 * The arrays of a patch that kernel/patch.ts works on. They lie in a memory of their own, with a copy of the links. It
 * never grows, so views of it last, as those of the puzzle's own memory do not.
 */
export interface PatchMemory {
  kernel: Kernel;
  poses: Int32Array;
  seams: Int8Array;
  isTaken: Uint8Array;
  /** A byte for each cell, for `StrongCore`. */
  states: Uint8Array;
  /** Lists that the kernel writes for one row: two with an entry for each cell, and one with two for each side. */
  perCell: readonly [Int32Array, Int32Array];
  perSide: Int32Array;
}

/** Each array may be rounded up by this much. */
const PADDING_BYTES = 128;

export function createPatchMemory(evidence: Evidence, cellCount: number, stride: number): PatchMemory {
  const { pieceCount, kernelSetup } = evidence.words.puzzle;
  const sizes = [4 * cellCount, 4 * cellCount, pieceCount, cellCount, 8 * stride, 32 * stride, 16 * pieceCount];
  const arena = new Arena(
    sizes.reduce((sum, bytes) => sum + bytes + PADDING_BYTES, 0),
    false,
  );
  const [poses, seams, isTaken, states, perCell, perSide, links] = sizes.map((bytes) => arena.allocate(bytes).at);
  const { buffer } = arena.memory;
  new Int32Array(buffer, links).set(evidence.links.mates.subarray(0, 4 * pieceCount));
  const kernel = createKernel({ ...kernelSetup, memory: arena.memory });
  kernel.usePatch(cellCount - 1, stride, poses, seams, isTaken, links, evidence.linkWeight);
  return {
    kernel,
    poses: new Int32Array(buffer, poses, cellCount),
    seams: new Int8Array(buffer, seams, 4 * cellCount),
    isTaken: new Uint8Array(buffer, isTaken, pieceCount),
    states: new Uint8Array(buffer, states, cellCount),
    perCell: [new Int32Array(buffer, perCell, stride), new Int32Array(buffer, perCell + 4 * stride, stride)],
    perSide: new Int32Array(buffer, perSide, 8 * stride),
  };
}
