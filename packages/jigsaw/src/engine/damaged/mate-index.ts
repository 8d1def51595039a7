import type { Work, WorkMeter } from "@puzzled/runtime";
import type { SideWords } from "../puzzle/side-words.js";
import type { IntStack } from "../search/int-stack.js";
import { accumulate } from "../search/prefix-sums.js";

/** Of a long word, this many blocks of 32 characters are indexed. */
const MAX_BLOCKS = 4;
/** A half block that more sides share says too little to be worth following. */
const MAX_BUCKET = 4096;
/** With this few sides a lookup gives them all, which is as quick and misses none. */
const MAX_UNHASHED_SIDES = 32;
const PLUS = 1;
const MINUS = 1 << 16;

/**
 * Finds the sides that nearly fit a side, by multi-index hashing (Norouzi, Punjani and Fleet, 2012). A side is listed
 * under each half of its word. If a seam has one wrong character then one half is intact, and if it has three then one
 * half has at most one, so a lookup tries each half as it is and, if asked, with each character changed.
 */
export class MateIndex {
  readonly sideCount: number;
  /** The half blocks that are indexed, by their place in a word. */
  private readonly keys: number[] = [];
  private readonly charactersPerKey: number;
  private readonly shift: number;
  private readonly starts: Int32Array;
  private readonly entries: Int32Array;

  private constructor(
    private readonly words: SideWords,
    private readonly sides: Int32Array,
    private readonly meter: WorkMeter,
  ) {
    this.sideCount = sides.length;
    const { wordLength } = words.puzzle;
    const wholeBlocks = Math.max(1, wordLength >> 5);
    const blocks = Math.min(wholeBlocks, MAX_BLOCKS);
    for (let rank = 0; rank < blocks; rank++) {
      const block = Math.floor(((rank + 0.5) * wholeBlocks) / blocks);
      this.keys.push(2 * block, 2 * block + 1);
    }
    this.charactersPerKey = Math.min(16, Math.ceil(wordLength / 2));
    this.entries = new Int32Array(sides.length * this.keys.length);
    this.shift = Math.clz32(this.entries.length | 1);
    this.starts = new Int32Array(2 ** (32 - this.shift) + 1);
  }

  /** The most memory that an index of `sideCount` sides takes. */
  static bytesFor({ halvesPerWord }: SideWords, sideCount: number): number {
    return 16 * sideCount * Math.min(halvesPerWord, 2 * MAX_BLOCKS);
  }

  static *of(words: SideWords, sides: Int32Array, meter: WorkMeter): Work<MateIndex> {
    const index = new MateIndex(words, sides, meter);
    const { starts, entries } = index;
    const buckets = new Int32Array(entries.length);
    yield* meter.inRanges(sides.length, (from, to) => index.count(from, to, buckets), 2 * index.keys.length);
    yield* accumulate(starts, starts.length, meter);
    yield* meter.inRanges(entries.length, (from, to) => index.insert(from, to, buckets));
    return index;
  }

  /** Finds the bucket of each key of these sides, and counts the buckets' sizes. */
  private count(from: number, to: number, buckets: Int32Array): void {
    const { keys, starts, sides } = this;
    const { halves, halvesPerWord } = this.words;
    for (let at = from * keys.length; at < to * keys.length; at++) {
      const key = keys[at % keys.length];
      buckets[at] = this.bucketOf(halves[sides[(at / keys.length) | 0] * halvesPerWord + key], key);
      starts[buckets[at]]++;
    }
  }

  /** Each bucket's end counts down to its start. */
  private insert(from: number, to: number, buckets: Int32Array): void {
    const { keys, starts, sides, entries } = this;
    for (let at = from; at < to; at++) entries[--starts[buckets[at]]] = sides[(at / keys.length) | 0];
  }

  /**
   * Adds to `found` the sides that may fit `side`, some of them twice, except those of pieces for which `isTaken` is
   * not 0. A `deep` lookup also allows one wrong character in the half by which a side is found.
   */
  lookUp(side: number, deep: boolean, isTaken: Uint8Array | undefined, found: IntStack): void {
    if (this.sideCount <= MAX_UNHASHED_SIDES) {
      for (let at = 0; at < this.sideCount; at++) if (!isTaken?.[this.sides[at] >> 2]) found.push(this.sides[at]);
      return;
    }
    for (const key of this.keys) {
      const wanted = this.wantedHalf(side, key);
      this.scan(wanted, key, isTaken, found);
      for (let character = 0; deep && character < this.charactersPerKey; character++) {
        const plus = PLUS << character;
        const minus = MINUS << character;
        this.scan((wanted & ~minus) ^ plus, key, isTaken, found);
        this.scan((wanted & ~plus) ^ minus, key, isTaken, found);
      }
    }
  }

  /** The number of indexed sides that fit `side` exactly, or an upper bound if that is large. */
  countMates(side: number): number {
    const { starts, entries, words } = this;
    const buckets = this.keys.map((key) => this.bucketOf(this.wantedHalf(side, key), key));
    const sizeOf = (bucket: number): number => starts[bucket + 1] - starts[bucket];
    const bucket = buckets.reduce((smallest, other) => (sizeOf(other) < sizeOf(smallest) ? other : smallest));
    if (sizeOf(bucket) > MAX_BUCKET) return sizeOf(bucket);
    this.meter.steps += sizeOf(bucket);
    let count = 0;
    for (let at = starts[bucket]; at < starts[bucket + 1]; at++) if (words.mismatch(side, entries[at]) === 0) count++;
    return count;
  }

  /** What a mate of `side` holds in its half block `key`. Reversing a word exchanges the halves of each block. */
  private wantedHalf(side: number, key: number): number {
    return this.words.halves[side * this.words.halvesPerWord + (key ^ 1)];
  }

  private bucketOf(half: number, key: number): number {
    const once = Math.imul(half ^ (half >>> 15), 0x2c1b3c6d) + key;
    return Math.imul(once ^ (once >>> 13), 0x9e3779b1) >>> this.shift;
  }

  private scan(half: number, key: number, isTaken: Uint8Array | undefined, found: IntStack): void {
    const { starts, entries } = this;
    const bucket = this.bucketOf(half, key);
    const size = starts[bucket + 1] - starts[bucket];
    if (size > MAX_BUCKET) return;
    this.meter.steps += 1 + size;
    for (let at = starts[bucket], end = at + size; at < end; at++) {
      if (isTaken === undefined || isTaken[entries[at] >> 2] === 0) found.push(entries[at]);
    }
  }
}
