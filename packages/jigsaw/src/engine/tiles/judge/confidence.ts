// Estimates the chance that a tile is in its true place and touches only its true neighbours.
import type { Work, WorkMeter } from "@puzzled/runtime";
import type { Fragments } from "../assemble/fragments.js";
import type { Picture } from "../assemble/frames.js";
import { MaxHeap } from "../assemble/heap.js";
import { NONE } from "../geometry.js";

/** Scores beyond this are not told apart. */
const STRONG = 30;

/** Measures of a tile, as log-odds, each taken at its worst among the tile and its neighbours. */
export interface Evidence {
  /** How firmly it is tied to the core of its picture. A block that is right within itself may still lie askew. */
  anchor: number;
  /** What the layout's score would lose if another tile took its cell. */
  swapMargin: number;
  /** The mean score of its seams. */
  meanSeam: number;
  /** The score of its own worst seam. */
  worstSeam: number;
}

/** A logistic regression on the inverse hyperbolic sines of the evidence. docs/tiles.md says what it was fitted on. */
const WEIGHTS: Evidence = { anchor: 1, swapMargin: 1, meanSeam: 1, worstSeam: 0 };
const INTERCEPT = -2;

function logistic(logOdds: number): number {
  return 1 / (1 + Math.exp(-logOdds));
}

export function* estimateConfidence(
  fragments: Fragments,
  pictures: readonly Picture[],
  swapMargins: Float32Array,
  meter: WorkMeter,
): Work<Float32Array> {
  const { touching, seams } = fragments;
  const scores = new Float32Array(touching.length);
  const scoreSeams = (from: number, to: number): void => {
    for (let side = from; side < to; side++) {
      if (touching[side] > side) scores[side] = scores[touching[side]] = seams.score(side, touching[side]);
    }
  };
  yield* meter.inRanges(touching.length, scoreSeams, 8);
  const ownSeams = (tile: number): number[] =>
    [0, 1, 2, 3].map((rank) => 4 * tile + rank).filter((side) => touching[side] !== NONE);
  const means = new Float32Array(swapMargins.length);
  for (let tile = 0; tile < means.length; tile++) {
    const sides = ownSeams(tile);
    means[tile] = Math.min(STRONG, sides.reduce((sum, side) => sum + scores[side], 0) / Math.max(1, sides.length));
    if (meter.spend(16)) yield;
  }
  const anchors = new Float32Array(means.length).fill(Number.NaN);
  const confidence = new Float32Array(means.length);
  for (const { fragment, frameMargin } of pictures) {
    yield* findAnchors([...fragment.values()], touching, scores, means, anchors, meter);
    for (const tile of fragment.values()) {
      const sides = ownSeams(tile);
      const nearby = [tile, ...sides.map((side) => touching[side] >> 2)];
      const worst = (values: Float32Array): number => Math.min(...nearby.map((other) => values[other] || 0));
      const evidence: Evidence = {
        anchor: worst(anchors),
        swapMargin: worst(swapMargins),
        meanSeam: worst(means),
        worstSeam: Math.min(STRONG, ...sides.map((side) => scores[side])),
      };
      confidence[tile] = logistic(logOddsOf(evidence)) * logistic(frameMargin);
      if (meter.spend(64)) yield;
    }
  }
  return confidence;
}

function logOddsOf({ anchor, swapMargin, meanSeam, worstSeam }: Evidence): number {
  return (
    INTERCEPT +
    WEIGHTS.anchor * Math.asinh(anchor) +
    WEIGHTS.swapMargin * Math.asinh(swapMargin) +
    WEIGHTS.meanSeam * Math.asinh(meanSeam) +
    WEIGHTS.worstSeam * Math.asinh(worstSeam)
  );
}

/**
 * A seam's score, but no more than the worst of the other seams in the better of its two loops of four tiles. One lucky
 * match between two blocks is thus no tie.
 */
function tieOf(side: number, touching: Int32Array, scores: Float32Array): number {
  let best = scores[side] / 4;
  for (let hand = 1; hand < 4; hand += 2) {
    let worst = scores[side];
    let at = side;
    for (let corner = 0; corner < 3 && touching[at] !== NONE; corner++) {
      at = (touching[at] & ~3) | ((touching[at] + hand) & 3);
      worst = Math.min(worst, touching[at] === NONE ? Number.NEGATIVE_INFINITY : scores[at]);
    }
    best = Math.max(best, worst);
  }
  return best;
}

/**
 * Gathers a picture's tiles from the best supported one, always taking next the tile with the strongest ties to those
 * gathered. A tile's anchor is the weakest step that was needed to reach it.
 */
function* findAnchors(
  tiles: number[],
  touching: Int32Array,
  scores: Float32Array,
  means: Float32Array,
  anchors: Float32Array,
  meter: WorkMeter,
): Work {
  const ties = new Map<number, number>();
  const queue = new MaxHeap<{ tile: number; priority: number }>();
  queue.push({ tile: coreTile(tiles, touching, scores, means), priority: STRONG });
  let level = STRONG;
  for (let next = queue.pop(); next; next = queue.pop()) {
    if (!Number.isNaN(anchors[next.tile])) continue;
    level = Math.min(level, next.priority);
    anchors[next.tile] = level;
    for (let side = 4 * next.tile; side < 4 * next.tile + 4; side++) {
      const tile = touching[side] >> 2;
      if (tile === NONE || !Number.isNaN(anchors[tile])) continue;
      const priority = (ties.get(tile) ?? 0) + tieOf(side, touching, scores);
      ties.set(tile, priority);
      queue.push({ tile, priority });
    }
    if (meter.spend(64)) yield;
  }
}

/** A tie of this strength is taken as right when the core is sought. */
const FIRM_TIE = 6;

/** The best supported tile of the largest block that is held together by firm ties. */
function coreTile(tiles: number[], touching: Int32Array, scores: Float32Array, means: Float32Array): number {
  const seen = new Set<number>();
  let largest: number[] = [];
  for (const first of tiles) {
    if (seen.has(first)) continue;
    const block = [first];
    seen.add(first);
    for (const tile of block) {
      for (let side = 4 * tile; side < 4 * tile + 4; side++) {
        const other = touching[side] >> 2;
        if (other === NONE || seen.has(other) || tieOf(side, touching, scores) < FIRM_TIE) continue;
        seen.add(other);
        block.push(other);
      }
    }
    if (block.length > largest.length) largest = block;
  }
  return largest.reduce((best, tile) => (means[tile] > means[best] ? tile : best));
}
