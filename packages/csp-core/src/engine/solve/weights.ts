import type { ModelProfile } from "./model-profile.js";

/**
 * The searches that a portfolio may hold. `lns` is large-neighbourhood search, `sequence` is local search over routes or
 * task orders, and the last two only prove bounds.
 */
export type MemberKind = "complete" | "lns" | "local" | "sequence" | "tour-bound" | "linear-bound";

/** The weight that members share by their recent gains, beside base weights that add up to about 2. */
const REWARD_WEIGHT = 4;
/** History fades by (earlier work / present work) to this power, so that what counts is about the last third of the run. */
const FADING = 2.5;
/** With less credit than this in all, the reward fades too. */
const LEAST_TOTAL_CREDIT = 0.1;
/** A gain earns credit in proportion to the usual gain, within these limits. */
const LEAST_CREDIT = 0.2;
const MOST_CREDIT = 4;
/** Gains count as progress once they add up to this fraction of the cost. */
const PROGRESS = 0.003;
/** Sequence search gains at the end of each cooling, so it keeps a large share unless another member overtakes it. */
const SEQUENCE_WEIGHT = 4;
/**
 * Sequence search may improve steadily and yet be far from the best member for a model. So while it leads, the complete
 * search and local search each get a large share for this much work, in which to prove an easy optimum or to overtake it.
 */
const COMPLETE_TRIAL = 16_000_000;
const LOCAL_TRIAL = 10_000_000;
/** Reading routes or a schedule out of a model may take this much for each term, and a first solution follows at once. */
const SEQUENCE_SET_UP = 60;
const BOUND_WEIGHT = 0.25;
/**
 * A search that only proves bounds gets this many times its weight at first, which is often all that it needs, and
 * again when its bound is within NEAR_PROOF of the best cost.
 */
const BOUND_BOOST = 8;
const FIRST_BOUND_WORK = 300_000;
/** Reading a model and reaching a first bound may take this much for each term. */
const BOUND_SET_UP = 300;
const NEAR_PROOF = 0.02;
/**
 * A member is *stale*, and loses weight, once its work passes twice what it had done at its last find, plus this much.
 */
const PATIENCE = 5_000_000;
const STALE_FACTOR = 1 / 3;
/** The work for each term of the model that the heuristics get at their full weight, even if they find nothing. */
const TRIAL_PER_TERM = 3000;
/** What a member keeps of its weight when another member, or another thread, does its job better. */
const RELIEVED_FACTOR = 0.1;
/**
 * While a model with search annotations has no solution, a stale local search loses weight until the complete search
 * has done this much work.
 */
const ANNOTATION_TRIAL = 600_000_000;
/** Setting local search up costs about this much for each term. */
const LOCAL_SET_UP = 200;

class History {
  work = 0;
  /** Its work when it last found a better solution or bound. */
  workAtFind = 0;
  /** Work and credit for gains, both fading with age. */
  recentWork = 0;
  recentCredit = 0;

  get rate(): number {
    return this.recentCredit === 0 ? 0 : this.recentCredit / this.recentWork;
  }
}

/**
 * Decides how a thread's work is divided. Each member has a base weight that follows from the model, and a reward for having
 * lately improved the best solution, in proportion to its gains per unit of work. When progress stalls, the reward passes to
 * local search, which may reach another basin. When nothing has been gained for most of the run, the solution is probably
 * optimal, and the work passes to the complete search for the proof.
 */
export class PortfolioWeights {
  /** Whether other threads run the heuristic searches, so that this one should favour the proof. */
  relieved = false;
  /** Whether the complete search estimates that it can finish, so that the heuristics should give way sooner. */
  proofInReach = false;
  private readonly histories = new Map<MemberKind, History>();
  private totalWork = 0;
  private usualGain = 0;
  private cost = Infinity;
  private bestBound: { bound: number; finder?: MemberKind } = { bound: -Infinity };
  private workAtGain = 0;
  private lastProgress: { cost: number; work: number; finder?: MemberKind } = { cost: Infinity, work: 0 };

  constructor(private readonly profile: ModelProfile) {}

  recordWork(kind: MemberKind, work: number): void {
    const kept = (this.totalWork / (this.totalWork + work)) ** FADING;
    this.totalWork += work;
    for (const history of this.histories.values()) {
      history.recentWork *= kept;
      history.recentCredit *= kept;
    }
    const history = this.historyOf(kind);
    history.work += work;
    history.recentWork += work;
  }

  /** Records a better solution. The `finder` is undefined for one from outside. */
  recordSolution(finder: MemberKind | undefined, cost: number): void {
    const gain = this.cost - cost;
    this.cost = cost;
    this.workAtGain = this.totalWork;
    if (this.lastProgress.cost - cost >= PROGRESS * Math.abs(cost))
      this.lastProgress = { cost, work: this.totalWork, finder };
    if (finder === undefined) return;
    const history = this.historyOf(finder);
    history.workAtFind = history.work;
    if (gain === Infinity) return;
    this.usualGain = this.usualGain === 0 ? gain : this.usualGain ** 0.8 * gain ** 0.2;
    history.recentCredit += Math.min(MOST_CREDIT, Math.max(LEAST_CREDIT, gain / this.usualGain));
  }

  recordBound(finder: MemberKind, bound: number): void {
    this.bestBound = { bound, finder };
    const history = this.historyOf(finder);
    if (finder === "tour-bound" || finder === "linear-bound") history.workAtFind = history.work;
  }

  weightOf(kind: MemberKind): number {
    let rates = 0;
    let credit = 0;
    for (const history of this.histories.values()) {
      rates += history.rate;
      credit += history.recentCredit;
    }
    const earned = rates === 0 ? 0 : (this.historyOf(kind).rate / rates) * (credit / (credit + LEAST_TOTAL_CREDIT));
    return this.baseWeightOf(kind) + REWARD_WEIGHT * earned * (1 - 0.75 * this.stall);
  }

  private get isSequenceLeading(): boolean {
    return this.lastProgress.finder === "sequence";
  }

  /** From 0 just after progress, to 1 when the run has gone on for another quarter without any. */
  private get stall(): number {
    const { work } = this.lastProgress;
    return Math.min(1, (this.totalWork - work) / (work / 4 + PATIENCE));
  }

  /**
   * A factor on the heuristic searches' weights. It is 1 while better solutions are likely, and falls towards 0 when
   * the last came early in the run.
   */
  private get improvementFactor(): number {
    const { workAtGain, profile } = this;
    const horizon = this.proofInReach
      ? 1.5 * workAtGain + PATIENCE
      : 2.5 * workAtGain + PATIENCE + TRIAL_PER_TERM * profile.size;
    const ratio = Math.min(1, horizon / this.totalWork);
    return this.proofInReach ? Math.max(0.02, ratio ** 3) : Math.max(0.05, ratio ** 2);
  }

  private baseWeightOf(kind: MemberKind): number {
    const { completeShare } = this.profile;
    const { work, workAtFind } = this.historyOf(kind);
    const staleness = work > 2 * workAtFind + PATIENCE ? STALE_FACTOR : 1;
    const relief = this.relieved ? STALE_FACTOR : 1;
    switch (kind) {
      case "complete":
        return this.isSequenceLeading && work < COMPLETE_TRIAL ? SEQUENCE_WEIGHT : completeShare;
      case "lns":
        return 2 * completeShare * this.improvementFactor * relief;
      case "local":
        return this.localWeight(staleness);
      case "sequence":
        if (this.cost === Infinity && work < SEQUENCE_SET_UP * this.profile.size) return 2 * SEQUENCE_WEIGHT;
        if (workAtFind === 0) return SEQUENCE_WEIGHT * staleness ** 2 * relief;
        return SEQUENCE_WEIGHT * Math.sqrt(this.improvementFactor) * (this.isSequenceLeading ? 1 : staleness) * relief;
      default:
        return BOUND_WEIGHT * this.boundFactor(kind, staleness);
    }
  }

  private boundFactor(kind: MemberKind, staleness: number): number {
    const { work } = this.historyOf(kind);
    const { bound, finder } = this.bestBound;
    if (work < FIRST_BOUND_WORK) return BOUND_BOOST;
    if (finder === kind && this.cost - bound < NEAR_PROOF * Math.abs(bound)) return BOUND_BOOST * staleness;
    // It has not had time to read the model, or its bound is the best and still rising.
    if (this.cost < Infinity && (work < BOUND_SET_UP * this.profile.size || (finder === kind && staleness === 1)))
      return 1 + 2 * this.stall;
    return staleness * Math.min(1, (4 * PATIENCE) / work) ** 0.5;
  }

  /** Local search gives way only to sequence search, or on a model that suits the complete search. */
  private localWeight(staleness: number): number {
    const { completeShare, annotated, size } = this.profile;
    const share = 1 - completeShare;
    const { work } = this.historyOf("local");
    if (this.isSequenceLeading) return work < LOCAL_TRIAL ? SEQUENCE_WEIGHT / 3 : share * RELIEVED_FACTOR;
    if (completeShare < 0.5) return share;
    if (this.relieved) return share * RELIEVED_FACTOR;
    // It cannot earn a reward before it is set up, so until then it is lent one, to keep pace with members that have.
    if (this.cost < Infinity && work < LOCAL_SET_UP * size) return share + REWARD_WEIGHT * (1 - this.stall);
    if (this.cost < Infinity) return (share * staleness + this.stall / 2) * this.improvementFactor;
    const annotationOnTrial =
      annotated && work > PATIENCE + LOCAL_SET_UP * size && this.historyOf("complete").work < ANNOTATION_TRIAL;
    return share * (annotationOnTrial ? staleness : 1);
  }

  private historyOf(kind: MemberKind): History {
    const history = this.histories.get(kind) ?? new History();
    this.histories.set(kind, history);
    return history;
  }
}
