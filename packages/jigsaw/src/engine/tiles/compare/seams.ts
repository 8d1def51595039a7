import type { Work, WorkMeter } from "@puzzled/runtime";
import { NONE } from "../geometry.js";
import type { TileKernel } from "./kernel.js";

/** The number of best matches that are kept for each side. */
export const CANDIDATES = 16;
/** What a seam scores when it fits just as well as its sides' runners-up. */
export const RUNNER_UP_SCORE = 2;
/** True neighbours sometimes fit badly, as where an outline runs along the cut, so scores below this fall more slowly. */
const WORST_SCORE = -6;
const OUTLIER_SLOPE = 0.2;
/** The offsets of matching sides depend on each other, so they are approached in steps. */
const BALANCING_ROUNDS = 3;

/**
 * Scores the seam between any two sides, roughly as the log-odds that they are neighbours and not strangers. A side
 * that touches nothing scores zero, and the score of a layout is the sum over its seams.
 */
export class Seams {
  /** `CANDIDATES` sides for each side, best first, and then NONE if there are too few. */
  readonly candidates: Int32Array;
  /** The score of each of those. */
  readonly candidateScores: Float32Array;
  /** Added to each of a side's scores, so that a blank side, which fits many, is no surer than a busy one. */
  private readonly offsets: Float32Array;

  constructor(
    readonly tileCount: number,
    readonly turned: boolean,
    private readonly kernel: TileKernel,
    private readonly sharpness: number,
  ) {
    this.candidates = new Int32Array(4 * tileCount * CANDIDATES);
    this.candidateScores = new Float32Array(this.candidates.length);
    this.offsets = new Float32Array(4 * tileCount);
  }

  score(sideA: number, sideB: number): number {
    return soften(this.offsets[sideA] + this.offsets[sideB] + this.logLikelihood(sideA, sideB));
  }

  private logLikelihood(sideA: number, sideB: number): number {
    return -this.sharpness * Math.log(this.kernel.mismatch(sideA, sideB));
  }

  /** Takes the candidates from the kernel's table, and sets the offsets so that runners-up score alike on all sides. */
  *calibrate(table: Int32Array, meter: WorkMeter): Work {
    const { candidates, candidateScores, offsets } = this;
    const overSides = (visit: (side: number) => void): Work =>
      meter.inRanges(
        offsets.length,
        (from, to) => {
          for (let side = from; side < to; side++) visit(side);
        },
        4 * CANDIDATES,
      );
    const mismatches = new Float32Array(table.buffer, table.byteOffset, table.length);
    yield* overSides((side) => {
      for (let at = side * CANDIDATES; at < (side + 1) * CANDIDATES; at++) {
        candidates[at] = table[2 * at];
        if (candidates[at] !== NONE) candidateScores[at] = -this.sharpness * Math.log(mismatches[2 * at + 1]);
      }
      if (candidates[(side + 1) * CANDIDATES - 1] === NONE) this.padCandidates(side);
    });
    const steps = new Float32Array(offsets.length);
    for (let round = 0; round < BALANCING_ROUNDS; round++) {
      yield* overSides((side) => {
        steps[side] = (RUNNER_UP_SCORE - this.runnerUpScore(side)) / 2;
      });
      for (let side = 0; side < offsets.length; side++) offsets[side] += steps[side];
    }
    yield* overSides((side) => this.sortCandidates(side));
  }

  /** Fills a short list with arbitrary sides, so that a side which few others resemble still has runners-up. */
  private padCandidates(side: number): void {
    const list = this.candidates.subarray(side * CANDIDATES, (side + 1) * CANDIDATES);
    for (let step = 1, at = list.indexOf(NONE); step < this.tileCount && at < CANDIDATES; step++) {
      const other = ((side ^ 2) + 4 * step) % this.offsets.length;
      if (list.includes(other)) continue;
      this.candidateScores[side * CANDIDATES + at] = this.logLikelihood(side, other);
      list[at++] = other;
    }
  }

  /** The logarithm of the mean likelihood of a side's candidates, without the best. */
  private runnerUpScore(side: number): number {
    const { candidates, candidateScores, offsets } = this;
    const first = side * CANDIDATES;
    let end = first;
    let best = Number.NEGATIVE_INFINITY;
    let second = best;
    let bestAt = first;
    for (; end < first + CANDIDATES && candidates[end] !== NONE; end++) {
      const score = candidateScores[end] + offsets[candidates[end]];
      if (score > best) bestAt = end;
      if (score > second) second = Math.min(score, best);
      if (score > best) best = score;
    }
    if (end - first < 2) return RUNNER_UP_SCORE;
    let sum = 0;
    for (let at = first; at < end; at++) {
      if (at !== bestAt) sum += roughExp(candidateScores[at] + offsets[candidates[at]] - second);
    }
    return offsets[side] + second + Math.log(sum / (end - first - 1));
  }

  private sortCandidates(side: number): void {
    const { candidates, candidateScores, offsets } = this;
    const first = side * CANDIDATES;
    for (let next = first; next < first + CANDIDATES && candidates[next] !== NONE; next++) {
      const other = candidates[next];
      const score = soften(candidateScores[next] + offsets[side] + offsets[other]);
      let at = next;
      for (; at > first && candidateScores[at - 1] < score; at--) {
        candidates[at] = candidates[at - 1];
        candidateScores[at] = candidateScores[at - 1];
      }
      candidates[at] = other;
      candidateScores[at] = score;
    }
  }
}

/** Close to Math.exp for an exponent of at most zero, and several times as fast: (1 + x/32) to the 32nd power. */
function roughExp(exponent: number): number {
  if (exponent < -32) return 0;
  let power = 1 + exponent / 32;
  for (let squarings = 0; squarings < 5; squarings++) power *= power;
  return power;
}

function soften(score: number): number {
  return score >= WORST_SCORE ? score : WORST_SCORE + OUTLIER_SLOPE * (score - WORST_SCORE);
}
