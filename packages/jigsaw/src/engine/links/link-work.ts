// The jobs of finding links, which any number of threads take from one queue.

import type { Work } from "@puzzled/runtime";
import { createKernel, type Kernel, type KernelSetup } from "../puzzle/kernel.js";

/** All that a thread needs to join in. The addresses are those that kernel/link.ts describes. */
export interface LinkPlan {
  kernel: KernelSetup;
  sideCount: number;
  sidesPerSlice: number;
  /** Where the words lie. */
  words: number;
  wordBytes: number;
  partitions: number;
  segments: number;
  room: number;
  slotCount: number;
  entries: number;
  counters: number;
  links: number;
  /** The counters below, in shared memory. */
  progress: Int32Array;
}

const JOBS_TAKEN = 0;
const JOBS_DONE = 1;
const UNMATCHED_SIDES = 2;
/** Not zero once a bucket has overflowed, or the links are no longer wanted. */
const ABORTED = 3;
/** Scattering may begin while the puzzle is being read, and stays behind this count. */
const SIDES_READ = 4;
const HELPERS_AT_WORK = 5;

/** Links are written over the entries of segments that are already gathered, so only this many are gathered at once. */
export const SEGMENTS_PER_WAVE = 2;

/** The links of this many sides fit the cache. */
const SIDES_PER_GATHER = 2 ** 17;
const WAIT_MS = 2;
const PAGE_BYTES = 4096;
/** How far ahead of the reader the pages of the words are made ready. */
const PREFAULT_BYTES = 2 ** 23;

/** One thread's part. The jobs are to scatter each segment, then pair each partition, then gather each segment. */
export class LinkWork {
  private readonly kernel: Kernel;
  private readonly progress: Int32Array;
  /** The address up to which this thread has made the pages of the words ready. */
  private prefaulted = 0;

  /** `table` is the address of this thread's own scratch space. */
  constructor(
    private readonly plan: LinkPlan,
    private readonly table: number,
  ) {
    this.progress = plan.progress;
    this.kernel = createKernel(plan.kernel);
    this.kernel.useBuckets(plan.partitions, plan.segments, plan.room, plan.entries, plan.counters);
  }

  static newProgress(): Int32Array {
    return new Int32Array(new SharedArrayBuffer((HELPERS_AT_WORK + 1) * Int32Array.BYTES_PER_ELEMENT));
  }

  /** Sides that are not flat and have no mate. */
  get unmatchedSides(): number {
    return Atomics.load(this.progress, UNMATCHED_SIDES);
  }

  /** Lets the threads scatter the sides below `count`. */
  noteSidesRead(count: number): void {
    Atomics.store(this.progress, SIDES_READ, count);
  }

  /** Returns whether the links are whole. */
  *run(): Work<boolean> {
    const jobs = this.takeJobs();
    while (Atomics.load(this.progress, ABORTED) === 0) {
      if (jobs.next().done) return true;
      yield;
    }
    return false;
  }

  /** Runs to the end, on a thread that has nothing else to do. */
  help(): void {
    Atomics.add(this.progress, HELPERS_AT_WORK, 1);
    try {
      for (const slices = this.run(); !slices.next().done; );
    } finally {
      // Should this thread have failed, the others must not wait for its job.
      if (Atomics.load(this.progress, JOBS_DONE) < this.jobCount) Atomics.store(this.progress, ABORTED, 1);
      Atomics.sub(this.progress, HELPERS_AT_WORK, 1);
      Atomics.notify(this.progress, HELPERS_AT_WORK);
    }
  }

  /** Returns within a slice's time, after which no helper touches the memory again. */
  stopHelpers(): void {
    const { progress } = this;
    Atomics.store(progress, ABORTED, 1);
    for (
      let count = Atomics.load(progress, HELPERS_AT_WORK);
      count > 0;
      count = Atomics.load(progress, HELPERS_AT_WORK)
    ) {
      Atomics.wait(progress, HELPERS_AT_WORK, count);
    }
  }

  private get jobCount(): number {
    return 2 * this.plan.segments + this.plan.partitions;
  }

  private *takeJobs(): Work<void> {
    const { progress, plan } = this;
    const firstPairing = plan.segments;
    const firstGathering = plan.segments + plan.partitions;
    for (
      let job = Atomics.add(progress, JOBS_TAKEN, 1);
      job < this.jobCount;
      job = Atomics.add(progress, JOBS_TAKEN, 1)
    ) {
      if (job < firstPairing) {
        yield* this.scatter(job);
      } else if (job < firstGathering) {
        yield* this.until(JOBS_DONE, firstPairing);
        Atomics.add(
          progress,
          UNMATCHED_SIDES,
          this.kernel.pairPartition(job - firstPairing, this.table, plan.slotCount),
        );
        yield;
      } else {
        const segment = job - firstGathering;
        yield* this.until(JOBS_DONE, job - (segment % SEGMENTS_PER_WAVE));
        yield* this.gather(segment);
      }
      Atomics.add(progress, JOBS_DONE, 1);
      Atomics.notify(progress, JOBS_DONE);
    }
    yield* this.until(JOBS_DONE, this.jobCount);
  }

  private *until(counter: number, least: number): Work<void> {
    const { progress } = this;
    for (let value = Atomics.load(progress, counter); value < least; value = Atomics.load(progress, counter)) {
      Atomics.wait(progress, counter, value, WAIT_MS);
      yield;
    }
  }

  private firstSideOf(segment: number): number {
    return Math.floor((segment * this.plan.sideCount) / this.plan.segments);
  }

  private *scatter(segment: number): Work<void> {
    const { sidesPerSlice } = this.plan;
    const end = this.firstSideOf(segment + 1);
    for (let first = this.firstSideOf(segment); first < end; first += sidesPerSlice) {
      const stop = Math.min(first + sidesPerSlice, end);
      this.prefault();
      yield* this.until(SIDES_READ, stop);
      if (!this.kernel.scatterSides(segment, first, stop)) Atomics.store(this.progress, ABORTED, 1);
      yield;
    }
  }

  /** Takes the page faults that the reader is about to meet, which are a third of its time. */
  private prefault(): void {
    const { kernel, words, wordBytes, sideCount } = this.plan;
    const reader = words + wordBytes * Atomics.load(this.progress, SIDES_READ);
    const end = Math.min(reader + PREFAULT_BYTES, words + wordBytes * sideCount);
    const memory = new Uint8Array(kernel.memory.buffer);
    // This write changes nothing, even if the reader is there first. `Atomics.or` would read first, and fault twice.
    for (let at = Math.max(reader, this.prefaulted); at < end; at += PAGE_BYTES)
      Atomics.compareExchange(memory, at, 0, 0);
    this.prefaulted = end;
  }

  private *gather(segment: number): Work<void> {
    const end = this.firstSideOf(segment + 1);
    for (let first = this.firstSideOf(segment); first < end; first += SIDES_PER_GATHER) {
      this.kernel.gatherLinks(segment, first, Math.min(first + SIDES_PER_GATHER, end), this.plan.links);
      yield;
    }
  }
}
