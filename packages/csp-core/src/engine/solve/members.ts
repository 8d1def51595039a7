import { createCompleteSearch, createNeighbourhoodSearch } from "../complete/index.js";
import { createLocalSearch } from "../local/index.js";
import type { Model } from "../model/types.js";
import type { Algorithm, Search, SearchOptions } from "../search.js";
import type { ModelProfile } from "./model-profile.js";
import type { MemberKind } from "./weights.js";

export interface PortfolioOptions extends SearchOptions {
  readonly algorithm: Algorithm;
  /** The complete search may depart from the model's search annotations. */
  readonly freeSearch: boolean;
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
const LNS_DELAY = 2_000_000;
const LNS_DELAY_PER_TERM = 20;

/** The searches for one thread. Thread 0 runs every kind that the algorithm allows, and further threads specialise. */
export function planMembers(model: Model, profile: ModelProfile, options: PortfolioOptions): MemberPlan[] {
  const { algorithm, freeSearch, workerIndex } = options;
  const delay = profile.annotated && algorithm === "auto" && workerIndex === 0 ? ANNOTATED_HEAD_START : 0;
  const complete: MemberPlan[] = [
    {
      kind: "complete",
      delay: 0,
      create: (own) => createCompleteSearch(model, { ...own, freeSearch, enumerate: false }),
    },
  ];
  const local: MemberPlan[] =
    algorithm === "complete"
      ? []
      : [{ kind: "local", delay, create: (own) => createLocalSearch(model, { ...own, algorithm }) }];
  if (algorithm !== "auto" && algorithm !== "complete") return local;
  const followsAnnotations = profile.annotated && !freeSearch && model.relaxation === undefined;
  const lns: MemberPlan[] = followsAnnotations
    ? []
    : [
        {
          kind: "lns",
          delay: LNS_DELAY + LNS_DELAY_PER_TERM * profile.size,
          needsSolution: true,
          create: (own) => createNeighbourhoodSearch(model, own),
        },
      ];
  if (workerIndex === 0 || algorithm === "complete") return [...complete, ...local, ...lns];
  return runsCompleteSearch(profile, workerIndex) ? [...complete, ...lns] : [...local, ...lns];
}

/** Every second further thread runs the complete search on a model that suits it, and every fourth on one that hardly does. */
function runsCompleteSearch({ completeShare }: ModelProfile, workerIndex: number): boolean {
  return completeShare >= 0.1 && workerIndex % (completeShare >= 0.5 ? 2 : 4) === 0;
}
