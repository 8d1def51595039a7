import type { Random } from "@puzzled/runtime";
import { type Board, EMPTY } from "./board.js";
import { shapeOf } from "./census.js";
import { IntStack } from "./int-stack.js";
import { KindTable } from "./kind-table.js";
import { FLAT, turned } from "./pose.js";
import type { Work } from "./work.js";

/**
 * The last misfits meet after a few moves for each kind, so that is the unit of patience, and of the idle time
 * between two kicks.
 */
const MOVES_PER_KIND = 3;
const BASE_MOVES = 1000;
/** Kicks stop while there are this many more flawed cells than the fewest yet. */
const KICK_ROOM = 6;
const MAX_PARTNER_TRIES = 256;

/**
 * A local search on a full board whose pieces do not all fit.
 *
 * A piece with a misfit changes places with one that differs from it in just that side, and has the code that is
 * wanted there. That moves the misfit to the other piece's cell. Its neighbour there moves it on in the same way, and
 * so misfits wander until two meet and cancel. They can roam only if most sets of four codes are some piece's, which
 * takes more than q⁴/4 pieces for q codes.
 */
export class MisfitWalk {
  private readonly table: KindTable;
  /** The movable cells, grouped by the kind that they hold. `groupStarts` has each kind's first index. */
  private readonly holders: Int32Array;
  private readonly groupStarts: Int32Array;
  /** Each cell's index in `holders`, plus 1. 0 for a cell whose piece stays. */
  private readonly seats: Int32Array;
  /** The movable cells with a misfit, and each one's index there, plus 1. */
  private readonly flawed = new IntStack();
  private readonly flawedAt: Int32Array;
  /** How many of `flawed` hold each kind. */
  private readonly flawedOfKind: Int32Array;
  private readonly codes = new Int32Array(4);
  private kinds = 0;

  private constructor(
    private readonly board: Board,
    movable: number,
    private readonly random: Random,
  ) {
    this.table = new KindTable(board.sides, movable);
    this.holders = new Int32Array(movable);
    this.groupStarts = new Int32Array(board.stock.length + 1);
    this.seats = new Int32Array(board.poses.length);
    this.flawedAt = new Int32Array(board.poses.length);
    this.flawedOfKind = new Int32Array(board.stock.length);
  }

  /** Fills the board's empty cells with any pieces of the right shape. Only the pieces in `cells` will be moved. */
  static *of(board: Board, cells: Int32Array, random: Random): Work<MisfitWalk> {
    const { meter, poses } = board;
    yield* fillByShape(board, cells);
    const walk = new MisfitWalk(board, cells.length, random);
    const { groupStarts, holders, seats } = walk;
    yield* meter.inRanges(cells.length, (from, to) => {
      for (const cell of cells.subarray(from, to)) {
        if (groupStarts[poses[cell] >> 2]++ > 0) continue;
        walk.table.add(poses[cell] >> 2);
        walk.kinds++;
      }
    });
    yield* meter.accumulate(groupStarts, groupStarts.length);
    yield* meter.inRanges(cells.length, (from, to) => {
      for (const cell of cells.subarray(from, to)) {
        seats[cell] = groupStarts[poses[cell] >> 2]--;
        holders[seats[cell] - 1] = cell;
        walk.review(cell);
      }
    });
    return walk;
  }

  /** True once every piece fits. False after `patience` kicks' worth of moves that bring the flawed cells to no new low. */
  *run(patience: number): Work<boolean> {
    const { flawed, random } = this;
    const { meter } = this.board;
    const interval = BASE_MOVES + MOVES_PER_KIND * this.kinds;
    let fewest = flawed.length;
    for (let idle = 1; flawed.length > 0; idle++) {
      if (idle > patience * interval) return false;
      this.move(flawed.items[random.below(flawed.length)], idle % interval === 0 && flawed.length < fewest + KICK_ROOM);
      if (flawed.length < fewest) [fewest, idle] = [flawed.length, 0];
      meter.steps += 2;
      if (meter.sliceIsOver()) yield;
    }
    return true;
  }

  /** Changes one misfit side of a cell to the wanted code, or, to free a misfit that is stuck, to any other. */
  private move(cell: number, isKick: boolean): void {
    const { board, codes, random } = this;
    const { sides, poses } = board;
    let direction = random.below(4);
    while (!this.isMisfit(cell, direction)) direction = (direction + 1) & 3;
    for (let facing = 0; facing < 4; facing++) codes[facing] = sides[turned(poses[cell], facing)];
    codes[direction] = isKick ? sides[random.below(sides.length)] : board.wanted(cell, direction);
    const pose = codes[direction] === FLAT ? -1 : this.table.find(codes);
    if (pose >= 0) this.exchange(cell, pose, this.holderOf(pose, direction));
  }

  /** A cell that holds the kind of `pose`: at best one where the side that `pose` turns to `direction` is a misfit. */
  private holderOf(pose: number, direction: number): number {
    const { flawed, groupStarts } = this;
    const { poses, meter } = this.board;
    const kind = pose >> 2;
    if (this.flawedOfKind[kind] > 0) {
      const tries = Math.min(flawed.length, MAX_PARTNER_TRIES);
      const first = this.random.below(flawed.length);
      meter.steps += tries >> 4;
      for (let at = first; at < first + tries; at++) {
        const cell = flawed.items[at % flawed.length];
        if (poses[cell] >> 2 === kind && this.isMisfit(cell, (direction + pose - poses[cell]) & 3)) return cell;
      }
    }
    return this.holders[groupStarts[kind] + this.random.below(groupStarts[kind + 1] - groupStarts[kind])];
  }

  /** Puts `pose` in `cell`. The piece that was there takes its place in `other`, turned as that was. */
  private exchange(cell: number, pose: number, other: number): void {
    const { seats, holders } = this;
    const { poses, offsets } = this.board;
    if (other === cell) return;
    this.setFlawed(cell, false);
    this.setFlawed(other, false);
    poses[other] = turned(poses[cell], poses[other] - pose);
    poses[cell] = pose;
    [seats[cell], seats[other]] = [seats[other], seats[cell]];
    holders[seats[cell] - 1] = cell;
    holders[seats[other] - 1] = other;
    this.review(cell);
    this.review(other);
    for (let direction = 0; direction < 4; direction++) {
      this.review(cell + offsets[direction]);
      this.review(other + offsets[direction]);
    }
    this.board.meter.steps += 6;
  }

  private isMisfit(cell: number, direction: number): boolean {
    const { board } = this;
    return board.sides[turned(board.poses[cell], direction)] !== board.wanted(cell, direction);
  }

  private review(cell: number): void {
    if (this.seats[cell] === 0) return;
    let isFlawed = false;
    for (let direction = 0; direction < 4 && !isFlawed; direction++) isFlawed = this.isMisfit(cell, direction);
    this.setFlawed(cell, isFlawed);
  }

  private setFlawed(cell: number, isFlawed: boolean): void {
    const { flawed, flawedAt } = this;
    if (isFlawed === flawedAt[cell] > 0) return;
    this.flawedOfKind[this.board.poses[cell] >> 2] += isFlawed ? 1 : -1;
    if (isFlawed) {
      flawed.push(cell);
      flawedAt[cell] = flawed.length;
      return;
    }
    const last = flawed.pop();
    flawed.items[flawedAt[cell] - 1] = last;
    flawedAt[last] = flawedAt[cell];
    flawedAt[cell] = 0;
  }
}

/** Puts the pieces in stock into those of `cells` that are empty, minding only their flat sides. */
function* fillByShape(board: Board, cells: Int32Array): Work {
  const { sides, stock, poses, meter } = board;
  const piles = Array.from({ length: 16 }, () => new IntStack());
  yield* meter.inRanges(stock.length, (from, to) => {
    for (let kind = from; kind < to; kind++) if (stock[kind] > 0) piles[shapeOf(sides, kind)].push(kind);
  });
  const wanted = new Int32Array(4);
  yield* meter.inRanges(cells.length, (from, to) => {
    for (const cell of cells.subarray(from, to)) {
      if (poses[cell] !== EMPTY) continue;
      for (let direction = 0; direction < 4; direction++) wanted[direction] = board.wanted(cell, direction);
      const pile = piles[shapeOf(wanted, 0)];
      const kind = pile.items[pile.length - 1];
      let pose = 4 * kind;
      while (wanted.some((code, direction) => (code === FLAT) !== (sides[turned(pose, direction)] === FLAT))) pose++;
      board.place(cell, pose);
      if (stock[kind] === 0) pile.pop();
    }
  });
}
