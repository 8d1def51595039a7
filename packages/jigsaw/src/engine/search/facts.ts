import { Board } from "./board.js";
import { IntStack } from "./int-stack.js";
import type { SideIndex } from "./side-index.js";
import type { CodedPuzzle } from "./types.js";
import { Meter, type Work } from "./work.js";

/**
 * The placements that every assembly has. Each strategy works on a board of its own, and brings it up to date from
 * here whenever it starts afresh. An assembly that it finds has the facts of later too, as those hold in all.
 */
export class Facts {
  private readonly cells = new IntStack();
  private readonly poses = new IntStack();

  constructor(
    private readonly puzzle: CodedPuzzle,
    private readonly copies: Int32Array,
    private readonly index: SideIndex,
  ) {}

  get count(): number {
    return this.cells.length;
  }

  add(cell: number, pose: number): void {
    this.cells.push(cell);
    this.poses.push(pose);
  }

  /** A board with the facts so far, and its own meter. */
  *newBoard(): Work<Board> {
    const board = yield* Board.of(this.puzzle, this.copies, this.index, new Meter());
    yield* this.update(board);
    return board;
  }

  /** Adds the latest facts to a board that holds earlier ones and nothing else. */
  *update(board: Board): Work {
    const known = board.stock.length - board.vacancies;
    yield* board.meter.inRanges(this.count - known, (from, to) => {
      for (let at = known + from; at < known + to; at++) board.place(this.cells.items[at], this.poses.items[at]);
    });
  }
}
