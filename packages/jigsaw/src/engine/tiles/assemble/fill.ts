// Places the tiles that belong to no picture yet, one by one and surest first. When no cell within a frame has a good
// match, a frame grows by the row or column that has the best matches. Poor matches are placed last.
import type { Random, Work, WorkMeter } from "@puzzled/runtime";
import { CANDIDATES } from "../compare/seams.js";
import {
  cellKey,
  cellsOf,
  contains,
  lineBeyond,
  NONE,
  poseWith,
  STEP_X,
  STEP_Y,
  sideFacing,
  union,
} from "../geometry.js";
import { type Fragments, IMPOSSIBLE } from "./fragments.js";
import { fitsIn, type Picture } from "./frames.js";
import { MaxHeap } from "./heap.js";

/** The least fit that is not poor. */
const FAIR_FIT = -4;
/** Added for each seam that a tile had in its fragment, so that a fragment tends to be laid as it was. */
const COHESION = 4;
/** A cell with more neighbours is filled sooner, since more is known of it. */
const NEIGHBOUR_BONUS = 3;
/** A cell whose candidates score less than this a seam also tries other loose tiles, up to `MAX_SCANNED` of them. */
const GOOD_SEAM = 1;
const MAX_SCANNED = 512;
/** The cells of a row or column that are tried, to judge it. */
const LINE_SAMPLES = 32;

/** The best tile for an empty cell. */
interface Proposal {
  picture: Picture;
  x: number;
  y: number;
  neighbours: number;
  pose: number;
  fit: number;
  priority: number;
}

export class Filler {
  private readonly loose: number[] = [];
  /** Each tile's index in `loose`, or NONE. */
  private readonly looseAt: Int32Array;
  private readonly proposals = new MaxHeap<Proposal>();
  /** The side that each side touched before its fragment was taken apart. */
  private readonly former: Int32Array;
  private scanStart = 0;

  constructor(
    private readonly fragments: Fragments,
    private readonly pictures: Picture[],
    private readonly meter: WorkMeter,
    random: Random,
  ) {
    this.former = fragments.touching.slice();
    const framed = new Set(pictures.map(({ fragment }) => fragment));
    fragments.of.forEach((fragment, tile) => {
      if (!framed.has(fragment)) this.loose.push(tile);
    });
    this.looseAt = new Int32Array(fragments.of.length).fill(NONE);
    random.shuffle(this.loose).forEach((tile, index) => {
      this.looseAt[tile] = index;
    });
  }

  *fill(): Work {
    yield* this.fillFrames(FAIR_FIT);
    while (this.loose.length > 0 && (yield* this.growFrame(false))) yield* this.placeProposed(FAIR_FIT);
    yield* this.fillFrames(IMPOSSIBLE);
    while (this.loose.length > 0 && (yield* this.growFrame(true))) yield* this.placeProposed(IMPOSSIBLE);
  }

  private *fillFrames(leastFit: number): Work {
    for (const picture of this.pictures) {
      for (const [x, y] of cellsOf(picture.frame)) {
        if (this.loose.length === 0) return;
        this.propose(picture, x, y);
        if (this.meter.spend(8)) yield;
      }
    }
    yield* this.placeProposed(leastFit);
  }

  private *placeProposed(leastFit: number): Work {
    const { fragments } = this;
    for (let next = this.proposals.pop(); next && this.loose.length > 0; next = this.proposals.pop()) {
      const { picture, x, y, pose } = next;
      if (this.meter.spend(16)) yield;
      if (next.fit < leastFit || picture.fragment.has(cellKey(x, y))) continue;
      // A cell that has gained a neighbour has a newer proposal.
      if (countSides(fragments.sidesAround(picture.fragment, x, y)) > next.neighbours) continue;
      if (this.looseAt[pose >> 2] === NONE) {
        this.propose(picture, x, y);
        continue;
      }
      this.take(pose >> 2);
      fragments.put(pose >> 2, picture.fragment, x, y, pose);
      for (let direction = 0; direction < 4; direction++) {
        this.propose(picture, x + STEP_X[direction], y + STEP_Y[direction]);
      }
    }
  }

  private take(tile: number): void {
    const { loose, looseAt } = this;
    const last = loose.pop() as number;
    if (last !== tile) loose[looseAt[tile]] = last;
    looseAt[last] = looseAt[tile];
    looseAt[tile] = NONE;
    this.fragments.detach(tile);
  }

  private propose(picture: Picture, x: number, y: number): void {
    if (!contains(picture.frame, x, y) || picture.fragment.has(cellKey(x, y))) return;
    const proposal = this.bestFor(picture, x, y);
    if (proposal) this.proposals.push(proposal);
  }

  private bestFor(picture: Picture, x: number, y: number): Proposal | undefined {
    const { fragments, loose, looseAt, former } = this;
    const { candidates, turned } = fragments.seams;
    const around = fragments.sidesAround(picture.fragment, x, y);
    const neighbours = countSides(around);
    if (neighbours === 0 || loose.length === 0) return undefined;
    let pose = NONE;
    let fit = IMPOSSIBLE;
    let second = 0;
    const consider = (other: number): void => {
      if (other === pose) return;
      let otherFit = fragments.fitOf(other, around);
      for (let direction = 0; direction < 4; direction++) {
        if (around[direction] !== NONE && former[around[direction]] === sideFacing(other, direction))
          otherFit += COHESION;
      }
      second = Math.max(second, Math.min(fit, otherFit));
      if (otherFit > fit) [pose, fit] = [other, otherFit];
      this.meter.steps += 8 * neighbours;
    };
    around.forEach((side, direction) => {
      if (side === NONE) return;
      if (former[side] !== NONE && looseAt[former[side] >> 2] !== NONE) consider(poseWith(former[side], direction));
      for (let at = side * CANDIDATES; at < (side + 1) * CANDIDATES && candidates[at] !== NONE; at++) {
        if (looseAt[candidates[at] >> 2] !== NONE) consider(poseWith(candidates[at], direction));
      }
    });
    const goodFit = GOOD_SEAM * neighbours;
    for (let scanned = 0; scanned < Math.min(loose.length, MAX_SCANNED) && fit < goodFit; scanned++) {
      this.scanStart = (this.scanStart + 1) % loose.length;
      for (let turns = 0; turns < (turned ? 4 : 1); turns++) consider(4 * loose[this.scanStart] + turns);
    }
    return { picture, x, y, neighbours, pose, fit, priority: fit - second / 2 + NEIGHBOUR_BONUS * neighbours };
  }

  /**
   * Adds the best row or column to a frame, and says whether there was one. Unless `isForced`, a frame of unknown size
   * grows only if there are fair matches, and enough tiles, for that line.
   */
  private *growFrame(isForced: boolean): Work<boolean> {
    let best: { picture: Picture; direction: number; fit: number; fits: number[] } | undefined;
    for (const picture of this.pictures) {
      const fits = [IMPOSSIBLE, IMPOSSIBLE, IMPOSSIBLE, IMPOSSIBLE];
      for (let direction = 0; direction < 4; direction++) {
        const line = lineBeyond(picture.frame, direction);
        if (!fitsIn(union(picture.frame, line), picture.size, this.fragments.seams.turned)) continue;
        const cells = [...cellsOf(line)];
        const touching = cells.filter(([x, y]) =>
          picture.fragment.has(cellKey(x - STEP_X[direction], y - STEP_Y[direction])),
        );
        const step = Math.ceil(touching.length / LINE_SAMPLES);
        let [sum, count] = [0, 0];
        for (let index = 0; index < touching.length; index += step, count++) {
          sum += this.bestFor(picture, ...touching[index])?.fit ?? 0;
          if (this.meter.sliceIsOver()) yield;
        }
        if (count === 0) continue;
        const fit = sum / count;
        fits[direction] = fit;
        const isWanted = fit >= FAIR_FIT && (picture.size !== undefined || 2 * this.loose.length >= cells.length);
        if ((isForced || isWanted) && (!best || fit > best.fit)) best = { picture, direction, fit, fits };
      }
    }
    if (!best) return false;
    const { picture, direction, fit, fits } = best;
    const line = lineBeyond(picture.frame, direction);
    picture.frame = union(picture.frame, line);
    const lead = fit - Math.max(fits[direction ^ 2], picture.size ? IMPOSSIBLE : FAIR_FIT);
    picture.frameMargin = Math.min(picture.frameMargin, lead * Math.sqrt(line.width * line.height));
    for (const [x, y] of cellsOf(line)) {
      this.propose(picture, x, y);
      if (this.meter.sliceIsOver()) yield;
    }
    return true;
  }
}

function countSides(around: readonly number[]): number {
  return around.reduce((count, side) => count + (side === NONE ? 0 : 1), 0);
}
