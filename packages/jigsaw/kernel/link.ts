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
let capacity: u32 = 0;
let entries: usize = 0;
let counters: usize = 0;

/**
 * `count` is a power of two. Each partition has room for `room` entries of 8 bytes, and two zeroed
 * 32-bit counters: its size, and how much of it has been gathered.
 */
export function usePartitions(count: u32, room: u32, entriesAt: usize, countersAt: usize): void {
  partitionCount = count;
  capacity = room;
  entries = entriesAt;
  counters = countersAt;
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

/** Adds a range of sides to their partitions. False if one overflows, as much repeated codes do. */
export function scatterSides(first: u32, end: u32): bool {
  const mask = partitionCount - 1;
  const room = capacity;
  const entriesAt = entries;
  const sizesAt = counters;
  const wordBytes = blockCount << 3;
  for (let side = first, word = wordAt(first); side < end; side++, word += wordBytes) {
    if (inline.always(isFlat(word, wordBytes))) continue;
    const hash = inline.always(hashEitherWay(word, wordBytes));
    const partition = <u32>hash & mask;
    const size = load<u32>(sizesAt + (partition << 2));
    if (size === room) return false;
    store<u32>(sizesAt + (partition << 2), size + 1);
    store<u64>(entriesAt + ((partition * room + size) << 3), (hash & 0xffffffff00000000) | side);
  }
  return true;
}

/**
 * Finds the links of one partition's sides, and returns the number left with no mate. `table` is
 * scratch space for `slotCount` slots of 8 bytes, a power of two above the partitions' room.
 */
export function pairPartition(partition: u32, table: usize, slotCount: u32): u32 {
  const mask = slotCount - 1;
  let unpaired: u32 = 0;
  memory.fill(table, 0, slotCount << 3);
  let entry = entries + ((partition * capacity) << 3);
  for (const end = entry + (load<u32>(counters + (partition << 2)) << 3); entry < end; entry += 8) {
    const hash = load<u32>(entry, ENTRY_LINK);
    let slot = table + ((hash & mask) << 3);
    for (let next = hash + 1; load<u32>(slot) !== 0 && load<u32>(slot, 4) !== hash; next++) {
      slot = table + ((next & mask) << 3);
    }
    const first = load<u32>(slot);
    if (first === 0) {
      store<u32>(slot, entry);
      store<u32>(slot, hash, 4);
      store<u32>(entry, NO_MATE, ENTRY_LINK);
      unpaired++;
    } else if ((first & PAIRED) === 0) {
      store<u32>(slot, first | PAIRED);
      store<u32>(entry, load<u32>(first) + 1, ENTRY_LINK);
      store<u32>(first, load<u32>(entry) + 1, ENTRY_LINK);
      unpaired--;
    } else {
      unlink(first - PAIRED, entry);
    }
  }
  return unpaired;
}

/** A third side has the hash of `first`. The second lies between them, since entries go by side. */
function unlink(first: usize, third: usize): void {
  const link = load<u32>(first, ENTRY_LINK);
  store<u32>(first, AMBIGUOUS, ENTRY_LINK);
  store<u32>(third, AMBIGUOUS, ENTRY_LINK);
  if (link === AMBIGUOUS) return;
  let second = first;
  for (let after = third; after - second > 8; ) {
    const middle = second + (((after - second) >> 4) << 3);
    if (load<u32>(middle) < link) second = middle;
    else after = middle;
  }
  store<u32>(second, AMBIGUOUS, ENTRY_LINK);
}

/** Writes the links of the sides below `end` that are not yet gathered, into the zeroed array at `links`. */
export function gatherLinks(end: u32, links: usize): void {
  for (let partition: u32 = 0; partition < partitionCount; partition++) {
    const start = entries + ((partition * capacity) << 3);
    const gatheredAt = counters + ((partitionCount + partition) << 2);
    const stop = start + (load<u32>(counters + (partition << 2)) << 3);
    let entry = start + load<u32>(gatheredAt);
    for (; entry < stop && load<u32>(entry) < end; entry += 8) {
      store<u32>(links + (load<u32>(entry) << 2), load<u32>(entry, ENTRY_LINK));
    }
    store<u32>(gatheredAt, entry - start);
  }
}
