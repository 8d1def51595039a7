import { InputError } from "@puzzled/runtime";
import { OUTSIDE } from "../puzzle/layout.js";
import type { Puzzle } from "../puzzle/puzzle.js";
import { TolerantBoard } from "./tolerant-board.js";

/** How placements compare with the true ones. */
export interface Score {
  /** Pieces in their true cell and rotation. */
  right: number;
  wrong: number;
  /** Pieces in the answer. */
  truePieces: number;
}

interface Placement {
  piece: number;
  x: number;
  y: number;
  turns: number;
}

/** The true placements, against which others are scored. */
export class Answer {
  private readonly board: TolerantBoard;
  /** The placements that are right once the whole board is given 0 to 3 clockwise quarter turns. */
  private readonly rightAfter = [0, 0, 0, 0];

  constructor(private readonly puzzle: Puzzle) {
    this.board = new TolerantBoard(puzzle);
  }

  get count(): number {
    return this.board.placed;
  }

  /** Adds a true placement. */
  add({ piece, x, y, turns }: Placement, line?: number): void {
    const isInRange = piece < this.puzzle.pieceCount && this.board.layout.poseAt(x, y) !== OUTSIDE && turns < 4;
    if (isInRange && !this.board.place(piece, x, y, turns)) return;
    throw new InputError("BAD_PLACEMENT", `piece ${piece} at ${x},${y} is out of range or given twice`, { line });
  }

  compare({ piece, x, y, turns }: Placement): void {
    const { width, height } = this.puzzle;
    const cells = [x, y, height - 1 - y, x, width - 1 - x, height - 1 - y, y, width - 1 - x];
    for (let quarters = 0; quarters < 4; quarters += width === height ? 1 : 2) {
      const truePose = this.board.layout.poseAt(cells[2 * quarters], cells[2 * quarters + 1]);
      if (truePose === 4 * piece + (-(turns + quarters) & 3)) this.rightAfter[quarters]++;
    }
  }

  /** The board may be turned as a whole unless the first piece is fixed, and truly lies at the top left. */
  scoreOf(placements: number): Score {
    const isOriented = this.puzzle.firstPieceFixed && this.board.occupant(0, 0).piece === 0;
    const right = isOriented ? this.rightAfter[0] : Math.max(...this.rightAfter);
    return { right, wrong: placements - right, truePieces: this.count };
  }
}
