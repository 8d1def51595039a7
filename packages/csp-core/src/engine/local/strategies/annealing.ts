import { NeighbourhoodSelector } from "../neighbourhoods/selector.js";
import { Move } from "../network/move.js";
import type { Trajectory } from "../trajectory.js";
import { CoolingSchedule } from "./cooling.js";
import { AdaptivePenalties } from "./penalties.js";
import { type Strategy, TOLERANCE } from "./strategy.js";

/** The temperature and the weights are adjusted after this many steps. */
const EPOCH = 256;

/** The reward to a neighbourhood for an accepted move that changes nothing in cost. Other accepted moves earn 1. */
const PLATEAU_REWARD = 0.05;

/** While violation is annealed, one violated constraint gains this share of its base weight in each epoch. */
const WEIGHT_INCREMENT = 0.01;

/** A move whose delta is more than this many times the temperature is rejected without drawing a number. */
const MAX_UPHILL = 24;

/**
 * Simulated annealing (Kirkpatrick, Gelatt and Vecchi, 1983), one cooling to a round. It minimises either the
 * violation, in which the objective bound counts, or the cost plus penalties for the violated constraints.
 */
export class Annealing implements Strategy {
  private readonly selector: NeighbourhoodSelector;
  private readonly move = new Move();
  private readonly cooling = new CoolingSchedule();
  /** Present when the cost is minimised. */
  private readonly penalties: AdaptivePenalties | undefined;
  private began = 0;
  private length = 0;
  private untilReview = EPOCH;

  constructor(
    private readonly trajectory: Trajectory,
    subject: "rules" | "cost",
  ) {
    this.selector = new NeighbourhoodSelector(trajectory);
    this.penalties = subject === "cost" ? new AdaptivePenalties(trajectory.network) : undefined;
  }

  get isFinished(): boolean {
    return this.cooling.isFrozen;
  }

  begin(work: number): void {
    const { trajectory, penalties } = this;
    if (this.length > 0) this.cooling.restart();
    this.began = trajectory.state.meter.steps;
    this.length = work;
    this.selector.resume();
    if (penalties) {
      trajectory.targetLowerBound();
      penalties.reset(this.cooling.temperature);
    } else {
      trajectory.targetImprovement();
      trajectory.network.resetWeights();
    }
  }

  step(): void {
    const { trajectory, move, cooling, penalties } = this;
    const { network, random } = trajectory;
    if (--this.untilReview === 0) this.review();
    if (!this.selector.propose(move)) return;
    const delta = network.evaluate(move);
    const height = penalties ? network.objectiveChange : delta;
    const isCalibrating = cooling.temperature === 0;
    if (Math.abs(height) > TOLERANCE) cooling.observe(Math.abs(height));
    if (isCalibrating) {
      if (cooling.temperature > 0) penalties?.reset(cooling.temperature);
      if (delta > 0 || height > 0) return;
    } else {
      const climb = (penalties ? height + penalties.scale * delta : delta) / cooling.temperature;
      if (climb > 0 && (climb > MAX_UPHILL || random.fraction() >= Math.exp(-climb))) return;
    }
    trajectory.make(move);
    this.selector.reward(height === 0 ? PLATEAU_REWARD : 1);
    if (!penalties) cooling.note(trajectory.totalViolation);
    else if (network.feasible) cooling.note(trajectory.objective.cost);
  }

  private review(): void {
    const { network, state } = this.trajectory;
    const { cooling, penalties } = this;
    this.untilReview = EPOCH;
    cooling.advance((state.meter.steps - this.began) / this.length);
    if (penalties) {
      if (cooling.temperature > 0) penalties.review(cooling.temperature, cooling.progress);
    } else if (network.violated.size > 0) {
      const rule = network.violated.draw(state.random);
      network.weights[rule] += WEIGHT_INCREMENT * network.baseWeight(rule);
    }
  }
}
