import type { Random, WorkMeter } from "@puzzled/runtime";
import type { Invariant } from "./invariant.js";

function doubled<A extends Int32Array | Float64Array>(array: A, make: new (length: number) => A): A {
  const larger = new make(2 * array.length);
  larger.set(array);
  return larger;
}

/**
 * The inputs that a move changes, as one linked list for each invariant. An invariant is given the first entry of its
 * list, and follows `next` until -1. No position occurs twice in a list.
 */
export class Changes {
  /** Which of the invariant's inputs changes. */
  position = new Int32Array(256);
  from = new Float64Array(256);
  to = new Float64Array(256);
  next = new Int32Array(256);
  size = 0;

  /** Puts a change at the front of the list that starts at `next`, and returns the new start. */
  prepend(position: number, from: number, to: number, next: number): number {
    if (this.size === this.next.length) this.grow();
    const entry = this.size++;
    this.position[entry] = position;
    this.from[entry] = from;
    this.to[entry] = to;
    this.next[entry] = next;
    return entry;
  }

  private grow(): void {
    this.position = doubled(this.position, Int32Array);
    this.from = doubled(this.from, Float64Array);
    this.to = doubled(this.to, Float64Array);
    this.next = doubled(this.next, Int32Array);
  }
}

/**
 * What all the invariants of a search share. Its *slots* hold integers: first the model's variables, under their own
 * numbers, then the results that invariants pass to each other.
 */
export class SearchState {
  values: Float64Array;
  /** Bounds that each slot keeps under every assignment, feasible or not. */
  low: Float64Array;
  high: Float64Array;
  size: number;
  readonly changes = new Changes();
  /** An invariant whose result stays the same may list here later ones that must be evaluated. */
  readonly woken: Invariant[] = [];

  constructor(
    min: Int32Array,
    max: Int32Array,
    readonly random: Random,
    readonly meter: WorkMeter,
    readonly reserve: (bytes: number) => void,
  ) {
    this.size = min.length;
    const capacity = this.size + 64;
    reserve(24 * capacity);
    this.values = new Float64Array(capacity);
    this.low = new Float64Array(capacity);
    this.high = new Float64Array(capacity);
    this.values.set(min);
    this.low.set(min);
    this.high.set(max);
  }

  addSlot(low: number, high: number): number {
    if (this.size === this.values.length) {
      this.reserve(24 * this.size);
      this.values = doubled(this.values, Float64Array);
      this.low = doubled(this.low, Float64Array);
      this.high = doubled(this.high, Float64Array);
    }
    this.values[this.size] = low;
    this.low[this.size] = low;
    this.high[this.size] = high;
    return this.size++;
  }

  isFixed(slot: number): boolean {
    return this.low[slot] === this.high[slot];
  }
}
