import { luby, type Random } from "@puzzled/runtime";
import type { RestartPolicy } from "../../model/types.js";
import type { Compiled } from "../compile/compile.js";
import type { Literal } from "../kernel/literal.js";
import { ObjectiveProbing } from "./objective-probing.js";
import { Phases } from "./phases.js";
import { TreeSearch } from "./tree-search.js";

/** Failures before the first restart, so that an easy model is solved wholly in the order of its annotations. */
const FIRST_RUN = 300;
/** Later runs last this many failures times a term of the Luby sequence, which is unbounded and so keeps the search complete. */
const RUN_UNIT = 128;
/** Solutions in a row, with no restart between them, before the search starts to demand bigger gains. */
const STREAK = 4;
/** The most failures that the first probes of the objective, by propagation alone, may take. */
const SHAVING_FAILURES = 100;
/** After each probing run that fails to raise the bound, twice as many of its turns are skipped, up to this many. */
const MAX_SKIPPED_PROBES = 16;

/**
 * How a run decides.
 * - `ordered` follows the branching groups.
 * - `best` and `recent` take the most active literal, on the side of the best solution or of the value that it last had.
 * - `probing` is `recent` under an assumed low cost, to raise the lower bound.
 */
type Style = "ordered" | "best" | "recent" | "probing";
const STYLES: readonly Style[] = ["ordered", "best", "recent", "probing"];

export interface LearningOptions {
  /** Whether it may depart from the search annotations. */
  readonly free: boolean;
  /** Which style comes first. */
  readonly variant: number;
  /** The model's own restarts, which apply to the `ordered` runs. */
  readonly restarts: RestartPolicy | undefined;
}

/**
 * Branch and bound that learns a clause from every failure. Where it may depart from the search annotations, it
 * restarts, and its runs take turns among the ways to branch in `Style`.
 */
export class LearningSearch extends TreeSearch {
  readonly phases: Phases;
  private readonly probing: ObjectiveProbing;
  private shaving: boolean;
  private style: Style;
  private readonly runs: Record<Style, number> = { ordered: 0, best: 0, recent: 0, probing: 0 };
  private turn: number;
  private restartAt: number;
  private streak = 0;
  private boundBeforeRun = -Infinity;
  private probeInterval = 1;
  private probeTurns = 0;

  constructor(
    compiled: Compiled,
    random: Random,
    private readonly options: LearningOptions,
  ) {
    super(compiled, random);
    this.phases = new Phases(this.engine);
    this.probing = new ObjectiveProbing(compiled.cost);
    this.shaving = !compiled.cost.fixed;
    this.turn = options.free ? options.variant : 0;
    this.style = STYLES[this.turn % STYLES.length];
    this.restartAt = options.restarts === undefined && options.free ? FIRST_RUN : this.runLength();
  }

  protected choose(): Literal | undefined {
    const { brancher, phases } = this;
    const shaved = this.shaving ? this.shave() : undefined;
    if (shaved) return shaved;
    if (this.failures >= this.restartAt) this.restart();
    const assumption = this.store.level === 0 ? this.assumeCost() : undefined;
    if (assumption) return assumption;
    const atom = this.style === "ordered" ? undefined : this.activity.mostActive();
    if (atom) return phases.side(atom, this.style === "best");
    const term = brancher.select();
    if (term === undefined) return undefined;
    const obeys = brancher.group.annotated && this.style === "ordered";
    const known = obeys ? phases.startOf(term) : phases.bestOf(term);
    return !Number.isNaN(known) && term.has(known) ? brancher.toward(term, known) : brancher.split(term);
  }

  protected recover(): boolean {
    return this.learn();
  }

  protected override leaveSolution(): boolean {
    this.streak++;
    return true;
  }

  protected override beforeTightening(): void {
    this.backtrack(0);
  }

  protected override backtrack(level: number): void {
    if (this.options.free && !this.shaving && level < this.store.level) this.phases.remember(level);
    super.backtrack(level);
  }

  /** Before the search, bisects for the lowest cost that propagation alone cannot refute. */
  private shave(): Literal | undefined {
    if (this.store.level > 0) this.probing.survivedPropagation();
    this.backtrack(0);
    const probe = this.failures < SHAVING_FAILURES ? this.probing.next() : undefined;
    if (probe) return probe;
    this.shaving = false;
    this.restartAt += this.failures;
    this.probing.endRun();
    return undefined;
  }

  /**
   * The first decision of a dive, if it is about the cost: a probe, or, while solutions come easily, a demand for twice the
   * last gain, so that a wide range of costs is not crossed in steps of 1.
   */
  private assumeCost(): Literal | undefined {
    const cost = this.compiled.cost;
    if (this.style === "probing") return this.probing.next();
    if (!this.options.free || this.streak < STREAK || cost.fixed) return undefined;
    return cost.atMost(cost.max - Math.min(2 ** (this.streak - STREAK), Math.ceil((cost.max - cost.min) / 2)));
  }

  private restart(): void {
    const cost = this.compiled.cost;
    this.backtrack(0);
    this.streak = 0;
    if (this.style === "probing") {
      this.probing.endRun();
      this.probeInterval = cost.min > this.boundBeforeRun ? 1 : Math.min(MAX_SKIPPED_PROBES, 2 * this.probeInterval);
    }
    if (this.options.free) this.turn++;
    const mayProbe = this.maxCost < Infinity && !cost.fixed;
    if (STYLES[this.turn % STYLES.length] === "probing" && !(mayProbe && ++this.probeTurns % this.probeInterval === 0))
      this.turn++;
    this.style = STYLES[this.turn % STYLES.length];
    this.boundBeforeRun = cost.min;
    this.restartAt = this.failures + this.runLength();
  }

  /** Counts a new run of the present style, and returns the failures that it may take. */
  private runLength(): number {
    const { free, restarts } = this.options;
    const run = ++this.runs[this.style];
    if (this.style !== "ordered" || restarts === undefined || restarts.kind === "none")
      return free ? RUN_UNIT * luby(run) : Infinity;
    const factor =
      restarts.kind === "geometric"
        ? restarts.base ** (run - 1)
        : { constant: 1, linear: run, luby: luby(run) }[restarts.kind];
    return Math.max(1, restarts.scale * factor);
  }
}
