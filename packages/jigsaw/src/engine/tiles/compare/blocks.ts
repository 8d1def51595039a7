// Shares the comparison of all pairs of tiles among threads. Each thread takes the next block of tiles, and keeps its
// own table of candidates. The best of all the tables do not depend on who took which block.
import type { TileKernel, TileKernelSetup } from "./kernel.js";

const NEXT = 0;
const DONE = 1;

/** It can be posted to a thread. */
export interface BlockPlan {
  kernel: TileKernelSetup;
  tileCount: number;
  tilesPerBlock: number;
  turned: boolean;
  /** Two counters of tiles, in shared memory: those handed out, and those compared. */
  counters: Int32Array;
}

export function newCounters(): Int32Array {
  return new Int32Array(new SharedArrayBuffer(2 * Int32Array.BYTES_PER_ELEMENT));
}

/** Returns false when no block is left. */
export function compareNextBlock(plan: BlockPlan, kernel: TileKernel, table: number): boolean {
  const { counters, tileCount, tilesPerBlock } = plan;
  const first = Atomics.add(counters, NEXT, tilesPerBlock);
  if (first >= tileCount) return false;
  const end = Math.min(first + tilesPerBlock, tileCount);
  kernel.compareTiles(first, end, tileCount, plan.turned, table);
  Atomics.add(counters, DONE, end - first);
  Atomics.notify(counters, DONE);
  return true;
}

/** Whether every block is compared. If not, it first waits a moment for the other threads. */
export function waitForBlocks({ counters, tileCount }: BlockPlan): boolean {
  const done = Atomics.load(counters, DONE);
  if (done < tileCount) Atomics.wait(counters, DONE, done, 2);
  return done === tileCount;
}

/** Makes the other threads end after the block in hand. */
export function withdrawBlocks({ counters, tileCount }: BlockPlan): void {
  Atomics.store(counters, NEXT, tileCount);
}
