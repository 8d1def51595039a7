import { Backjumper } from "./backjumper.js";
import { type Board, EMPTY, UNLISTED } from "./board.js";
import { IntStack } from "./int-stack.js";
import type { Work } from "./work.js";

/**
 * - `whole`: the board is full. If a refutation filled it, its last pieces are not proved, and were not announced.
 * - `dead-end`: no piece can go in `Deducer.deadEnd`.
 * - `stalled`: it has nothing more to try.
 */
export type Deduction = "whole" | "dead-end" | "stalled";

/** An open cell with several candidates. */
interface Doubt {
  readonly cell: number;
  /** The candidates that have not been refuted. */
  survivors: number[];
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
/** From this level, a refutation may also fill open cells that do not touch the one in doubt. */
const WIDE_LEVEL = 1;
const MAX_WIDE_RADIUS = 16;
/** A doubt from this level up starts again when pieces appear within `SURROUNDINGS` cells of it. */
const HIGH_LEVEL = 3;
const SURROUNDINGS = 5;
/** About what it costs to review one doubt. */
const STEPS_PER_REVIEW = 20;
/** How many of a high level's latest doubts compete to go next. */
const SHORTLIST = 16;

/**
 * Places only what follows from the pieces on the board. A cell with one candidate gets it. Where there are several,
 * short searches around the cell try to refute them, until one is left. The cheapest thing to try, anywhere on the
 * board, always goes first, so the placed region flows round hard cells and comes at them from more sides.
 */
export class Deducer {
  /** The cell at which the last deduction came to a dead end. */
  deadEnd = -1;

  private readonly backjumper: Backjumper;
  /** Cells to look at afresh: those with two adjacent sides known, and those with less. */
  private readonly cornered = new IntStack();
  private readonly fringe = new IntStack();
  private readonly doubts = new Map<number, Doubt>();
  /** The doubts of each level, among some that have since been settled or moved. */
  private readonly queues: Doubt[][] = LEVELS.map(() => []);
  private lastProgress = 0;
  private lastReview = 0;

  /** `onPlace` hears of each piece once it is on the board. */
  constructor(
    private readonly board: Board,
    private readonly onPlace: (cell: number, pose: number) => void,
  ) {
    this.backjumper = new Backjumper(board);
  }

  /** Has an empty cell looked at. Those next to the pieces that it places need no telling. */
  notice(cell: number): void {
    (this.board.isCornered(cell) ? this.cornered : this.fringe).push(cell);
  }

  place(cell: number, pose: number): void {
    const { board } = this;
    board.place(cell, pose);
    this.lastProgress = board.meter.steps;
    this.onPlace(cell, pose);
    for (let direction = 3; direction >= 0; direction--) {
      const neighbour = cell + board.offsets[direction];
      if (board.poses[neighbour] === EMPTY) this.notice(neighbour);
    }
  }

  /** Places all that it can with up to `levels` levels of effort. */
  *deduce(levels = LEVELS.length): Work<Deduction> {
    const { board } = this;
    const { meter } = board;
    while (board.vacancies > 0) {
      if (meter.sliceIsOver()) yield;
      if (!this.placeForced()) return "dead-end";
      if (this.cornered.length + this.fringe.length > 0 || board.vacancies === 0) continue;
      const doubt = this.nextDoubt(levels);
      if (!doubt) return "stalled";
      if (!(yield* this.examine(doubt))) return "dead-end";
    }
    return "whole";
  }

  /** Looks at noticed cells until none is left or the slice ends. False at a dead end. */
  private placeForced(): boolean {
    const { board, cornered, fringe } = this;
    const { meter, candidates } = board;
    while (cornered.length + fringe.length > 0 && meter.steps < meter.sliceEnd) {
      const cell = cornered.length > 0 ? cornered.pop() : fringe.pop();
      meter.steps++;
      if (board.poses[cell] !== EMPTY) continue;
      const count = board.list(cell);
      if (count === UNLISTED) continue;
      if (count === 0) {
        this.deadEnd = cell;
        return false;
      }
      if (count === 1) {
        this.doubts.delete(cell);
        this.place(cell, candidates.items[0]);
        continue;
      }
      const survivors: number[] = [];
      for (let at = 0; at < count; at++) survivors.push(candidates.items[at]);
      const doubt = { cell, survivors, level: 0, surroundings: 0 };
      this.doubts.set(cell, doubt);
      this.queues[0].push(doubt);
    }
    return true;
  }

  private nextDoubt(levels: number): Doubt | undefined {
    for (let level = 0; level < levels; level++) {
      if (level === HIGH_LEVEL && this.review()) level = 0;
      const queue = this.queues[level];
      while (queue.length > 0) {
        const doubt = level < HIGH_LEVEL ? queue.pop() : this.takeInnermost(queue);
        if (doubt?.level === level && this.doubts.get(doubt.cell) === doubt) return doubt;
      }
    }
    return undefined;
  }

  /** The doubt nearest the top left has the most pieces to lean on, and settling it helps the others most. */
  private takeInnermost(queue: Doubt[]): Doubt {
    const { board } = this;
    const distanceAt = (at: number): number => board.columnOf(queue[at].cell) ** 2 + board.rowOf(queue[at].cell) ** 2;
    let best = queue.length - 1;
    for (let at = Math.max(0, queue.length - SHORTLIST); at < queue.length; at++) {
      if (distanceAt(at) < distanceAt(best)) best = at;
    }
    return queue.splice(best, 1)[0];
  }

  /** Moves down the doubts whose surroundings have grown, as they may now be easy. True if there were any. */
  private review(): boolean {
    const { meter } = this.board;
    // Reviews must not cost more than the work between them.
    const isDue = meter.steps - this.lastReview >= STEPS_PER_REVIEW * this.doubts.size;
    if (this.lastProgress <= this.lastReview || !isDue) return false;
    this.lastReview = meter.steps;
    let moved = false;
    for (const doubt of this.doubts.values()) {
      if (doubt.level < HIGH_LEVEL || doubt.surroundings === this.piecesAround(doubt.cell)) continue;
      doubt.level = WIDE_LEVEL;
      this.queues[WIDE_LEVEL].push(doubt);
      moved = true;
    }
    return moved;
  }

  /** Tries to refute all but one of a doubt's survivors. False at a dead end. */
  private *examine(doubt: Doubt): Work<boolean> {
    const { board, backjumper } = this;
    const { meter } = board;
    const { cell, level } = doubt;
    const survivors = doubt.survivors.filter((pose) => board.stock[pose >> 2] > 0);
    meter.steps += survivors.length;
    // Once two have withstood this level, refuting the others would settle nothing.
    for (let withstood = 0; withstood < 2 && survivors.length > 1; ) {
      const pose = survivors[survivors.length - 1];
      survivors.pop();
      this.beginRefutation(cell, pose, level);
      if ((yield* backjumper.runFor(LEVELS[level].steps)) === "exhausted") continue;
      if (board.vacancies === 0) return true;
      yield* backjumper.retract();
      survivors.unshift(pose);
      withstood++;
    }

    if (survivors.length > 1) {
      doubt.survivors = survivors;
      if (++doubt.level >= HIGH_LEVEL) doubt.surroundings = this.piecesAround(cell);
      this.queues[doubt.level]?.push(doubt);
      return true;
    }
    this.doubts.delete(cell);
    if (survivors.length === 1) this.place(cell, survivors[0]);
    else this.deadEnd = cell;
    return survivors.length === 1;
  }

  private beginRefutation(cell: number, pose: number, level: number): void {
    const { board, backjumper } = this;
    const { pieces } = LEVELS[level];
    backjumper.begin({ centre: cell, pieces });
    if (level >= WIDE_LEVEL) {
      const radius = Math.min(MAX_WIDE_RADIUS, Math.floor(Math.sqrt(pieces)));
      this.forEachAround(cell, radius, (other) => {
        if (other !== cell && board.isFrontier(other)) backjumper.include(other);
      });
    }
    backjumper.assume(cell, pose);
  }

  private piecesAround(cell: number): number {
    let count = 0;
    this.forEachAround(cell, SURROUNDINGS, (other) => {
      if (this.board.poses[other] >= 0) count++;
    });
    return count;
  }

  private forEachAround(cell: number, radius: number, visit: (other: number) => void): void {
    const { board } = this;
    const x = board.columnOf(cell);
    const y = board.rowOf(cell);
    const left = Math.max(0, x - radius);
    const right = Math.min(board.width - 1, x + radius);
    for (let row = Math.max(0, y - radius); row <= Math.min(board.height - 1, y + radius); row++) {
      for (let column = left; column <= right; column++) visit(board.cellAt(column, row));
      board.meter.steps += (right - left) >> 3;
    }
  }
}
