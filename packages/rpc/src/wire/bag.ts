/**
 * An unordered collection for short-lived members, such as running calls. A Set would do, but V8 keeps the tables that a Set
 * has outgrown until a full collection, and every call that they list with them.
 */
export class Bag<T> {
  size = 0;
  private readonly slots: (T | undefined)[] = [];
  private readonly freeSlots: number[] = [];

  /** Returns the key that `remove` takes, once. */
  add(member: T): number {
    const key = this.freeSlots.pop() ?? this.slots.length;
    this.slots[key] = member;
    this.size++;
    return key;
  }

  remove(key: number): void {
    this.slots[key] = undefined;
    this.freeSlots.push(key);
    if (--this.size > 0) return;
    this.slots.length = 0;
    this.freeSlots.length = 0;
  }

  *[Symbol.iterator](): Generator<T> {
    for (const member of this.slots) if (member !== undefined) yield member;
  }
}
