// The fast path of growth, which places nearly all of a large puzzle with little damage. It goes row by row, and
// kernel/patch.ts fills each row.
import type { Work, WorkMeter } from "@puzzled/runtime";
import { turned } from "../search/pose.js";
import type { Patch } from "./patch.js";

const UP = 0;
const DOWN = 2;
const STEPS_PER_CELL = 2;
const STEPS_PER_UNLINKED_SEAM = 128;

/** Grows a patch downwards from its top row, and then upwards from its bottom row, each for as long as it gets on. */
export function* sweepLinks(patch: Patch, meter: WorkMeter): Work {
  const firstSeam = patch.unlinkedSeams.length;
  for (const base of [UP, DOWN]) {
    let row = patch.cellAt(0, base === UP ? 0 : patch.extent.height - 1);
    for (let goesOn = true; goesOn && !patch.overflows; row = patch.neighbourOf(row, base + 2)) {
      const y = patch.rowOf(row);
      const isInside = y >= 0 && y < patch.extent.height;
      goesOn = patch.sweepRow(y, base) || isInside;
      if (meter.spend(STEPS_PER_CELL * patch.evidence.words.puzzle.width)) yield;
    }
  }
  const count = (patch.unlinkedSeams.length - firstSeam) / 2;
  const weigh = (from: number, to: number): void => weighSeams(patch, firstSeam + 2 * from, firstSeam + 2 * to);
  yield* meter.inRanges(count, weigh, STEPS_PER_UNLINKED_SEAM);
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
    const weight = evidence.seamWeight(patch.facingSide(cell, direction), turned(poses[cell], direction));
    patch.setSeam(cell, direction, weight);
  }
}
