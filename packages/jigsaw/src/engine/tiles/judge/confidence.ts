// Estimates the chance that a tile is in its true place and touches only its true neighbours.
import type { Work, WorkMeter } from "@puzzled/runtime";
import type { Fragments } from "../assemble/fragments.js";
import type { Picture } from "../assemble/frames.js";
import { MaxHeap } from "../assemble/heap.js";
import { cellKey, cellsOf, NONE } from "../geometry.js";

/** The cap on a tile's anchor, which is how firmly it is tied to the core of its picture (see `findAnchors`). */
const STRONG = 30;
/** A seam whose tie (see `tieOf`) is this strong is taken as right when the core of a picture is sought. */
const FIRM_TIE = 6;
const UNREACHED = Number.NEGATIVE_INFINITY;

/**
 * A logistic regression on the inverse hyperbolic sines of two measures, each at its worst among a tile and its
 * neighbours. The *anchor* says how firmly a tile is tied to the core of its picture, since a block that is right within
 * itself may still lie askew. The *swap margin* is what the layout's score would lose if another tile took its cell.
 * docs/tiles.md says what the regression was fitted on.
 */
const INTERCEPT = -8.4;
const ANCHOR_WEIGHT = 3.6;
const SWAP_MARGIN_WEIGHT = 0.92;

function logistic(logOdds: number): number {
  return 1 / (1 + Math.exp(-logOdds));
}

/** The chance given to a picture whose outline suggests that a large part lies askew, or that it is part of another. */
const DOUBTFUL_FRAME = 0.9;
const RAGGED_BORDER = 0.75;
const MINOR_PICTURE = 0.3;

/**
 * Stripes fit at any offset, so seams alone can miss a shifted part. With no size given, its border gives it away. With
 * a size, a row or column of the frame that is left empty may belong anywhere in the picture.
 */
function isDoubtful({ fragment, size }: Picture, pictures: readonly Picture[], fragments: Fragments): boolean {
  const { x, y, width, height } = fragments.boundsOf(fragment.values());
  if (size) return width * height < size.width * size.height;
  if (pictures.some((other) => fragment.size < MINOR_PICTURE * other.fragment.size)) return true;
  const density = fragment.size / (width * height);
  const borders = [
    { x, y, width, height: 1 },
    { x, y: y + height - 1, width, height: 1 },
    { x, y, width: 1, height },
    { x: x + width - 1, y, width: 1, height },
  ];
  return borders.some((border) => {
    const filled = [...cellsOf(border)].filter((cell) => fragment.has(cellKey(...cell))).length;
    return filled < RAGGED_BORDER * density * border.width * border.height;
  });
}

export function* estimateConfidence(
  fragments: Fragments,
  pictures: readonly Picture[],
  swapMargins: Float32Array,
  meter: WorkMeter,
): Work<Float32Array> {
  const { touching, seams } = fragments;
  const scores = new Float32Array(touching.length);
  const ties = new Float32Array(touching.length);
  const overSeams = (values: Float32Array, measure: (side: number) => number): Work =>
    meter.inRanges(
      touching.length,
      (from, to) => {
        for (let side = from; side < to; side++) {
          if (touching[side] > side) values[side] = values[touching[side]] = measure(side);
        }
      },
      8,
    );
  yield* overSeams(scores, (side) => seams.score(side, touching[side]));
  yield* overSeams(ties, (side) => tieOf(side, touching, scores));

  const anchors = new Float32Array(swapMargins.length).fill(UNREACHED);
  const confidence = new Float32Array(swapMargins.length);
  for (const picture of pictures) {
    const { fragment, frameMargin } = picture;
    const frameChance = logistic(frameMargin) * (isDoubtful(picture, pictures, fragments) ? DOUBTFUL_FRAME : 1);
    yield* findAnchors(coreTile(fragment.values(), touching, ties), touching, ties, anchors, meter);
    for (const tile of fragment.values()) {
      let [anchor, margin] = [anchors[tile], swapMargins[tile]];
      for (let side = 4 * tile; side < 4 * tile + 4; side++) {
        if (touching[side] === NONE) continue;
        anchor = Math.min(anchor, anchors[touching[side] >> 2]);
        margin = Math.min(margin, swapMargins[touching[side] >> 2]);
      }
      const logOdds = INTERCEPT + ANCHOR_WEIGHT * Math.asinh(anchor) + SWAP_MARGIN_WEIGHT * Math.asinh(margin);
      // However firm its anchor, a tile is no surer than its lead over the best swap allows.
      confidence[tile] = logistic(Math.min(logOdds, margin)) * frameChance;
      if (meter.spend(16)) yield;
    }
  }
  return confidence;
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

/** The most firmly tied tile of the largest block that firm ties hold together. */
function coreTile(tiles: Iterable<number>, touching: Int32Array, ties: Float32Array): number {
  const seen = new Set<number>();
  let largest: number[] = [];
  for (const first of tiles) {
    if (seen.has(first)) continue;
    const block = [first];
    seen.add(first);
    for (const tile of block) {
      for (let side = 4 * tile; side < 4 * tile + 4; side++) {
        if (ties[side] < FIRM_TIE || seen.has(touching[side] >> 2)) continue;
        seen.add(touching[side] >> 2);
        block.push(touching[side] >> 2);
      }
    }
    if (block.length > largest.length) largest = block;
  }
  const firmness = (tile: number): number =>
    ties[4 * tile] + ties[4 * tile + 1] + ties[4 * tile + 2] + ties[4 * tile + 3];
  return largest.reduce((best, tile) => (firmness(tile) > firmness(best) ? tile : best));
}

/**
 * Gathers a picture's tiles from its core, always taking next the tile with the strongest ties to those gathered. A
 * tile's anchor is the weakest step that was needed to reach it.
 */
function* findAnchors(
  core: number,
  touching: Int32Array,
  ties: Float32Array,
  anchors: Float32Array,
  meter: WorkMeter,
): Work {
  const pulls = new Map<number, number>();
  const queue = new MaxHeap<{ tile: number; priority: number }>();
  let level = STRONG;
  queue.push({ tile: core, priority: level });
  for (let next = queue.pop(); next; next = queue.pop()) {
    if (anchors[next.tile] !== UNREACHED) continue;
    level = Math.min(level, next.priority);
    anchors[next.tile] = level;
    for (let side = 4 * next.tile; side < 4 * next.tile + 4; side++) {
      const tile = touching[side] >> 2;
      if (tile === NONE || anchors[tile] !== UNREACHED) continue;
      const priority = (pulls.get(tile) ?? 0) + ties[side];
      pulls.set(tile, priority);
      queue.push({ tile, priority });
    }
    if (meter.spend(64)) yield;
  }
}
