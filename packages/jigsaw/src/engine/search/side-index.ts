import type { Work, WorkMeter } from "@puzzled/runtime";
import { rotationsOf, turned } from "./pose.js";
import { accumulate } from "./prefix-sums.js";

/**
 * Finds sides by their code, or by their code and that of the next side clockwise, in constant time and three
 * integers a side.
 *
 * The sides of one code are contiguous in `entries`. That range is cut into as many slots as it has sides, and a side
 * goes to the slot that its next code's place among all sides picks. So slots stay small however uneven the codes are.
 * A slot may mix a few next codes. Rotations in which a piece looks the same are listed once.
 */
export class SideIndex {
  readonly entries: Int32Array;
  /** Where each code's entries start. */
  readonly codeStarts: Int32Array;
  /** Where each slot's entries start. */
  readonly slotStarts: Int32Array;
  /** The fewest entries that a code has, among those that have any. */
  rarest = 0;
  private scale = 0.5;

  /** An empty index with room for `capacity` pieces. */
  constructor(
    private readonly sides: Int32Array,
    codeCount: number,
    capacity: number,
  ) {
    this.entries = new Int32Array(4 * capacity);
    this.codeStarts = new Int32Array(codeCount + 1);
    this.slotStarts = new Int32Array(4 * capacity + 2);
  }

  /** The slot of the sides with `code` that `next` follows. Meaningless if no side has `code`. */
  slotOf(code: number, next: number): number {
    const { codeStarts } = this;
    const start = codeStarts[code];
    return start + ((codeStarts[next] * this.scale * (codeStarts[code + 1] - start)) | 0);
  }

  /** Replaces the content with the sides of `pieces`. Each slot lists them in the order given. */
  *fill(pieces: Int32Array, meter: WorkMeter): Work {
    const { sides, entries, codeStarts, slotStarts } = this;
    const last = pieces.length - 1;

    yield* meter.inRanges(codeStarts.length, (from, to) => codeStarts.fill(0, from, to));
    yield* meter.inRanges(pieces.length, (from, to) => {
      for (let at = from; at < to; at++) {
        const end = 4 * pieces[at] + rotationsOf(sides, pieces[at]);
        for (let side = 4 * pieces[at]; side < end; side++) codeStarts[sides[side] + 1]++;
      }
    });
    this.rarest = entries.length;
    yield* meter.inRanges(codeStarts.length, (from, to) => {
      for (let at = from; at < to; at++) if (codeStarts[at] > 0) this.rarest = Math.min(this.rarest, codeStarts[at]);
    });
    yield* accumulate(codeStarts, codeStarts.length, meter);
    const total = codeStarts[codeStarts.length - 1];
    this.scale = 1 / (total + 1);

    yield* meter.inRanges(total + 2, (from, to) => slotStarts.fill(0, from, to));
    yield* meter.inRanges(pieces.length, (from, to) => {
      for (let at = from; at < to; at++) {
        const end = 4 * pieces[at] + rotationsOf(sides, pieces[at]);
        for (let side = 4 * pieces[at]; side < end; side++) slotStarts[this.slotOfSide(side)]++;
      }
    });
    yield* accumulate(slotStarts, total + 2, meter);
    // Each slot's end counts down to its start.
    yield* meter.inRanges(pieces.length, (from, to) => {
      for (let at = last - from; at > last - to; at--) {
        const end = 4 * pieces[at] + rotationsOf(sides, pieces[at]);
        for (let side = 4 * pieces[at]; side < end; side++) entries[--slotStarts[this.slotOfSide(side)]] = side;
      }
    });
  }

  private slotOfSide(side: number): number {
    return this.slotOf(this.sides[side], this.sides[turned(side, 1)]);
  }
}
