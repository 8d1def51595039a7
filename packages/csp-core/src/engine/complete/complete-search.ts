import { Random } from "@puzzled/runtime";
import { deriveValues } from "../model/evaluate.js";
import { type Model, UNSET } from "../model/types.js";
import type { Budget, CompleteOptions, Outcome, Search } from "../search.js";
import { DepthFirstSearch } from "./search/depth-first.js";
import { Enumerator } from "./search/enumerator.js";
import { LearningSearch } from "./search/learning-search.js";
import type { TreeSearch } from "./search/tree-search.js";
import { isTooLarge, loadDelay } from "./size.js";
import { Subsolver } from "./subsolver.js";

/** The kernel's inner-loop turns in one unit of `Budget.work`. */
const TURNS_PER_WORK = 2;
/** Turns between two looks at the stop signal. */
const SLICE = 100_000;
/** Turns that one track takes at a stretch, which is long enough to keep its data in the processor's cache. */
const STINT = 4_000_000;
/** Turns that the learner has to itself, beyond four times its set-up, before a second engine is built. */
const SOLO = 12_000_000;
/** The plain search is nearly done, or hopeful, when it expects to need this many times the turns it has had. */
const NEARLY_DONE = 4;
const HOPEFUL = 100;
/** Its estimate is ignored for this many turns, since one solution or a good bound may end the search at any time. */
const TRIAL = 800_000_000;

/**
 * The complete search. Clause learning settles most models far sooner than plain backtracking, but on some it only slows each
 * node down, and nothing tells which in advance. So the two take turns on engines of their own, and share their best cost.
 */
export class CompleteSearch implements Search {
  readonly conflicts = undefined;
  private readonly main: Subsolver<LearningSearch | Enumerator>;
  private readonly plain: Subsolver<DepthFirstSearch> | undefined;
  private current: Subsolver<TreeSearch>;
  private stintEnd = 0;
  /** Work to let pass before doing any, and how much has. */
  private readonly delay: number;
  private waited = 0;
  private readonly hopeless: boolean;
  private maxCost = Number.POSITIVE_INFINITY;
  private solution: Int32Array | undefined;
  /** An assignment from outside that the learner has yet to hear of. */
  private hint: Int32Array | undefined;

  constructor(
    private readonly model: Model,
    private readonly options: CompleteOptions,
  ) {
    const { enumerate, freeSearch, workerIndex, seed } = options;
    const random = new Random(seed, workerIndex);
    const free = freeSearch || model.branching.length === 0;
    this.main = new Subsolver(model, options, true, (compiled) =>
      enumerate ? new Enumerator(compiled, random) : new LearningSearch(compiled, random, free, workerIndex),
    );
    this.plain =
      enumerate || workerIndex > 0
        ? undefined
        : new Subsolver(model, options, false, (compiled) => new DepthFirstSearch(compiled, random));
    this.current = this.main;
    this.delay = loadDelay(model);
    this.hopeless = isTooLarge(model);
    this.hint = model.start;
  }

  get steps(): number {
    return (this.main.search?.steps ?? 0) + (this.plain?.search?.steps ?? 0);
  }

  get work(): number {
    return this.waited + Math.floor((this.main.turns + (this.plain?.turns ?? 0)) / TURNS_PER_WORK);
  }

  run(budget: Budget): Outcome {
    if (this.hopeless) return "gave-up";
    const workLimit = this.work + budget.work;
    const stepLimit = this.steps + budget.steps;
    this.waited = Math.min(this.delay, this.waited + budget.work);
    while (this.work < workLimit && !this.options.stop.requested) {
      const track = this.nextTrack();
      this.passOnNews(track);
      const outcome = track.run(Math.min(SLICE, (workLimit - this.work) * TURNS_PER_WORK), stepLimit - this.steps);
      if (outcome === "solution" && track.search) this.record(track.search);
      if (outcome !== "paused") return outcome;
      if (this.steps >= stepLimit) break;
    }
    return "paused";
  }

  best(): Int32Array | undefined {
    const values = this.solution?.slice();
    if (values) deriveValues(this.model, values);
    return values;
  }

  offer(values: Int32Array, cost: number): void {
    if (this.options.enumerate || cost > this.maxCost) return;
    this.maxCost = cost - 1;
    this.hint = values;
  }

  private nextTrack(): Subsolver<TreeSearch> {
    const { main, plain } = this;
    if (plain === undefined || this.current.turns < this.stintEnd) return this.current;
    const share = plainShare(plain, this.model.branching.length > 0);
    const due =
      main.search !== undefined &&
      main.turns > SOLO + 4 * main.setUpTurns &&
      plain.turns < share * (main.turns + plain.turns);
    this.current = due ? plain : main;
    this.stintEnd = this.current.turns + STINT;
    return this.current;
  }

  private passOnNews({ search }: Subsolver<TreeSearch>): void {
    const hint = this.hint;
    if (search) search.maxCost = this.maxCost;
    if (hint === undefined || !(search instanceof LearningSearch)) return;
    const { freeVariables, freeTerms } = search.compiled;
    search.phases.adoptValues(
      freeTerms,
      freeVariables.map((variable) => (hint[variable] === UNSET ? Number.NaN : hint[variable])),
    );
    this.hint = undefined;
  }

  private record({ compiled, engine }: TreeSearch): void {
    const { freeVariables, freeTerms, cost } = compiled;
    this.solution ??= new Int32Array(this.model.variableCount);
    for (let i = 0; i < freeVariables.length; i++) this.solution[freeVariables[i]] = freeTerms[i].min;
    if (!(this.main.search instanceof LearningSearch)) return;
    this.maxCost = cost.min - 1;
    this.main.search.phases.adopt(engine);
    this.hint = undefined;
  }
}

/** The part of the work that the plain search should have had by now. It gets more if it follows the model's own advice. */
function plainShare({ search, turns }: Subsolver<DepthFirstSearch>, annotated: boolean): number {
  const progress = search?.progress ?? 0;
  if (progress * NEARLY_DONE > 1) return 0.8;
  if (progress * HOPEFUL > 1) return 0.6;
  return annotated && turns < TRIAL ? 0.55 : 0.2;
}
