import type { Work, WorkMeter } from "@puzzled/runtime";
import { KindTable } from "./kind-table.js";
import { turned } from "./pose.js";

/**
 * Pieces that are equal up to rotation are duplicates, and form one kind, so that the search never tries one in place
 * of another. A kind has the number of its first piece.
 */
export class Kinds {
  /** How many pieces each kind has. 0 for a piece that is not the first of its kind. */
  readonly copies: Int32Array;
  /** Pieces that are not the first of their kind. */
  duplicates = 0;
  /** The next duplicate of each piece, as the pose of it that looks like rank 0 of the kind. 0 ends the list. */
  private readonly nextDuplicate: Int32Array;

  private constructor(pieces: number) {
    this.copies = new Int32Array(pieces);
    this.nextDuplicate = new Int32Array(pieces);
  }

  /** `counts` holds the number of sides with each code. */
  static *of(sides: Int32Array, counts: Int32Array, meter: WorkMeter): Work<Kinds> {
    const pieces = sides.length / 4;
    const kinds = new Kinds(pieces);
    const { copies, nextDuplicate } = kinds;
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
        kinds.duplicates++;
        nextDuplicate[piece] = nextDuplicate[kind];
        nextDuplicate[kind] = turned(4 * piece, -likeness);
      }
    });
    return kinds;
  }

  /** Turns a pose of a kind into the equal pose of a real piece: the kind's first piece, then each duplicate once. */
  takePiece(pose: number): number {
    const { nextDuplicate } = this;
    const kind = pose >> 2;
    if (this.copies[kind] === 1) return pose;
    // The list of a kind whose first piece is gone is marked by its complement.
    const link = nextDuplicate[kind];
    nextDuplicate[kind] = link < 0 ? ~nextDuplicate[~link >> 2] : ~link;
    return link < 0 ? turned(~link, pose) : pose;
  }
}

/** The kinds of which `stock` has any. */
export function* kindsIn(stock: Int32Array, meter: WorkMeter): Work<Int32Array> {
  const kinds = new Int32Array(stock.length);
  let count = 0;
  yield* meter.inRanges(stock.length, (from, to) => {
    for (let kind = from; kind < to; kind++) if (stock[kind] > 0) kinds[count++] = kind;
  });
  return kinds.subarray(0, count);
}
