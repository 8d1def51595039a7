import type { Random } from "@puzzled/runtime";

/** For this many attempts after a gain, only a cheaper solution is looked for. */
const DESCENT = 5;
/** Then this share of the attempts look for a different solution, which need not be cheaper. */
const MOVE_SHARE = 0.7;
/** After this many attempts without a gain, annealing begins, and a solution that costs more may be accepted. */
const PLATEAU = 30;
/** The temperature then falls to 0 over this many attempts. */
const COOLING = 90;
/** Each episode draws its highest temperature from between the usual gain and this fraction of the cost, on a log scale. */
const MOST_HEAT = 0.1;
/** Those counts are for neighbourhoods that relax this fraction. Larger ones cover the solution in fewer attempts. */
const USUAL_FRACTION = 0.3;

/** What a solution of the next subproblem must meet to be accepted. */
export interface Demand {
  /** How much more than the current solution the next may cost. It is -1 when the next must be cheaper. */
  readonly slack: number;
  /** The fraction of the relaxed variables that must change. Above 0, at least one must. */
  readonly change: number;
}

/**
 * Gets neighbourhood search out of local optima, in episodes. An episode descends, then drifts among solutions of equal
 * cost, then anneals. If none of that beats its own best cost, a kick forces many variables to change at any cost, and the
 * next episode begins (iterated local search).
 */
export class Acceptance {
  /** A running geometric mean of what new best solutions have gained. */
  usualGain = 1;
  private gains = 0;
  private episodeBest = Infinity;
  private stalled = 0;
  private heat = 0;
  /** A running mean of the fraction relaxed by the attempts that gained. */
  private usefulFraction = USUAL_FRACTION;

  constructor(private readonly random: Random) {}

  next(): Demand {
    const { random, stalled } = this;
    const overdue = stalled - PLATEAU - COOLING;
    // A kick that finds no solution is followed by a gentler one.
    if (overdue >= 0) return { slack: Infinity, change: (1 - random.fraction()) / Math.max(1, overdue / 4) };
    if (stalled < DESCENT || random.fraction() >= MOVE_SHARE) return { slack: -1, change: 0 };
    const temperature = stalled < PLATEAU ? 0 : (this.heat * -overdue) / COOLING;
    return { slack: Math.floor(-Math.log(1 - random.fraction()) * temperature), change: Number.MIN_VALUE };
  }

  recordBest(gain: number): void {
    const weight = Math.max(0.2, 1 / ++this.gains);
    this.usualGain = this.usualGain ** (1 - weight) * gain ** weight;
  }

  /** Records the current cost after an attempt, and says whether it ended the episode, so that a kick comes next. */
  record(demand: Demand, fraction: number, moved: boolean, cost: number): boolean {
    const before = this.stalled;
    if (cost < this.episodeBest) this.usefulFraction += 0.1 * (fraction - this.usefulFraction);
    if (cost < this.episodeBest || (moved && demand.slack === Infinity)) this.beginEpisode(cost);
    else this.stalled += Math.max(0.6, Math.min(4, (this.usefulFraction / USUAL_FRACTION) ** 2));
    return before < PLATEAU + COOLING && this.stalled >= PLATEAU + COOLING;
  }

  beginEpisode(cost: number): void {
    const mix = this.random.fraction();
    this.heat = (this.usualGain / 2) ** (1 - mix) * Math.max(this.usualGain / 2, MOST_HEAT * Math.abs(cost)) ** mix;
    this.episodeBest = cost;
    this.stalled = 0;
  }
}
