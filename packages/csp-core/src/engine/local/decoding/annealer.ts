import type { Work } from "@puzzled/runtime";
import type { Model } from "../../model/types.js";
import type { Ending, SearchContext } from "../incumbent.js";
import type { Verifier } from "./verifier.js";

/** A plan of routes or a schedule, with the moves that change it. */
export interface Candidate {
  /** How many customers or activities there are to arrange. */
  readonly size: number;
  /** How badly it breaks the constraints that it knows of, and what it costs as far as it knows. */
  readonly violation: number;
  readonly cost: number;
  /** The first temperature of a cooling, as a share of the median uphill move, and how many times lower the last is. */
  readonly cooling: { readonly start: number; readonly range: number };

  construct(): Work;
  /** Makes a random move, or returns false. It may pass over moves that would add more than `allowance` to the cost. */
  perturb(allowance: number): Work<boolean>;
  /** One of these follows each move. */
  keep(): void;
  undo(): void;
  /** Writes the decision variables into an assignment. */
  store(values: Int32Array): void;
  /** Rebuilds the routes or the schedule from an assignment's decision variables, as nearly as it can. */
  load(values: Int32Array): Work;
}

interface Score {
  /** The violation of constraints that only the verifier knows of. */
  readonly sideViolation: number;
  readonly cost: number;
}

/** The first round is a descent of this many steps for each item. Each cooling is longer than the round before it. */
const FIRST_ROUND = 10;
const GROWTH = 1.7;

/** While side constraints are violated, this is the temperature at which their violation is annealed. */
const SIDE_TEMPERATURE = 0.3;

/**
 * Without a solution of its own after this much work, the search leaves a model with side constraints to the others.
 */
const PATIENCE = 60_000_000;

const MAX_SAMPLE = 1000;

/**
 * Simulated annealing over routes or schedules, in coolings that grow longer and each start from the best solution. A
 * candidate knows only part of the model. While the verifier has always agreed with it on feasibility and cost, only
 * new bests and a few spot checks are verified. After a disagreement, such as a broken side constraint that the
 * candidate does not know, every move that might be accepted is verified, and the verdict decides.
 */
export class Annealer {
  private readonly scratch: Int32Array;
  private readonly best: Int32Array;
  /** The candidate's own cost for `best`, and whether `best` still awaits the verifier. */
  private bestCost = Infinity;
  private isPending = false;
  /** The verifier's score for the current state. Undefined while the candidate is trusted, or is itself infeasible. */
  private score: Score | undefined;
  private uphillMoves: number[] = [];

  constructor(
    private readonly candidate: Candidate,
    private readonly verifier: Verifier,
    private readonly context: SearchContext,
    model: Model,
  ) {
    this.scratch = model.min.slice();
    this.best = model.min.slice();
  }

  *run(): Work<Ending> {
    const { candidate, verifier } = this;
    const { incumbent, meter } = this.context;
    const giveUpAt = meter.steps + PATIENCE;
    yield* candidate.construct();
    yield* this.verifyCurrent();
    let hottest = 0;
    for (let steps = FIRST_ROUND * candidate.size; ; steps = Math.ceil(steps * GROWTH)) {
      yield* this.returnToBest();
      const factor = candidate.cooling.range ** (-1 / steps);
      for (let step = 0, temperature = hottest; step < steps; step++, temperature *= factor) {
        while (!incumbent.takeStep()) yield;
        yield* this.step(temperature);
        if (this.isPending && verifier.isDue) yield* this.verifyBest();
        if (!verifier.hasFoundSolution && !verifier.confirmsFeasibility && meter.steps > giveUpAt) return "gave-up";
        if (meter.spend(4)) yield;
      }
      if (this.isPending) yield* this.verifyBest();
      const sample = this.uphillMoves.sort((a, b) => a - b);
      if (sample.length > 0) hottest = candidate.cooling.start * sample[sample.length >> 1];
      this.uphillMoves = [];
    }
  }

  private get isTrusted(): boolean {
    return this.verifier.confirmsFeasibility && this.verifier.confirmsCost;
  }

  private *step(temperature: number): Work {
    const { candidate, verifier } = this;
    const { violation, cost } = candidate;
    const allowance = -temperature * Math.log(1 - this.context.random.fraction());
    const goesByOwnCost = violation > 0 || (verifier.confirmsCost && !this.score?.sideViolation);
    if (!(yield* candidate.perturb(goesByOwnCost && violation === 0 ? allowance : Infinity))) return;
    const isUpToCost = goesByOwnCost && candidate.violation === violation;
    if (isUpToCost) this.sample(candidate.cost - cost);
    if (candidate.violation > violation || (isUpToCost && candidate.cost > cost + allowance)) candidate.undo();
    else if (candidate.violation > 0) candidate.keep();
    else if (!this.isTrusted) yield* this.decideByVerifier(allowance);
    else {
      candidate.keep();
      if (candidate.cost < this.bestCost) {
        this.bestCost = candidate.cost;
        this.isPending = true;
        candidate.store(this.best);
      } else if (verifier.isDue && this.isSpotCheckTime()) yield* this.verifyCurrent();
    }
  }

  /** A cost that the candidate knows nothing of would never give a new best, so other states are verified at times. */
  private isSpotCheckTime(): boolean {
    const { incumbent, random } = this.context;
    return random.below(1 + (incumbent.steps >> 8)) === 0;
  }

  private sample(change: number): void {
    if (change > 0 && this.uphillMoves.length < MAX_SAMPLE) this.uphillMoves.push(change);
  }

  private *decideByVerifier(allowance: number): Work {
    const { candidate, verifier } = this;
    const before = this.score;
    yield* this.verifyCurrent();
    const after = this.score;
    let accepts = true;
    if (before && after && before.sideViolation === after.sideViolation) {
      if (!verifier.confirmsCost) this.sample(after.cost - before.cost);
      accepts = after.cost <= before.cost + allowance;
    } else if (before && after) {
      const tolerance = -SIDE_TEMPERATURE * Math.log(1 - this.context.random.fraction());
      accepts = after.sideViolation < before.sideViolation + (before.sideViolation > 0 ? tolerance : 0);
    }
    if (accepts) candidate.keep();
    else {
      candidate.undo();
      this.score = before;
    }
  }

  private *verifyCurrent(): Work {
    const { candidate, scratch } = this;
    candidate.store(scratch);
    const isFeasible = candidate.violation === 0;
    const { violation, cost } = yield* this.verifier.verify(scratch, isFeasible ? candidate.cost : Number.NaN);
    this.score = isFeasible && !this.isTrusted ? { sideViolation: violation, cost } : undefined;
  }

  private *verifyBest(): Work {
    this.isPending = false;
    yield* this.verifier.verify(this.best, this.bestCost);
  }

  private *returnToBest(): Work {
    const { candidate, scratch } = this;
    const { incumbent } = this.context;
    const best = incumbent.offered ?? (incumbent.bound < Infinity ? incumbent.best : undefined);
    if (best) {
      candidate.store(scratch);
      const wasFeasible = candidate.violation === 0;
      yield* candidate.load(best);
      // A solution from another search may be one that the candidate cannot represent.
      if (wasFeasible && candidate.violation > 0) yield* candidate.load(scratch);
    }
    yield* this.verifyCurrent();
  }
}
