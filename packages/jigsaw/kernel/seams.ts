// Finds the cells of a damaged puzzle's layout that are worth a closer look, by the words themselves.
import { blockCount, fits, turned, words } from "./words";

/** Words are fetched for this many cells at a time. */
const LOOKAHEAD: u32 = 128;

/** Whether a pose's side in `direction` differs from the one that faces it. A negative pose is an empty cell. */
function differs(pose: i32, other: i32, direction: u32, wordsAt: usize, wordBytes: u32): bool {
  const word = wordsAt + turned(pose, direction) * wordBytes;
  const facing = wordsAt + turned(other, direction + 2) * wordBytes;
  return (pose | other) >= 0 && !inline.always(fits(word, facing, wordBytes));
}

/**
 * `row` and `below` hold the poses of two rows of `count` cells. Lists at `out` the columns whose piece in `row` differs
 * from its neighbour to the right or below, and returns how many. The last column is left out.
 */
export function listMisfits(row: usize, below: usize, count: u32, out: usize): u32 {
  const wordsAt = words;
  const wordBytes = blockCount << 3;
  let found: u32 = 0;
  for (let x: u32 = 0; x + 1 < count; x++) {
    // WebAssembly has no prefetch, but in a loop this short the processor overlaps the cache misses.
    if (x % LOOKAHEAD === 0) {
      for (let at = x; at < min(count, x + LOOKAHEAD); at++)
        load<u8>(wordsAt + max(load<i32>(below + (at << 2)), 0) * wordBytes);
    }
    const pose = load<i32>(row + (x << 2));
    if (
      inline.always(differs(pose, load<i32>(row + (x << 2), 4), 1, wordsAt, wordBytes)) ||
      inline.always(differs(pose, load<i32>(below + (x << 2)), 2, wordsAt, wordBytes))
    )
      store<u32>(out + (found++ << 2), x);
  }
  return found;
}
