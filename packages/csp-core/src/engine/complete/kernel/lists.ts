import type { Memory } from "./memory.js";

/** Lists of integers by key, packed end to end: those of key k run from `starts[k]` to `starts[k + 1]`. */
export interface Lists {
  readonly starts: Int32Array;
  readonly items: Int32Array;
}

/** Records ticks of set-up work. It throws when the search has been stopped, which abandons the set-up. */
export type Spend = (work: number) => void;

export const NO_LISTS: Lists = { starts: new Int32Array(0), items: new Int32Array(0) };

const CHUNK = 1 << 14;

/** Calls `visit` on successive ranges that cover 0 up to `count`, spending `cost` for each index. */
export function inChunks(count: number, cost: number, spend: Spend, visit: (from: number, to: number) => void): void {
  for (let from = 0; from < count; from += CHUNK) {
    const to = Math.min(count, from + CHUNK);
    visit(from, to);
    spend(cost * (to - from));
  }
}

/** Groups `pairs`, which alternates keys below `keyCount` with items, keeping their order. */
export function groupByKey(memory: Memory, keyCount: number, pairs: readonly number[], spend: Spend): Lists {
  // Counting two places up leaves each key's start in place once the items have been dealt out.
  const starts = memory.integers(keyCount + 2);
  const items = memory.integers(pairs.length / 2);
  if (items.length === 0) return { starts, items };
  inChunks(items.length, 2, spend, (from, to) => {
    for (let i = from; i < to; i++) starts[pairs[2 * i] + 2]++;
  });
  inChunks(keyCount, 1, spend, (from, to) => {
    for (let key = from; key < to; key++) starts[key + 2] += starts[key + 1];
  });
  inChunks(items.length, 2, spend, (from, to) => {
    for (let i = from; i < to; i++) items[starts[pairs[2 * i] + 1]++] = pairs[2 * i + 1];
  });
  return { starts, items };
}
