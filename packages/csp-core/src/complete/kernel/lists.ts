import type { Memory } from "./memory.js";

/** Lists of integers by key, packed end to end: those of key k run from `starts[k]` to `starts[k + 1]`. */
export interface Lists {
  readonly starts: Int32Array;
  readonly items: Int32Array;
}

export const NO_LISTS: Lists = { starts: new Int32Array(0), items: new Int32Array(0) };

/** Groups `pairs`, which alternates keys below `keyCount` with items, keeping their order. */
export function groupByKey(memory: Memory, keyCount: number, pairs: readonly number[]): Lists {
  const starts = memory.integers(keyCount + 1);
  const items = memory.integers(pairs.length / 2);
  for (let i = 0; i < pairs.length; i += 2) starts[pairs[i]]++;
  for (let key = 1; key <= keyCount; key++) starts[key] += starts[key - 1];
  for (let i = pairs.length - 2; i >= 0; i -= 2) items[--starts[pairs[i]]] = pairs[i + 1];
  return { starts, items };
}
