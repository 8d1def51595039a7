// Grows fragments by merging them in rounds, surest first, as in Kruskal's algorithm (Gallagher, CVPR 2012).
//
// A candidate seam between two fragments implies a whole *join*: a way to lay one against the other. A join scores the
// sum over all the seams that it closes, so matches that confirm each other, such as a loop of four tiles, outweigh
// one lucky match. Its *margin* is its lead over the best other join that would use any of the same sides. A round
// makes the joins whose margin passes a threshold, which falls as sure joins run out.
import type { Work, WorkMeter } from "@puzzled/runtime";
import { CANDIDATES } from "../compare/seams.js";
import { NONE } from "../geometry.js";
import { type Fragments, IMPOSSIBLE } from "./fragments.js";

/** Each side proposes at most this many joins in a round. */
const PROPOSALS = 4;
/** A join loses this times the square root of the smaller fragment's size, since true ones share a long border. */
const SIZE_PENALTY = 1;
const FIRST_THRESHOLD = 6;
const LAST_THRESHOLD = 1;
const THRESHOLD_DECAY = 0.6;
/** The threshold falls once a round merges less than this share of the fragments. */
const STALLED_SHARE = 0.05;
const FAR_BEHIND = 2 * FIRST_THRESHOLD;
const MAX_ROUNDS = 60;

interface Join {
  /** The sides of the seam that proposed it. */
  sideA: number;
  sideB: number;
  score: number;
  margin: number;
  /** The range of `Merger.contacts` that holds the sides which it closes. */
  from: number;
  to: number;
}

export class Merger {
  private threshold = FIRST_THRESHOLD;
  private round = 0;
  /** For each candidate, the last round that scored a join which closes it. */
  private readonly seenInRound: Uint8Array;
  /** Set for a candidate whose fragments overlap too much. They only grow, so that stays true. */
  private readonly ruledOut: Uint8Array;
  /** Pairs of sides. */
  private readonly contacts: number[] = [];
  /** For each side, the two best scores of the joins that close it. */
  private readonly best: Float64Array;
  private readonly second: Float64Array;

  constructor(
    private readonly fragments: Fragments,
    private readonly meter: WorkMeter,
  ) {
    const { candidates } = fragments.seams;
    this.seenInRound = new Uint8Array(candidates.length);
    this.ruledOut = new Uint8Array(candidates.length);
    this.best = new Float64Array(fragments.touching.length);
    this.second = new Float64Array(fragments.touching.length);
  }

  /** Runs one round, and returns whether another could merge more. */
  *mergeRound(): Work<boolean> {
    this.round++;
    const joins = yield* this.propose();
    const wanted = STALLED_SHARE * new Set(this.fragments.of).size;
    const sure: Join[] = [];
    const keepSure = (from: number, to: number): void => {
      for (let at = from; at < to; at++) if (this.setMargin(joins[at]) >= LAST_THRESHOLD) sure.push(joins[at]);
    };
    yield* this.meter.inRanges(joins.length, keepSure, 8);
    sure.sort((a, b) => b.margin - a.margin);
    yield;
    let merged = 0;
    for (const join of sure) {
      if (join.margin < this.threshold && merged > wanted) break;
      while (join.margin < this.threshold) this.threshold = Math.max(LAST_THRESHOLD, this.threshold * THRESHOLD_DECAY);
      if (this.make(join)) merged++;
      if (this.meter.sliceIsOver()) yield;
    }
    return merged > 0 && this.round < MAX_ROUNDS;
  }

  private *propose(): Work<Join[]> {
    const joins: Join[] = [];
    this.contacts.length = 0;
    this.best.fill(0);
    this.second.fill(0);
    const { touching } = this.fragments;
    for (let side = 0; side < touching.length; side++) {
      if (touching[side] === NONE) this.proposeFor(side, joins);
      if (this.meter.spend(4)) yield;
    }
    return joins;
  }

  private proposeFor(sideA: number, joins: Join[]): void {
    const { of, touching, seams } = this.fragments;
    const { contacts, best, second } = this;
    let proposed = 0;
    for (let at = sideA * CANDIDATES; at < (sideA + 1) * CANDIDATES && proposed < PROPOSALS; at++) {
      const sideB = seams.candidates[at];
      if (sideB === NONE) break;
      // Between single tiles, a match that is far behind the best cannot be made, or keep the best from being made.
      if (this.round === 1 && seams.candidateScores[at] < seams.candidateScores[sideA * CANDIDATES] - FAR_BEHIND) break;
      if (touching[sideB] !== NONE || of[sideA >> 2] === of[sideB >> 2] || this.ruledOut[at]) continue;
      if (this.seenInRound[at] !== this.round) {
        const from = contacts.length;
        const score = this.scoreJoin(sideA, sideB);
        if (score === IMPOSSIBLE) {
          this.ruledOut[at] = 1;
          contacts.length = from;
          continue;
        }
        for (let index = from; index < contacts.length; index++) {
          const side = contacts[index];
          this.markSeen(side, contacts[index ^ 1]);
          second[side] = Math.max(second[side], Math.min(best[side], score));
          best[side] = Math.max(best[side], score);
        }
        if (score > 0) joins.push({ sideA, sideB, score, margin: score, from, to: contacts.length });
        else contacts.length = from;
      }
      proposed++;
    }
  }

  private markSeen(side: number, other: number): void {
    const { candidates } = this.fragments.seams;
    let at = side * CANDIDATES;
    while (at < (side + 1) * CANDIDATES && candidates[at] !== other) at++;
    if (at < (side + 1) * CANDIDATES) this.seenInRound[at] = this.round;
  }

  private setMargin(join: Join): number {
    const { contacts, best, second } = this;
    let rival = 0;
    for (let index = join.from; index < join.to; index++) {
      const side = contacts[index];
      rival = Math.max(rival, best[side] > join.score ? best[side] : second[side]);
    }
    join.margin = join.score - rival;
    return join.margin;
  }

  /** Makes a join, unless this round's earlier joins have spoiled it. */
  private make({ sideA, sideB, score, margin }: Join): boolean {
    const { of, touching } = this.fragments;
    if (touching[sideA] !== NONE || touching[sideB] !== NONE || of[sideA >> 2] === of[sideB >> 2]) return false;
    if (this.scoreJoin(sideA, sideB) < score - margin) return false;
    const fixed = of[sideA >> 2].size >= of[sideB >> 2].size ? sideA : sideB;
    const moving = sideA + sideB - fixed;
    this.fragments.join(of[fixed >> 2], of[moving >> 2], this.fragments.motionJoining(fixed, moving));
    return true;
  }

  /** Also appends the pairs of sides that the join closes to `contacts`. */
  private scoreJoin(sideA: number, sideB: number): number {
    const { of, seams } = this.fragments;
    const a = of[sideA >> 2];
    const b = of[sideB >> 2];
    const penalty = SIZE_PENALTY * (Math.sqrt(Math.min(a.size, b.size)) - 1);
    this.meter.steps += 16 * Math.min(a.size, b.size);
    if (a.size + b.size === 2) {
      this.contacts.push(sideA, sideB);
      return seams.score(sideA, sideB) - penalty;
    }
    const fixed = a.size >= b.size ? sideA : sideB;
    const moving = sideA + sideB - fixed;
    const motion = this.fragments.motionJoining(fixed, moving);
    return this.fragments.scoreJoin(of[fixed >> 2], of[moving >> 2], motion, this.contacts) - penalty;
  }
}
