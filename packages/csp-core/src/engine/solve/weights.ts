import type { ModelProfile } from "./model-profile.js";

/**
 * The searches that a portfolio may hold. `lns` is large-neighbourhood search, `sequence` is local search over routes or
 * task orders, and the last two only prove bounds.
 */
export type MemberKind = "complete" | "lns" | "local" | "sequence" | "tour-bound" | "linear-bound";

/** The weight that members share by their recent gains, beside base weights that add up to about 1.5. */
const REWARD_WEIGHT = 4;
/** History fades by (earlier work / present work) to this power, so that what counts is about the last third of the run. */
const FADING = 2.5;
/** With less credit than this in all, the search has stalled, and the base weights take over. */
const STALLED_CREDIT = 0.1;
/** A gain earns credit in proportion to the usual gain, within these limits. */
const LEAST_CREDIT = 0.2;
const MOST_CREDIT = 4;
/** Sequence search gains at the end of each cooling, so it needs a large share however long it has been quiet. */
const SEQUENCE_WEIGHT = 4;
const BOUND_WEIGHT = 0.25;
/** A member that has found nothing in twice the work of its last find, plus this much, is stale. */
const PATIENCE = 5_000_000;
/** Neighbourhood search has a double weight until it has been fruitless for about this long. */
const LNS_PATIENCE = 50_000_000;
const STALE_FACTOR = 1 / 3;
/** What a member keeps of its weight when another member, or another thread, does its job better. */
const RELIEVED_FACTOR = 0.1;
/** Before any solution, a stale local search gives way to annotated search for this much of that search's work. */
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
 * lately improved the best solution, in proportion to its gains per unit of work.
 */
export class PortfolioWeights {
  /** Whether other threads run the heuristic searches, so that this one should favour the proof. */
  relieved = false;
  private readonly histories = new Map<MemberKind, History>();
  private totalWork = 0;
  private usualGain = 0;
  private hasSolution = false;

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

  /** Records a better solution. The `gain` in cost is Infinity for the first, and the `finder` undefined for another thread's. */
  recordSolution(finder: MemberKind | undefined, gain: number): void {
    this.hasSolution = true;
    if (finder === undefined) return;
    const history = this.historyOf(finder);
    history.workAtFind = history.work;
    if (gain === Infinity) return;
    this.usualGain = this.usualGain === 0 ? gain : this.usualGain ** 0.8 * gain ** 0.2;
    history.recentCredit += Math.min(MOST_CREDIT, Math.max(LEAST_CREDIT, gain / this.usualGain));
  }

  recordBound(finder: MemberKind): void {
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
    const reward = rates === 0 ? 0 : (this.historyOf(kind).rate / rates) * (credit / (credit + STALLED_CREDIT));
    return this.baseWeightOf(kind) + REWARD_WEIGHT * reward;
  }

  private baseWeightOf(kind: MemberKind): number {
    const { completeShare } = this.profile;
    const { work, workAtFind } = this.historyOf(kind);
    const staleness = work > 2 * workAtFind + PATIENCE ? STALE_FACTOR : 1;
    const relief = this.relieved && completeShare >= 0.5 ? RELIEVED_FACTOR : 1;
    switch (kind) {
      case "complete":
        return completeShare;
      case "lns":
        return completeShare * (work > 3 * workAtFind + LNS_PATIENCE ? 1 : 2) * (this.relieved ? STALE_FACTOR : 1);
      case "local":
        if (this.historyOf("sequence").workAtFind > 0) return (1 - completeShare) * RELIEVED_FACTOR;
        return (1 - completeShare) * Math.min(relief, this.localGivesWay() ? staleness : 1);
      case "sequence":
        return SEQUENCE_WEIGHT * (workAtFind > 0 ? 1 : staleness ** 2) * (this.relieved ? STALE_FACTOR : 1);
      default:
        return BOUND_WEIGHT * staleness * Math.min(1, (4 * PATIENCE) / work) ** 0.5;
    }
  }

  /** Whether a stale local search should lose weight, which it does only on a model that suits the complete search. */
  private localGivesWay(): boolean {
    const { completeShare, annotated, size } = this.profile;
    if (completeShare < 0.5) return false;
    if (this.hasSolution) return true;
    return (
      annotated &&
      this.historyOf("local").work > PATIENCE + LOCAL_SET_UP * size &&
      this.historyOf("complete").work < ANNOTATION_TRIAL
    );
  }

  private historyOf(kind: MemberKind): History {
    const history = this.histories.get(kind) ?? new History();
    this.histories.set(kind, history);
    return history;
  }
}
