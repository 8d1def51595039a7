import type { Random } from "@puzzled/runtime";

/** For this many attempts after a new best solution, only a cheaper one is looked for. */
const DESCENT = 5;
/** Then this share of the attempts look for a different solution, which need not be cheaper. */
const MOVE_SHARE = 0.7;
/** After this many, it may even cost more. */
const PLATEAU = 100;
/** The temperature falls to 0 over this many attempts, and then rises again. */
const COOLING = 300;
/** The highest temperature, as a fraction of the usual gain of a new best solution. */
const HEAT = 0.5;
/** After this many coolings with no new best solution, the search goes back to the best. */
const COOLINGS_BEFORE_RETURN = 3;

/** Decides what a subproblem's solution may cost, by simulated annealing over the attempts since the last new best solution. */
export class Acceptance {
  /** A running geometric mean of what new best solutions have gained. */
  usualGain = 1;
  private gains = 0;
  private stalled = 0;

  constructor(private readonly random: Random) {}

  /** How much more than the current solution the next may cost. It is -1 when the next must be cheaper. */
  nextSlack(): number {
    const { random, stalled } = this;
    if (stalled < DESCENT || random.fraction() >= MOVE_SHARE) return -1;
    if (stalled < PLATEAU) return 0;
    const temperature = HEAT * this.usualGain * (1 - ((stalled - PLATEAU) % COOLING) / COOLING);
    return Math.floor(-Math.log(1 - random.fraction()) * temperature);
  }

  recordBest(gain: number): void {
    const weight = Math.max(0.2, 1 / ++this.gains);
    this.usualGain = this.usualGain ** (1 - weight) * gain ** weight;
    this.reset();
  }

  /** Records an attempt that gave no new best solution, and says whether it is time to go back to the best. */
  recordMiss(): boolean {
    return ++this.stalled > PLATEAU && (this.stalled - PLATEAU) % (COOLING * COOLINGS_BEFORE_RETURN) === 0;
  }

  reset(): void {
    this.stalled = 0;
  }
}
