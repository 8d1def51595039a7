import { LinearBound, TourBound } from "../bounds/index.js";
import { isOptimization } from "../check/check.js";
import { createCompleteSearch, createNeighbourhoodSearch } from "../complete/index.js";
import { createLocalSearch, createSequenceSearch } from "../local/index.js";
import { costOfGreatest } from "../model/greatest-cost.js";
import type { Model } from "../model/types.js";
import type { Algorithm, Search, SearchOptions } from "../search.js";
import type { ModelProfile } from "./model-profile.js";
import type { MemberKind } from "./weights.js";

export interface PortfolioOptions extends SearchOptions {
  readonly algorithm: Algorithm;
  /** The complete search may depart from the model's search annotations. */
  readonly freeSearch: boolean;
  readonly completeFirst?: boolean;
}

/** A search that a portfolio will run, and when it joins. */
export interface MemberPlan {
  readonly kind: MemberKind;
  /** It joins once the others have done this much work, so that an easy model never pays for setting it up. */
  readonly delay: number;
  /** It joins only when there is a solution to improve. */
  readonly needsSolution?: boolean;
  create(options: SearchOptions): Search;
}

/** The work that annotated search does alone, since it settles most easy MiniZinc models. */
const ANNOTATED_HEAD_START = 10_000_000;
/** The same for a MiniZinc model that has no annotations. */
const UNANNOTATED_HEAD_START = 2_000_000;
const BOUND_DELAY = 300_000;
/**
 * Without costs, the linear relaxation can only prove that there is no solution (a *counting* proof: see
 * `LinearBound`). That is the rarer case, so it joins after this much work for each term of the model.
 */
const COUNTING_DELAY_PER_TERM = 50;
/** It joins later still on a model built on all-different, where propagation already sees that values are too few. */
const PUZZLE_COUNTING_DELAY = 40_000_000;
const LNS_DELAY = 2_000_000;
const LNS_DELAY_PER_TERM = 20;

/** The searches for one thread. Thread 0 runs every kind that the algorithm allows, and further threads specialise. */
export function planMembers(model: Model, profile: ModelProfile, options: PortfolioOptions): MemberPlan[] {
  const { algorithm, freeSearch, workerIndex } = options;
  const optimization = isOptimization(model);
  const headStart = algorithm === "auto" && workerIndex === 0 ? headStartOf(profile, options) : 0;
  const localDelay = optimization ? headStart : 3 * headStart;
  const local: MemberPlan[] =
    algorithm === "complete"
      ? []
      : [{ kind: "local", delay: localDelay, create: (own) => createLocalSearch(model, { ...own, algorithm }) }];
  if (algorithm === "auto") {
    const delay = optimization ? 0 : localDelay;
    local.push({ kind: "sequence", delay, create: (own) => createSequenceSearch(model, { ...own, algorithm }) });
  }
  if (algorithm !== "auto" && algorithm !== "complete") return local;

  const complete: MemberPlan = {
    kind: "complete",
    delay: 0,
    create: (own) => createCompleteSearch(model, { ...own, freeSearch, enumerate: false }),
  };
  const lns: MemberPlan = {
    kind: "lns",
    delay: LNS_DELAY + LNS_DELAY_PER_TERM * profile.size,
    needsSolution: true,
    create: (own) => createNeighbourhoodSearch(model, own),
  };
  if (profile.annotated && !freeSearch && algorithm === "complete")
    return model.relaxation ? [complete, lns] : [complete];
  // A colouring has a local search of its own, and an objective too flat for neighbourhoods or relaxations to get a grip on.
  const isColouring =
    model.constraints.length > 0 &&
    model.constraints.every(({ kind }) => kind === "notEqual") &&
    costOfGreatest(model, new Uint8Array(model.variableCount).fill(1), model.min[0]) !== undefined;
  const improvers = optimization && !isColouring ? [lns] : [];
  if (workerIndex > 0) {
    const proves = algorithm === "complete" || runsCompleteSearch(profile, workerIndex);
    return [...(proves ? [complete] : local), ...improvers];
  }
  return [complete, ...local, ...improvers, ...(isColouring ? [] : planBounds(model, profile, headStart))];
}

function headStartOf({ annotated }: ModelProfile, { completeFirst }: PortfolioOptions): number {
  if (annotated) return ANNOTATED_HEAD_START;
  return completeFirst ? UNANNOTATED_HEAD_START : 0;
}

function planBounds(model: Model, { size }: ModelProfile, headStart: number): MemberPlan[] {
  const linear = { kind: "linear-bound", create: (own: SearchOptions) => new LinearBound(model, own) } as const;
  if (isOptimization(model)) {
    const tour = { kind: "tour-bound", create: (own: SearchOptions) => new TourBound(model, own) } as const;
    return [linear, tour].map((plan) => ({ ...plan, delay: BOUND_DELAY }));
  }
  const isPuzzle = model.constraints.some(({ kind }) => kind === "allDifferent");
  const delay = (isPuzzle ? PUZZLE_COUNTING_DELAY : 2 * headStart + BOUND_DELAY) + COUNTING_DELAY_PER_TERM * size;
  return [{ ...linear, delay }];
}

/** Every second further thread runs the complete search on a model that suits it, and every fourth on one that hardly does. */
function runsCompleteSearch({ completeShare }: ModelProfile, workerIndex: number): boolean {
  return completeShare >= 0.1 && workerIndex % (completeShare >= 0.5 ? 2 : 4) === 0;
}
