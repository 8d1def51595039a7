// Drives kernel/link.ts, which explains the method.
import type { Region } from "../puzzle/arena.js";
import type { PackedPuzzle } from "../puzzle/puzzle.js";

/** Work that pauses every few milliseconds. */
export type Slices<T> = Generator<void, T, void>;

export interface Links {
  /** For each side, its only possible mate plus one, or else NO_MATE or AMBIGUOUS. Flat sides have no mate. */
  region: Region;
  /** Whether some side that is not flat has no mate, so that there is no assembly. */
  hasOrphans: boolean;
}

export const NO_MATE = 0;
export const AMBIGUOUS = -1;

const SIDES_PER_PARTITION = 2 ** 14;
/** Scattering to more places than this misses the address cache, which costs more than a larger table. */
const MAX_PARTITIONS = 2 ** 9;
const SIDES_PER_SLICE = 2 ** 15;
/** Their links fit the cache. */
const SIDES_PER_GATHER = 2 ** 17;
const ENTRY_BYTES = 8;

function powerOfTwoFrom(value: number): number {
  return 2 ** Math.max(0, Math.ceil(Math.log2(value)));
}

/** Finds the links, unless codes repeat so much that they would be of no use. The caller frees them. */
export function* findLinks(puzzle: PackedPuzzle): Slices<Links | undefined> {
  const { arena } = puzzle;
  const sideCount = 4 * puzzle.pieceCount;
  const partitions = Math.min(powerOfTwoFrom(sideCount / SIDES_PER_PARTITION), MAX_PARTITIONS);
  const mean = sideCount / partitions;
  // Sides fall into partitions two by two, and this is eight standard deviations above the mean.
  const room = Math.ceil(mean + 8 * Math.sqrt(2 * mean));
  const slotCount = powerOfTwoFrom(1.25 * room);

  const scratch = [partitions * room * ENTRY_BYTES, 8 * partitions, slotCount * ENTRY_BYTES].map((bytes) =>
    arena.allocate(bytes),
  );
  const [entries, counters, table] = scratch;
  try {
    const kernel = puzzle.createKernel();
    kernel.usePartitions(partitions, room, entries.at, counters.at);
    const step = puzzle.scaled(SIDES_PER_SLICE);
    for (let first = 0; first < sideCount; first += step) {
      if (!kernel.scatterSides(first, Math.min(first + step, sideCount))) return undefined;
      yield;
    }
    let orphans = 0;
    for (let partition = 0; partition < partitions; partition++) {
      orphans += kernel.pairPartition(partition, table.at, slotCount);
      yield;
    }
    const region = arena.allocate(4 * sideCount);
    for (let first = 0; first < sideCount; first += SIDES_PER_GATHER) {
      kernel.gatherLinks(first + SIDES_PER_GATHER, region.at);
      yield;
    }
    return { region, hasOrphans: orphans > 0 };
  } finally {
    for (const region of scratch) arena.free(region);
  }
}
