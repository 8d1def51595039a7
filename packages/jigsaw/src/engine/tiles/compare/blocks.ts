// Shares the comparison of all pairs of tiles among threads. Each thread takes the next block of tiles, and keeps its
// own table of candidates. The best of all the tables do not depend on who took which block.
import type { TileKernel, TileKernelSetup } from "./kernel.js";

const NEXT = 0;
const DONE = 1;
const OPEN = 2;

/** It can be posted to a thread. */
export interface BlockPlan {
  kernel: TileKernelSetup;
  tileCount: number;
  tilesPerBlock: number;
  turned: boolean;
  /** In shared memory: the tiles handed out, the tiles compared, and whether the records are written. */
  counters: Int32Array;
}

export function newCounters(): Int32Array {
  return new Int32Array(new SharedArrayBuffer(3 * Int32Array.BYTES_PER_ELEMENT));
}

/** Lets the other threads begin. They start up while the records are written. */
export function openBlocks({ counters }: BlockPlan): void {
  Atomics.store(counters, OPEN, 1);
  Atomics.notify(counters, OPEN);
}

export function waitUntilOpen({ counters }: BlockPlan): void {
  Atomics.wait(counters, OPEN, 0);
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
export function withdrawBlocks(plan: BlockPlan): void {
  Atomics.store(plan.counters, NEXT, plan.tileCount);
  openBlocks(plan);
}
