/** A stack of 32-bit integers that grows as needed. Setting `length` lower drops the top. */
export class IntStack {
  items: Int32Array;
  length = 0;

  constructor(capacity = 64) {
    this.items = new Int32Array(capacity);
  }

  push(item: number): void {
    if (this.length === this.items.length) this.items = doubled(this.items);
    this.items[this.length++] = item;
  }

  pushAll(items: Int32Array): void {
    while (this.length + items.length > this.items.length) this.items = doubled(this.items);
    this.items.set(items, this.length);
    this.length += items.length;
  }

  pop(): number {
    return this.items[--this.length];
  }
}

export function doubled(items: Int32Array): Int32Array<ArrayBuffer> {
  const larger = new Int32Array(2 * items.length);
  larger.set(items);
  return larger;
}
