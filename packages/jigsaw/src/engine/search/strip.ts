import type { Work } from "@puzzled/runtime";
import { IntStack } from "./int-stack.js";
import { FLAT, turned } from "./pose.js";
import type { SearchGrid } from "./search-grid.js";
import { mateOf, type Uniqueness } from "./types.js";

// A strip, which is a board one piece wide, is a trail through a graph whose edges are the pieces.

export function isStrip({ width, height }: SearchGrid): boolean {
  return width === 1 || height === 1;
}

function forwardOf(grid: SearchGrid): number {
  return grid.width === 1 ? 2 : 1;
}

/** The cell `position` steps from the start. */
function cellOf(grid: SearchGrid, position: number): number {
  return grid.cellAt(0, 0) + position * grid.offsets[forwardOf(grid)];
}

/**
 * Finishes a strip that is filled from its start up to some cell, by Hierholzer's algorithm, in linear time. Its census
 * must be sound. False if its pieces form separate trails.
 */
export function* finishStrip(grid: SearchGrid): Work<boolean> {
  const { sides, stock, index, meter, firstPaired } = grid;
  const forward = forwardOf(grid);
  const length = stock.length;
  const start = length - grid.emptyCells;
  /** How many of each code's entries are used up. */
  const passed = new Int32Array(grid.puzzle.codeCount);
  /** The sides by which the pieces of the walk were entered. They are out of stock, but not yet on the board. */
  const walk = new IntStack();
  const firstCode = grid.wanted(cellOf(grid, start), (forward + 2) & 3);

  // The walk goes on while it can. Where it cannot, its last piece is the last one not yet on the board.
  for (let position = length - 1; position >= start; ) {
    const code = walk.length === 0 ? firstCode : mateOf(sides[turned(walk.items[walk.length - 1], 2)], firstPaired);
    const entry = index.codeStarts[code] + passed[code];
    if (code !== FLAT && entry < index.codeStarts[code + 1]) {
      const side = index.entries[entry];
      if (stock[side >> 2] === 0) passed[code]++;
      else {
        stock[side >> 2]--;
        walk.push(side);
      }
    } else if (walk.length === 0) return false;
    else {
      const side = walk.pop();
      stock[side >> 2]++;
      grid.place(cellOf(grid, position--), turned(side, 2 - forward));
    }
    meter.steps++;
    if (meter.sliceIsOver()) yield;
  }
  return true;
}

/**
 * Whether a full strip could be laid in another way. Every other trail comes from turning a stretch round or from
 * exchanging two stretches, and both show in the sequence of codes at the joints.
 */
export function* checkStripUniqueness(grid: SearchGrid): Work<Uniqueness> {
  const { meter, firstPaired } = grid;
  const backward = (forwardOf(grid) + 2) & 3;
  const joints = grid.stock.length;
  const codeAt = (joint: number): number => grid.wanted(cellOf(grid, joint), backward);
  // Joints count from 1, so 0 means that a code has none.
  const lastJoints = new Int32Array(grid.puzzle.codeCount);
  yield* meter.inRanges(joints, (from, to) => {
    for (let joint = Math.max(1, from); joint < to; joint++) lastJoints[codeAt(joint)] = joint;
  });

  /** Where each stretch ends that began with a code that comes again, innermost last. */
  const ends = new IntStack();
  for (let joint = 1; joint < joints; joint++) {
    const code = codeAt(joint);
    // A stretch of one piece that can be turned round is symmetric.
    if (lastJoints[mateOf(code, firstPaired)] > joint + 1) return "several";
    const end = lastJoints[code];
    const enclosingEnd = ends.length === 0 ? joints : ends.items[ends.length - 1];
    if (joint === enclosingEnd) ends.pop();
    else if (end >= enclosingEnd) return "several";
    else if (end > joint) ends.push(end);
    meter.steps++;
    if (meter.sliceIsOver()) yield;
  }
  return "unique";
}
