import type { Work } from "@puzzled/runtime";
import { turned } from "./pose.js";
import { ANY, meets, type SearchGrid } from "./search-grid.js";
import { SideIndex } from "./side-index.js";

// The fields of a cell's frame: the direction from which it is looked up, the codes wanted clockwise after that one,
// and the entries of the index that are still to try.
const DIRECTION = 0;
const SECOND = 1;
const THIRD = 2;
const FOURTH = 3;
const NEXT = 4;
const END = 5;
const FRAME = 6;

/**
 * Plain backtracking over cells in a fixed order, which is several times faster a step than backjumping. It works in
 * stretches: each has its own order of preference, and never takes back a piece from before its start.
 */
export class FixedOrderBacktracker {
  /** How many cells of the order are filled. */
  depth = 0;
  /** The greatest depth of the last stretch. */
  deepest = 0;

  private readonly index: SideIndex;
  private readonly frames: Int32Array;
  private readonly wanted = new Int32Array(4);
  private floor = 0;
  private lastGain = 0;

  /** Each cell of `order` must have two adjacent sides known when its turn comes. */
  constructor(
    private readonly grid: SearchGrid,
    private readonly order: Int32Array,
  ) {
    this.frames = new Int32Array(FRAME * order.length);
    this.index = new SideIndex(grid.sides, grid.puzzle.codeCount, order.length);
  }

  /**
   * Tries to fill the next `cells` with `kinds`, the earlier the better. False if that cannot be done, or if it gets no
   * deeper for `patience` steps.
   */
  *extend(cells: number, kinds: Int32Array, patience: number): Work<boolean> {
    const { meter } = this.grid;
    yield* this.index.fill(kinds, meter);
    this.floor = this.depth;
    this.deepest = this.depth;
    this.lastGain = meter.steps;
    this.openFrame();
    const target = this.depth + cells;
    while (this.depth < target) {
      if (meter.steps >= this.lastGain + patience) return false;
      if (!this.run(target, Math.min(meter.sliceEnd, this.lastGain + patience))) return false;
      if (meter.sliceIsOver()) yield;
    }
    return true;
  }

  /** Takes back pieces until at most `depth` are down. */
  retreatTo(depth: number): Work {
    return this.grid.meter.inRanges(this.depth - Math.max(0, depth), (from, to) => {
      for (let lifted = from; lifted < to; lifted++) this.grid.lift(this.order[--this.depth]);
    });
  }

  /** False when the stretch is exhausted. */
  private run(target: number, lastStep: number): boolean {
    const { grid, order } = this;
    while (this.depth < target && grid.meter.steps < lastStep) {
      if (this.placeNext(order[this.depth])) {
        if (++this.depth < target) this.openFrame();
        if (this.depth <= this.deepest) continue;
        this.deepest = this.depth;
        this.lastGain = grid.meter.steps;
      } else if (this.depth === this.floor) return false;
      else grid.lift(order[--this.depth]);
    }
    return true;
  }

  private openFrame(): void {
    const { grid, frames, index, wanted } = this;
    const cell = this.order[this.depth];
    const frame = FRAME * this.depth;
    for (let direction = 0; direction < 4; direction++) wanted[direction] = grid.wanted(cell, direction);
    let direction = 3;
    while (wanted[direction] === ANY || wanted[(direction + 1) & 3] === ANY) direction--;
    const first = wanted[direction];
    frames[frame + DIRECTION] = direction;
    for (let field = SECOND; field <= FOURTH; field++) frames[frame + field] = wanted[(direction + field) & 3];
    const slot = index.slotOf(first, frames[frame + SECOND]);
    frames[frame + NEXT] = index.slotStarts[slot];
    frames[frame + END] = index.codeStarts[first] === index.codeStarts[first + 1] ? 0 : index.slotStarts[slot + 1];
  }

  private placeNext(cell: number): boolean {
    const { grid, frames } = this;
    const { sides, stock } = grid;
    const { entries } = this.index;
    const frame = FRAME * this.depth;
    const start = frames[frame + NEXT];
    const end = frames[frame + END];
    let entry = start;
    for (; entry < end; entry++) {
      const side = entries[entry];
      if (stock[side >> 2] === 0 || sides[turned(side, 1)] !== frames[frame + SECOND]) continue;
      if (meets(sides[turned(side, 2)], frames[frame + THIRD]) && meets(sides[turned(side, 3)], frames[frame + FOURTH]))
        break;
    }
    grid.meter.steps += 1 + ((entry - start) >> 3);
    if (entry >= end) return false;
    frames[frame + NEXT] = entry + 1;
    grid.place(cell, turned(entries[entry], -frames[frame + DIRECTION]));
    return true;
  }
}
