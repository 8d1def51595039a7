import type { Random, Work } from "@puzzled/runtime";
import { shapeOf } from "./census.js";
import { IntStack } from "./int-stack.js";
import { KindTable } from "./kind-table.js";
import { FLAT, turned } from "./pose.js";
import { accumulate } from "./prefix-sums.js";
import { EMPTY, type SearchGrid } from "./search-grid.js";

/**
 * The moves between two kicks, for each kind and besides. The last two misfits take about that long to meet. A kick is
 * a random move that frees a misfit which is stuck.
 */
const MOVES_PER_KIND = 3;
const BASE_MOVES = 1000;
/** There is no kick while the conflicted cells exceed the fewest so far by this many. */
const MAX_KICK_EXCESS = 6;
const MAX_PARTNER_TRIES = 256;

/**
 * A local search on a full board whose pieces do not all fit.
 *
 * A piece with a misfit changes places with one that differs from it in just that side, and has the code that is
 * wanted there. That moves the misfit to the other piece's cell. Its neighbour there moves it on in the same way, and
 * so misfits wander until two meet and cancel. They can roam only if most sets of four codes are some piece's, which
 * takes more than q⁴/4 pieces for q codes.
 */
export class MinConflictsRepair {
  private readonly table: KindTable;
  /** The movable cells, grouped by the kind that they hold. `groupStarts` has each kind's first index. */
  private readonly holders: Int32Array;
  private readonly groupStarts: Int32Array;
  /** Each cell's index in `holders`, plus 1. 0 for a cell whose piece stays. */
  private readonly holderIndexes: Int32Array;
  /** The movable cells with a misfit, and each one's index there, plus 1. */
  private readonly conflicted = new IntStack();
  private readonly conflictedAt: Int32Array;
  /** How many of `conflicted` hold each kind. */
  private readonly conflictedOfKind: Int32Array;
  private readonly codes = new Int32Array(4);
  private kinds = 0;

  private constructor(
    private readonly grid: SearchGrid,
    movable: number,
    private readonly random: Random,
  ) {
    this.table = new KindTable(grid.sides, movable);
    this.holders = new Int32Array(movable);
    this.groupStarts = new Int32Array(grid.stock.length + 1);
    this.holderIndexes = new Int32Array(grid.poses.length);
    this.conflictedAt = new Int32Array(grid.poses.length);
    this.conflictedOfKind = new Int32Array(grid.stock.length);
  }

  /** Fills the board's empty cells with any pieces of the right shape. Only the pieces in `cells` will be moved. */
  static *of(grid: SearchGrid, cells: Int32Array, random: Random): Work<MinConflictsRepair> {
    const { meter, poses } = grid;
    yield* fillByShape(grid, cells);
    const repair = new MinConflictsRepair(grid, cells.length, random);
    const { groupStarts, holders, holderIndexes } = repair;
    yield* meter.inRanges(cells.length, (from, to) => {
      for (const cell of cells.subarray(from, to)) {
        if (groupStarts[poses[cell] >> 2]++ > 0) continue;
        repair.table.add(poses[cell] >> 2);
        repair.kinds++;
      }
    });
    yield* accumulate(groupStarts, groupStarts.length, meter);
    yield* meter.inRanges(cells.length, (from, to) => {
      for (const cell of cells.subarray(from, to)) {
        holderIndexes[cell] = groupStarts[poses[cell] >> 2]--;
        holders[holderIndexes[cell] - 1] = cell;
        repair.review(cell);
      }
    });
    return repair;
  }

  /** True once every piece fits. False after `patience` kicks in a row without a new low in conflicted cells. */
  *run(patience: number): Work<boolean> {
    const { conflicted, random } = this;
    const { meter } = this.grid;
    const interval = BASE_MOVES + MOVES_PER_KIND * this.kinds;
    let fewest = conflicted.length;
    for (let idle = 1; conflicted.length > 0; idle++) {
      if (idle > patience * interval) return false;
      this.move(
        conflicted.items[random.below(conflicted.length)],
        idle % interval === 0 && conflicted.length < fewest + MAX_KICK_EXCESS,
      );
      if (conflicted.length < fewest) [fewest, idle] = [conflicted.length, 0];
      meter.steps += 2;
      if (meter.sliceIsOver()) yield;
    }
    return true;
  }

  /** Changes one misfit side of a cell to the wanted code, or, to free a misfit that is stuck, to any other. */
  private move(cell: number, isKick: boolean): void {
    const { grid, codes, random } = this;
    const { sides, poses } = grid;
    let direction = random.below(4);
    while (!this.isMisfit(cell, direction)) direction = (direction + 1) & 3;
    for (let facing = 0; facing < 4; facing++) codes[facing] = sides[turned(poses[cell], facing)];
    codes[direction] = isKick ? sides[random.below(sides.length)] : grid.wanted(cell, direction);
    const pose = codes[direction] === FLAT ? -1 : this.table.find(codes);
    if (pose >= 0) this.exchange(cell, pose, this.holderOf(pose, direction));
  }

  /** A cell that holds the kind of `pose`: at best one where the side that `pose` turns to `direction` is a misfit. */
  private holderOf(pose: number, direction: number): number {
    const { conflicted, groupStarts } = this;
    const { poses, meter } = this.grid;
    const kind = pose >> 2;
    if (this.conflictedOfKind[kind] > 0) {
      const tries = Math.min(conflicted.length, MAX_PARTNER_TRIES);
      const first = this.random.below(conflicted.length);
      meter.steps += tries >> 4;
      for (let at = first; at < first + tries; at++) {
        const cell = conflicted.items[at % conflicted.length];
        if (poses[cell] >> 2 === kind && this.isMisfit(cell, (direction + pose - poses[cell]) & 3)) return cell;
      }
    }
    return this.holders[groupStarts[kind] + this.random.below(groupStarts[kind + 1] - groupStarts[kind])];
  }

  /** Puts `pose` in `cell`. The piece that was there takes its place in `other`, turned as that was. */
  private exchange(cell: number, pose: number, other: number): void {
    const { holderIndexes, holders } = this;
    const { poses, offsets } = this.grid;
    if (other === cell) return;
    this.setConflicted(cell, false);
    this.setConflicted(other, false);
    poses[other] = turned(poses[cell], poses[other] - pose);
    poses[cell] = pose;
    [holderIndexes[cell], holderIndexes[other]] = [holderIndexes[other], holderIndexes[cell]];
    holders[holderIndexes[cell] - 1] = cell;
    holders[holderIndexes[other] - 1] = other;
    this.review(cell);
    this.review(other);
    for (let direction = 0; direction < 4; direction++) {
      this.review(cell + offsets[direction]);
      this.review(other + offsets[direction]);
    }
    this.grid.meter.steps += 6;
  }

  private isMisfit(cell: number, direction: number): boolean {
    const { grid } = this;
    return grid.sides[turned(grid.poses[cell], direction)] !== grid.wanted(cell, direction);
  }

  private review(cell: number): void {
    if (this.holderIndexes[cell] === 0) return;
    let isConflicted = false;
    for (let direction = 0; direction < 4 && !isConflicted; direction++) isConflicted = this.isMisfit(cell, direction);
    this.setConflicted(cell, isConflicted);
  }

  private setConflicted(cell: number, isConflicted: boolean): void {
    const { conflicted, conflictedAt } = this;
    if (isConflicted === conflictedAt[cell] > 0) return;
    this.conflictedOfKind[this.grid.poses[cell] >> 2] += isConflicted ? 1 : -1;
    if (isConflicted) {
      conflicted.push(cell);
      conflictedAt[cell] = conflicted.length;
      return;
    }
    const last = conflicted.pop();
    conflicted.items[conflictedAt[cell] - 1] = last;
    conflictedAt[last] = conflictedAt[cell];
    conflictedAt[cell] = 0;
  }
}

/** Puts the pieces in stock into those of `cells` that are empty, minding only their flat sides. */
function* fillByShape(grid: SearchGrid, cells: Int32Array): Work {
  const { sides, stock, poses, meter } = grid;
  const piles = Array.from({ length: 16 }, () => new IntStack());
  yield* meter.inRanges(stock.length, (from, to) => {
    for (let kind = from; kind < to; kind++) if (stock[kind] > 0) piles[shapeOf(sides, kind)].push(kind);
  });
  const wanted = new Int32Array(4);
  yield* meter.inRanges(cells.length, (from, to) => {
    for (const cell of cells.subarray(from, to)) {
      if (poses[cell] !== EMPTY) continue;
      for (let direction = 0; direction < 4; direction++) wanted[direction] = grid.wanted(cell, direction);
      const pile = piles[shapeOf(wanted, 0)];
      const kind = pile.items[pile.length - 1];
      let pose = 4 * kind;
      while (wanted.some((code, direction) => (code === FLAT) !== (sides[turned(pose, direction)] === FLAT))) pose++;
      grid.place(cell, pose);
      if (stock[kind] === 0) pile.pop();
    }
  });
}
