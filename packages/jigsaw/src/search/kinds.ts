import { looksAlike, turned } from "./pose.js";
import type { Meter, Work } from "./work.js";

/**
 * Pieces that are equal up to rotation, or twins, form one kind, so that the search never tries one in place of
 * another. A kind is named by its first piece.
 */
export class Kinds {
  /** How many pieces each kind has. 0 for a piece that is not the first of its kind. */
  readonly copies: Int32Array;
  /** Pieces that are not the first of their kind. */
  twins = 0;
  /** The next twin of each piece, as the pose of it that looks like rank 0 of the kind. 0 ends the list. */
  private readonly nextTwin: Int32Array;

  private constructor(pieces: number) {
    this.copies = new Int32Array(pieces);
    this.nextTwin = new Int32Array(pieces);
  }

  /** `counts` holds the number of sides with each code. */
  static *of(sides: Int32Array, counts: Int32Array, meter: Meter): Work<Kinds> {
    const pieces = sides.length / 4;
    const kinds = new Kinds(pieces);
    const { copies, nextTwin } = kinds;
    const mask = 2 ** Math.ceil(Math.log2(1.5 * pieces)) - 1;
    // Holds each kind's least pose, plus 1.
    const table = new Int32Array(mask + 1);
    yield* meter.inRanges(pieces, (from, to) => {
      for (let piece = from; piece < to; piece++) {
        if (counts[sides[4 * piece]] === 1) {
          copies[piece] = 1;
          continue;
        }
        const pose = leastPose(sides, piece);
        let slot = hashOf(sides, pose) & mask;
        while (table[slot] !== 0 && !looksAlike(sides, table[slot] - 1, pose)) slot = (slot + 1) & mask;
        if (table[slot] === 0) table[slot] = pose + 1;
        const kindPose = table[slot] - 1;
        const kind = kindPose >> 2;
        if (copies[kind]++ === 0) continue;
        kinds.twins++;
        nextTwin[piece] = nextTwin[kind];
        nextTwin[kind] = turned(pose, -kindPose);
      }
    });
    return kinds;
  }

  /** Turns a pose of a kind into the like pose of one of its pieces: the first piece, and then each twin once. */
  handOut(pose: number): number {
    const { nextTwin } = this;
    const kind = pose >> 2;
    if (this.copies[kind] === 1) return pose;
    // The list of a kind whose first piece is gone is marked by its complement.
    const link = nextTwin[kind];
    nextTwin[kind] = link < 0 ? ~nextTwin[~link >> 2] : ~link;
    return link < 0 ? turned(~link, pose) : pose;
  }
}

/** The kinds of which `stock` has any. */
export function* kindsIn(stock: Int32Array, meter: Meter): Work<Int32Array> {
  const kinds = new Int32Array(stock.length);
  let count = 0;
  yield* meter.inRanges(stock.length, (from, to) => {
    for (let kind = from; kind < to; kind++) if (stock[kind] > 0) kinds[count++] = kind;
  });
  return kinds.subarray(0, count);
}

/** The rotation whose codes come first in dictionary order. */
function leastPose(sides: Int32Array, piece: number): number {
  let least = 4 * piece;
  for (let pose = least + 1; pose < 4 * piece + 4; pose++) {
    let order = 0;
    for (let direction = 0; direction < 4 && order === 0; direction++) {
      order = sides[turned(pose, direction)] - sides[turned(least, direction)];
    }
    if (order < 0) least = pose;
  }
  return least;
}

function hashOf(sides: Int32Array, pose: number): number {
  let hash = 0;
  for (let direction = 0; direction < 4; direction++) {
    hash = Math.imul(hash ^ sides[turned(pose, direction)], 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  return hash;
}
