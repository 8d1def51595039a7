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
