import type { Worker } from "node:worker_threads";
import type { Work } from "@puzzled/runtime";
import type { Region } from "../puzzle/arena.js";
import { firstCapacity, type PackedPuzzle, type ReadObserver } from "../puzzle/puzzle.js";
import { type LinkPlan, LinkWork, SEGMENTS_PER_WAVE } from "./link-work.js";
import { Scout } from "./scout.js";

/**
 * Two sides are *mates* if one's word is the reversal of the other's, so that they fit. A *link* joins a side to its
 * only mate. Where no word repeats, following links from one piece rebuilds the whole puzzle without a search.
 */
export interface Links {
  /** For each side, its only possible mate plus one, or else NO_MATE or AMBIGUOUS. Flat sides have no mate. */
  region: Region;
  /** Whether some side that is not flat has no mate, so that there is no assembly. */
  hasUnmatchedSides: boolean;
  /** Already under way, if one was asked for and a thread is free. The caller releases it. */
  scout?: Scout;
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
/** The most threads that can scatter at once. */
const SEGMENTS = 8;
const MIN_SIDES_PER_SEGMENT = 2 ** 16;
/** A thread with less to do is not worth its start and its memory. */
const SIDES_PER_THREAD = 2 ** 21;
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

function startHelper(plan: LinkPlan, table: Region): Worker {
  const { Worker } = process.getBuiltinModule("node:worker_threads");
  const helper = new Worker(new URL("./jigsaw-link.worker.js", import.meta.url), {
    workerData: { plan, table: table.at },
    // Under `ulimit -v` there may be no address space for the default, and that would end the process.
    resourceLimits: { codeRangeSizeMb: 8 },
  });
  // One that fails to start has taken no job, and the others do its share.
  helper.on("error", () => {}).unref();
  return helper;
}

/** The memory and the threads that find one puzzle's links. Helpers start at once, on the sides that have been read. */
class LinkFinder {
  readonly work: LinkWork;
  private readonly helpers: Worker[];
  /** Holds the entries, and later the links, which are written over them from the start of the region. */
  private entries: Region | undefined;
  private readonly scratch: Region[];
  private readonly plan: LinkPlan;

  constructor(
    private readonly puzzle: PackedPuzzle,
    threads: number,
  ) {
    const { arena } = puzzle;
    // The number of a damaged puzzle's pieces is known only at the end. Empty slots read as flat sides.
    const sideCount = 4 * Math.max(puzzle.pieceCount, firstCapacity(puzzle));
    const sizes = sizeBuckets(sideCount);
    const buckets = sizes.partitions * sizes.segments;
    // The first wave needs room of its own. A link is half an entry, so later waves never reach entries still in use.
    const firstWaveBytes = ENTRY_BYTES * Math.ceil((SEGMENTS_PER_WAVE * sideCount) / sizes.segments / 2);
    const entries = arena.allocate(firstWaveBytes + buckets * sizes.room * ENTRY_BYTES);
    const counters = arena.allocate(8 * buckets);
    const threadCount = arena.isShared ? Math.min(threads, sizes.segments, Math.ceil(sideCount / SIDES_PER_THREAD)) : 1;
    const tables = Array.from({ length: threadCount }, () => arena.allocate(sizes.slotCount * ENTRY_BYTES));
    const plan: LinkPlan = {
      ...sizes,
      kernel: puzzle.kernelSetup,
      words: puzzle.words().byteOffset,
      wordBytes: 4 * puzzle.halvesPerWord,
      sideCount,
      sidesPerSlice: puzzle.scaled(SIDES_PER_SLICE),
      entries: entries.at + firstWaveBytes,
      counters: counters.at,
      links: entries.at,
      progress: LinkWork.newProgress(),
    };
    this.plan = plan;
    this.entries = entries;
    this.scratch = [counters, ...tables];
    this.work = new LinkWork(plan, tables[0].at);
    this.helpers = tables.slice(1).map((table) => startHelper(plan, table));
  }

  /** Whether the words have moved since it began, as they do when a damaged puzzle has many strays. */
  get isOutdated(): boolean {
    return this.plan.words !== this.puzzle.words().byteOffset;
  }

  /** Call it once the whole puzzle is read. */
  *finish(wantsScout: boolean): Work<Links | undefined> {
    const { work, entries, puzzle } = this;
    try {
      work.noteSidesRead(this.plan.sideCount);
      if (!entries || !(yield* work.run())) return undefined;
      this.entries = undefined;
      const region = puzzle.arena.shrink(entries, 16 * puzzle.pieceCount);
      const helper = wantsScout ? this.helpers.shift() : undefined;
      return { region, hasUnmatchedSides: work.unmatchedSides > 0, scout: helper && new Scout(puzzle, region, helper) };
    } finally {
      this.release();
    }
  }

  release(): void {
    this.work.stopHelpers();
    for (const helper of this.helpers.splice(0)) helper.postMessage(null);
    for (const region of this.scratch.splice(0)) this.puzzle.arena.free(region);
    if (this.entries) this.puzzle.arena.free(this.entries);
    this.entries = undefined;
  }
}

/** The finders that began during the reading, until `findLinks` takes them over. */
const begun = new WeakMap<PackedPuzzle, LinkFinder>();

/** Has other threads begin on a puzzle's links while it is being read. Release it however the work ends. */
export class LinkHeadStart implements ReadObserver {
  private finder: LinkFinder | undefined;

  constructor(private readonly threads: number) {}

  piecesRead(puzzle: PackedPuzzle, count: number): void {
    if (!puzzle.arena.isShared) return;
    if (!this.finder) {
      this.finder = new LinkFinder(puzzle, this.threads);
      begun.set(puzzle, this.finder);
    }
    this.finder.work.noteSidesRead(4 * Math.min(count, puzzle.capacity));
  }

  release(): void {
    this.finder?.release();
  }
}

/**
 * Finds the links, unless codes repeat so much that they would be of no use. The caller frees them.
 * kernel/link.ts explains the method.
 */
export function* findLinks(puzzle: PackedPuzzle, threads = 1, { wantsScout = false } = {}): Work<Links | undefined> {
  const early = begun.get(puzzle);
  begun.delete(puzzle);
  if (early?.isOutdated) early.release();
  const finder = early?.isOutdated === false ? early : new LinkFinder(puzzle, threads);
  return yield* finder.finish(wantsScout);
}
