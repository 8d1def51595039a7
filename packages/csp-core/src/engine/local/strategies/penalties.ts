import type { InvariantNetwork } from "../network/network.js";

/** The penalty for violating a constraint by one unit starts at this many times the temperature. */
const FIRST_PENALTY = 3;

/** A review adds this many times the temperature to the penalty of each constraint that is violated. */
const RAISE = 0.25;

/** A review that finds a solution divides every penalty by this. */
const FEASIBLE_DECAY = 1.07;

/**
 * Late in a cooling, when solutions are worth the most, a review that finds none raises every penalty by up to this
 * share.
 */
const LATE_GROWTH = 0.025;

/** `scale` stays within this factor of the temperature. */
const MAX_DRIFT = 1e12;

/**
 * What breaking each constraint costs while the cost is being annealed. Like a Lagrange multiplier, each settles where
 * its constraint is violated now and then, so the search can cross infeasible regions and still keeps returning to
 * solutions.
 */
export class AdaptivePenalties {
  /** Converts the network's weighted violation to units of cost. Scaling all penalties at once changes only this. */
  scale = 0;

  constructor(private readonly network: InvariantNetwork) {}

  reset(temperature: number): void {
    this.network.resetWeights();
    this.network.weights[this.network.objective] = 0;
    this.scale = FIRST_PENALTY * temperature;
  }

  /** `progress` is how far the cooling has got, from 0 to about 1. */
  review(temperature: number, progress: number): void {
    const { network } = this;
    const { weights, violated } = network;
    this.scale *= network.feasible ? 1 / FEASIBLE_DECAY : 1 + LATE_GROWTH * Math.min(1, progress) ** 2;
    for (let at = 0; at < violated.size; at++) {
      const rule = violated.members[at];
      if (rule !== network.objective) weights[rule] += (RAISE * temperature * network.baseWeight(rule)) / this.scale;
    }
    network.state.meter.steps += violated.size;
    if (this.scale > MAX_DRIFT * temperature) this.reset(temperature);
    else if (this.scale * MAX_DRIFT < temperature) {
      for (let invariant = 0; invariant < weights.length; invariant++) weights[invariant] /= MAX_DRIFT;
      this.scale *= MAX_DRIFT;
    }
  }
}
