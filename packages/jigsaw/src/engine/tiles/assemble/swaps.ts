// Mends single misplaced tiles, and measures how firmly each of the others holds its cell.
import type { Work, WorkMeter } from "@puzzled/runtime";
import { CANDIDATES } from "../compare/seams.js";
import { NONE, poseWith, sideFacing } from "../geometry.js";
import type { Fragments } from "./fragments.js";

/** Margins beyond this are not told apart. */
const FIRM_MARGIN = 30;
const MAX_SWEEPS = 4;
/** The candidates of each neighbour that are tried in a cell. */
const TRIED = 8;
const MIN_GAIN = 1e-3;

/**
 * Exchanges pairs of tiles, or turns one, while that raises the layout's score. Writes each tile's margin: the least
 * that the score would lose if another tile took its cell.
 */
export function* improveBySwaps(fragments: Fragments, margins: Float32Array, meter: WorkMeter): Work {
  const swapper = new Swapper(fragments, meter);
  for (let sweep = 0, hasChanged = true; hasChanged && sweep < MAX_SWEEPS; sweep++) {
    hasChanged = false;
    for (let tile = 0; tile < margins.length; tile++) {
      if (sweep > 0 && margins[tile] >= FIRM_MARGIN) continue;
      const gain = swapper.improve(tile);
      margins[tile] = Math.abs(gain);
      hasChanged ||= gain > MIN_GAIN;
      if (meter.spend(32)) yield;
    }
  }
}

class Swapper {
  constructor(
    private readonly fragments: Fragments,
    private readonly meter: WorkMeter,
  ) {}

  /** Makes the best swap for a tile's cell if it gains, and returns its gain either way. */
  improve(tile: number): number {
    const { fragments } = this;
    const { candidates, turned } = fragments.seams;
    if (this.leadOf(tile) >= FIRM_MARGIN) return -FIRM_MARGIN;
    const around = this.sidesAround(tile);
    const support = fragments.supportOf(tile);
    let best = { gain: -FIRM_MARGIN, pose: NONE, ownPose: NONE };
    const tried = [fragments.poseOf(tile)];
    const consider = (pose: number): void => {
      if (tried.includes(pose)) return;
      tried.push(pose);
      this.meter.steps += 32;
      const other = pose >> 2;
      const seenHere = other === tile ? around : around.map((side) => (side >> 2 === other ? NONE : side));
      let gain = fragments.fitOf(pose, seenHere) - support;
      if (other === tile) {
        if (gain > best.gain) best = { gain, pose, ownPose: pose };
        return;
      }
      if (gain < -FIRM_MARGIN) return;
      gain -= fragments.supportOf(other);
      const there = this.sidesAround(other);
      // Tiles that touch keep a seam between them, which both of their supports count.
      const shared = there.findIndex((side) => side >> 2 === tile);
      if (shared >= 0) {
        gain += fragments.seams.score(there[shared], fragments.touching[there[shared]]);
        there[shared] = sideFacing(pose, shared + 2);
      }
      for (let ownPose = 4 * tile; ownPose < 4 * tile + (turned ? 4 : 1); ownPose++) {
        const total = gain + fragments.fitOf(ownPose, there);
        if (total > best.gain) best = { gain: total, pose, ownPose };
        this.meter.steps += 32;
      }
    };
    if (turned) for (let pose = 4 * tile; pose < 4 * tile + 4; pose++) consider(pose);
    around.forEach((side, direction) => {
      if (side === NONE) return;
      for (let at = side * CANDIDATES; at < side * CANDIDATES + TRIED && candidates[at] !== NONE; at++) {
        consider(poseWith(candidates[at], direction));
      }
    });
    if (best.gain > MIN_GAIN) this.swap(best.ownPose, best.pose);
    return best.gain;
  }

  /** The tile's lead over the runners-up of its neighbours, or zero unless it is the best candidate of each. */
  private leadOf(tile: number): number {
    const { touching, seams } = this.fragments;
    let lead = 0;
    for (let side = 4 * tile; side < 4 * tile + 4; side++) {
      if (touching[side] === NONE) continue;
      const first = touching[side] * CANDIDATES;
      if (seams.candidates[first] !== side || seams.candidates[first + 1] === NONE) return 0;
      lead += seams.candidateScores[first] - seams.candidateScores[first + 1];
    }
    return lead;
  }

  private sidesAround(tile: number): number[] {
    const pose = this.fragments.poseOf(tile);
    return [0, 1, 2, 3].map((direction) => this.fragments.touching[sideFacing(pose, direction)]);
  }

  /** Puts each of the two tiles in the other's cell, in these poses. They may be the same tile. */
  private swap(poseA: number, poseB: number): void {
    const { fragments } = this;
    const cellOf = (tile: number) => [fragments.of[tile], fragments.x[tile], fragments.y[tile]] as const;
    const [cellA, cellB] = [cellOf(poseA >> 2), cellOf(poseB >> 2)];
    fragments.detach(poseA >> 2);
    fragments.detach(poseB >> 2);
    fragments.put(poseA >> 2, ...cellB, poseA);
    fragments.put(poseB >> 2, ...cellA, poseB);
  }
}
