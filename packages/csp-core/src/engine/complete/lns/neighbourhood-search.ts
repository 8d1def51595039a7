import { Random } from "@puzzled/runtime";
import { deriveValues } from "../../model/evaluate.js";
import type { Branching, Model } from "../../model/types.js";
import type { Budget, Outcome, Search, SearchOptions } from "../../search.js";
import type { Encoder } from "../compile/encoder.js";
import type { Expressions } from "../compile/expressions.js";
import type { Sum } from "../compile/sum.js";
import type { Term } from "../kernel/term.js";
import { isTooLarge, loadDelay } from "../size.js";
import { SLICE, Subsolver, TICKS_PER_WORK } from "../subsolver.js";
import { Acceptance, type Demand } from "./acceptance.js";
import { Bandit } from "./bandit.js";
import { CostTerms } from "./cost-terms.js";
import { type Neighbourhood, neighbourhoodsOf } from "./neighbourhoods.js";
import type { Schedule } from "./schedule.js";
import { STYLES, type Style, SubproblemSearch } from "./subproblem-search.js";

const FIRST_FRACTION = 0.15;
/** A kick relaxes at least this much. */
const KICK_FRACTION = 0.3;
/** The failures that a subproblem may take after its last solution. */
const MAX_FAILURES = 20;
/** Restoring a known solution takes next to no search. */
const MAX_RESTORE_FAILURES = 10_000;
/** This share of the episodes start from the best solution, and the rest from where the last one ended. */
const RETURN_SHARE = 0.6;
/** The reward for finding a solution that is no cheaper, and for one that is cheaper than the current but not than the best. */
const MOVE_REWARD = 0.002;
const RECOVERY_REWARD = 0.3;

/** A neighbourhood with the fraction that it now relaxes. */
interface Arm {
  readonly neighbourhood: Neighbourhood;
  fraction: number;
  pulls: number;
}

/** The subproblem under way. */
interface Attempt {
  readonly arm: Arm;
  readonly style: Style;
  readonly demand: Demand;
  readonly costBefore: number;
  readonly ticksBefore: number;
}

/**
 * Adaptive large-neighbourhood search (Shaw, 1998; Ropke and Pisinger, 2006). Each attempt keeps most of the current solution
 * and searches the rest briefly. A neighbourhood grows when its subproblems are searched to the end and shrinks when they are
 * not, and the neighbourhoods and branching styles that have lately paid get more of the work.
 */
export class NeighbourhoodSearch implements Search {
  readonly conflicts = undefined;
  private readonly random: Random;
  private readonly subsolver: Subsolver<SubproblemSearch>;
  private readonly styles = new Bandit(STYLES);
  private arms = new Bandit<Arm>([]);
  private schedule: Schedule | undefined;
  private costTerms: Term[] = [];
  private attempt: Attempt | undefined;
  /** The best solution known, and whether the search should move to it before its next attempt. */
  private incumbent: { values: Int32Array; cost: number } | undefined;
  private mustReturn = false;
  private readonly acceptance: Acceptance;
  private readonly delay: number;
  private waited = 0;

  constructor(
    private readonly model: Model,
    private readonly options: SearchOptions,
  ) {
    this.random = new Random(options.seed, options.workerIndex);
    this.acceptance = new Acceptance(this.random);
    this.delay = isTooLarge(model) ? Infinity : loadDelay(model);
    this.subsolver = new Subsolver(
      withoutValueCounting(model),
      { ...options, enumerate: false, freeSearch: true },
      true,
      (compiled) => new SubproblemSearch(compiled, this.random, this.costTerms),
      (encoder, expressions, cost) => this.prepare(encoder, expressions, cost),
    );
  }

  get steps(): number {
    return this.subsolver.search?.steps ?? 0;
  }

  get work(): number {
    return this.waited + Math.floor(this.subsolver.ticks / TICKS_PER_WORK);
  }

  run(budget: Budget): Outcome {
    const { subsolver } = this;
    if (this.delay === Infinity) return "gave-up";
    const workLimit = this.work + budget.work;
    const stepLimit = this.steps + budget.steps;
    this.waited = Math.min(this.delay, this.waited + budget.work);
    while (this.work < workLimit && this.steps < stepLimit && !this.options.stop.requested) {
      const search = subsolver.search;
      if (search?.busy === false && !this.beginNext(search)) return "gave-up";
      const ticks = Math.min(SLICE, (workLimit - this.work) * TICKS_PER_WORK);
      if (subsolver.run(ticks, stepLimit - this.steps) === "exhausted") return "gave-up";
      if (search?.busy === false && this.conclude(search)) return "solution";
    }
    return "paused";
  }

  best(): Int32Array | undefined {
    return this.incumbent?.values.slice();
  }

  offer(values: Int32Array, cost: number): void {
    if (cost >= (this.incumbent?.cost ?? Infinity)) return;
    this.incumbent = { values, cost };
    this.mustReturn = true;
    this.acceptance.beginEpisode(cost);
  }

  private prepare(encoder: Encoder, expressions: Expressions, cost: Sum): void {
    const { model } = this;
    const costs = new CostTerms(model, encoder, expressions, cost);
    this.costTerms = costs.terms;
    const { neighbourhoods, schedule } = neighbourhoodsOf(model, encoder, expressions, costs);
    this.schedule = schedule;
    this.arms = new Bandit(
      neighbourhoods.map((neighbourhood) => ({ neighbourhood, fraction: FIRST_FRACTION, pulls: 0 })),
      ({ neighbourhood }) => neighbourhood.prior,
    );
  }

  /** Starts the next subproblem, or returns false if there can be none. */
  private beginNext(search: SubproblemSearch): boolean {
    const { incumbent, random } = this;
    const arm = this.arms.next();
    if (incumbent === undefined || arm === undefined) return false;
    this.schedule?.release();
    if (this.mustReturn) {
      this.mustReturn = false;
      this.attempt = undefined;
      const { freeVariables, freeTerms } = search.compiled;
      const confine = (): void =>
        freeTerms.forEach((term, i) => {
          search.assumeValue(term, incumbent.values[freeVariables[i]]);
        });
      search.begin({
        confine,
        relaxed: [],
        change: 0,
        maxCost: incumbent.cost,
        maxFailures: MAX_RESTORE_FAILURES,
        style: "ordered",
      });
      return true;
    }
    const costBefore = search.current.cost;
    if (costBefore === Infinity) return false;
    const style = this.styles.next() ?? "guided";
    const demand = this.acceptance.next();
    const fraction = demand.slack === Infinity ? Math.max(arm.fraction, KICK_FRACTION) : arm.fraction;
    const { confine, relaxed } = arm.neighbourhood.around(search, arm.neighbourhood.fixedFraction ?? fraction, random);
    search.begin({
      confine,
      relaxed,
      change: demand.change,
      maxCost: costBefore + demand.slack,
      maxFailures: MAX_FAILURES,
      style,
    });
    this.attempt = { arm, style, demand, costBefore, ticksBefore: this.subsolver.ticks };
    return true;
  }

  /** Learns from the subproblem that has ended, and says whether it gave a new best solution. */
  private conclude(search: SubproblemSearch): boolean {
    const { attempt, incumbent, model } = this;
    if (attempt === undefined || incumbent === undefined) return false;
    const { arm, style, demand, costBefore, ticksBefore } = attempt;
    const { cost } = search.current;
    const { acceptance } = this;
    const step = 1 + Math.max(0.05, 0.5 / Math.sqrt(++arm.pulls));
    if (demand.slack < Infinity)
      arm.fraction = search.completed ? Math.min(1, arm.fraction * step) : Math.max(1e-4, arm.fraction / step);
    const isBest = cost < incumbent.cost;
    if (isBest) acceptance.recordBest(incumbent.cost - cost);
    const episodeEnded = acceptance.record(demand, arm.fraction, search.solutionCount > 0, cost);
    if (episodeEnded && cost > incumbent.cost && this.random.fraction() < RETURN_SHARE) this.mustReturn = true;
    const worth = Math.min(3, Math.max(0.3, (costBefore - cost) / acceptance.usualGain));
    const moved = search.solutionCount > 0 ? MOVE_REWARD : 0;
    const reward = cost < costBefore ? worth * (isBest ? 1 : RECOVERY_REWARD) : moved;
    const ticks = this.subsolver.ticks - ticksBefore + 1;
    this.arms.record(arm, ticks, reward);
    this.styles.record(style, ticks, reward);
    if (!isBest) return false;
    const values = new Int32Array(model.variableCount);
    const { freeVariables, freeTerms } = search.compiled;
    freeVariables.forEach((variable, i) => {
      values[variable] = search.current.valueOf(freeTerms[i]);
    });
    deriveValues(model, values);
    this.incumbent = { values, cost };
    this.mustReturn = false;
    return true;
  }
}

/** First-fail needs a literal for each value in a domain's range, which makes fixing a sparse domain slow. Dom/wdeg does not. */
function withoutValueCounting(model: Model): Model {
  const branching = model.branching.map(
    (group): Branching => (group.variableOrder === "firstFail" ? { ...group, variableOrder: "weightedDegree" } : group),
  );
  return { ...model, branching };
}
