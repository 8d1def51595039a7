// Links each side to the only other side that could fit it, where there is just one.
//
// One table of all sides would miss the cache at every step. So sides are first scattered by hash
// into partitions, and each partition is then paired in a table that fits the cache. A word and its
// reversal hash alike, and only hashes are compared: a collision can make a side look ambiguous,
// or link two sides that have no true mate, but never hides a side's true mate.
import { blockCount, isFlat, reversed, wordAt } from "./words";

/** A link is a side plus one, or one of these. */
export const NO_MATE: u32 = 0;
export const AMBIGUOUS: u32 = 0xffffffff;

/** A partition's entry is a 32-bit tag above a link. In the table, this bit marks a tag seen twice. */
const PAIRED: u64 = 0x80000000;

let partitionCount: u32 = 0;
let capacity: u32 = 0;
let entries: usize = 0;
let sizes: usize = 0;

/** `count` is a power of two; each partition has room for `room` entries and a zeroed 32-bit size. */
export function usePartitions(count: u32, room: u32, entriesAt: usize, sizesAt: usize): void {
  partitionCount = count;
  capacity = room;
  entries = entriesAt;
  sizes = sizesAt;
}

function mix(value: u64): u64 {
  const once = (value ^ (value >> 31)) * 0x9e3779b97f4a7c15;
  const twice = (once ^ (once >> 32)) * 0xd6e8feb86659fd93;
  return twice ^ (twice >> 32);
}

function hashEitherWay(side: u32): u64 {
  const word = wordAt(side);
  let forward = load<u64>(word);
  let backward = reversed(forward);
  for (let block: u32 = 1; block < blockCount; block++) {
    const next = load<u64>(word + (block << 3));
    forward = mix(forward) + next;
    backward = mix(backward) + reversed(next);
  }
  return inline.always(mix(select<u64>(forward, backward, forward < backward)));
}

/** Adds a range of sides to their partitions. False if one overflows, as much repeated codes do. */
export function scatterSides(first: u32, end: u32): bool {
  const mask = partitionCount - 1;
  const room = capacity;
  const entriesAt = entries;
  const sizesAt = sizes;
  for (let side = first; side < end; side++) {
    if (inline.always(isFlat(side))) continue;
    const hash = inline.always(hashEitherWay(side));
    const partition = <u32>hash & mask;
    const size = load<u32>(sizesAt + (partition << 2));
    if (size === room) return false;
    store<u32>(sizesAt + (partition << 2), size + 1);
    store<u64>(entriesAt + ((partition * room + size) << 3), (hash & 0xffffffff00000000) | <u64>(side + 1));
  }
  return true;
}

/**
 * Writes the links of one partition's sides into the zeroed array at `links`. `table` is scratch
 * space for `slotCount` entries, a power of two above the partitions' room. Returns the number
 * of sides that are left with no mate.
 */
export function linkPartition(partition: u32, links: usize, table: usize, slotCount: u32): u32 {
  let unpaired: u32 = 0;
  const mask = slotCount - 1;
  const byLink = links - 4;
  memory.fill(table, 0, slotCount << 3);
  let at = entries + ((partition * capacity) << 3);
  for (const end = at + (load<u32>(sizes + (partition << 2)) << 3); at < end; at += 8) {
    const entry = load<u64>(at);
    let slot = <u32>(entry >> 32) & mask;
    let held = load<u64>(table + (slot << 3));
    while (held !== 0 && (held ^ entry) >> 32 !== 0) {
      slot = (slot + 1) & mask;
      held = load<u64>(table + (slot << 3));
    }
    if (held === 0) {
      store<u64>(table + (slot << 3), entry);
      unpaired++;
      continue;
    }
    const link = <u32>entry;
    const first = <u32>(held & ~PAIRED);
    if ((held & PAIRED) === 0) {
      store<u64>(table + (slot << 3), held | PAIRED);
      store<u32>(byLink + (first << 2), link);
      store<u32>(byLink + (link << 2), first);
      unpaired--;
      continue;
    }
    const second = load<u32>(byLink + (first << 2));
    if (second !== AMBIGUOUS) store<u32>(byLink + (second << 2), AMBIGUOUS);
    store<u32>(byLink + (first << 2), AMBIGUOUS);
    store<u32>(byLink + (link << 2), AMBIGUOUS);
  }
  return unpaired;
}
