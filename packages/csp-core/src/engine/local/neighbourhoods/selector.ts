import { Permutation } from "../implicit/permutation.js";
import type { Move } from "../network/move.js";
import type { Trajectory } from "../trajectory.js";
import { ejectionChain } from "./ejection-chain.js";
import type { Neighbourhood } from "./neighbourhood.js";
import { reverseStretch, shiftStretch } from "./sequence.js";
import { reassign, repair, shiftValue } from "./single.js";
import { swap, swapRun } from "./swap.js";

/** The least share of the work that a neighbourhood gets. */
const MIN_SHARE = 0.02;

/** The shares are set anew after this many proposals, and the evidence for them fades by the given factor. */
const PERIOD = 2048;
const FADE = 0.9;

const ROULETTE_SLOTS = 512;

/**
 * Roulette-wheel selection of neighbourhoods. Each gets a share of the work in proportion to its recent reward per unit
 * of work.
 */
export class NeighbourhoodSelector {
  private readonly kinds: readonly Neighbourhood[];
  private readonly proposals: Float64Array;
  private readonly work: Float64Array;
  private readonly rewards: Float64Array;
  /** Each kind occurs here as often as it should be drawn. */
  private readonly roulette = new Uint8Array(ROULETTE_SLOTS);
  private kind = 0;
  private workBefore = 0;
  private untilUpdate = PERIOD;

  constructor(private readonly trajectory: Trajectory) {
    const { implicits, movable, model } = trajectory.space;
    this.kinds = [
      reassign(trajectory),
      repair(trajectory),
      swap(trajectory),
      swapRun(trajectory),
      ejectionChain(trajectory, reassign(trajectory)),
    ].concat(
      movable.some((variable) => model.max[variable] - model.min[variable] > 8) ? [shiftValue(trajectory)] : [],
      implicits.some((implicit) => implicit instanceof Permutation)
        ? [reverseStretch(trajectory), shiftStretch(trajectory)]
        : [],
    );
    [this.proposals, this.work, this.rewards] = [1, 1, 0].map((prior) =>
      new Float64Array(this.kinds.length).fill(prior),
    );
    this.update();
  }

  /** Call before proposing again, so that work done meanwhile is not held against a neighbourhood. */
  resume(): void {
    this.workBefore = this.trajectory.state.meter.steps;
  }

  propose(move: Move): boolean {
    const { state, random } = this.trajectory;
    this.work[this.kind] += ++state.meter.steps - this.workBefore;
    this.workBefore = state.meter.steps;
    if (--this.untilUpdate === 0) this.update();
    this.kind = this.roulette[random.int32() & (ROULETTE_SLOTS - 1)];
    this.proposals[this.kind]++;
    return this.kinds[this.kind](move);
  }

  /** Credits the neighbourhood that made the last proposal. */
  reward(amount: number): void {
    this.rewards[this.kind] += amount;
  }

  private update(): void {
    const { proposals, work, rewards, roulette } = this;
    const yields = rewards.map((reward, kind) => (reward + 0.01) / work[kind]);
    const total = yields.reduce((sum, value) => sum + value);
    const odds = yields.map((value, kind) => ((MIN_SHARE + value / total) * proposals[kind]) / work[kind]);
    const scale = (ROULETTE_SLOTS - odds.length) / odds.reduce((sum, value) => sum + value);
    let next = 0;
    odds.forEach((value, kind) => {
      roulette.fill(kind, next);
      next += 1 + Math.round(value * scale - 0.25);
      proposals[kind] = FADE * proposals[kind] + 0.01;
      work[kind] = FADE * work[kind] + 0.01;
      rewards[kind] *= FADE;
    });
    this.untilUpdate = PERIOD;
  }
}
