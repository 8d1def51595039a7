import { FLAT } from "./pose.js";
import type { CodedPuzzle } from "./types.js";
import type { Meter, Work } from "./work.js";

/** How the strategies share the time while deduction is stalled, and how long to try to prove an assembly unique. */
export interface Shares {
  readonly deduction: number;
  readonly oneRun: number;
  readonly restarts: number;
  readonly lines: number;
  readonly misfitWalk: number;
  /** Slices without a proved piece. */
  readonly proofPatience: number;
}

/** Boards with one assembly, as a rule. Deduction fills them fastest, and gives out pieces as it goes. */
const LARGE_AND_SPARSE: Shares = {
  deduction: 16,
  oneRun: 1,
  restarts: 2,
  lines: 0,
  misfitWalk: 0,
  proofPatience: 2000,
};
/** Nearly all the work is in the first corner, where finding the way costs a quarter of proving it. */
const SMALL_AND_SPARSE: Shares = {
  deduction: 4,
  oneRun: 10,
  restarts: 1,
  lines: 1,
  misfitWalk: 0,
  proofPatience: 2000,
};
/** Boards with many assemblies, as a rule. */
const CROWDED: Shares = { deduction: 1, oneRun: 1, restarts: 3, lines: 12, misfitWalk: 0, proofPatience: 150 };
/** Boards on which misfits can walk. */
const FEW_KINDS: Shares = { deduction: 2, oneRun: 1, restarts: 2, lines: 4, misfitWalk: 8, proofPatience: 150 };

const MAX_SMALL_PIECES = 20_000;
/** Most pieces of a board this narrow are on the border, where one side says little. */
const MAX_THIN_SIDE = 3;
const MAX_SPARSE_CROWDING = 2;
const MIN_TWIN_SHARE = 0.15;

/**
 * `counts` holds the number of sides with each code, and `twins` is the number of pieces that are like an earlier one.
 * The choice affects only how soon an answer comes.
 */
export function* chooseShares(puzzle: CodedPuzzle, counts: Int32Array, twins: number, meter: Meter): Work<Shares> {
  const { width, height, sides } = puzzle;
  if (twins >= MIN_TWIN_SHARE * width * height) return FEW_KINDS;
  let squares = 0;
  yield* meter.inRanges(counts.length, (from, to) => {
    for (let code = Math.max(FLAT + 1, from); code < to; code++) squares += counts[code] ** 2;
  });
  const chanceOfFit = squares / (sides.length - counts[FLAT]) ** 2;
  // How many wrong pieces a cell with two known sides can expect.
  const crowding = sides.length * chanceOfFit ** 2;
  if (crowding > MAX_SPARSE_CROWDING || Math.min(width, height) <= MAX_THIN_SIDE) return CROWDED;
  return width * height <= MAX_SMALL_PIECES ? SMALL_AND_SPARSE : LARGE_AND_SPARSE;
}
