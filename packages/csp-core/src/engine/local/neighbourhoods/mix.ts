import type { Move } from "../network/move.js";
import { Permutation } from "../structures/permutation.js";
import type { Walk } from "../walk.js";
import { chain } from "./chain.js";
import type { Neighbourhood } from "./neighbourhood.js";
import { reverseStretch, shiftStretch } from "./sequence.js";
import { nudge, reassign, repair } from "./single.js";
import { trade, tradeRun } from "./trade.js";

/** The share of the work that each neighbourhood gets however little it yields. */
const MIN_SHARE = 0.02;

/** The shares are set anew after this many proposals, and the evidence for them fades by the given factor. */
const PERIOD = 2048;
const FADE = 0.9;

const TICKETS = 512;

/**
 * Draws from every neighbourhood, and gives each a share of the work that follows what it has lately yielded for it.
 */
export class Mix {
  private readonly kinds: readonly Neighbourhood[];
  private readonly proposals: Float64Array;
  private readonly work: Float64Array;
  private readonly rewards: Float64Array;
  /** Each kind occurs here as often as it should be drawn. */
  private readonly tickets = new Uint8Array(TICKETS);
  private kind = 0;
  private workBefore = 0;
  private untilUpdate = PERIOD;

  constructor(private readonly walk: Walk) {
    const { structures, movable, model } = walk.space;
    this.kinds = [reassign(walk), repair(walk), trade(walk), tradeRun(walk), chain(walk, reassign(walk))].concat(
      movable.some((variable) => model.max[variable] - model.min[variable] > 8) ? [nudge(walk)] : [],
      structures.some((structure) => structure instanceof Permutation)
        ? [reverseStretch(walk), shiftStretch(walk)]
        : [],
    );
    [this.proposals, this.work, this.rewards] = [1, 1, 0].map((prior) =>
      new Float64Array(this.kinds.length).fill(prior),
    );
    this.update();
  }

  /** Call before proposing again, so that work done meanwhile is not held against a neighbourhood. */
  resume(): void {
    this.workBefore = this.walk.board.work;
  }

  propose(move: Move): boolean {
    const { board, random } = this.walk;
    this.work[this.kind] += ++board.work - this.workBefore;
    this.workBefore = board.work;
    if (--this.untilUpdate === 0) this.update();
    this.kind = this.tickets[random.int32() & (TICKETS - 1)];
    this.proposals[this.kind]++;
    return this.kinds[this.kind](move);
  }

  /** Credits the neighbourhood that made the last proposal. */
  reward(amount: number): void {
    this.rewards[this.kind] += amount;
  }

  private update(): void {
    const { proposals, work, rewards, tickets } = this;
    const yields = rewards.map((reward, kind) => (reward + 0.01) / work[kind]);
    const total = yields.reduce((sum, value) => sum + value);
    const odds = yields.map((value, kind) => ((MIN_SHARE + value / total) * proposals[kind]) / work[kind]);
    const scale = (TICKETS - odds.length) / odds.reduce((sum, value) => sum + value);
    let next = 0;
    odds.forEach((value, kind) => {
      tickets.fill(kind, next);
      next += 1 + Math.round(value * scale - 0.25);
      proposals[kind] = FADE * proposals[kind] + 0.01;
      work[kind] = FADE * work[kind] + 0.01;
      rewards[kind] *= FADE;
    });
    this.untilUpdate = PERIOD;
  }
}
