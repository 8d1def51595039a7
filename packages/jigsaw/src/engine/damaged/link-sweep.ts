// The fast path of growth, which places nearly all of a large puzzle with little damage. It goes row by row and follows
// links alone. A piece is placed only if its link closes a loop of links, which is evidence enough without the words.
// The hot functions are small and use only arrays, because V8 takes longer to optimise a large one than the sweep lasts.
import type { Work, WorkMeter } from "@puzzled/runtime";
import { prefetchSink } from "../puzzle/side-words.js";
import { turned } from "../search/pose.js";
import { EMPTY, type Patch } from "./patch.js";

const UP = 0;
const RIGHT = 1;
const DOWN = 2;
const LEFT = 3;
/** Links are fetched for this many cells at a time. */
const LOOKAHEAD = 128;
const STEPS_PER_CELL = 4;
const STEPS_PER_UNLINKED_SEAM = 16;
const wanted = new Int32Array(LOOKAHEAD);

/** Grows a patch downwards from its top row, and then upwards from its bottom row, each for as long as it gets on. */
export function* sweepLinks(patch: Patch, meter: WorkMeter): Work {
  const firstSeam = patch.unlinkedSeams.length;
  for (const base of [UP, DOWN]) {
    let row = patch.cellAt(0, base === UP ? 0 : patch.extent.height - 1);
    for (let goesOn = true; goesOn && !patch.overflows; row = patch.neighbourOf(row, base + 2)) {
      const y = patch.rowOf(row);
      const isInside = y >= 0 && y < patch.extent.height;
      goesOn = sweepRow(patch, y, base) || isInside;
      if (meter.spend(STEPS_PER_CELL * patch.extent.width)) yield;
    }
  }
  const count = (patch.unlinkedSeams.length - firstSeam) / 2;
  const weigh = (from: number, to: number): void => weighSeams(patch, firstSeam + 2 * from, firstSeam + 2 * to);
  yield* meter.inRanges(count, weigh, STEPS_PER_UNLINKED_SEAM);
}

/** Fills what it can of row `y` from the row on its side `base`, and says whether that was anything. */
function sweepRow(patch: Patch, y: number, base: number): boolean {
  const { size } = patch;
  const { width } = patch.extent;
  const first = patch.cellAt(0, y);
  for (let start = 0; start < width; start += LOOKAHEAD) {
    const end = Math.min(width, start + LOOKAHEAD);
    fetchLinks(patch, first + start, first + end, base);
    for (let x = fillRun(patch, first, start, end, base); x < end; x = fillRun(patch, first, x + 1, end, base)) {
      const cell = patch.shifted(first, x);
      if (fillByLoop(patch, cell, base) || fillByLoop(patch, cell, LEFT)) spread(patch, cell, LEFT);
    }
  }
  spread(patch, patch.shifted(first, width - 1), RIGHT);
  return patch.size > size;
}

/** Brings into the cache the links of the pieces that are likely to fill these cells. */
function fetchLinks({ poses, evidence, mask, stride }: Patch, start: number, end: number, base: number): void {
  const { mates } = evidence.links;
  const toBase = (base - 1) * stride;
  let count = 0;
  for (let cell = start; cell < end; cell++) {
    const from = poses[(cell + toBase) & mask];
    if (from !== EMPTY && poses[cell & mask] === EMPTY)
      wanted[count++] = Math.max(mates[turned(from, base + 2)], 1) - 1;
  }
  // Each of these loads misses the cache. In a loop this short, the processor overlaps them.
  let sum = 0;
  for (let at = 0; at < count; at++) sum ^= mates[wanted[at]];
  prefetchSink[0] = sum;
}

/**
 * Fills a row's cells from column `start` on, as long as each has just two neighbours, on the side `base` and on the left,
 * and both are linked to one pose. Returns the column of the first empty cell that it leaves, or `end`.
 */
function fillRun(patch: Patch, first: number, start: number, end: number, base: number): number {
  const { poses, isTaken, mask, seams } = patch;
  const { links, linkWeight } = patch.evidence;
  const { mates } = links;
  const toBase = (base - 1) * patch.stride;
  let x = start;
  for (; x < end; x++) {
    const cell = (first + x) & mask;
    if (poses[cell] !== EMPTY) continue;
    const baseCell = (cell + toBase) & mask;
    const leftCell = (cell - 1) & mask;
    if ((poses[baseCell] | poses[leftCell]) < 0 || (poses[(cell + 1) & mask] & poses[(cell - toBase) & mask]) >= 0)
      break;
    const mate = mates[turned(poses[baseCell], base + 2)] - 1;
    const pose = turned(mate, -base);
    if (mate < 0 || mates[turned(poses[leftCell], RIGHT)] !== turned(pose, LEFT) + 1 || isTaken[mate >> 2] !== 0) break;
    seams[4 * cell + base] = seams[4 * baseCell + (base ^ 2)] = linkWeight;
    seams[4 * cell + LEFT] = seams[4 * leftCell + RIGHT] = linkWeight;
    patch.occupy(cell, pose);
  }
  return x;
}

/** Goes on from a cell along its row, for as long as the cells are empty and can be filled. */
function spread(patch: Patch, start: number, direction: number): void {
  let cell = patch.neighbourOf(start, direction);
  for (let count = 0; count < LOOKAHEAD && patch.poses[cell] === EMPTY && !patch.overflows; count++) {
    if (!fillByLoop(patch, cell, direction + 2)) return;
    cell = patch.neighbourOf(cell, direction);
  }
}

/** Fills an empty cell by the link from its neighbour in `direction`, if that link lies on a loop. */
function fillByLoop(patch: Patch, cell: number, direction: number): boolean {
  const { mates } = patch.evidence.links;
  const facing = patch.facingSide(cell, direction);
  const mate = facing === EMPTY ? EMPTY : mates[facing] - 1;
  if (mate < 0 || patch.isTaken[mate >> 2] !== 0) return false;
  if (!closesLoop(mates, facing, 1) && !closesLoop(mates, facing, -1)) return false;
  patch.placeByLinks(cell, turned(mate, -direction));
  return true;
}

/** Whether four links lead from `start` round a corner of its piece and back. `turn` is 1 or −1, for the two corners. */
function closesLoop(mates: Int32Array, start: number, turn: number): boolean {
  let side = start;
  for (let step = 0; step < 4; step++) {
    if (mates[side] <= 0) return false;
    side = turned(mates[side] - 1, turn);
  }
  return side === start;
}

/** Weighs the seams between these places of the patch's `unlinkedSeams`. */
function weighSeams(patch: Patch, from: number, to: number): void {
  const { poses, evidence } = patch;
  const cells = patch.unlinkedSeams.items.subarray(from, to);
  patch.prefetch(cells);
  for (let at = 0; at < cells.length; at += 2) {
    const cell = cells[at];
    let direction = 0;
    while (patch.neighbourOf(cell, direction) !== cells[at + 1]) direction++;
    patch.setSeam(
      cell,
      direction,
      evidence.seamWeight(patch.facingSide(cell, direction), turned(poses[cell], direction)),
    );
  }
}
