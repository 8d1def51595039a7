// The fast path of growth, which places nearly all of a large puzzle with little damage.
import { turned } from "../search/pose.js";
import { EMPTY, type Patch } from "./patch.js";

const LOOKAHEAD = 16;
/** Keeps the compiler from dropping loads whose values are not needed. */
const sink = new Int32Array(1);

/**
 * Fills up to LOOKAHEAD cells along an edge of the patch, after `start` in the direction `along`, with the edge on the
 * side `base`. A cell is filled if it has just those two neighbours and both are linked to the same pose. That is
 * evidence enough without a look at the words. Returns the last cell filled, or `start`.
 */
export function followLinkRun(patch: Patch, start: number, along: number, base: number): number {
  const { poses, isTaken } = patch;
  const { mates } = patch.evidence.links;
  const { linkWeight } = patch.evidence;

  // Each of these loads misses the cache. In a loop this short, the processor overlaps them.
  let sum = 0;
  let count = 0;
  for (let edge = patch.neighbourOf(start, base); count < LOOKAHEAD; count++) {
    edge = patch.neighbourOf(edge, along);
    if (poses[edge] === EMPTY) break;
    const mate = Math.max(mates[turned(poses[edge], base + 2)], 1) - 1;
    sum ^= mates[mate] ^ isTaken[mate >> 2];
  }
  sink[0] = sum;

  let last = start;
  for (; count > 0; count--) {
    const cell = patch.neighbourOf(last, along);
    const isAlone =
      (poses[cell] & poses[patch.neighbourOf(cell, along)] & poses[patch.neighbourOf(cell, base + 2)]) === EMPTY;
    const mate = mates[turned(poses[patch.neighbourOf(cell, base)], base + 2)] - 1;
    if (!isAlone || mate < 0 || isTaken[mate >> 2] !== 0) break;
    const pose = turned(mate, -base);
    if (mates[turned(poses[last], along)] !== turned(pose, along + 2) + 1) break;
    patch.setSeam(cell, base, linkWeight);
    patch.setSeam(cell, along ^ 2, linkWeight);
    patch.occupy(cell, pose);
    last = cell;
  }
  return last;
}
