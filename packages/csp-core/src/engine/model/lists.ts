/** Told of each pass over this many entries or nodes. It may throw, which is how reading a large model is stopped. */
export type CountWork = (entries: number) => void;

/** The lists end to end. A single list is returned as it is. */
export function concatenate(lists: readonly Int32Array[]): Int32Array {
  if (lists.length === 1) return lists[0];
  const whole = new Int32Array(lists.reduce((length, list) => length + list.length, 0));
  let offset = 0;
  for (const list of lists) {
    whole.set(list, offset);
    offset += list.length;
  }
  return whole;
}

/** A longer list is sorted in passes that can be interrupted. */
const MAX_SORTED_AT_ONCE = 1 << 16;
const RADIX_BITS = 11;

/** Sorts a list, whose storage it may or may not reuse for the result. */
export function sorted(values: Int32Array, countWork?: CountWork): Int32Array {
  if (values.length <= MAX_SORTED_AT_ONCE) return values.sort();
  let [from, to]: Int32Array[] = [values, new Int32Array(values.length)];
  // A radix sort, lowest digit first. Flipping the sign bit puts the negative numbers before the others.
  for (let shift = 0; shift < 32; shift += RADIX_BITS, [from, to] = [to, from]) {
    const digitOf = (value: number): number => ((value ^ (1 << 31)) >>> shift) & ((1 << RADIX_BITS) - 1);
    const starts = new Int32Array(1 + (1 << RADIX_BITS));
    for (let i = 0; i < from.length; i++) starts[digitOf(from[i]) + 1]++;
    for (let digit = 1; digit < starts.length; digit++) starts[digit] += starts[digit - 1];
    for (let i = 0; i < from.length; i++) {
      countWork?.(1);
      to[starts[digitOf(from[i])]++] = from[i];
    }
  }
  return from;
}
