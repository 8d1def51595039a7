// A thread that follows the links ahead of the walk, so that the two share its cache misses. See kernel/walk.ts.
import type { Worker } from "node:worker_threads";
import type { Region } from "../puzzle/arena.js";
import { createKernel, type KernelSetup } from "../puzzle/kernel.js";
import type { PackedPuzzle } from "../puzzle/puzzle.js";

export interface ScoutPlan {
  kernel: KernelSetup;
  height: number;
  links: number;
  forecast: number;
  /** The flags below, in shared memory. */
  flags: Int32Array;
}

const AT_WORK = 0;
const DISMISSED = 1;

/** The scout's own part. */
export function scoutRows({ kernel: setup, height, links, forecast, flags }: ScoutPlan): void {
  const kernel = createKernel(setup);
  kernel.useLinks(links, forecast);
  Atomics.store(flags, AT_WORK, 1);
  try {
    for (let y = 0; y < height && Atomics.load(flags, DISMISSED) === 0; y++) kernel.scoutRow(y);
  } finally {
    Atomics.store(flags, AT_WORK, 0);
    Atomics.notify(flags, AT_WORK);
  }
}

export class Scout {
  readonly forecast: Region;
  private readonly flags = new Int32Array(new SharedArrayBuffer(2 * Int32Array.BYTES_PER_ELEMENT));

  /** `helper` is a thread that has done its part in finding the links. */
  constructor(
    private readonly puzzle: PackedPuzzle,
    links: Region,
    helper: Worker,
  ) {
    const { arena } = puzzle;
    this.forecast = arena.allocate(4 * puzzle.cellCount);
    // The first piece lies with its two sides that have no mate up and to the left.
    const mates = arena.int32(links);
    arena.int32(this.forecast)[0] = [0, 1, 2, 3].findIndex((top) => !mates[top] && !mates[(top + 3) & 3]) + 1;
    const plan: ScoutPlan = {
      kernel: puzzle.kernelSetup,
      height: puzzle.height,
      links: links.at,
      forecast: this.forecast.at,
      flags: this.flags,
    };
    helper.postMessage(plan);
  }

  /** Waits at most for the end of a row, after which the scout never touches the memory again. */
  release(): void {
    if (Atomics.exchange(this.flags, DISMISSED, 1) === 1) return;
    Atomics.wait(this.flags, AT_WORK, 1);
    this.puzzle.arena.free(this.forecast);
  }
}
