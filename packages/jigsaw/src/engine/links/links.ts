import type { Work } from "@puzzled/runtime";
import type { Region } from "../puzzle/arena.js";
import type { PackedPuzzle } from "../puzzle/puzzle.js";
import { type LinkPlan, LinkWork } from "./link-work.js";

/**
 * Two sides are *mates* if one's word is the reversal of the other's, so that they fit. A *link* joins a side to its
 * only mate. Where no word repeats, following links from one piece rebuilds the whole puzzle without a search.
 */
export interface Links {
  /** For each side, its only possible mate plus one, or else NO_MATE or AMBIGUOUS. Flat sides have no mate. */
  region: Region;
  /** Whether some side that is not flat has no mate, so that there is no assembly. */
  hasUnmatchedSides: boolean;
}

export const NO_MATE = 0;
export const AMBIGUOUS = -1;

/** Links as an array. Where none were found, every side counts as ambiguous. */
export class LinkTable {
  mates: Int32Array;

  constructor(
    private readonly puzzle: PackedPuzzle,
    private readonly links: Links | undefined,
  ) {
    this.mates = links ? puzzle.arena.int32(links.region) : new Int32Array(4 * puzzle.pieceCount).fill(AMBIGUOUS);
  }

  /** Call it after a pause, in which other work on the puzzle may have moved its memory. */
  refresh(): void {
    if (this.links) this.mates = this.puzzle.arena.int32(this.links.region);
  }
}

const SIDES_PER_PARTITION = 2 ** 14;
/** Scattering to more partitions than this misses the TLB, which costs more than a larger table does. */
const MAX_PARTITIONS = 2 ** 9;
const SIDES_PER_SLICE = 2 ** 15;
/** The most threads that can scatter or gather at once. */
const SEGMENTS = 8;
const MIN_SIDES_PER_SEGMENT = 2 ** 16;
const ENTRY_BYTES = 8;

function powerOfTwoFrom(value: number): number {
  return 2 ** Math.max(0, Math.ceil(Math.log2(value)));
}

/** These depend on the puzzle alone, so that the links do not depend on the threads. */
function sizeBuckets(sideCount: number): Pick<LinkPlan, "partitions" | "segments" | "room" | "slotCount"> {
  const partitions = Math.min(powerOfTwoFrom(sideCount / SIDES_PER_PARTITION), MAX_PARTITIONS);
  const segments = Math.min(Math.ceil(sideCount / MIN_SIDES_PER_SEGMENT), SEGMENTS);
  const mean = sideCount / partitions / segments;
  // Sides may fall into buckets two by two, and even then this is six standard deviations above the mean.
  const room = Math.ceil(mean + 6 * Math.sqrt(2 * mean));
  return { partitions, segments, room, slotCount: powerOfTwoFrom(1.25 * segments * room) };
}

function startHelper(plan: LinkPlan, table: Region): void {
  const { Worker } = process.getBuiltinModule("node:worker_threads");
  const helper = new Worker(new URL("./jigsaw-link.worker.js", import.meta.url), {
    workerData: { plan, table: table.at },
  });
  // One that fails to start has taken no job, and the others do its share.
  helper.on("error", () => {}).unref();
}

/**
 * Finds the links, unless codes repeat so much that they would be of no use. The caller frees them.
 * kernel/link.ts explains the method.
 */
export function* findLinks(puzzle: PackedPuzzle, threads = 1): Work<Links | undefined> {
  const { arena } = puzzle;
  const sideCount = 4 * puzzle.pieceCount;
  const sizes = sizeBuckets(sideCount);
  const buckets = sizes.partitions * sizes.segments;
  const region = arena.allocate(4 * sideCount);
  const entries = arena.allocate(buckets * sizes.room * ENTRY_BYTES);
  const counters = arena.allocate(8 * buckets);
  const threadCount = arena.isShared ? Math.min(threads, sizes.segments) : 1;
  const tables = Array.from({ length: threadCount }, () => arena.allocate(sizes.slotCount * ENTRY_BYTES));
  const plan: LinkPlan = {
    ...sizes,
    kernel: puzzle.kernelSetup,
    sideCount,
    sidesPerSlice: puzzle.scaled(SIDES_PER_SLICE),
    entries: entries.at,
    counters: counters.at,
    links: region.at,
    progress: LinkWork.newProgress(),
  };

  const work = new LinkWork(plan, tables[0].at);
  let links: Links | undefined;
  try {
    for (const table of tables.slice(1)) startHelper(plan, table);
    if (yield* work.run()) links = { region, hasUnmatchedSides: work.unmatchedSides > 0 };
    return links;
  } finally {
    work.stopHelpers();
    for (const scratch of [entries, counters, ...tables]) arena.free(scratch);
    if (!links) arena.free(region);
  }
}
