import type { Random } from "@puzzled/rpc/core";
import { Agenda } from "./agenda.js";
import { type Board, EMPTY, UNLISTED } from "./board.js";
import { doubled, IntStack } from "./int-stack.js";
import { looksAlike } from "./pose.js";
import { T } from "./tune.js";
import type { Work } from "./work.js";

/**
 * - `exhausted`: there is no way on, and the board is as it was.
 * - `filled`: the goal's number of pieces is down, or no open cell is left within reach.
 * - `paused`: the steps ran out.
 */
export type Ending = "exhausted" | "filled" | "paused";

export interface Goal {
  /** The search works outward from this cell. */
  readonly centre: number;
  /** How many pieces to put down. */
  readonly pieces: number;
  /** Shuffles each cell's candidates. */
  readonly random?: Random;
  /** A pose for each cell, to try before the others. */
  readonly hints?: Int32Array;
}

// The fields of a frame. There is one frame for each tentative piece, and their depths count from 1.
const CELL = 0;
/** Where its untried candidates start in `choices`. */
const CHOICES = 1;
/** Where the depths that are to blame for its failures so far start in `reasons`. */
const REASONS = 2;
/** The agenda's mark from before its piece was put down. */
const MARK = 3;
/** The depth of the previous piece of the same kind, or 0. */
const PREVIOUS_HOLDER = 4;
/** 1 while its depth is in `conflict`. */
const IS_BLAMED = 5;
const FRAME = 6;

/**
 * A complete depth-first search from the pieces on the board, with forward checking and conflict-directed
 * backjumping (Prosser, 1993). It fills forced cells first, and then the cell with the best mix of few candidates and
 * nearness to the centre.
 *
 * A cell's failure is the fault of its tentative neighbours, and of the cells that hold a piece it could have used.
 * The search goes straight back to the latest of those, past any choices elsewhere.
 */
export class Backjumper {
  private readonly agenda = new Agenda();
  private readonly choices = new IntStack();
  private readonly reasons = new IntStack();
  /** The depths to blame for the failure at hand, among others that have been cleared since. */
  private readonly conflict = new IntStack();
  private frames = new Int32Array(64 * FRAME);
  private depth = 0;
  /** Frames down to this depth lie on the way to a rejected filling, and may not be jumped over. */
  private pinned = 0;
  /** The depth of each cell's piece, and of each kind's latest piece. 0 if it is not tentative. */
  private readonly depthAt: Int32Array;
  private readonly latestHolder: Int32Array;

  private goal: Goal = { centre: 0, pieces: 0 };
  private centreX = 0;
  private centreY = 0;

  constructor(private readonly board: Board) {
    this.depthAt = new Int32Array(board.poses.length);
    this.latestHolder = new Int32Array(board.stock.length);
  }

  /** Starts a search. The last one must be exhausted or wholly retracted. Follow with `assume` and `include`. */
  begin(goal: Goal): void {
    this.goal = goal;
    this.centreX = this.board.columnOf(goal.centre);
    this.centreY = this.board.rowOf(goal.centre);
    this.agenda.rewind(0);
    this.choices.length = 0;
    this.reasons.length = 0;
    this.pinned = 0;
  }

  /** Puts an empty cell on the agenda, if it is open. Cells next to tentative pieces get there by themselves. */
  include(cell: number): void {
    const count = this.board.list(cell);
    if (count !== UNLISTED) this.agenda.add(cell, this.scoreOf(cell, count));
  }

  /** Makes `pose` the only choice for `cell`. */
  assume(cell: number, pose: number): void {
    this.pushFrame(cell);
    this.choices.push(pose);
    this.tryNextChoice();
  }

  /** Searches until the meter reaches `lastStep`, or the next slice's end if that is sooner. */
  private run(lastStep: number): Ending {
    const { board, agenda } = this;
    const { meter, poses } = board;
    const pauseAt = Math.min(lastStep, meter.sliceEnd);
    while (this.depth < this.goal.pieces) {
      if (meter.steps >= pauseAt) return "paused";
      let cell = agenda.next();
      while (cell >= 0 && poses[cell] !== EMPTY) cell = agenda.next();
      if (cell < 0) break;
      board.list(cell);
      this.branch(cell);
      if (!this.tryNextChoice()) return "exhausted";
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
  *runFor(steps: number): Work<Ending> {
    const { meter } = this.board;
    const lastStep = meter.steps + steps;
    for (;;) {
      const ending = this.run(lastStep);
      if (ending !== "paused" || meter.steps >= lastStep) return ending;
      if (meter.sliceIsOver()) yield;
    }
  }

  /** Takes back every tentative piece. */
  *retract(): Work {
    const { meter } = this.board;
    for (; this.depth > 0; this.depth--) {
      this.liftTop();
      meter.steps++;
      if (meter.sliceIsOver()) yield;
    }
  }

  private scoreOf(cell: number, candidates: number): number {
    if (candidates === 0) return 0;
    const { board } = this;
    const dx = Math.abs(board.columnOf(cell) - this.centreX);
    const dy = Math.abs(board.rowOf(cell) - this.centreY);
    const distance = T.far * Math.max(dx, dy) + T.near * Math.min(dx, dy);
    if (candidates === 1) return 1 + (T.single ? distance : 0);
    return T.base + T.count * candidates + distance;
  }

  private pushFrame(cell: number): void {
    const frame = ++this.depth * FRAME;
    if (frame === this.frames.length) this.frames = doubled(this.frames);
    const { frames } = this;
    frames[frame + CELL] = cell;
    frames[frame + CHOICES] = this.choices.length;
    frames[frame + REASONS] = this.reasons.length;
    frames[frame + MARK] = this.agenda.mark;
  }

  /** Opens a frame for the cell that the board has just listed. */
  private branch(cell: number): void {
    const { board, choices, reasons, depthAt } = this;
    const { candidates, soldOut, offsets } = board;
    this.pushFrame(cell);
    if (candidates.length > 1) this.orderCandidates(cell);
    for (let at = 0; at < candidates.length; at++) choices.push(candidates.items[at]);

    for (let direction = 0; direction < 4; direction++) {
      const depth = depthAt[cell + offsets[direction]];
      if (depth > 0) reasons.push(depth);
    }
    for (let at = 0; at < soldOut.length; at++) {
      let depth = this.latestHolder[soldOut.items[at]];
      for (; depth > 0; depth = this.frames[depth * FRAME + PREVIOUS_HOLDER]) {
        reasons.push(depth);
        board.meter.steps++;
      }
    }
  }

  /** The last candidate is tried first. */
  private orderCandidates(cell: number): void {
    const { random, hints } = this.goal;
    const { items, length } = this.board.candidates;
    if (random) random.shuffle(items.subarray(0, length));
    if (!hints) return;
    for (let at = 0; at < length; at++) {
      const pose = items[at];
      if (!looksAlike(this.board.sides, pose, hints[cell])) continue;
      items[at] = items[length - 1];
      items[length - 1] = pose;
      return;
    }
  }

  /** Puts down the top frame's next choice, going back as far as it takes to find one. False if none is left. */
  private tryNextChoice(): boolean {
    const { board, choices } = this;
    if (choices.length === this.frames[this.depth * FRAME + CHOICES] && !this.backjump()) return false;

    const { depth, frames } = this;
    const cell = frames[depth * FRAME + CELL];
    const pose = choices.pop();
    board.place(cell, pose);
    this.depthAt[cell] = depth;
    frames[depth * FRAME + PREVIOUS_HOLDER] = this.latestHolder[pose >> 2];
    this.latestHolder[pose >> 2] = depth;
    for (let direction = 0; direction < 4; direction++) {
      const neighbour = cell + board.offsets[direction];
      if (board.poses[neighbour] === EMPTY) this.include(neighbour);
    }
    return true;
  }

  private liftTop(): void {
    const frame = this.depth * FRAME;
    const cell = this.frames[frame + CELL];
    this.latestHolder[this.board.poses[cell] >> 2] = this.frames[frame + PREVIOUS_HOLDER];
    this.depthAt[cell] = 0;
    this.board.lift(cell);
  }

  /** Leaves the top frame, which has no choice left, for the latest one that is to blame and has one. */
  private backjump(): boolean {
    const { frames, choices, reasons, conflict } = this;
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
      if (isBlamed && choices.length > frames[frame + CHOICES]) break;
      choices.length = frames[frame + CHOICES];
      if (--this.depth === 0) {
        conflict.length = 0;
        return false;
      }
      this.liftTop();
      isBlamed = frames[this.depth * FRAME + IS_BLAMED] === 1 || this.depth <= this.pinned;
    }

    // What else was to blame stays with this frame, in case its other choices fail too.
    while (conflict.length > 0) {
      const depth = conflict.pop();
      if (depth >= this.depth) continue;
      frames[depth * FRAME + IS_BLAMED] = 0;
      reasons.push(depth);
    }
    this.board.meter.steps += (reasons.length - frames[this.depth * FRAME + REASONS]) >> 4;
    this.pinned = Math.min(this.pinned, this.depth);
    this.agenda.rewind(frames[this.depth * FRAME + MARK]);
    return true;
  }
}
