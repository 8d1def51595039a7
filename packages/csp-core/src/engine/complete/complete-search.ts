import { Random } from "@puzzled/runtime";
import { deriveValues } from "../model/evaluate.js";
import { type Model, UNSET } from "../model/types.js";
import type { Budget, CompleteOptions, Outcome, Search } from "../search.js";
import { DepthFirstSearch } from "./search/depth-first.js";
import { Enumerator } from "./search/enumerator.js";
import { LearningSearch } from "./search/learning-search.js";
import type { TreeSearch } from "./search/tree-search.js";
import { isTooLarge, loadDelay } from "./size.js";
import { SLICE, Subsolver, TICKS_PER_WORK } from "./subsolver.js";

/** Ticks that one subsolver takes at a stretch, which is long enough to keep its data in the processor's cache. */
const TIME_SLICE = 4_000_000;
/** Ticks that the learning search has to itself, beyond four times its set-up, before a second engine is built. */
const LEARNING_HEAD_START = 12_000_000;
/**
 * Depth-first search gets a larger share of the work once it estimates that it has covered these fractions of its tree.
 */
const NEARLY_DONE = 1 / 4;
const WITHIN_REACH = 1 / 100;
/**
 * On a model with search annotations and no solution yet, depth-first search gets a large share for this many ticks
 * whatever its estimate, since one solution may end the search.
 */
const ANNOTATION_TRIAL = 800_000_000;

/**
 * The complete search. Clause learning settles most models far sooner than plain backtracking, but on some it only slows each
 * node down, and nothing tells which in advance. So the two take turns on engines of their own, and share their best cost.
 */
export class CompleteSearch implements Search {
  readonly conflicts = undefined;
  private readonly main: Subsolver<LearningSearch | Enumerator>;
  private readonly depthFirst: Subsolver<DepthFirstSearch> | undefined;
  private current: Subsolver<TreeSearch>;
  private sliceEnd = 0;
  /** Work to let pass before doing any, and how much has. */
  private readonly delay: number;
  private waited = 0;
  private readonly tooLarge: boolean;
  private maxCost = Number.POSITIVE_INFINITY;
  private solution: Int32Array | undefined;
  /** An assignment from outside that has yet to become the learning search's preferred values. */
  private hint: Int32Array | undefined;

  constructor(
    private readonly model: Model,
    private readonly options: CompleteOptions,
  ) {
    const { enumerate, freeSearch, workerIndex, seed } = options;
    const random = new Random(seed, workerIndex);
    const learning = {
      free: freeSearch || model.branching.length === 0,
      variant: workerIndex,
      restarts: model.restarts,
    };
    this.main = new Subsolver(model, options, true, (compiled) =>
      enumerate ? new Enumerator(compiled, random) : new LearningSearch(compiled, random, learning),
    );
    this.depthFirst =
      enumerate || workerIndex > 0
        ? undefined
        : new Subsolver(model, options, false, (compiled) => new DepthFirstSearch(compiled, random));
    this.current = this.main;
    this.delay = loadDelay(model);
    this.tooLarge = isTooLarge(model);
    this.hint = model.start;
  }

  get steps(): number {
    return (this.main.search?.steps ?? 0) + (this.depthFirst?.search?.steps ?? 0);
  }

  get work(): number {
    return this.waited + Math.floor((this.main.ticks + (this.depthFirst?.ticks ?? 0)) / TICKS_PER_WORK);
  }

  /** The engine's bound covers only solutions within `maxCost`, and the others cost more than that. */
  get bound(): number {
    const compiled = this.main.search?.compiled;
    if (compiled === undefined || this.options.enumerate) return -Infinity;
    return Math.min(this.maxCost + 1, compiled.engine.store.root[compiled.cost.view] + compiled.cost.offset);
  }

  get proofInReach(): boolean {
    return (this.depthFirst?.search?.progress ?? 0) > WITHIN_REACH;
  }

  run(budget: Budget): Outcome {
    if (this.tooLarge) return "gave-up";
    const workLimit = this.work + budget.work;
    const stepLimit = this.steps + budget.steps;
    this.waited = Math.min(this.delay, this.waited + budget.work);
    while (this.work < workLimit && !this.options.stop.requested) {
      const subsolver = this.nextSubsolver();
      this.passOnNews(subsolver);
      const outcome = subsolver.run(Math.min(SLICE, (workLimit - this.work) * TICKS_PER_WORK), stepLimit - this.steps);
      if (outcome === "solution" && subsolver.search) this.record(subsolver.search);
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

  private nextSubsolver(): Subsolver<TreeSearch> {
    const { main, depthFirst } = this;
    if (depthFirst === undefined || this.current.ticks < this.sliceEnd) return this.current;
    const due =
      main.search !== undefined &&
      main.ticks > LEARNING_HEAD_START + 4 * main.setUpTicks &&
      depthFirst.ticks < this.shareOf(depthFirst) * (main.ticks + depthFirst.ticks);
    this.current = due ? depthFirst : main;
    this.sliceEnd = this.current.ticks + TIME_SLICE;
    return this.current;
  }

  /** The part of the work that depth-first search should have had by now. */
  private shareOf({ search, ticks }: Subsolver<DepthFirstSearch>): number {
    const progress = search?.progress ?? 0;
    if (progress > NEARLY_DONE) return 0.8;
    if (progress > WITHIN_REACH) return 0.6;
    // Once there is a solution, only a proof is wanted of it, since neighbourhood search improves far faster.
    if (this.maxCost < Infinity) return 0.1;
    return this.model.branching.length > 0 && ticks < ANNOTATION_TRIAL ? 0.55 : 0.2;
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
    search.phases.isWarmStart = hint === this.model.start;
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
