import { turned } from "./pose.js";

/** A hash table that finds a piece by its four codes, in any rotation. */
export class KindTable {
  /** Each piece's least pose, plus 1. */
  private readonly slots: Int32Array;

  constructor(
    private readonly sides: Int32Array,
    capacity: number,
  ) {
    this.slots = new Int32Array(2 ** Math.ceil(Math.log2(1.5 * capacity + 1)));
  }

  /**
   * Adds a piece unless a duplicate is there. Returns the pose, of the piece or that duplicate, that looks like its
   * rank 0.
   */
  add(piece: number): number {
    const least = leastPose(this.sides, piece);
    const slot = this.slotOf(this.sides, least);
    if (this.slots[slot] === 0) this.slots[slot] = least + 1;
    return turned(this.slots[slot] - 1, -least);
  }

  /** The pose that shows the four `codes`, or −1. */
  find(codes: Int32Array): number {
    const least = leastPose(codes, 0);
    const held = this.slots[this.slotOf(codes, least)];
    return held === 0 ? -1 : turned(held - 1, -least);
  }

  private slotOf(codes: Int32Array, pose: number): number {
    const { slots, sides } = this;
    const mask = slots.length - 1;
    let hash = 0;
    for (let direction = 0; direction < 4; direction++) {
      hash = Math.imul(hash ^ codes[turned(pose, direction)], 0x9e3779b1);
      hash ^= hash >>> 15;
    }
    let slot = hash & mask;
    while (slots[slot] !== 0 && compare(sides, slots[slot] - 1, codes, pose) !== 0) slot = (slot + 1) & mask;
    return slot;
  }
}

/** Orders two poses by their codes, as a dictionary would. */
function compare(sides: Int32Array, pose: number, otherSides: Int32Array, other: number): number {
  let order = 0;
  for (let direction = 0; direction < 4 && order === 0; direction++) {
    order = sides[turned(pose, direction)] - otherSides[turned(other, direction)];
  }
  return order;
}

function leastPose(sides: Int32Array, piece: number): number {
  let least = 4 * piece;
  for (let pose = least + 1; pose < 4 * piece + 4; pose++) if (compare(sides, pose, sides, least) < 0) least = pose;
  return least;
}
