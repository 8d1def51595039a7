import type { Work, WorkMeter } from "@puzzled/runtime";
import { IntStack } from "../search/int-stack.js";
import { turned } from "../search/pose.js";
import { MateIndex } from "./mate-index.js";
import { EMPTY, type Patch } from "./patch.js";

/** A candidate must outweigh the next by this many bits to be chosen. */
const MIN_LEAD = 4;
const STEPS_PER_WEIGHING = 8;
const MAX_NARROW_SHARE = 1 / 16;
/** Fewer waiting cells are always looked up one by one. */
const MANY_CELLS = 2048;

/**
 * How far to look: along links alone, or also in the `MateIndex`, where a `deep` lookup allows more wrong characters
 * than a `shallow` one.
 */
export type Reach = "links" | "shallow" | "deep";

function sidesOf(pieces: number[]): Int32Array {
  return new Int32Array(4 * pieces.length).map((_, at) => 4 * pieces[at >> 2] + (at & 3));
}

/** Lists the poses that could fill a cell of a patch. */
export class CandidateFinder {
  private readonly sides = new IntStack();
  /** An index of the free pieces alone, once they are few. */
  private narrowIndex: MateIndex | undefined;
  /** 1 for each piece that is free, or that a lookup finds to nearly fit a free one. */
  private isNearFree: Uint8Array | undefined;

  constructor(
    private readonly patch: Patch,
    private readonly meter: WorkMeter,
  ) {}

  /** Speeds up the lookups that follow, if most pieces are placed. Call `widen` before any of those is taken out. */
  *narrow(waitingCells: number): Work {
    const { isTaken, freePieces, evidence } = this.patch;
    if (this.narrowIndex || freePieces > MAX_NARROW_SHARE * isTaken.length) return;
    const pieces: number[] = [];
    for (let piece = isTaken.indexOf(0); piece >= 0; piece = isTaken.indexOf(0, piece + 1)) pieces.push(piece);
    this.narrowIndex = yield* MateIndex.of(evidence.words, sidesOf(pieces), this.meter);
    this.isNearFree = yield* this.markNeighbours(pieces, waitingCells);
  }

  /**
   * Marks these pieces, and those that a lookup finds to nearly fit one. Undefined if it is quicker to look up each of the
   * `waitingCells` instead.
   */
  *markNeighbours(pieces: number[], waitingCells: number): Work<Uint8Array | undefined> {
    if (waitingCells < Math.max(MANY_CELLS, 4 * pieces.length)) return undefined;
    const { sides, patch } = this;
    const { words, index, links } = patch.evidence;
    const isMarked = new Uint8Array(patch.isTaken.length);
    for (const side of sidesOf(pieces)) {
      isMarked[side >> 2] = 1;
      if (links.mates[side] > 0) isMarked[(links.mates[side] - 1) >> 2] = 1;
      sides.length = 0;
      index.lookUp(side, true, undefined, sides);
      while (sides.length > 0) {
        const other = sides.pop();
        if (words.mismatch(side, other) <= words.tolerance) isMarked[other >> 2] = 1;
      }
      if (this.meter.sliceIsOver()) yield;
    }
    return isMarked;
  }

  /** Whether it is already known that no free piece will be found for a cell. */
  isOutOfReach(cell: number): boolean {
    const { patch, isNearFree } = this;
    return isNearFree ? !patch.touches(cell, isNearFree) : patch.freePieces === 0;
  }

  widen(): void {
    this.narrowIndex = undefined;
    this.isNearFree = undefined;
  }

  /** The pose of a free piece that is linked to the side which faces `cell` from `direction`, or EMPTY. */
  linkedPose(cell: number, direction: number): number {
    const { patch } = this;
    const facing = patch.facingSide(cell, direction);
    const mate = facing === EMPTY ? EMPTY : patch.evidence.links.mates[facing] - 1;
    return mate < 0 || patch.isTaken[mate >> 2] !== 0 ? EMPTY : turned(mate, -direction);
  }

  hasLinkedPose(cell: number): boolean {
    for (let direction = 0; direction < 4; direction++) if (this.linkedPose(cell, direction) !== EMPTY) return true;
    return false;
  }

  /** False if `list` would surely find nothing. It takes far less time where that is so. */
  hasAny(cell: number, reach: Reach): boolean {
    const { patch, sides } = this;
    const index = this.narrowIndex ?? patch.evidence.index;
    sides.length = 0;
    for (let direction = 0; direction < 4 && patch.freePieces > 0; direction++) {
      const facing = patch.facingSide(cell, direction);
      if (this.linkedPose(cell, direction) !== EMPTY) return true;
      if (facing !== EMPTY) index.lookUp(facing, reach === "deep", patch.isTaken, sides);
      while (sides.length > 0)
        if (patch.evidence.words.mismatch(facing, sides.pop()) <= patch.evidence.words.tolerance) return true;
    }
    return false;
  }

  /** The poses with at least `minFits` seams that fit in `cell`. */
  list(cell: number, minFits: number, reach: Reach): number[] {
    return this.collect(cell, minFits, reach, this.patch.evidence.words.tolerance, false);
  }

  /** The poses of any pieces, placed or not, that are found by a seam of at most `maxWrong` wrong characters. */
  listRivals(cell: number, minFits: number, maxWrong: number): number[] {
    return this.collect(cell, minFits, "shallow", maxWrong, true);
  }

  private collect(cell: number, minFits: number, reach: Reach, maxWrong: number, includeTaken: boolean): number[] {
    const { patch, sides } = this;
    const { words } = patch.evidence;
    const index = (!includeTaken && this.narrowIndex) || patch.evidence.index;
    const poses: number[] = [];
    if (patch.freePieces === 0 && !includeTaken) return poses;
    for (let direction = 0; direction < 4; direction++) {
      const facing = patch.facingSide(cell, direction);
      if (facing === EMPTY || words.marks(facing) === 0) continue;
      sides.length = 0;
      const linked = this.linkedPose(cell, direction);
      if (linked !== EMPTY) sides.push(turned(linked, direction));
      if (reach !== "links") index.lookUp(facing, reach === "deep", includeTaken ? undefined : patch.isTaken, sides);
      this.meter.steps += 1 + sides.length * words.halvesPerWord;
      for (let at = 0; at < sides.length; at++) {
        if (words.mismatch(facing, sides.items[at]) > maxWrong) continue;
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
