import { PuzzledError } from "@puzzled/runtime";
import { createCompleteSearch } from "../complete/index.js";
import { createLocalSearch } from "../local/index.js";
import type { Model } from "../model/types.js";
import type { Budget, Outcome, Search } from "../search.js";
import type { Judged } from "./incumbent.js";
import type { Run } from "./options.js";
import { isAdviceOnTrial, type Shares, sharesFor } from "./shares.js";

interface Member {
  readonly search: Search;
  readonly share: number;
  /** Work done, divided by the share. The member that is furthest behind runs next. */
  pace: number;
  retired: boolean;
}

// On a model that suits the complete search, local search keeps only part of its share when other threads run it too, or when
// an optimisation has gone on for long without its finding anything, so that what is left to do is probably the proof.
// Before the first solution, it gives way for a while to a search that the model advises.
const RELIEVED = 0.1;
const STALE = 1 / 3;
const PATIENCE = 5_000_000;

/** The searches of one thread, which take turns by the work they have done, and so do the same on every run. */
export class Portfolio {
  /** The memory that local search has reserved, as each further thread of it would. */
  localBytes = 0;
  private readonly shares: Shares;
  private readonly local: Member | undefined;
  private readonly members: Member[] = [];
  private latest: Member | undefined;
  private hasSolution = false;
  private localWorkAtFind = 0;
  private relieved = false;

  constructor(model: Model, { algorithm, seed, stop, freeSearch, reserve }: Run) {
    this.shares = sharesFor(model);
    const { complete, headStart } = this.shares;
    if (algorithm === "auto" || algorithm === "complete") {
      const search = createCompleteSearch(model, { seed, stop, workerIndex: 0, reserve, enumerate: false, freeSearch });
      this.members.push({ search, share: complete, pace: -headStart / complete, retired: false });
    }
    if (algorithm !== "complete") {
      const reserveLocal = (bytes: number): void => {
        reserve(bytes);
        this.localBytes += bytes;
      };
      const search = createLocalSearch(model, { seed, stop, workerIndex: 0, reserve: reserveLocal, algorithm });
      this.local = { search, share: 1 - complete, pace: 0, retired: false };
      this.members.push(this.local);
    }
  }

  get steps(): number {
    return this.members.reduce((total, { search }) => total + search.steps, 0);
  }

  get conflicts(): number | undefined {
    return this.local?.search.conflicts;
  }

  /** The number of terms in the model. */
  get size(): number {
    return this.shares.size;
  }

  /** Whether local search has begun and is still going, so that more threads of it could help. */
  get searchingLocally(): boolean {
    return this.local !== undefined && !this.local.retired && this.local.search.work > 0;
  }

  /** Gives one member a turn. The outcome is `gave-up` only when all have. */
  run(budget: Budget): Outcome {
    const active = this.members.filter(({ retired }) => !retired);
    const member = active.reduce((behind, other) => (other.pace < behind.pace ? other : behind));
    const before = member.search.work;
    const outcome = this.attempt(member, budget, active.length > 1);
    const checking = outcome === "solution" ? this.size : 0;
    member.pace += Math.max(1, member.search.work - before + checking) / this.shareOf(member);
    if (outcome === "solution" && member === this.local) this.localWorkAtFind = member.search.work;
    member.retired = outcome === "gave-up";
    this.latest = member;
    return member.retired && active.length > 1 ? "paused" : outcome;
  }

  /** The solution that `run` has just announced. */
  announced(): Int32Array | undefined {
    return this.latest?.search.best();
  }

  /** The best assignment of each member that has one. */
  candidates(): Int32Array[] {
    return this.members.map(({ search }) => search.best()).filter((values) => values !== undefined);
  }

  /** Tells the members of a solution. With `announced`, it is the one from `announced()`, which its finder knows already. */
  offer({ values, verdict }: Judged, { announced = false } = {}): void {
    this.hasSolution = true;
    for (const member of this.members) {
      if (!member.retired && !(announced && member === this.latest)) member.search.offer(values, verdict.cost);
    }
  }

  /** Notes that other threads now run local search. */
  relieveLocalSearch(): void {
    this.relieved = true;
  }

  private shareOf(member: Member): number {
    if (member !== this.local || this.shares.complete < 0.5) return member.share;
    if (this.relieved) return member.share * RELIEVED;
    const { work } = member.search;
    const isStale = this.hasSolution
      ? work > 2 * this.localWorkAtFind + PATIENCE
      : isAdviceOnTrial(this.shares, work, this.members[0].search.work);
    return member.share * (isStale ? STALE : 1);
  }

  /** A search that cannot have the memory it wants makes way for the other, if there is one. */
  private attempt(member: Member, budget: Budget, hasPartner: boolean): Outcome {
    try {
      return member.search.run(budget);
    } catch (error) {
      if (hasPartner && isMemoryRefusal(error)) return "gave-up";
      throw error;
    }
  }
}

export function isMemoryRefusal(error: unknown): boolean {
  return error instanceof PuzzledError && (error.reason === "LIMIT_EXCEEDED" || error.reason === "BUSY");
}
