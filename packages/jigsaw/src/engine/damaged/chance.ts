// How closely two unrelated sides of a puzzle match by chance. Real contours are far from uniformly random, so this is
// measured on the puzzle's own words.
import { Random, type Work, type WorkMeter } from "@puzzled/runtime";
import type { SideWords } from "../puzzle/side-words.js";

const MAX_SAMPLE = 768;
/** A distance is measured, not extrapolated, once this many pairs of the sample are that close. */
const MIN_PAIRS = 6;
/** The share of the binomial model's bits that is believed beyond the measured distances. */
const EXTRAPOLATION_DISCOUNT = 0.9;

export interface Chance {
  /** For each distance up to the tolerance, −log₂ of the probability that two unrelated sides are at least that close. */
  readonly matchBits: Float64Array;
  /**
   * For each number of marks (`+` or `-`) up to the tolerance, −log₂ of the probability that an inner side has at most
   * that many, and so looks nearly flat.
   */
  readonly flatBits: Float64Array;
}

/** −log₂ of the probability of at most k successes in `trials`, for each k up to `most`. */
function binomialTailBits(trials: number, probability: number, most: number): Float64Array {
  const bits = new Float64Array(most + 1);
  let logTerm = trials * Math.log2(1 - probability);
  let logSum = logTerm;
  for (let count = 0; count <= most; count++) {
    bits[count] = Math.max(0, -logSum);
    logTerm += Math.log2((Math.max(0, trials - count) * probability) / ((count + 1) * (1 - probability)));
    logSum = Math.max(logSum, logTerm) + Math.log2(1 + 2 ** -Math.abs(logSum - logTerm));
  }
  return bits;
}

/** Up to MAX_SAMPLE inner sides. Misread flat sides are all alike, and would pass for chance matches. */
function sampleSides(words: SideWords): number[] {
  const { puzzle } = words;
  const sideCount = 4 * puzzle.pieceCount;
  const size = Math.min(sideCount, MAX_SAMPLE);
  const random = new Random(0);
  const sides = Array.from({ length: size }, (_, rank) => {
    const first = Math.floor((rank * sideCount) / size);
    return first + random.below(Math.floor(((rank + 1) * sideCount) / size) - first);
  });
  return sides.filter((side) => !words.isNearlyFlat(side));
}

/**
 * Counts the distances between the sides of a sample. They are read the same way, which keeps true seams out of the
 * count. Equal words are left out too, as `Evidence` counts those word by word. Distances too small to occur in the
 * sample are extrapolated with a binomial distribution of the same mean.
 */
export function* measureChance(words: SideWords, meter: WorkMeter): Work<Chance> {
  const { tolerance, puzzle } = words;
  const { wordLength } = puzzle;
  const sample = sampleSides(words);
  const pairsAt = new Int32Array(wordLength + 1);
  for (let first = 1; first < sample.length; first++) {
    for (let second = 0; second < first; second++) pairsAt[words.difference(sample[first], sample[second])]++;
    if (meter.spend((first * words.halvesPerWord) >> 2)) yield;
  }
  pairsAt[0] = 0;
  const pairs = pairsAt.reduce((sum, count) => sum + count);
  const distanceSum = pairsAt.reduce((sum, count, distance) => sum + count * distance, 0);

  // Uniformly random characters differ two times in three. A lower mean counts as fewer such characters.
  const freeCharacters = pairs === 0 ? wordLength : Math.min(wordLength, Math.round((1.5 * distanceSum) / pairs));
  const model = binomialTailBits(freeCharacters, 2 / 3, wordLength);
  const matchBits = model.map((bits) => EXTRAPOLATION_DISCOUNT * bits);
  for (let distance = 0, closer = 0, isMeasured = false; distance <= wordLength; distance++) {
    closer += pairsAt[distance];
    if (closer < MIN_PAIRS) continue;
    const measured = Math.log2(pairs / closer);
    const scale = EXTRAPOLATION_DISCOUNT * Math.min(1, measured / (model[distance] || 1));
    for (let smaller = 0; !isMeasured && smaller < distance; smaller++) {
      matchBits[smaller] = Math.min(model[smaller], measured + scale * (model[smaller] - model[distance]));
    }
    isMeasured = true;
    matchBits[distance] = Math.min(model[distance], measured);
  }

  const marks = sample.reduce((sum, side) => sum + words.marks(side), 0);
  const markShare = (marks + 1) / (sample.length * wordLength + 2);
  return { matchBits: matchBits.slice(0, tolerance + 1), flatBits: binomialTailBits(wordLength, markShare, tolerance) };
}
