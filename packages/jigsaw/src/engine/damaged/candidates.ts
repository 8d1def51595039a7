import type { WorkMeter } from "@puzzled/runtime";
import { IntStack } from "../search/int-stack.js";
import { turned } from "../search/pose.js";
import { EMPTY, type Patch } from "./patch.js";

/** A candidate must outweigh the next by this many bits to be chosen. */
const MIN_LEAD = 4;
const STEPS_PER_WEIGHING = 8;

/** Lists the poses that could fill a cell of a patch. */
export class CandidateFinder {
  private readonly sides = new IntStack();

  constructor(
    private readonly patch: Patch,
    private readonly meter: WorkMeter,
  ) {}

  /** The pose of a free piece that is linked to the side which faces `cell` from `direction`, or EMPTY. */
  linkedPose(cell: number, direction: number): number {
    const { patch } = this;
    const facing = patch.facingSide(cell, direction);
    const mate = facing === EMPTY ? EMPTY : patch.evidence.links.mates[facing] - 1;
    return mate < 0 || patch.isTaken[mate >> 2] !== 0 ? EMPTY : turned(mate, -direction);
  }

  /** The poses with at least `minFits` seams that fit in `cell`. `deep` is that of `MateIndex.lookUp`. */
  list(cell: number, minFits: number, deep: boolean, includeTaken = false): number[] {
    const { patch, sides } = this;
    const { index, words } = patch.evidence;
    const poses: number[] = [];
    if (patch.freePieces === 0 && !includeTaken) return poses;
    for (let direction = 0; direction < 4; direction++) {
      const facing = patch.facingSide(cell, direction);
      if (facing === EMPTY || words.marks(facing) === 0) continue;
      sides.length = 0;
      const linked = this.linkedPose(cell, direction);
      if (linked !== EMPTY) sides.push(turned(linked, direction));
      index.lookUp(facing, deep, includeTaken ? undefined : patch.isTaken, sides);
      this.meter.steps += 1 + sides.length * words.halvesPerWord;
      for (let at = 0; at < sides.length; at++) {
        if (words.mismatch(facing, sides.items[at]) > words.tolerance) continue;
        const pose = turned(sides.items[at], -direction);
        patch.weigh(cell, pose);
        this.meter.steps += STEPS_PER_WEIGHING;
        if (patch.fits >= minFits) poses.push(pose);
      }
    }
    return poses.length > 1 ? [...new Set(poses)] : poses;
  }

  /**
   * The heaviest of `poses` in `cell`, or EMPTY if another comes close. Near copies of one piece do not count against
   * each other, since any of them leads on to the same neighbours; pruning.ts decides between them later.
   */
  clearBest(cell: number, poses: number[]): number {
    if (poses.length <= 1) return poses[0] ?? EMPTY;
    const weights = poses.map((pose) => this.patch.weigh(cell, pose));
    const most = weights.reduce((a, b) => Math.max(a, b));
    const best = poses[weights.indexOf(most)];
    const isClear = poses.every((pose, at) => weights[at] <= most - MIN_LEAD || this.areNearCopies(pose, best));
    return isClear ? best : EMPTY;
  }

  private areNearCopies(pose: number, other: number): boolean {
    const { words } = this.patch.evidence;
    let wrong = 0;
    for (let direction = 0; direction < 4; direction++)
      wrong += words.difference(turned(pose, direction), turned(other, direction));
    return wrong <= words.tolerance;
  }
}
