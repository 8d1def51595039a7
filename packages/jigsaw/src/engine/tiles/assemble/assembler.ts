import { Random, type Work, type WorkMeter } from "@puzzled/runtime";
import type { Size } from "../../limits.js";
import type { Seams } from "../compare/seams.js";
import { Filler } from "./fill.js";
import { Fragments } from "./fragments.js";
import { Framer, type Picture } from "./frames.js";
import { Merger } from "./merge.js";
import { improveBySwaps } from "./swaps.js";

/**
 * Lays out the tiles in four stages: it merges them into fragments (merge.ts), frames the fragments that are pictures
 * (frames.ts), fills the frames with the loose tiles (fill.ts), and swaps misplaced ones (swaps.ts). It can be
 * abandoned at any yield, and `pictures` then has the best so far.
 */
export class Assembler {
  readonly fragments: Fragments;
  /** For each tile, what the layout's score would lose if another took its cell. */
  readonly swapMargins: Float32Array;
  /** Counts the moments at which there is something new to show. They depend on the work alone, not on the clock. */
  milestones = 0;
  private found: Picture[] | undefined;

  constructor(
    seams: Seams,
    private readonly size: Size | undefined,
    private readonly meter: WorkMeter,
  ) {
    this.fragments = new Fragments(seams);
    this.swapMargins = new Float32Array(seams.tileCount);
  }

  *assemble(seed: number): Work {
    const { fragments, meter } = this;
    const merger = new Merger(fragments, meter);
    while (yield* merger.mergeRound()) yield* this.milestone();
    this.found = yield* new Framer(fragments, meter).findPictures(this.size);
    yield* this.milestone();
    yield* new Filler(fragments, this.found, meter, new Random(seed)).fill();
    yield* this.milestone();
    yield* improveBySwaps(fragments, this.swapMargins, meter);
  }

  pictures(): Picture[] {
    return this.found ?? [new Framer(this.fragments, this.meter).frame(this.fragments.largest(), this.size)];
  }

  private *milestone(): Work {
    this.milestones++;
    yield;
  }
}
