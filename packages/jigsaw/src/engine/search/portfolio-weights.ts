import type { Work, WorkMeter } from "@puzzled/runtime";
import { FLAT } from "./pose.js";
import type { CodedPuzzle } from "./types.js";

/** Each strategy's share of the time while the backbone is not growing. */
export interface PortfolioWeights {
  readonly probing: number;
  readonly oneRun: number;
  readonly restarts: number;
  readonly lines: number;
  readonly minConflicts: number;
  /** How long to try to prove an assembly unique, in slices that add nothing to the backbone. */
  readonly proofPatience: number;
}

/** Boards that usually have one assembly. The prober fills them fastest, and emits pieces as it goes. */
const LARGE_AND_UNIQUE: PortfolioWeights = {
  probing: 16,
  oneRun: 1,
  restarts: 2,
  lines: 0,
  minConflicts: 0,
  proofPatience: 2000,
};
/** On a small board nearly all the work is in the first corner, where a search is four times as fast as a proof. */
const SMALL_AND_UNIQUE: PortfolioWeights = {
  probing: 4,
  oneRun: 10,
  restarts: 1,
  lines: 1,
  minConflicts: 0,
  proofPatience: 2000,
};
/** Boards with many assemblies, as a rule. */
const MANY_ASSEMBLIES: PortfolioWeights = {
  probing: 1,
  oneRun: 1,
  restarts: 3,
  lines: 12,
  minConflicts: 0,
  proofPatience: 150,
};
/** Boards with so many duplicates that the min-conflicts repair finds the pieces that it needs. */
const FEW_KINDS: PortfolioWeights = {
  probing: 2,
  oneRun: 1,
  restarts: 2,
  lines: 4,
  minConflicts: 8,
  proofPatience: 150,
};

const MAX_SMALL_PIECES = 20_000;
/** Most pieces of a board this narrow are on the border, where one side says little. */
const MAX_THIN_SIDE = 3;
const MAX_FALSE_CANDIDATES = 2;
const MIN_DUPLICATE_SHARE = 0.15;

/**
 * `counts` holds the number of sides with each code, and `duplicates` is the number of pieces that are equal to an
 * earlier one. The choice affects only how soon an answer comes.
 */
export function* chooseWeights(
  puzzle: CodedPuzzle,
  counts: Int32Array,
  duplicates: number,
  meter: WorkMeter,
): Work<PortfolioWeights> {
  const { width, height, sides } = puzzle;
  if (duplicates >= MIN_DUPLICATE_SHARE * width * height) return FEW_KINDS;
  let squares = 0;
  yield* meter.inRanges(counts.length, (from, to) => {
    for (let code = Math.max(FLAT + 1, from); code < to; code++) squares += counts[code] ** 2;
  });
  const chanceOfFit = squares / (sides.length - counts[FLAT]) ** 2;
  // How many wrong pieces a cell with two known sides can expect.
  const falseCandidates = sides.length * chanceOfFit ** 2;
  if (falseCandidates > MAX_FALSE_CANDIDATES || Math.min(width, height) <= MAX_THIN_SIDE) return MANY_ASSEMBLIES;
  return width * height <= MAX_SMALL_PIECES ? SMALL_AND_UNIQUE : LARGE_AND_UNIQUE;
}
