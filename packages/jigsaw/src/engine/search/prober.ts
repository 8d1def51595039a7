import type { Work } from "@puzzled/runtime";
import { Backjumper } from "./backjumper.js";
import { IntStack } from "./int-stack.js";
import { EMPTY, type SearchGrid, UNLISTED } from "./search-grid.js";

/**
 * - `whole`: the board is full. If a refutation filled it, its last pieces are not proved, and were not announced.
 * - `dead-end`: no piece can go in `Prober.deadEnd`.
 * - `stalled`: it has nothing more to try.
 */
export type ProbingResult = "whole" | "dead-end" | "stalled";

/** An open cell with several candidates. */
interface OpenCell {
  readonly cell: number;
  /** The candidates that have not been refuted. */
  unrefuted: number[];
  /** The effort to spend on it next. */
  level: number;
  /** The number of pieces around it when it was last examined. */
  surroundings: number;
}

/** For each level of effort: the steps that a refutation may take, and the pieces that it may put down. */
const LEVELS = Array.from({ length: 24 }, (_, level) => ({
  steps: 80 * 4 ** level,
  pieces: Math.round(6 * 1.6 ** level),
}));
/** From this level, a refutation may also fill open cells that do not touch the probed cell. */
const WIDE_LEVEL = 1;
const MAX_WIDE_RADIUS = 16;
/** A cell at this level or above goes back to a low level when pieces appear within `SURROUNDINGS` cells of it. */
const HIGH_LEVEL = 3;
const SURROUNDINGS = 5;
/** About what it costs to review one cell. */
const STEPS_PER_REVIEW = 20;
/** From a high level's queue, the next cell is chosen among this many of the latest. */
const SHORTLIST = 16;

/**
 * Extends the backbone by probing. A cell with one candidate gets it. Where there are several, each is assumed in turn,
 * and a short search around the cell tries to reach a contradiction, until one candidate is left. The cheapest probe
 * anywhere on the board always goes first. So the placed region grows round a hard cell, which gets easier as more of
 * its sides become known.
 */
export class Prober {
  /** The cell at which the last deduction came to a dead end. */
  deadEnd = -1;

  private readonly backjumper: Backjumper;
  /** Cells to look at afresh: those with two adjacent sides known, and those with less. */
  private readonly cornered = new IntStack();
  private readonly fringe = new IntStack();
  private readonly openCells = new Map<number, OpenCell>();
  /** The open cells of each level, among stale entries for cells that have since been filled or moved. */
  private readonly queues: OpenCell[][] = LEVELS.map(() => []);
  private lastProgress = 0;
  private lastReview = 0;

  /** `onPlace` is called for each piece once it is on the grid. */
  constructor(
    private readonly grid: SearchGrid,
    private readonly onPlace: (cell: number, pose: number) => void,
  ) {
    this.backjumper = new Backjumper(grid);
  }

  /** Queues an empty cell. The cells next to a piece that the prober places are queued without this. */
  notice(cell: number): void {
    (this.grid.hasAdjacentKnownSides(cell) ? this.cornered : this.fringe).push(cell);
  }

  place(cell: number, pose: number): void {
    const { grid } = this;
    grid.place(cell, pose);
    this.lastProgress = grid.meter.steps;
    this.onPlace(cell, pose);
    for (let direction = 3; direction >= 0; direction--) {
      const neighbour = cell + grid.offsets[direction];
      if (grid.poses[neighbour] === EMPTY) this.notice(neighbour);
    }
  }

  /** Places all that it can with up to `levels` levels of effort. */
  *deduce(levels = LEVELS.length): Work<ProbingResult> {
    const { grid } = this;
    const { meter } = grid;
    while (grid.emptyCells > 0) {
      if (meter.sliceIsOver()) yield;
      if (!this.placeForced()) return "dead-end";
      if (this.cornered.length + this.fringe.length > 0 || grid.emptyCells === 0) continue;
      const open = this.nextOpenCell(levels);
      if (!open) return "stalled";
      if (!(yield* this.examine(open))) return "dead-end";
    }
    return "whole";
  }

  /** Looks at noticed cells until none is left or the slice ends. False at a dead end. */
  private placeForced(): boolean {
    const { grid, cornered, fringe } = this;
    const { meter, candidates } = grid;
    while (cornered.length + fringe.length > 0 && meter.steps < meter.sliceEnd) {
      const cell = cornered.length > 0 ? cornered.pop() : fringe.pop();
      meter.steps++;
      if (grid.poses[cell] !== EMPTY) continue;
      const count = grid.list(cell);
      if (count === UNLISTED) continue;
      if (count === 0) {
        this.deadEnd = cell;
        return false;
      }
      if (count === 1) {
        this.openCells.delete(cell);
        this.place(cell, candidates.items[0]);
        continue;
      }
      const unrefuted: number[] = [];
      for (let at = 0; at < count; at++) unrefuted.push(candidates.items[at]);
      const open = { cell, unrefuted, level: 0, surroundings: 0 };
      this.openCells.set(cell, open);
      this.queues[0].push(open);
    }
    return true;
  }

  private nextOpenCell(levels: number): OpenCell | undefined {
    for (let level = 0; level < levels; level++) {
      if (level === HIGH_LEVEL && this.review()) level = 0;
      const queue = this.queues[level];
      while (queue.length > 0) {
        const open = level < HIGH_LEVEL ? queue.pop() : this.takeInnermost(queue);
        if (open?.level === level && this.openCells.get(open.cell) === open) return open;
      }
    }
    return undefined;
  }

  /** The cell nearest the top left has the most pieces around it, and filling it helps the others most. */
  private takeInnermost(queue: OpenCell[]): OpenCell {
    const { grid } = this;
    const distanceAt = (at: number): number => grid.columnOf(queue[at].cell) ** 2 + grid.rowOf(queue[at].cell) ** 2;
    let best = queue.length - 1;
    for (let at = Math.max(0, queue.length - SHORTLIST); at < queue.length; at++) {
      if (distanceAt(at) < distanceAt(best)) best = at;
    }
    return queue.splice(best, 1)[0];
  }

  /** Lowers the level of the cells that have gained pieces nearby, as they may now be easy. True if there were any. */
  private review(): boolean {
    const { meter } = this.grid;
    // Reviews must not cost more than the work between them.
    const isDue = meter.steps - this.lastReview >= STEPS_PER_REVIEW * this.openCells.size;
    if (this.lastProgress <= this.lastReview || !isDue) return false;
    this.lastReview = meter.steps;
    let moved = false;
    for (const open of this.openCells.values()) {
      if (open.level < HIGH_LEVEL || open.surroundings === this.piecesAround(open.cell)) continue;
      open.level = WIDE_LEVEL;
      this.queues[WIDE_LEVEL].push(open);
      moved = true;
    }
    return moved;
  }

  /** Tries to refute all but one of a cell's candidates. False at a dead end. */
  private *examine(open: OpenCell): Work<boolean> {
    const { grid, backjumper } = this;
    const { meter } = grid;
    const { cell, level } = open;
    const unrefuted = open.unrefuted.filter((pose) => grid.stock[pose >> 2] > 0);
    meter.steps += unrefuted.length;
    // Once two have withstood this level, refuting the others would settle nothing.
    for (let withstood = 0; withstood < 2 && unrefuted.length > 1; ) {
      const pose = unrefuted[unrefuted.length - 1];
      unrefuted.pop();
      this.beginRefutation(cell, pose, level);
      if ((yield* backjumper.runFor(LEVELS[level].steps)) === "exhausted") continue;
      if (grid.emptyCells === 0) return true;
      yield* backjumper.retract();
      unrefuted.unshift(pose);
      withstood++;
    }

    if (unrefuted.length > 1) {
      open.unrefuted = unrefuted;
      if (++open.level >= HIGH_LEVEL) open.surroundings = this.piecesAround(cell);
      this.queues[open.level]?.push(open);
      return true;
    }
    this.openCells.delete(cell);
    if (unrefuted.length === 1) this.place(cell, unrefuted[0]);
    else this.deadEnd = cell;
    return unrefuted.length === 1;
  }

  private beginRefutation(cell: number, pose: number, level: number): void {
    const { grid, backjumper } = this;
    const { pieces } = LEVELS[level];
    backjumper.begin({ centre: cell, pieces });
    if (level >= WIDE_LEVEL) {
      const radius = Math.min(MAX_WIDE_RADIUS, Math.floor(Math.sqrt(pieces)));
      this.forEachAround(cell, radius, (other) => {
        if (other !== cell && grid.isFrontier(other)) backjumper.include(other);
      });
    }
    backjumper.assume(cell, pose);
  }

  private piecesAround(cell: number): number {
    let count = 0;
    this.forEachAround(cell, SURROUNDINGS, (other) => {
      if (this.grid.poses[other] >= 0) count++;
    });
    return count;
  }

  private forEachAround(cell: number, radius: number, visit: (other: number) => void): void {
    const { grid } = this;
    const x = grid.columnOf(cell);
    const y = grid.rowOf(cell);
    const left = Math.max(0, x - radius);
    const right = Math.min(grid.width - 1, x + radius);
    for (let row = Math.max(0, y - radius); row <= Math.min(grid.height - 1, y + radius); row++) {
      for (let column = left; column <= right; column++) visit(grid.cellAt(column, row));
      grid.meter.steps += (right - left) >> 3;
    }
  }
}
