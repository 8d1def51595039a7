import type { Network } from "../network/network.js";

/** A rule's penalty for one small breach starts at this many times the temperature. */
const FIRST_PENALTY = 3;

/** A review adds this many times the temperature to the penalty of each rule that is broken. */
const RAISE = 0.25;

/** A review that finds a solution divides every penalty by this. */
const EASE = 1.07;

/**
 * Late in a cooling, when solutions are worth the most, a review that finds none raises every penalty by up to this
 * share.
 */
const SQUEEZE = 0.025;

/** `scale` stays within this factor of the temperature. */
const MAX_DRIFT = 1e12;

/**
 * What breaking each rule costs while the cost is being annealed. Like a Lagrange multiplier, each settles where its
 * rule is broken now and then, so the walk can cut through infeasible ground and still keeps coming back to solutions.
 */
export class Penalties {
  /** A price from the network times this is in units of cost. Easing every rule at once only changes this. */
  scale = 0;

  constructor(private readonly network: Network) {}

  reset(temperature: number): void {
    this.network.resetWeights();
    this.network.weights[this.network.goal] = 0;
    this.scale = FIRST_PENALTY * temperature;
  }

  /** `progress` is how far the cooling has got, from 0 to about 1. */
  review(temperature: number, progress: number): void {
    const { network } = this;
    const { weights, broken } = network;
    this.scale *= network.feasible ? 1 / EASE : 1 + SQUEEZE * Math.min(1, progress) ** 2;
    for (let at = 0; at < broken.size; at++) {
      const rule = broken.members[at];
      if (rule !== network.goal) weights[rule] += (RAISE * temperature * network.baseWeight(rule)) / this.scale;
    }
    network.board.work += broken.size;
    if (this.scale > MAX_DRIFT * temperature) this.reset(temperature);
    else if (this.scale * MAX_DRIFT < temperature) {
      for (let gauge = 0; gauge < weights.length; gauge++) weights[gauge] /= MAX_DRIFT;
      this.scale *= MAX_DRIFT;
    }
  }
}
