import { PuzzledError, WeightedScheduler } from "@puzzled/runtime";
import type { Model } from "../model/types.js";
import type { Budget, Outcome, Search } from "../search.js";
import { type MemberPlan, type PortfolioOptions, planMembers } from "./members.js";
import { type ModelProfile, profileOf } from "./model-profile.js";
import { type MemberKind, PortfolioWeights } from "./weights.js";

interface Member {
  readonly kind: MemberKind;
  readonly search: Search;
}

/**
 * The searches of one thread, its *members*. They take turns by counted work and never by the clock, so every run is
 * the same. The caller must check each solution that `run` announces and `offer` it back, which is how the other
 * members hear of it.
 */
export class Portfolio implements Search {
  readonly profile: ModelProfile;
  /** The memory that the members have reserved, from which that of a further thread is estimated. */
  reservedBytes = 0;
  work = 0;
  bound = -Infinity;
  conflict: readonly number[] | undefined;
  private readonly weights: PortfolioWeights;
  private readonly scheduler = new WeightedScheduler<Member>();
  private readonly members: Member[] = [];
  private waiting: MemberPlan[];
  private solution: { values: Int32Array; cost: number } | undefined;
  /** The member whose solution `run` has just announced. */
  private finder: Member | undefined;

  constructor(
    model: Model,
    private readonly options: PortfolioOptions,
  ) {
    this.profile = profileOf(model);
    this.weights = new PortfolioWeights(this.profile);
    this.waiting = planMembers(model, this.profile, options);
  }

  get steps(): number {
    return this.members.reduce((total, { search }) => total + search.steps, 0);
  }

  get conflicts(): number | undefined {
    return this.members.find(({ kind }) => kind === "local")?.search.conflicts;
  }

  /** Gives one member a turn. The outcome is `gave-up` only when all have. */
  run(budget: Budget): Outcome {
    this.finder = undefined;
    this.admitMembers();
    const member = this.scheduler.next();
    if (member === undefined) return "gave-up";
    const { kind, search } = member;
    const before = search.work;
    const outcome = this.runMember(search, budget);
    const checking = outcome === "solution" ? this.profile.size : 0;
    const work = Math.max(1, search.work - before + checking);
    this.work += work;
    this.weights.proofInReach = search.proofInReach ?? this.weights.proofInReach;
    this.weights.recordWork(kind, work);
    this.scheduler.charge(member, work, this.weights.weightOf(kind));

    const bound = outcome === "exhausted" ? (this.solution?.cost ?? Infinity) : (search.bound ?? -Infinity);
    if (bound > this.bound) this.weights.recordBound(kind, bound);
    this.offerBound(bound);
    if (outcome === "exhausted") this.conflict = search.conflict;
    if (outcome === "solution") this.finder = member;
    if (outcome !== "gave-up") return outcome;
    this.scheduler.remove(member);
    return "paused";
  }

  /** The solution that `run` has just announced. */
  best(): Int32Array | undefined {
    return this.finder?.search.best();
  }

  /** The best assignment of each member that has one. */
  candidates(): Int32Array[] {
    return this.members.map(({ search }) => search.best()).filter((values) => values !== undefined);
  }

  offer(values: Int32Array, cost: number): void {
    const { finder } = this;
    this.finder = undefined;
    if (cost >= (this.solution?.cost ?? Infinity)) return;
    this.solution = { values, cost };
    this.weights.recordSolution(finder?.kind, cost);
    for (const member of this.members) {
      if (member !== finder && this.scheduler.has(member)) member.search.offer(values, cost);
    }
  }

  offerBound(bound: number): void {
    if (bound <= this.bound) return;
    this.bound = bound;
    for (const { search } of this.members) search.offerBound?.(bound);
  }

  /**
   * Notes that other threads now run the heuristic searches, so that this one gives more work to the complete search.
   */
  relieve(): void {
    this.weights.relieved = true;
  }

  /** Starts the members whose time has come. When none is running, delays are waived. */
  private admitMembers(): void {
    const { solution, options } = this;
    const idle = this.scheduler.size === 0 && this.members.length > 0;
    const due = this.waiting.filter(
      ({ delay, needsSolution }) => (idle || this.work >= delay) && (solution !== undefined || !needsSolution),
    );
    if (due.length === 0) return;
    this.waiting = this.waiting.filter((plan) => !due.includes(plan));
    const reserve = (bytes: number): void => {
      options.reserve(bytes);
      this.reservedBytes += bytes;
    };
    for (const { kind, create } of due) {
      const member = {
        kind,
        search: create({ seed: options.seed, stop: options.stop, workerIndex: options.workerIndex, reserve }),
      };
      if (solution !== undefined) member.search.offer(solution.values, solution.cost);
      member.search.offerBound?.(this.bound);
      this.members.push(member);
      this.scheduler.add(member);
    }
  }

  /**
   * A search that is refused memory gives up, and the others go on. If there is no solution yet and no other search
   * could find one, the error is thrown.
   */
  private runMember(search: Search, budget: Budget): Outcome {
    try {
      return search.run(budget);
    } catch (error) {
      const running = this.members.filter((member) => member.search !== search && this.scheduler.has(member));
      const others = [...running, ...this.waiting].some(({ kind }) => kind === "complete" || kind === "local");
      if (isMemoryRefusal(error) && (others || this.solution !== undefined)) return "gave-up";
      throw error;
    }
  }
}

export function isMemoryRefusal(error: unknown): boolean {
  return error instanceof PuzzledError && (error.reason === "LIMIT_EXCEEDED" || error.reason === "BUSY");
}
