import type { Work, WorkMeter } from "@puzzled/runtime";
import { IntStack } from "../search/int-stack.js";
import type { CandidateFinder, Reach } from "./candidates.js";
import { CERTAIN, MIN_FIT } from "./evidence.js";
import { sweepLinks } from "./link-sweep.js";
import { EMPTY, type Patch } from "./patch.js";

// The stages through which an empty cell passes, from the safest and cheapest. 0 is for a cell that is not queued.
// To fill is to place a piece with two seams that fit. Those close a loop, which a false seam rarely does.
// To probe is to place a piece with one such seam, if the cells beside it can then be filled.
const FILL_BY_LINK = 1;
const PROBE_BY_LINK = 2;
const FILL = 3;
const PROBE = 4;
/** Both again, with lookups that allow more wrong characters. */
const DEEP = 5;
/** A piece with one seam that is too heavy to be chance. */
const BRIDGE = 6;

/** The surplus of a piece is its weight less log₂ of the number of free sides, any of which could have matched. */
const MIN_SURPLUS = 2;
const SURE_SURPLUS = 10;
const MAX_PROBED_CANDIDATES = 256;
const MAX_PROBE_PIECES = 12;
const STEPS_PER_CELL = 8;

/**
 * Grows a cluster from one piece. A cell waits in the queue of a stage, and moves to the next stage if it cannot be
 * filled. The lowest stage always goes first, so a doubtful cell is not decided until it has all the neighbours that it
 * can get. Growth may still place a few wrong pieces where codes repeat; pruning.ts takes them out.
 */
export class Grower {
  /** The cells that no stage could fill, some of them twice or since filled. */
  private readonly givenUp = new IntStack();
  private readonly queues = Array.from({ length: BRIDGE + 1 }, () => new IntStack());
  private readonly stageOf: Uint8Array;
  /** The cells of this cluster with one neighbour and no piece. Each was a chance for a false bridge. */
  private deadEnds = 0;
  /** A cluster is swept again once it has doubled to this size. */
  private nextSweep = 0;

  constructor(
    private readonly patch: Patch,
    private readonly finder: CandidateFinder,
    private readonly meter: WorkMeter,
  ) {
    this.stageOf = new Uint8Array(patch.poses.length);
  }

  /** Starts a cluster with `pose`, and grows it until it stalls or overflows. */
  *growFrom(pose: number): Work {
    const { patch } = this;
    this.deadEnds = 0;
    this.nextSweep = 0;
    this.givenUp.length = 0;
    yield* this.closeFirstLoop(patch.start(pose));
    this.queueAroundPlaced(0);
    if (patch.size > 1) yield* this.sweep();
    yield* this.runStages();
  }

  /** Grows again, after these `pieces` have been taken out of the `emptied` cells. */
  *regrow(emptied: number[], pieces: number[]): Work {
    const { givenUp } = this;
    const cells = givenUp.items.slice(0, givenUp.length).reverse();
    const isNear = yield* this.finder.markNeighbours(pieces, cells.length);
    givenUp.length = 0;
    for (const cell of emptied) this.queue(cell);
    for (const cell of cells) {
      if (!isNear || this.patch.touches(cell, isNear)) this.queue(cell);
      else givenUp.push(cell);
    }
    yield* this.runStages();
  }

  /** Looks for a block of 2×2 pieces that holds the first one. */
  private *closeFirstLoop(first: number): Work {
    const { patch, finder } = this;
    const checkpoint = patch.checkpoint();
    for (let direction = 0; direction < 4; direction++) {
      const cell = patch.neighbourOf(first, direction);
      for (const pose of finder.list(cell, 1, "shallow").slice(0, MAX_PROBED_CANDIDATES)) {
        patch.place(cell, pose);
        if (this.probe(patch.neighbourOf(first, direction + 1), "shallow")) return;
        patch.undo(checkpoint);
        if (this.meter.sliceIsOver()) yield;
      }
    }
  }

  private *runStages(): Work {
    yield* this.runUpTo(PROBE_BY_LINK);
    // Links place most of a puzzle with little damage, and the later stages need only look among the rest.
    if (this.patch.size > this.patch.freePieces) yield* this.finder.narrow(this.queues[FILL].length);
    yield* this.runUpTo(BRIDGE);
    this.finder.widen();
  }

  private *runUpTo(lastStage: number): Work {
    while (!this.runSlice(lastStage)) {
      if (this.patch.size >= this.nextSweep) yield* this.sweep();
      yield;
    }
  }

  /** True once the queues up to `lastStage` are empty. */
  private runSlice(lastStage: number): boolean {
    const { patch, queues, stageOf } = this;
    while (!this.meter.spend(STEPS_PER_CELL)) {
      let stage = FILL_BY_LINK;
      while (stage <= lastStage && queues[stage].length === 0) stage++;
      if (stage > lastStage) return true;
      const cell = queues[stage].pop();
      if (stageOf[cell] !== stage) continue;
      stageOf[cell] = 0;
      if (patch.poses[cell] !== EMPTY || patch.overflows) continue;
      if (this.finder.isOutOfReach(cell)) {
        this.giveUp(cell);
        continue;
      }
      const placed = patch.history.length;
      // Most cells that get this far are holes, and one lookup shows that for two stages at once.
      const isHopeless =
        (stage === FILL || stage === DEEP) && !this.finder.hasAny(cell, stage === DEEP ? "deep" : "shallow");
      if (!isHopeless && this.attempt(cell, stage)) this.queueAroundPlaced(placed);
      else if (stage + (isHopeless ? 2 : 1) <= BRIDGE) this.queueAt(cell, stage + (isHopeless ? 2 : 1));
      else this.giveUp(cell);
    }
    return false;
  }

  private giveUp(cell: number): void {
    const { patch } = this;
    this.givenUp.push(cell);
    if (patch.neighbourCount(cell) !== 1) return;
    for (let direction = 0; direction < 4; direction++) {
      const facing = patch.facingSide(cell, direction);
      if (facing !== EMPTY && !patch.evidence.words.isNearlyFlat(facing)) this.deadEnds++;
    }
  }

  private attempt(cell: number, stage: number): boolean {
    switch (stage) {
      case FILL_BY_LINK:
        return this.followLink(cell);
      case PROBE_BY_LINK:
        return this.patch.neighbourCount(cell) === 1 && this.probe(cell, "links");
      case FILL:
        return this.fill(cell, "shallow");
      case PROBE:
        return this.probe(cell, "shallow");
      case DEEP:
        return this.fill(cell, "deep") || this.probe(cell, "deep");
      default:
        return this.bridge(cell);
    }
  }

  /** Lets the fast path place what it can, and queues the cells that it leaves. */
  private *sweep(): Work {
    const { patch, meter } = this;
    const { size } = patch;
    if (2 * patch.evidence.linkWeight >= this.poolBits + SURE_SURPLUS) yield* sweepLinks(patch, meter);
    this.nextSweep = 2 * patch.size;
    if (patch.size === size) return;
    const { items, length } = patch.emptyCells();
    const queueReached = (from: number, to: number): void => {
      for (let at = from; at < to; at++) {
        if (this.finder.hasLinkedPose(items[at])) this.queue(items[at]);
        else if (patch.neighbourCount(items[at]) > 0) this.queueAt(items[at], FILL);
      }
    };
    yield* meter.inRanges(length, queueReached, STEPS_PER_CELL);
  }

  private queueAroundPlaced(from: number): void {
    const { patch } = this;
    this.meter.steps += STEPS_PER_CELL * (patch.history.length - from);
    for (let at = from; at < patch.history.length; at++) {
      for (let direction = 0; direction < 4; direction++)
        this.queue(patch.neighbourOf(patch.history.items[at], direction));
    }
  }

  private queue(cell: number): void {
    if (this.patch.poses[cell] === EMPTY)
      this.queueAt(cell, this.patch.neighbourCount(cell) >= 2 ? FILL_BY_LINK : PROBE_BY_LINK);
  }

  private queueAt(cell: number, stage: number): void {
    if (this.stageOf[cell] === stage) return;
    this.stageOf[cell] = stage;
    this.queues[stage].push(cell);
  }

  /** log₂ of the number of free sides, rounded up. */
  private get poolBits(): number {
    return 34 - Math.clz32(this.patch.freePieces);
  }

  /** The quick way to fill a cell, which needs no lookup. */
  private followLink(cell: number): boolean {
    const { patch } = this;
    for (let direction = 0; direction < 4; direction++) {
      const pose = this.finder.linkedPose(cell, direction);
      if (pose === EMPTY) continue;
      const weight = patch.weigh(cell, pose);
      if (patch.fits < 2 || weight < this.poolBits + SURE_SURPLUS) continue;
      patch.placeWeighed(cell, pose);
      return true;
    }
    return false;
  }

  private fill(cell: number, reach: Reach): boolean {
    const { patch, finder } = this;
    const pose = finder.clearBest(cell, finder.list(cell, 2, reach));
    if (pose === EMPTY || patch.weigh(cell, pose) < this.poolBits + MIN_SURPLUS) return false;
    patch.place(cell, pose);
    return true;
  }

  /** Tries each candidate, and keeps the first from which the cells around it fill with enough surplus in all. */
  private probe(cell: number, reach: Reach): boolean {
    const { patch } = this;
    const poses = this.finder.list(cell, 1, reach);
    if (poses.length > MAX_PROBED_CANDIDATES) return false;
    const checkpoint = patch.checkpoint();
    // A small cluster has too short an edge to gather much, and little is lost if it goes wrong.
    const wanted = Math.min(reach === "deep" ? MIN_SURPLUS : SURE_SURPLUS, patch.size - 6);
    for (const pose of poses) {
      patch.weigh(cell, pose);
      if (patch.misfits > 0) continue;
      patch.placeWeighed(cell, pose);
      if (this.gatherSurplus(checkpoint.placements, wanted, reach)) return true;
      patch.undo(checkpoint);
    }
    return false;
  }

  /**
   * Fills cells around the piece that was placed `start`th. True once the new pieces, two or more, have the `wanted`
   * surplus. So must their seams to the older pieces alone, or they could be a true group in a wrong place.
   */
  private gatherSurplus(start: number, wanted: number, reach: Reach): boolean {
    const { patch } = this;
    const { history } = patch;
    let weight = patch.supportOf(history.items[start]);
    for (let at = start; at < history.length && history.length < start + MAX_PROBE_PIECES; at++) {
      for (let direction = 0; direction < 4; direction++) {
        const cell = patch.neighbourOf(history.items[at], direction);
        if (patch.poses[cell] !== EMPTY || patch.neighbourCount(cell) < 2) continue;
        if (!this.followLink(cell) && (reach === "links" || !this.fill(cell, reach))) continue;
        weight += patch.supportOf(cell);
        // A seam between two new pieces counts once in `weight`, and twice in their support.
        let outerWeight = 2 * weight;
        for (let added = start; added < history.length; added++) outerWeight -= patch.supportOf(history.items[added]);
        const surplus = weight - (history.length - start) * this.poolBits;
        if (Math.min(surplus, outerWeight - this.poolBits) >= wanted) return true;
      }
    }
    return false;
  }

  /** A whole region may hang on one seam, which no later loop will test. So this step must be safe by itself. */
  private bridge(cell: number): boolean {
    const { patch, finder } = this;
    const pose = finder.clearBest(cell, finder.list(cell, 1, "deep"));
    const { index, safetyBits } = patch.evidence;
    const pool = Math.min(4 * patch.freePieces, index.sideCount) + 1;
    const needed = Math.log2(pool * (this.deadEnds + 1)) + safetyBits;
    if (pose !== EMPTY && patch.weigh(cell, pose) >= needed && patch.misfits === 0) {
      patch.placeWeighed(cell, pose);
      // It has passed a test of its own, so pruning must not find it too light.
      for (let direction = 0; direction < 4; direction++) {
        if (patch.seamAt(cell, direction) >= MIN_FIT) patch.setSeam(cell, direction, CERTAIN);
      }
      return true;
    }
    return false;
  }
}
