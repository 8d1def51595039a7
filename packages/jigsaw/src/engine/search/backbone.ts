import { type Work, WorkMeter } from "@puzzled/runtime";
import { IntStack } from "./int-stack.js";
import { SearchGrid } from "./search-grid.js";
import type { SideIndex } from "./side-index.js";
import type { CodedPuzzle } from "./types.js";

/**
 * The placements that are proved to be part of every assembly. Each strategy searches on a grid of its own, and copies
 * the backbone there whenever it restarts. An assembly that it finds from an older copy still agrees with the
 * placements proved since, because those hold in every assembly.
 */
export class Backbone {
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

  /** A new grid that holds the backbone so far. It has its own meter. */
  *newGrid(): Work<SearchGrid> {
    const grid = yield* SearchGrid.of(this.puzzle, this.copies, this.index, new WorkMeter());
    yield* this.update(grid);
    return grid;
  }

  /** Brings up to date a grid that holds an earlier state of the backbone and nothing else. */
  *update(grid: SearchGrid): Work {
    const known = grid.stock.length - grid.emptyCells;
    yield* grid.meter.inRanges(this.count - known, (from, to) => {
      for (let at = known + from; at < known + to; at++) grid.place(this.cells.items[at], this.poses.items[at]);
    });
  }
}
