import { Mix } from "../neighbourhoods/mix.js";
import { Move } from "../network/move.js";
import type { Walk } from "../walk.js";
import type { Strategy } from "./strategy.js";
import { Thermostat } from "./thermostat.js";

const P = (name: string, value: number): number => Number(process.env[name] ?? value);
const RAISE = P("RAISE", 0.05),
  EASE = P("EASE", 0.05),
  FLAT = P("FLAT", 0.05),
  BUMP = P("BUMP", 0.02),
  FORGET = P("FORGET", 0.002);

/** One cooling: its length in work, and the shares of uphill moves taken at its start and at its end. */
export interface Schedule {
  readonly work: number;
  readonly hot: number;
  readonly cold: number;
}

/** The temperature and the weights are adjusted after this many steps. */
const EPOCH = 256;

/** The temperature is adjusted after this many epochs. */
const EPOCHS_PER_ADJUSTMENT = 4;

/**
 * Simulated annealing (Kirkpatrick, Gelatt and Vecchi, 1983) through one cooling. Until there is a solution it cools the broken
 * rules. After that it cools the cost, and weighs each rule just enough for the walk to keep coming back to solutions.
 */
export class Annealing implements Strategy {
  private readonly mix: Mix;
  private readonly move = new Move();
  private readonly thermostat = new Thermostat();
  private readonly began: number;
  private readonly bound: number;
  private readonly coolsCost: boolean;
  /** What the price of the rules is multiplied by, on its way into the Metropolis test. */
  private strictness = 1;
  private steps = 0;

  constructor(
    private readonly walk: Walk,
    private readonly schedule: Schedule,
  ) {
    const { network, ledger, goal, board } = walk;
    this.bound = ledger.bound;
    this.coolsCost = ledger.bound < Infinity && !goal.isBottleneck;
    network.resetWeights();
    if (this.coolsCost) {
      walk.chaseFloor();
      network.weights[network.goal] = 0;
      this.strictness = 8;
    } else walk.chaseBound();
    this.mix = new Mix(walk);
    this.began = board.work;
  }

  get isFinished(): boolean {
    const { board, ledger, goal } = this.walk;
    const hasFirstSolution = this.bound === Infinity && ledger.bound < Infinity && !goal.isBottleneck;
    return board.work - this.began >= this.schedule.work || hasFirstSolution;
  }

  step(): void {
    const { walk, move, thermostat, coolsCost } = this;
    const { network, random } = walk;
    if (++this.steps % EPOCH === 0) this.endEpoch();
    if (!this.mix.propose(move)) return;
    const price = network.price(move);
    const height = coolsCost ? network.goalChange : price;
    if (height > 1e-9) thermostat.observe(height);
    const energy = (height / thermostat.temperature || Math.min(0, height)) + (coolsCost ? this.strictness * price : 0);
    if (energy > 0 && (energy > 24 || random.fraction() >= Math.exp(-energy))) return;
    walk.make(move);
    this.mix.reward(height === 0 ? FLAT : 1);
  }

  private endEpoch(): void {
    const { network, board } = this.walk;
    const { weights, broken } = network;
    const { work, hot, cold } = this.schedule;
    if (this.steps % (EPOCH * EPOCHS_PER_ADJUSTMENT) === 0)
      this.thermostat.adjust(hot * (cold / hot) ** ((board.work - this.began) / work));
    if (!this.coolsCost) {
      if (broken.size === 0) return;
      const rule = broken.draw(board.random);
      weights[rule] += BUMP * network.baseWeight(rule);
      return;
    }
    if (network.feasible) this.strictness /= 1 + EASE;
    for (let at = 0; at < broken.size; at++) weights[broken.members[at]] *= 1 + RAISE;
    board.work += broken.size >> 2;
  }
}
