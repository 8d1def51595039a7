import { Mix } from "../neighbourhoods/mix.js";
import { Move } from "../network/move.js";
import type { Walk } from "../walk.js";
import { Cooling } from "./cooling.js";
import { Penalties } from "./penalties.js";
import { type Strategy, TOLERANCE } from "./strategy.js";

/** The temperature and the weights are adjusted after this many steps. */
const EPOCH = 256;

/** How much a move along a plateau counts in its neighbourhood's favour, beside one that goes up or down. */
const PLATEAU_REWARD = 0.05;

/** While rules are being cooled, one broken rule gains this share of its first weight in each epoch. */
const EMPHASIS = 0.01;

/** A move this many temperatures uphill is as good as never taken. */
const OUT_OF_REACH = 24;

/**
 * Simulated annealing (Kirkpatrick, Gelatt and Vecchi, 1983), one cooling to a round. It cools either the broken rules,
 * with the goal among them, or the cost, with penalties for the rules.
 */
export class Annealing implements Strategy {
  private readonly mix: Mix;
  private readonly move = new Move();
  private readonly cooling = new Cooling();
  /** Present when the cost is being cooled. */
  private readonly penalties: Penalties | undefined;
  private began = 0;
  private length = 0;
  private untilReview = EPOCH;

  constructor(
    private readonly walk: Walk,
    subject: "rules" | "cost",
  ) {
    this.mix = new Mix(walk);
    this.penalties = subject === "cost" ? new Penalties(walk.network) : undefined;
  }

  get isFinished(): boolean {
    return this.cooling.isFrozen;
  }

  begin(work: number): void {
    const { walk, penalties } = this;
    if (this.length > 0) this.cooling.restart();
    this.began = walk.board.work;
    this.length = work;
    this.mix.resume();
    if (penalties) {
      walk.chaseFloor();
      penalties.reset(this.cooling.temperature);
    } else {
      walk.chaseBound();
      walk.network.resetWeights();
    }
  }

  step(): void {
    const { walk, move, cooling, penalties } = this;
    const { network, random } = walk;
    if (--this.untilReview === 0) this.review();
    if (!this.mix.propose(move)) return;
    const price = network.price(move);
    const height = penalties ? network.goalChange : price;
    const isCalibrating = cooling.temperature === 0;
    if (Math.abs(height) > TOLERANCE) cooling.observe(Math.abs(height));
    if (isCalibrating) {
      if (cooling.temperature > 0) penalties?.reset(cooling.temperature);
      if (price > 0 || height > 0) return;
    } else {
      const climb = (penalties ? height + penalties.scale * price : price) / cooling.temperature;
      if (climb > 0 && (climb > OUT_OF_REACH || random.fraction() >= Math.exp(-climb))) return;
    }
    walk.make(move);
    this.mix.reward(height === 0 ? PLATEAU_REWARD : 1);
    if (!penalties) cooling.note(walk.distanceToGoal);
    else if (network.feasible) cooling.note(walk.goal.cost);
  }

  private review(): void {
    const { network, board } = this.walk;
    const { cooling, penalties } = this;
    this.untilReview = EPOCH;
    cooling.advance((board.work - this.began) / this.length);
    if (penalties) {
      if (cooling.temperature > 0) penalties.review(cooling.temperature, cooling.progress);
    } else if (network.broken.size > 0) {
      const rule = network.broken.draw(board.random);
      network.weights[rule] += EMPHASIS * network.baseWeight(rule);
    }
  }
}
