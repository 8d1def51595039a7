import type { Work, WorkMeter } from "@puzzled/runtime";
import { AMBIGUOUS, type LinkTable, NO_MATE } from "../links/links.js";
import type { SideWords } from "../puzzle/side-words.js";
import { IntStack } from "../search/int-stack.js";
import { type Chance, measureChance } from "./chance.js";
import { MateIndex } from "./mate-index.js";

/** The weight of a seam that differs in more characters than the tolerance. No other weight is as low. */
export const MISFIT = -10;
/** A seam of at least this weight counts as one that fits. */
export const MIN_FIT = 3;
/** The weight of a seam that is surely true, such as a link in a puzzle where no false link is to be expected. */
export const CERTAIN = 64;
const MAX_SAFETY_BITS = 10;
/** Two misread flat sides look alike, so a seam is worth at most this much for each mark that its sides share, after the first. */
const BITS_PER_MARK = 10;
const FLAT_SIDE_BITS = 12;
/** The sides of one pair of equal seams, which may occur in any large puzzle and say little about the rest. */
const CHANCE_REPEATS = 4;

function listUnlinked(mates: Int32Array, from: number, to: number, found: IntStack): void {
  found.length = 0;
  for (let side = from; side < to; side++) if (mates[side] <= 0) found.push(side);
}

/**
 * Weighs the evidence that two sides were cut from each other, as a log likelihood ratio in whole bits. A weight of 20
 * says that two unrelated sides match as well about once in 2²⁰ tries. So among 2¹⁴ free sides, one would do so at about
 * one cell in 64. The weights of a piece's seams add up.
 */
export class Evidence {
  /**
   * Each kind of decision may be wrong with a probability of 2^−safetyBits in a whole puzzle. A small board needs fewer
   * bits, since nearly any false seam there puts a flat side off the border.
   */
  readonly safetyBits: number;
  /** The weight of a link whose words are not nearly flat. */
  readonly linkWeight: number;
  /** The weight of a seam, by its number of wrong characters. Each is taken to make a true seam half as likely. */
  private readonly weights: Int32Array;
  /** The least weight at which a link is CERTAIN. */
  private readonly certainFrom: number;
  /** For a side whose word repeats, the most that a seam of it can weigh, plus 1. 0 until it is needed. */
  private readonly ceilings: Uint8Array;

  private constructor(
    readonly words: SideWords,
    readonly links: LinkTable,
    readonly index: MateIndex,
    private readonly chance: Chance,
    { unmatched, repeated }: { unmatched: number; repeated: number },
  ) {
    const { pieceCount, cellCount } = words.puzzle;
    const sideCount = 4 * pieceCount;
    this.safetyBits = Math.min(MAX_SAFETY_BITS, 2 + Math.log2(cellCount));
    this.ceilings = new Uint8Array(sideCount);
    // If two sides are equal with probability p, a share 1 − e^(−np) of n matched sides have a word that repeats.
    const matched = sideCount - unmatched;
    const share = Math.min(0.99, Math.max(0, repeated - CHANCE_REPEATS) / (matched + 1));
    const ceiling = share > 0 ? Math.log2(matched / -Math.log1p(-share)) : CERTAIN;
    this.weights = Int32Array.from(chance.matchBits, (bits, characters) =>
      Math.max(MISFIT + 1, Math.round(Math.min(bits, ceiling, CERTAIN)) - characters),
    );
    // A false link joins two sides that have both lost their mates; otherwise their word would repeat.
    this.certainFrom = Math.log2(1 + (unmatched * (unmatched + 1)) / 2) + this.safetyBits;
    this.linkWeight = this.weights[0] >= this.certainFrom ? CERTAIN : this.weights[0];
  }

  /** Only the sides without a link are indexed. In a large puzzle with little damage, those are few. */
  static *of(words: SideWords, links: LinkTable, meter: WorkMeter, reserve: (bytes: number) => void): Work<Evidence> {
    const unlinked = new IntStack();
    const counts = { unmatched: 0, repeated: 0 };
    const found = new IntStack();
    yield* meter.inRanges(4 * words.puzzle.pieceCount, (from, to) => {
      listUnlinked(links.mates, from, to, found);
      words.prefetch(found.items.subarray(0, found.length));
      for (let at = 0; at < found.length; at++) {
        const side = found.items[at];
        if (words.marks(side) === 0) continue;
        unlinked.push(side);
        if (links.mates[side] === NO_MATE) counts.unmatched++;
        // Misread flat sides repeat among themselves, which says nothing of the inner sides.
        else if (!words.isNearlyFlat(side)) counts.repeated++;
      }
    });
    reserve(unlinked.items.byteLength + MateIndex.bytesFor(words, unlinked.length));
    const index = yield* MateIndex.of(words, unlinked.items.subarray(0, unlinked.length), meter);
    return new Evidence(words, links, index, yield* measureChance(words, meter), counts);
  }

  seamWeight(side: number, other: number): number {
    const { words } = this;
    const wrong = words.mismatch(side, other);
    if (wrong > words.tolerance) return MISFIT;
    const marks = wrong === 0 ? words.marks(side) : Math.min(words.marks(side), words.marks(other));
    const weight = Math.min(this.weights[wrong], BITS_PER_MARK * Math.max(0, marks - wrong - 1));
    if (wrong === 0 && this.links.mates[side] === other + 1) return weight >= this.certainFrom ? CERTAIN : weight;
    return Math.min(weight, this.ceilingOf(side), this.ceilingOf(other));
  }

  /** The evidence that a side lies on the border and not inside, in bits. MISFIT if it is far from flat. */
  borderWeight(side: number): number {
    const marks = this.words.marks(side);
    if (marks === 0) return FLAT_SIDE_BITS;
    if (marks > this.words.tolerance) return MISFIT;
    return Math.max(MISFIT + 1, Math.min(FLAT_SIDE_BITS, this.chance.flatBits[marks]) - marks);
  }

  private ceilingOf(side: number): number {
    const { ceilings } = this;
    if (this.links.mates[side] !== AMBIGUOUS) return CERTAIN;
    ceilings[side] ||= 1 + Math.round(Math.log2(ceilings.length / Math.max(1, this.index.countMates(side) - 1)));
    return ceilings[side] - 1;
  }
}
