// biome-ignore-all lint/correctness/noPrecisionLoss: AssemblyScript has 64-bit integers.
// Links each side to the only other side that could fit it, where there is just one.
//
// One table of all sides would miss the cache at every step. So sides are scattered by hash into
// partitions, each partition is paired in a table that fits the cache, and the results are gathered
// back in the order of the sides. A word and its reversal hash alike, and only hashes are compared:
// a collision can make a side look ambiguous, or link two sides that have no true mate, but never
// hides a side's true mate.
import { blockCount, isFlat, reversed, wordAt } from "./words";

/** A link is a side plus one, or one of these. */
export const NO_MATE: u32 = 0;
export const AMBIGUOUS: u32 = 0xffffffff;

/** An entry is a side, then 32 bits of its hash, which pairing replaces with its link. */
const ENTRY_LINK: usize = 4;
/** A slot of the table is an entry's address, then its hash. This bit of the address marks a hash seen twice. */
const PAIRED: u32 = 1;

let partitionCount: u32 = 0;
let segmentCount: u32 = 0;
let capacity: u32 = 0;
let entries: usize = 0;
let counters: usize = 0;

/**
 * The sides are cut into consecutive segments, so that threads can scatter and gather one each, and
 * each segment has a bucket in each partition. A bucket has room for `room` entries of 8 bytes, and
 * two zeroed 32-bit counters: its size, and the bytes gathered. `partitions` is a power of two.
 */
export function useBuckets(partitions: u32, segments: u32, room: u32, entriesAt: usize, countersAt: usize): void {
  partitionCount = partitions;
  segmentCount = segments;
  capacity = room;
  entries = entriesAt;
  counters = countersAt;
}

function startOf(bucket: u32): usize {
  return entries + ((bucket * capacity) << 3);
}

function endOf(bucket: u32): usize {
  return startOf(bucket) + (load<u32>(counters + (bucket << 3)) << 3);
}

function mix(value: u64): u64 {
  const once = (value ^ (value >> 31)) * 0x9e3779b97f4a7c15;
  const twice = (once ^ (once >> 32)) * 0xd6e8feb86659fd93;
  return twice ^ (twice >> 32);
}

function hashEitherWay(word: usize, wordBytes: u32): u64 {
  let forward = load<u64>(word);
  let backward = reversed(forward);
  for (let offset: u32 = 8; offset < wordBytes; offset += 8) {
    const next = load<u64>(word + offset);
    forward = inline.always(mix(forward)) + next;
    backward = inline.always(mix(backward)) + reversed(next);
  }
  return inline.always(mix(select<u64>(forward, backward, forward < backward)));
}

/** Adds the next sides of a segment to their buckets. False if one overflows, as much repeated codes do. */
export function scatterSides(segment: u32, first: u32, end: u32): bool {
  const mask = partitionCount - 1;
  const room = capacity;
  const entriesAt = startOf(segment * partitionCount);
  const sizesAt = counters + ((segment * partitionCount) << 3);
  const wordBytes = blockCount << 3;
  for (let side = first, word = wordAt(first); side < end; side++, word += wordBytes) {
    if (inline.always(isFlat(word, wordBytes))) continue;
    const hash = inline.always(hashEitherWay(word, wordBytes));
    const partition = <u32>hash & mask;
    const size = load<u32>(sizesAt + (partition << 3));
    if (size === room) return false;
    store<u32>(sizesAt + (partition << 3), size + 1);
    store<u64>(entriesAt + ((partition * room + size) << 3), (hash & 0xffffffff00000000) | side);
  }
  return true;
}

/**
 * Finds the links of one partition's sides, and returns the number left with no mate. `table` is
 * scratch space for `slotCount` slots of 8 bytes, a power of two above the room of a partition.
 */
export function pairPartition(partition: u32, table: usize, slotCount: u32): i32 {
  memory.fill(table, 0, slotCount << 3);
  let unpaired = 0;
  for (let segment: u32 = 0; segment < segmentCount; segment++) {
    unpaired += pairBucket(segment * partitionCount + partition, table, slotCount - 1);
  }
  return unpaired;
}

function holdsAnother(slot: usize, hash: u32): bool {
  // A product, in place of `&&`, makes one branch that is rarely taken.
  return <u64>load<u32>(slot) * <u64>(load<u32>(slot, 4) ^ hash) !== 0;
}

function pairBucket(bucket: u32, table: usize, mask: u32): i32 {
  let unpaired = 0;
  for (let entry = startOf(bucket), end = endOf(bucket); entry < end; entry += 8) {
    const hash = load<u32>(entry, ENTRY_LINK);
    let slot = table + ((hash & mask) << 3);
    for (let next = hash + 1; inline.always(holdsAnother(slot, hash)); next++) slot = table + ((next & mask) << 3);
    const held = load<u32>(slot);
    if ((held & PAIRED) === 0) {
      // Whether the mate came earlier is a coin toss, so a branch on it would be mispredicted half the time.
      const found = -(<u32>(held !== 0));
      const mate = held | (<u32>entry & ~found);
      store<u32>(slot, mate | (PAIRED & found));
      store<u32>(slot, hash, 4);
      store<u32>(mate, load<u32>(entry) + 1, ENTRY_LINK);
      store<u32>(entry, (load<u32>(mate) + 1) & found, ENTRY_LINK);
      unpaired += <i32>(found | 1);
    } else {
      const first = held - PAIRED;
      const link = load<u32>(first, ENTRY_LINK);
      if (link !== AMBIGUOUS) store<u32>(entryOf(link - 1, bucket), AMBIGUOUS, ENTRY_LINK);
      store<u32>(first, AMBIGUOUS, ENTRY_LINK);
      store<u32>(entry, AMBIGUOUS, ENTRY_LINK);
    }
  }
  return unpaired;
}

/** Finds a side in `lastBucket` or an earlier one of its partition. Entries are in the order of their sides. */
function entryOf(side: u32, lastBucket: u32): usize {
  let bucket = lastBucket;
  while (endOf(bucket) === startOf(bucket) || load<u32>(startOf(bucket)) > side) bucket -= partitionCount;
  let low = startOf(bucket);
  for (let high = endOf(bucket); high - low > 8; ) {
    const middle = low + (((high - low) >> 4) << 3);
    if (load<u32>(middle) <= side) low = middle;
    else high = middle;
  }
  return low;
}

/** Writes the links of a segment's next sides, from `first` up to `end`, into the array at `links`. */
export function gatherLinks(segment: u32, first: u32, end: u32, links: usize): void {
  // Flat sides have no entry, and keep this NO_MATE.
  memory.fill(links + (first << 2), 0, (end - first) << 2);
  for (let bucket = segment * partitionCount; bucket < (segment + 1) * partitionCount; bucket++) {
    const gatheredAt = counters + (bucket << 3) + 4;
    let entry = startOf(bucket) + load<u32>(gatheredAt);
    for (const stop = endOf(bucket); entry < stop && load<u32>(entry) < end; entry += 8) {
      store<u32>(links + (load<u32>(entry) << 2), load<u32>(entry, ENTRY_LINK));
    }
    store<u32>(gatheredAt, entry - startOf(bucket));
  }
}
