// How words lie in memory.
//
// A word is folded in the middle. Each 64-bit block holds 16 characters counted from the front in
// its low half, and 16 counted from the back in its high half; in a half, the low 16 bits mark each
// `+` and the high 16 each `-`. So a flat word is all zero, and swapping the halves of every block
// reads a word backwards. Side `4 × piece + rank` takes `blockCount` blocks.

export let width: u32 = 0;
export let height: u32 = 0;
export let wordLength: u32 = 0;
/** The pieces that there is room for, besides one spare slot. */
export let capacity: u32 = 0;
export let blockCount: u32 = 0;
export let greys: usize = 0;
export let words: usize = 0;

export function usePuzzle(columns: u32, rows: u32, length: u32, room: u32, wordsAt: usize, greysAt: usize): void {
  width = columns;
  height = rows;
  wordLength = length;
  capacity = room;
  blockCount = (length + 31) >> 5;
  words = wordsAt;
  greys = greysAt;
}

export function wordAt(side: u32): usize {
  return words + ((side * blockCount) << 3);
}

/** The side that lies `steps` quarter turns clockwise from `side`, on the same piece. */
export function turned(side: u32, steps: u32): u32 {
  return (side & ~3) | ((side + steps) & 3);
}

export function reversed(block: u64): u64 {
  return rotl<u64>(block, 32);
}

// The functions below take the size of a word, since V8 reloads a global at each use.

export function isFlat(word: usize, wordBytes: u32): bool {
  if (load<u64>(word) !== 0) return false;
  for (let offset: u32 = 8; offset < wordBytes; offset += 8) {
    if (load<u64>(word + offset) !== 0) return false;
  }
  return true;
}

export function fits(word: usize, other: usize, wordBytes: u32): bool {
  let offset: u32 = 0;
  do {
    if (load<u64>(word + offset) !== reversed(load<u64>(other + offset))) return false;
    offset += 8;
  } while (offset < wordBytes);
  return true;
}
