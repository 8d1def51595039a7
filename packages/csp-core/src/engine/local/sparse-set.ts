import type { Random } from "@puzzled/runtime";

/** A set of the integers below a bound, which adds, removes and draws a member in constant time. */
export class SparseSet {
  /** The first `size` entries are the members, in no order. */
  readonly members: Int32Array;
  size = 0;
  /** Each integer's place in `members` plus one, or 0 if it is absent. */
  private readonly places: Int32Array;

  constructor(bound: number) {
    this.members = new Int32Array(bound);
    this.places = new Int32Array(bound);
  }

  has(item: number): boolean {
    return this.places[item] !== 0;
  }

  add(item: number): void {
    if (this.places[item] !== 0) return;
    this.members[this.size++] = item;
    this.places[item] = this.size;
  }

  delete(item: number): void {
    const place = this.places[item];
    if (place === 0) return;
    const last = this.members[--this.size];
    this.members[place - 1] = last;
    this.places[last] = place;
    this.places[item] = 0;
  }

  clear(): void {
    while (this.size > 0) this.places[this.members[--this.size]] = 0;
  }

  /** A member at random. The set must not be empty. */
  draw(random: Random): number {
    return this.members[random.below(this.size)];
  }
}
