import { KindTable } from "./kind-table.js";
import { turned } from "./pose.js";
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
    const table = new KindTable(sides, pieces);
    yield* meter.inRanges(pieces, (from, to) => {
      for (let piece = from; piece < to; piece++) {
        if (counts[sides[4 * piece]] === 1) {
          copies[piece] = 1;
          continue;
        }
        const likeness = table.add(piece);
        const kind = likeness >> 2;
        if (copies[kind]++ === 0) continue;
        kinds.twins++;
        nextTwin[piece] = nextTwin[kind];
        nextTwin[kind] = turned(4 * piece, -likeness);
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
