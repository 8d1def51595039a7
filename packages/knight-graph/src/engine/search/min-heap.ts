/** A binary heap of numbers, each under a key. */
export class MinHeap {
  private readonly keys: number[] = [];
  private readonly values: number[] = [];

  get size(): number {
    return this.keys.length;
  }

  /** `Infinity` when the heap is empty. */
  get leastKey(): number {
    return this.keys.length > 0 ? this.keys[0] : Infinity;
  }

  push(key: number, value: number): void {
    const { keys, values } = this;
    let slot = keys.length;
    while (slot > 0) {
      const parent = (slot - 1) >> 1;
      if (keys[parent] <= key) break;
      keys[slot] = keys[parent];
      values[slot] = values[parent];
      slot = parent;
    }
    keys[slot] = key;
    values[slot] = value;
  }

  /** Takes out the value with the least key. The heap must not be empty. */
  pop(): number {
    const { keys, values } = this;
    const least = values[0];
    const last = keys.length - 1;
    const key = keys[last];
    let slot = 0;
    for (let child = 1; child < last; child = 2 * slot + 1) {
      if (child + 1 < last && keys[child + 1] < keys[child]) child++;
      if (keys[child] >= key) break;
      keys[slot] = keys[child];
      values[slot] = values[child];
      slot = child;
    }
    keys[slot] = key;
    values[slot] = values[last];
    keys.pop();
    values.pop();
    return least;
  }
}
