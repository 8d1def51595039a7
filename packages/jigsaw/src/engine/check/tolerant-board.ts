import { type Refusal, rankFacing } from "../puzzle/checked-board.js";
import { Layout, NO_PIECE } from "../puzzle/layout.js";
import type { Puzzle } from "../puzzle/puzzle.js";

/**
 * The board on which a damaged puzzle's placements are checked. It takes a piece whatever its sides, since whether a
 * seam is acceptable may depend on pieces that come later.
 */
export class TolerantBoard {
  readonly layout: Layout;
  private readonly isUsed: Uint8Array;

  constructor(puzzle: Puzzle) {
    this.layout = new Layout(puzzle);
    this.isUsed = new Uint8Array(puzzle.pieceCount);
  }

  get placed(): number {
    return this.layout.placed;
  }

  place(piece: number, x: number, y: number, turns: number): Refusal | undefined {
    if (this.isUsed[piece]) return { rule: "piece-reused", direction: 0 };
    if (this.layout.poseAt(x, y) !== NO_PIECE) return { rule: "cell-taken", direction: 0 };
    this.isUsed[piece] = 1;
    this.layout.set(x, y, 4 * piece + rankFacing(0, turns));
    return undefined;
  }

  occupant(x: number, y: number): { piece: number; turns: number } {
    const pose = this.layout.poseAt(x, y);
    return { piece: pose >> 2, turns: rankFacing(0, pose) };
  }
}
