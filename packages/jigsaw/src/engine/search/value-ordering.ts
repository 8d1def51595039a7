import type { Random, Work } from "@puzzled/runtime";
import { FLAT } from "./pose.js";
import type { SearchGrid } from "./search-grid.js";

/** The weights of a kind's score; the highest score is tried first. The first two multiply natural logarithms. */
export interface ValueOrdering {
  /** For pieces with rare codes. Using them early leaves pieces that fit each other easily. */
  readonly rarity: number;
  /** For kinds with many pieces in stock. Using them early keeps the stock varied. */
  readonly plenty: number;
  readonly noise: number;
}

const RANKS = 1024;

/** Those of `kinds` that are in stock, in the order in which to try them. */
export function* orderKinds(
  kinds: Int32Array,
  grid: SearchGrid,
  ordering: ValueOrdering,
  random: Random,
): Work<Int32Array> {
  const { sides, stock, meter } = grid;
  const counts = new Int32Array(grid.puzzle.codeCount);
  const left = new Int32Array(kinds.length);
  let size = 0;
  yield* meter.inRanges(kinds.length, (from, to) => {
    for (let at = from; at < to; at++) {
      const kind = kinds[at];
      if (stock[kind] > 0) left[size++] = kind;
      for (let side = 4 * kind; side < 4 * kind + 4; side++) counts[sides[side]] += stock[kind];
    }
  });
  // Flat sides compete only with each other.
  counts[FLAT] = 1;

  const scores = new Float32Array(size);
  let best = Number.NEGATIVE_INFINITY;
  let worst = Number.POSITIVE_INFINITY;
  yield* meter.inRanges(size, (from, to) => {
    for (let at = from; at < to; at++) {
      let frequency = 1;
      for (let side = 4 * left[at]; side < 4 * left[at] + 4; side++) frequency *= counts[sides[side]];
      const luck = 4 * ordering.noise * random.fraction();
      scores[at] = ordering.plenty * Math.log(stock[left[at]]) - ordering.rarity * Math.log(frequency) + luck;
      best = Math.max(best, scores[at]);
      worst = Math.min(worst, scores[at]);
    }
  });

  // A counting sort, as that can pause.
  const rankAt = (at: number): number => Math.floor(((best - scores[at]) * (RANKS - 1)) / (best - worst || 1));
  const starts = new Int32Array(RANKS + 1);
  const sorted = new Int32Array(size);
  yield* meter.inRanges(size, (from, to) => {
    for (let at = from; at < to; at++) starts[rankAt(at) + 1]++;
  });
  for (let rank = 1; rank <= RANKS; rank++) starts[rank] += starts[rank - 1];
  yield* meter.inRanges(size, (from, to) => {
    for (let at = from; at < to; at++) sorted[starts[rankAt(at)]++] = left[at];
  });
  meter.steps += RANKS >> 3;
  return sorted;
}
