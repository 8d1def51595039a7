import type { Random, Work } from "@puzzled/runtime";
import { CellQueue } from "./cell-queue.js";
import { doubled, IntStack } from "./int-stack.js";
import { looksAlike } from "./pose.js";
import { EMPTY, type SearchGrid, UNLISTED } from "./search-grid.js";

/**
 * - `exhausted`: there is no way on, and the board is as it was.
 * - `filled`: the goal's number of pieces is down, or no open cell is left within reach.
 * - `paused`: the steps ran out.
 */
export type SearchStatus = "exhausted" | "filled" | "paused";

export interface Goal {
  /** The search works outward from this cell. */
  readonly centre: number;
  /** How many pieces to put down. */
  readonly pieces: number;
  /** Picks the candidate to try first. */
  readonly random?: Random;
  /** A pose for each cell, to try before the others. */
  readonly hints?: Int32Array;
}

// The fields of a frame. There is one frame for each tentative piece, and their depths count from 1.
const CELL = 0;
/** Which of the cell's candidates is down, and how many are still to try. They are listed again for each. */
const CHOICE = 1;
const UNTRIED = 2;
/** Where its conflict set starts in `reasons`: the depths of the choices that caused its candidates to fail. */
const REASONS = 3;
/** The queue's mark from before its piece was put down. */
const MARK = 4;
/** The depth of the previous piece of the same kind, or 0. */
const PREVIOUS_HOLDER = 5;
/** 1 while its depth is in `conflict`. */
const IS_BLAMED = 6;
const FRAME = 7;

/** A frame with more reasons than this blames all earlier frames instead, which bounds the memory. */
const MAX_REASONS = 512;

/** The score of the centre. It is above zero, so that cells nearer the top left corner can score less. */
const CENTRE_SCORE = 32;

/** About twice a vector's length. Points at one such length form an octagon. */
function roundedLength(x: number, y: number): number {
  return x + y + Math.max(x, y);
}

/**
 * A complete depth-first search from the pieces on the board, with forward checking and conflict-directed
 * backjumping (Prosser, 1993).
 *
 * A cell's failure is the fault of its tentative neighbours, and of the cells that hold a piece it could have used.
 * The search goes straight back to the latest of those, past any choices elsewhere.
 */
export class Backjumper {
  private readonly queue = new CellQueue();
  private readonly reasons = new IntStack();
  /** The depths to blame for the failure at hand, among others that have been cleared since. */
  private readonly conflict = new IntStack();
  private frames = new Int32Array(64 * FRAME);
  private depth = 0;
  /** Frames up to this depth count as to blame for everything, and are never jumped over. */
  private pinned = 0;
  /** The depth of each cell's piece, and of each kind's latest piece. 0 if it is not tentative. */
  private readonly depthAt: Int32Array;
  private readonly latestHolder: Int32Array;

  private goal: Goal = { centre: 0, pieces: 0 };
  private centreX = 0;
  private centreY = 0;

  constructor(private readonly grid: SearchGrid) {
    this.depthAt = new Int32Array(grid.poses.length);
    this.latestHolder = new Int32Array(grid.stock.length);
  }

  /** Starts a search. The last one must be exhausted or wholly retracted. Follow with `assume` and `include`. */
  begin(goal: Goal): void {
    this.goal = goal;
    this.centreX = this.grid.columnOf(goal.centre);
    this.centreY = this.grid.rowOf(goal.centre);
    this.queue.rewind(0);
    this.reasons.length = 0;
    this.pinned = 0;
  }

  /**
   * Puts an empty cell on the queue if it is open, and returns its number of candidates. Cells next to tentative
   * pieces get there by themselves.
   */
  include(cell: number): number {
    const count = this.grid.list(cell);
    if (count !== UNLISTED) this.queue.add(cell, this.scoreOf(cell, count));
    return count;
  }

  /** Makes `pose` the only choice for `cell`. */
  assume(cell: number, pose: number): void {
    this.pushFrame(cell, 0);
    this.putDown(pose);
  }

  /** Searches until the meter reaches `lastStep`, or the next slice's end if that is sooner. */
  private run(lastStep: number): SearchStatus {
    const { grid, queue } = this;
    const { meter, poses } = grid;
    const pauseAt = Math.min(lastStep, meter.sliceEnd);
    while (this.depth < this.goal.pieces) {
      if (meter.steps >= pauseAt) return "paused";
      let cell = queue.next();
      while (cell >= 0 && poses[cell] !== EMPTY) cell = queue.next();
      if (cell < 0) break;
      if (!this.branch(cell) && !this.tryNextChoice()) return "exhausted";
    }
    return "filled";
  }

  /** Rejects the filling that was found, so that it looks for the next. False if there is none. */
  reject(): boolean {
    if (this.depth === 0) return false;
    this.pinned = this.depth;
    this.liftTop();
    return this.tryNextChoice();
  }

  /** Runs, over as many slices as it takes, for at most `steps`. */
  *runFor(steps: number): Work<SearchStatus> {
    const { meter } = this.grid;
    const lastStep = meter.steps + steps;
    for (;;) {
      const status = this.run(lastStep);
      if (status !== "paused" || meter.steps >= lastStep) return status;
      if (meter.sliceIsOver()) yield;
    }
  }

  /** Takes back every tentative piece. */
  *retract(): Work {
    const { meter } = this.grid;
    for (; this.depth > 0; this.depth--) {
      this.liftTop();
      meter.steps++;
      if (meter.sliceIsOver()) yield;
    }
  }

  /**
   * The queue's score for a cell; lower goes first. Cells with no candidate or one come first. The others are ranked by
   * their distance from the top left corner, so that the filled region keeps a rounded edge. Such an edge has many
   * cells with two known sides, and each can expose a wrong choice without any branching.
   */
  private scoreOf(cell: number, candidates: number): number {
    if (candidates <= 1) return candidates;
    const y = this.grid.rowOf(cell);
    const x = cell - this.grid.cellAt(0, y);
    const outward = roundedLength(x, y) - roundedLength(this.centreX, this.centreY);
    const away = roundedLength(Math.abs(x - this.centreX), Math.abs(y - this.centreY));
    return Math.max(2, CENTRE_SCORE + candidates + 2 * outward + away);
  }

  private pushFrame(cell: number, untried: number): void {
    const frame = ++this.depth * FRAME;
    if (frame === this.frames.length) this.frames = doubled(this.frames);
    const { frames } = this;
    frames[frame + CELL] = cell;
    frames[frame + UNTRIED] = untried;
    frames[frame + REASONS] = this.reasons.length;
    frames[frame + MARK] = this.queue.mark;
  }

  /** Opens a frame for a cell, and puts down its first candidate. False if it has none. */
  private branch(cell: number): boolean {
    const { grid, reasons, depthAt } = this;
    const { candidates, outOfStock, offsets } = grid;
    const count = grid.list(cell);
    this.pushFrame(cell, Math.max(0, count - 1));

    const limit = reasons.length + MAX_REASONS;
    for (let direction = 0; direction < 4; direction++) {
      const depth = depthAt[cell + offsets[direction]];
      if (depth > 0) reasons.push(depth);
    }
    for (let at = 0; at < outOfStock.length; at++) {
      let depth = this.latestHolder[outOfStock.items[at]];
      for (; depth > 0 && reasons.length <= limit; depth = this.frames[depth * FRAME + PREVIOUS_HOLDER]) {
        reasons.push(depth);
        grid.meter.steps++;
      }
    }
    this.boundReasons();
    if (count === 0) return false;

    const choice = count === 1 ? 0 : this.firstChoice(cell);
    this.frames[this.depth * FRAME + CHOICE] = choice;
    this.putDown(candidates.items[choice]);
    return true;
  }

  private boundReasons(): void {
    const start = this.frames[this.depth * FRAME + REASONS];
    if (this.reasons.length - start <= MAX_REASONS) return;
    this.reasons.length = start;
    this.pinned = this.depth;
  }

  private firstChoice(cell: number): number {
    const { random, hints } = this.goal;
    const { candidates, sides } = this.grid;
    for (let at = 0; hints && at < candidates.length; at++) {
      if (looksAlike(sides, candidates.items[at], hints[cell])) return at;
    }
    return random ? random.below(candidates.length) : 0;
  }

  /** After the top frame's failure, goes back as far as it must to find another choice. False if none is left. */
  private tryNextChoice(): boolean {
    if (!this.backjump()) return false;
    const { grid, frames } = this;
    const frame = this.depth * FRAME;
    const count = grid.list(frames[frame + CELL]);
    frames[frame + UNTRIED]--;
    if (++frames[frame + CHOICE] === count) frames[frame + CHOICE] = 0;
    this.putDown(grid.candidates.items[frames[frame + CHOICE]]);
    return true;
  }

  private putDown(pose: number): void {
    const { grid, depth, frames } = this;
    const cell = frames[depth * FRAME + CELL];
    grid.place(cell, pose);
    this.depthAt[cell] = depth;
    frames[depth * FRAME + PREVIOUS_HOLDER] = this.latestHolder[pose >> 2];
    this.latestHolder[pose >> 2] = depth;
    for (let direction = 0; direction < 4; direction++) {
      const neighbour = cell + grid.offsets[direction];
      // A neighbour with no candidate goes next and takes this piece back, so the others do not matter.
      if (grid.poses[neighbour] === EMPTY && this.include(neighbour) === 0) return;
    }
  }

  private liftTop(): void {
    const frame = this.depth * FRAME;
    const cell = this.frames[frame + CELL];
    this.latestHolder[this.grid.poses[cell] >> 2] = this.frames[frame + PREVIOUS_HOLDER];
    this.depthAt[cell] = 0;
    this.grid.lift(cell);
  }

  /** From the top frame, whose cell is empty, goes down to the first that is to blame and has a choice left. */
  private backjump(): boolean {
    const { frames, reasons, conflict } = this;
    let isBlamed = true;
    for (;;) {
      const frame = this.depth * FRAME;
      frames[frame + IS_BLAMED] = 0;
      if (isBlamed) {
        for (let at = frames[frame + REASONS]; at < reasons.length; at++) {
          const depth = reasons.items[at];
          if (frames[depth * FRAME + IS_BLAMED] === 0) conflict.push(depth);
          frames[depth * FRAME + IS_BLAMED] = 1;
        }
      }
      reasons.length = frames[frame + REASONS];
      if (isBlamed && frames[frame + UNTRIED] > 0) break;
      if (--this.depth === 0) {
        conflict.length = 0;
        return false;
      }
      this.liftTop();
      isBlamed = frames[this.depth * FRAME + IS_BLAMED] === 1 || this.depth <= this.pinned;
    }

    // The rest of the conflict set passes to this frame, in case its other choices fail too.
    while (conflict.length > 0) {
      const depth = conflict.pop();
      if (depth >= this.depth) continue;
      frames[depth * FRAME + IS_BLAMED] = 0;
      reasons.push(depth);
    }
    this.grid.meter.steps += (reasons.length - frames[this.depth * FRAME + REASONS]) >> 4;
    this.pinned = Math.min(this.pinned, this.depth);
    this.boundReasons();
    this.queue.rewind(frames[this.depth * FRAME + MARK]);
    return true;
  }
}
